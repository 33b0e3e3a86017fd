"""Where everyday language and MeSH's terms part ways. The lists are model-labelled."""

from medgist.shared.words.common import STOP_WORDS

# Terms of MeSH, many of them trade names, that in a text nearly always mean something else.
NOT_CONCEPTS = STOP_WORDS | frozenset("""""".split())

NOT_ACRONYMS = frozenset("""""".split())

# What authors write, and MeSH does not list.
EVERYDAY_NAMES: dict[str, tuple[str, ...]] = {}
