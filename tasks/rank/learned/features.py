"""What the learned ranker knows about a sentence. Each feature carries the name under which it is explained.

Trained models depend on the order and meaning of the features: a change to them is a change of model format.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from medgist.shared.arrays import Array
from medgist.shared.vectors import ACRONYM, CAPITALIZED, NUMBER
from medgist.tasks.rank.learned.layout import PARTS
from medgist.tasks.rank.learned.reading import Reading
from medgist.tasks.vectorize.counts import share
from medgist.tasks.vectorize.features import paper_features

Named = Iterator[tuple[str, Array]]

_PAPER_NAMES = (
    "central words",
    "likeness to the opening",
    "position",
    "MeSH terms",
    "MeSH terms",
    "acronyms",
    "length",
)


@dataclass(frozen=True)
class Features:
    names: tuple[str, ...]
    values: Array  # sentences by names

    @classmethod
    def of(cls, *groups: Iterable[tuple[str, Array]]) -> "Features":
        names, columns = zip(*(column for group in groups for column in group), strict=True)
        return cls(names, np.array(columns, np.float32).T)

    def beside(self, *others: "Features") -> "Features":
        groups = (self, *others)
        return Features(sum((each.names for each in groups), ()), np.hstack([each.values for each in groups]))


def sentence_features(reading: Reading) -> Features:
    paper = paper_features(reading.vectors, reading.words, reading.idf)
    parts = (_position, _form, _cues, _vocabulary, _likeness)
    return Features.of(zip(_PAPER_NAMES, paper.T, strict=True), *(part(reading) for part in parts))


def _position(reading: Reading) -> Named:
    layout = reading.layout
    count = len(layout.parts)
    positions = np.arange(count)
    for column in (positions / count, positions == 0, positions == 1, positions == 2, 1 / (count - positions)):
        yield "position", column
    yield "position", np.full(count, np.log(count))
    for part in PARTS:
        yield "section", layout.is_in(part)
    places = {
        "position in the section": (layout.in_part, layout.in_section, layout.paragraph_in_part),
        "position in the paragraph": (layout.in_paragraph,),
    }
    for kind, group in places.items():
        name = kind if reading.reads_layout else "position"
        for place in group:
            yield from ((name, column) for column in (place.fraction, 1 / (1 + place.before), 1 / (1 + place.after)))


def _form(reading: Reading) -> Named:
    vectors, marks = reading.vectors, reading.punctuation
    lengths = vectors.row_lengths[1:]
    for column in (np.log1p(lengths), np.minimum(lengths, 50), lengths < 8, share(lengths, lengths.mean())):
        yield "length", column
    quotes = marks["quote"]
    for column in (quotes > 0, marks["opens quoted"], (np.cumsum(quotes) - quotes) % 2, quotes % 2):
        yield "quotation", column
    for mark in ("question", "bracket", "colon", "comma", "dash", "finished"):
        yield "punctuation", np.sqrt(marks[mark])
    for mark in ("percent", "currency", "relation"):
        yield "numbers", marks[mark] > 0
    for name, shape in (("numbers", NUMBER), ("names", CAPITALIZED), ("acronyms", ACRONYM)):
        counts = np.bincount(vectors.token_rows[(vectors.shapes & shape) > 0], minlength=vectors.row_count)[1:]
        yield name, np.log1p(counts)
        yield name, share(counts, lengths)


def _cues(reading: Reading) -> Named:
    yield from reading.openings.items()
    counts = np.array(list(reading.cues.values()))
    yield from zip(reading.cues, np.sqrt(counts), strict=True)
    # The first sentence on costs or harms is worth more than the fifth.
    yield from zip(reading.cues, share(counts > 0, np.cumsum(counts > 0, axis=1)), strict=True)


def _vocabulary(reading: Reading) -> Named:
    words = reading.words
    in_body = words.rows > 0
    spread = words.term_sums(in_body)
    first_rows = np.full(words.term_count, words.row_count)
    np.minimum.at(first_rows, words.terms[in_body], words.rows[in_body])
    is_first = first_rows[words.terms] == words.rows
    weight = (np.log(np.maximum(spread, 1)) * reading.idf)[words.terms]
    in_title = words.row(0) > 0
    sizes = np.bincount(words.rows, minlength=words.row_count)[1:] + 1

    def total(values: Array) -> Array:
        return words.row_sums(values)[1:]

    new, central = total(is_first), total(weight)
    yield from (("new words", column) for column in (np.log1p(new), new / sizes, np.log1p(total(is_first * weight))))
    yield from (("central words", column) for column in (np.log1p(central), central / sizes))
    yield "central words", total((spread == 1)[words.terms]) / sizes
    yield "rare words", total(reading.idf[words.terms]) / sizes
    yield "likeness to the title", total(in_title[words.terms]) / (in_title.sum() + 1)
    yield "likeness to the title", total(in_title[words.terms] & is_first) / (in_title.sum() + 1)
    yield "likeness to the headings", total(np.log1p(reading.heading_counts)[words.terms]) / sizes


def _likeness(reading: Reading) -> Named:
    """Mean cosines with groups of sentences. With all of them, that is bushiness without the reduction."""
    units, layout = reading.units, reading.layout
    positions = np.arange(len(layout.parts))
    yield "likeness to the title", units.times(units.row(0))[1:]
    yield "likeness to the opening", mean_cosines(reading, positions == 0)
    yield "likeness to the opening", mean_cosines(reading, positions < 3)
    bushiness = mean_cosines(reading, positions >= 0)
    yield "likeness to other sentences", bushiness
    yield "likeness to other sentences", share(bushiness, bushiness.max())
    for part in ("introduction", "results", "discussion", "caption"):
        yield "likeness to other sentences", mean_cosines(reading, layout.is_in(part))

    cells = units.rows * units.term_count + units.terms
    above = np.searchsorted(cells, cells - units.term_count)
    products = np.where(cells[above] == cells - units.term_count, units.values[above] * units.values, 0)
    with_previous = units.row_sums(products)[2:]
    yield "likeness to its neighbours", np.append(0, with_previous)
    yield "likeness to its neighbours", np.append(with_previous, 0)


def mean_cosines(reading: Reading, weights: Array) -> Array:
    """Each sentence's weighted mean cosine with the others."""
    units = reading.units
    weighted = units.values * np.append(0, weights)[units.rows]
    others = units.term_sums(weighted)[units.terms] - weighted
    return share(units.row_sums(units.values * others)[1:], weights.sum())


def emphasis(scores: Array) -> Array:
    """Weights that sum to 1 and go mostly to the best sentences."""
    weights = np.exp(np.minimum(share(scores - scores.mean(), scores.std()), 4))
    return weights / weights.sum()
