"""Where everyday language and MeSH's terms part ways. These lists and `everyday-names.txt` are model-labelled."""

from pathlib import Path

from medgist.shared.words.common import STOP_WORDS

# Terms of MeSH, many of them trade names, that in a text nearly always mean something else.
NOT_CONCEPTS = {
    *STOP_WORDS,
    *"""abate ability accounting adjustment advantage affect antral arrowhead association aura austin basis bend callus
    caring chlorosis competence complement compliance consensus control couple crown daughter dissociation drive
    electronic element extrude feeling filing flexibility foundation generation genie gift goal hope housekeeping
    id insight literature luminal lying magenta magic magnetic maintenance mar mediating mediation metric minor mission
    mya name nature nexus opinion orientation orphan paper pilot power prodigy profil promega proxy puro relative
    repression respect reston role rose saint sam self separated separation sigmoid soma spotting strain sultan
    thought time today understanding val virtue white work zonal""".split(),
    *("after treatment", "data set", "pain free", "supplementary material", "supporting information"),
}

NOT_ACRONYMS = "ACG ACN AID ALL ARC BFP CAST CPT DIC DRG GAA GAT MAD MPH OH PCA REST STAR TOPO TSA TTP".split()


def everyday_names() -> dict[str, list[str]]:
    """What authors write for a heading and the bundled tables do not list, or list under another heading."""
    lines = Path(__file__).with_name("everyday-names.txt").read_text(encoding="utf-8").splitlines()
    return {heading: names.split("|") for heading, _, names in (line.partition(" = ") for line in lines)}
