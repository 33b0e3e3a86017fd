"""Named entities without the DTD: those that the document declares itself, then the ISO and MathML names."""

import re
import unicodedata
from html.entities import html5

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.refusals import past_limit

_DECLARATION = re.compile(r"""<!ENTITY\s+([\w.-]+)\s+(?:"([^"]*)"|'([^']*)'|SYSTEM|PUBLIC)""")
_REFERENCE = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!#\d+;|#x[0-9a-fA-F]+;)(?:([\w.-]{1,64});)?", re.S)
_MOST_LEVELS = 20
# ISO 8879's Greek set (&agr; &Dgr;), which the NLM DTDs use and HTML lacks.
_GREEK_NAMES = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh"
_GREEK = {name: chr(code) for code, name in enumerate(_GREEK_NAMES.split(), ord("α"))}


def resolve_entities(text: str, prolog: str, limits: Limits) -> str:
    """Well-formed text: an external entity is left out, and an unknown one or a bare & is kept as written."""
    declared = {name: double or single for name, double, single in _DECLARATION.findall(prolog)}
    known: dict[str, str] = {}

    def expand(source: str, level: int) -> str:
        size = len(source)

        def replace(reference: re.Match[str]) -> str:
            nonlocal size
            name = reference[1]
            if name not in declared:
                return _standard(name) if name else "&amp;" if reference[0] == "&" else reference[0]
            if name not in known:
                known[name] = expand(declared[name], level + 1)
            size += len(known[name])
            if size + sum(map(len, known.values())) > limits.max_article_bytes:
                raise past_limit("the XML entities expand to more than {} bytes", "max_article_bytes", limits)
            return known[name]

        if level > _MOST_LEVELS:
            raise MedgistError("unreadable", "the XML entities refer to one another without end; remove the DOCTYPE")
        return _REFERENCE.sub(replace, source)

    return expand(text, 0)


def _standard(name: str) -> str:
    letters = html5.get(f"{name};")
    if letters is None and name.endswith("gr") and (greek := _GREEK.get(name[:-2].lower())):
        letters = greek.upper() if name[0].isupper() else greek
    if letters is None:
        return f"&amp;{name};"
    return "".join(f"&#{ord(letter)};" for letter in unicodedata.normalize("NFC", letters))
