"""The text of a JATS or PubMed element, with its inline markup flattened."""

import re

from medgist.tasks.extract.prose.cleaning import CITATION
from medgist.tasks.extract.prose.superscripts import superscript
from medgist.tasks.extract.prose.wordlist import words
from medgist.tasks.extract.syntax.xml import Element, local_name

_SILENT = words(
    """fn tex-math inline-graphic graphic media object-id alt-text long-desc annotation annotation-xml index-term
    target label disp-formula disp-formula-group table array chem-struct-wrap permissions attrib mphantom DispFormula
    table-wrap fig supplementary-material"""
)
_SPACED = words("break br hr p list-item disp-formula disp-formula-group DispFormula")
_NUMERIC = re.compile(r"[\s\[(,]*\d{1,3}[a-z]?(?:[\s,;–—−‐\[\]-]+\d{1,3}[a-z]?)*[\s\]),•*]*")
_BETWEEN_CITATIONS = " \n,;–—−‐-[]()" + CITATION
_REFERENCE_ID = re.compile(r"(?:.*[\W_\d])?(?:b|r|ref|bib|bibr|cr|cit|c)[\W_]?\d+", re.I)
_NOTE_TYPES = ("fn", "table-fn", "author-notes", "aff", "corresp")
_TEX_BODY = re.compile(r"\\begin\{document\}(.*)\\end\{document\}", re.S)


def inline_text(element: Element | None, *, may_cite: bool = False) -> str:
    """`may_cite` says that a bare superscript may be a citation, as in a document that tags none."""
    if element is None:
        return ""
    parts = [element.text or ""]
    for child in element:
        append_inline(child, parts, may_cite)
    return "".join(parts)


def append_inline(element: Element, parts: list[str], may_cite: bool) -> None:
    """Add the element's text and its tail to the parts of a paragraph."""
    name = local_name(element.tag)
    if name in _SILENT:
        text = ""
    elif name == "math":
        text = _mathml(element)
    elif name in ("inline-formula", "alternatives"):
        text = _formula(element)
    else:
        text = inline_text(element, may_cite=may_cite and name != "xref") if len(element) else element.text or ""
        if name == "xref":
            text = _cross_reference(element, text)
        elif name == "sup":
            text = _superscript(text, "".join(parts[-3:]), may_cite)
    parts.append(f" {text} " if name in _SPACED else text)
    if element.tail:
        parts.append(element.tail)


def _cross_reference(element: Element, text: str) -> str:
    kind = element.get("ref-type")
    if kind in _NOTE_TYPES:
        return "" if len(text) < 4 else text
    if kind in ("bibr", "ref") or (kind is None and _REFERENCE_ID.fullmatch(element.get("rid", "")[:60])):
        written = "".join(element.itertext()) if len(element) else text
        if not written or (len(written) < 200 and _NUMERIC.fullmatch(written)):
            # A bracket whose partner is outside the element has to stay, to be removed with it.
            opens, closes = written.lstrip()[:1] in ("[", "("), written.rstrip()[-1:] in ("]", ")")
            return written.lstrip()[0] * opens + CITATION + written.rstrip()[-1] * closes if written else CITATION
    return text


def _superscript(text: str, before: str, may_cite: bool) -> str:
    if CITATION in text:
        power = text[: text.index(CITATION)].strip(_BETWEEN_CITATIONS)
        return superscript(power, before, may_cite=False) + CITATION
    if before.endswith(CITATION) and not text.strip(_BETWEEN_CITATIONS):
        return text
    return superscript(text, before, may_cite=may_cite or before.endswith("."))


def _formula(element: Element) -> str:
    """Of several forms of one formula, the MathML; TeX only if it is plain enough to read."""
    forms = {local_name(form.tag): form for form in element.iterdescendants()}
    if "math" in forms:
        return _mathml(forms["math"])
    if "tex-math" not in forms:
        return inline_text(element)
    tex = forms["tex-math"].text or ""
    body = _TEX_BODY.search(tex)
    tex = (body[1] if body else tex).strip("$ \n\t")
    return "" if "\\" in tex else re.sub(r"[{}_]", "", tex)


def _mathml(element: Element) -> str:
    name = local_name(element.tag)
    if name in _SILENT:
        return ""
    if not len(element):
        return " " if name == "mspace" else (element.text or "").strip("\n\t " if name != "mtext" else "\n")
    parts = [_mathml(child) for child in element]
    if name in ("msup", "msubsup"):
        base = "".join(parts[:-1])
        return base + superscript(parts[-1], base, may_cite=False)
    if name == "mfrac":
        return "/".join(part if part.isalnum() else f"({part})" for part in parts)
    if name == "mfenced":
        return element.get("open", "(") + ",".join(parts) + element.get("close", ")")
    return f"√({''.join(parts)})" if name == "msqrt" else "".join(parts)
