"""Words whose full stop may not end a sentence, and words that show that a new one has begun."""

import re

from medgist.tasks.extract.prose.wordlist import words

# They lead on to a name or another word.
LEADING = words(
    """dr drs prof profs mr mrs messrs mme rev hon sen gov gen lt col sgt capt mt vs v.s cf e.g eg i.e ie viz approx
    appr incl excl esp syn a.k.a dept univ natl"""
)
# The same, but only in this case: "rep" and "ms" end sentences, as do "ST", "MS" and "Ser".
LEADING_AS_WRITTEN = words("St Ste Ms Rep Ft Pres ser")
# They lead on to a number or a code.
NUMBERING = words(
    """fig figs tab tabs tbl eq eqs eqn eqns ref refs no nos nr vol vols pp pg ch chap sect suppl supp supplem cat
    acc ver vers rel exp expt ca art para pt chr pos ext tel op app jan feb mar apr jun jul aug sep sept oct nov dec
    est avg av max resp"""
)
# They end a sentence only if a word follows that is plainly a sentence's first.
TRAILING = words(
    """al inc ltd co corp bros jr sr st sp spp ssp subsp var cv cvs pv bv str gen nov sv ser f.sp ed eds edn ave blvd
    rd pty plc calif mass fla conn ill mich minn penn wis ariz colo tenn biol chem med sci res proc acad mol int clin
    am natl soc inst lab assoc ph.d etc wt conc temp dia diam aq sat anal calcd ibid id"""
)
# Of those, the ones that end a name, so that a capitalized word after them is seldom part of it.
FINAL = words("al inc ltd corp jr sp spp")
# And the ones that are also words or units, after which any capital begins a sentence.
ALSO_WORDS = words("mass ill lab am etc wt conc temp id sat anal res mol med int ser")

STARTERS = words(
    """A About Accordingly Additionally After Again All Also Although Among An Another Any Are As At Based Because
    Before Both Briefly But By Cells Compared Consequently Conversely Data Despite Do Does During Each Even Few
    Figure Finally First Following For From Further Furthermore Given He Hence Her Here His How However I If
    Importantly In Indeed Instead Interestingly Is It Its Like Many Meanwhile Mice More Moreover Most Much Neither
    Nevertheless Next No None Not Note Notably Now Of On Once One Only Other Others Our Over Overall Participants
    Patients Previous Recent Recently Results Samples Second Several She Similar Similarly Since So Some Still
    Studies Subsequently Such Table That The Their Then There Therefore These They This Those Though Three Thus To
    Together Two Under Unlike Using We What When Where Whereas Whether Which While Who Why With Within Without Yet
    You"""
)

DOTTED = re.compile(r"(?:[A-Za-z]{1,2}\.-?)+[A-Za-z]")  # U.S, b.i.d, Ph.D, J.-P


def is_abbreviation(word: str) -> bool:
    """`word` is given without its last full stop."""
    word = word.lstrip("([")
    lower = word.lower()
    listed = lower in LEADING or lower in NUMBERING or lower in TRAILING
    return (listed and lower not in ALSO_WORDS) or bool(DOTTED.fullmatch(word))
