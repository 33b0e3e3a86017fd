"""The paragraphs of a Word document, as they read with all tracked changes accepted."""

import io
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract import archives
from medgist.tasks.extract.draft import Draft
from medgist.tasks.extract.prose.blocks import Block, add_blocks
from medgist.tasks.extract.prose.superscripts import superscript
from medgist.tasks.extract.syntax.encoding import as_utf8
from medgist.tasks.extract.syntax.xml import Element, local_name, parse_xml

_MAIN_PART = re.compile(r"word/document\d?\.xml")
_DROPPED_STYLES = re.compile(
    r"toc|bibliograph|reference|header|footer|author|affiliation|table of|subtitle|date$|source code"
)
_NOT_TEXT = frozenset(("del", "moveFrom", "drawing", "pict", "object", "AlternateContent", "oMathPara", "pPr"))
_LETTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_SYMBOL_FONT = str.maketrans(
    "abcdefghijklmnopqrstuwxyzDFGLPQSWXY-@\xa2\xa3\xa5\xac\xad\xae\xaf\xb3\xb4\xb7\xb8\xb9\xbb\xd7",
    "αβχδεφγηιφκλμνοπθρστυωξψζΔΦΓΛΠΘΣΩΞΨ−≅′≤∞←↑→↓≥×•÷≠≈·",
)
_SYMBOL_AREA = {0xF000 + code: code for code in range(0x20, 0x100)}  # where Word keeps the letters of such fonts
_RUNNING_TEXT = 150  # characters in a paragraph


def read_word(content: bytes, draft: Draft) -> None:
    archive = archives.open_zip(io.BytesIO(content))
    names = archive.namelist()
    main = next(filter(_MAIN_PART.fullmatch, names), None)
    if main is None:
        advice = "save a spreadsheet as CSV, and anything else as .docx or PDF"
        raise MedgistError(
            "unsupported-format", f"this office file is not a Word document, so it is not supported; {advice}"
        )
    styles = _styles(_part(archive, "word/styles.xml", draft.limits)) if "word/styles.xml" in names else {}
    body = _part(archive, main, draft.limits)
    add_blocks(draft, filter(None, (_block(paragraph, styles) for paragraph in _paragraphs(body))), find_title=True)


def _part(archive: Any, name: str, limits: Limits) -> Element:
    return parse_xml(as_utf8(archives.zip_member(archive, archive.getinfo(name))).whole(limits), limits)


def _paragraphs(body: Element) -> list[Element]:
    """Without the cells of tables, unless the text is laid out in them, as that of a newsletter or a form may be."""
    shown = [each for each in body.iter("p") if not _is_inside(each, "txbxContent", "del", "moveFrom")]
    in_grids = {each for table in body.xpath("//tbl[tr/tc[2]]") for each in table.iter("p")}  # one column is a box
    outside = [each for each in shown if each not in in_grids]
    return shown if any(map(_is_long, shown)) and not any(map(_is_long, outside)) else outside


def _is_inside(paragraph: Element, *tags: str) -> bool:
    return next(paragraph.iterancestors(*tags), None) is not None


def _is_long(paragraph: Element) -> bool:
    return sum(map(len, paragraph.itertext("t", with_tail=False))) >= _RUNNING_TEXT


def _styles(root: Element) -> dict[str, tuple[str, str | None]]:
    """Each style's name and outline level. Names are English in every edition of Word; ids are not."""
    return {
        _attribute(style, "styleId") or "": ((_value(style, "name") or "").lower(), _value(style, "pPr/outlineLvl"))
        for style in root.iterchildren("style")
    }


def _block(paragraph: Element, styles: dict[str, tuple[str, str | None]]) -> Block | None:
    style_id = _value(paragraph, "pPr/pStyle") or ""
    style, level = styles.get(style_id, (style_id.lower(), None))
    runs = [(run, text) for run in _runs(paragraph) if (text := _run_text(run))]
    text = _joined(runs).strip()
    if not text or (_DROPPED_STYLES.search(style) and "heading" not in style):
        return None
    level = _value(paragraph, "pPr/outlineLvl") or level
    if style == "title":
        return Block("title", text)
    if len(text) < 300:
        if numbered := re.fullmatch(r"heading ?([1-9])", style):
            return Block("heading", text, int(numbered[1]))
        if level in tuple("012345678"):
            return Block("heading", text, int(level or 0) + 1)
    if "caption" in style:
        return Block("caption", text)
    if paragraph.find("pPr/numPr") is not None or style.startswith("list"):
        return Block("item", text)
    return Block("paragraph", text, bold=all(_is_on(run, "rPr/b") for run, text in runs if text.strip()))


def _runs(parent: Element) -> Iterator[Element]:
    for element in parent:
        name = local_name(element.tag)
        if name == "r":
            if not _is_on(element, "rPr/vanish"):
                yield element
        elif name not in _NOT_TEXT:
            yield from _runs(element)


def _run_text(run: Element) -> str:
    fonts = run.find("rPr/rFonts")
    in_symbol_font = fonts is not None and _attribute(fonts, "ascii") == "Symbol"
    parts = []
    for element in run:
        name = local_name(element.tag)
        if name == "sym" and re.fullmatch("[0-9A-Fa-f]{2,4}", code := _attribute(element, "char") or ""):
            parts.append(_from_symbol_font(chr(int(code[-2:], 16))) if _attribute(element, "font") == "Symbol" else "")
        elif name == "t":
            parts.append(_from_symbol_font(element.text or "") if in_symbol_font else element.text or "")
        else:
            parts.append(_LETTERS.get(name, ""))
    return "".join(parts)


def _from_symbol_font(text: str) -> str:
    """In that font "m" shows as μ, so taking the letters as they are would turn μg into mg."""
    return text.translate(_SYMBOL_AREA).translate(_SYMBOL_FONT)


def _joined(runs: list[tuple[Element, str]]) -> str:
    """Word cuts text into runs at will, so neighbouring raised runs are one superscript."""
    parts: list[str] = []
    for raised, group in groupby(runs, lambda run: _value(run[0], "rPr/vertAlign") == "superscript"):
        text = "".join(text for _, text in group)
        parts.append(superscript(text, parts[-1] if parts else "") if raised else text)
    return "".join(parts)


def _is_on(element: Element, path: str) -> bool:
    return element.find(path) is not None and _value(element, path) not in ("0", "false", "off")


def _value(element: Element, path: str) -> str | None:
    found = element.find(path)
    return None if found is None else _attribute(found, "val")


def _attribute(element: Element, name: str) -> str | None:
    return next((value for key, value in element.items() if local_name(key) == name), None)
