"""The text layer as runs of glyphs, each with one font and one baseline. Only this module speaks to PDFium."""

import ctypes
import math
import re
import threading
from contextlib import closing
from functools import lru_cache
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits
from medgist.tasks.extract.refusals import too_long

_PDFIUM = threading.Lock()  # the library is not thread-safe
_LETTERS_A_SENTENCE = 300  # a generous mean, to refuse a book before reading all of it
_LEAST_LETTERS_A_PAGE = 200  # on a scan, a stamp or a download notice may be all the text
_BOLD = re.compile(
    r"bold|black|heavy|demi|medi(?!cal)|semib|[.-]Bd?(?:It?|Cn)?(?:\+|$)|[a-z]-?B$|^CM(?:BX|B\d)|-Md", re.I
)
_ITALIC = re.compile(r"ital|obli|[.-]B?d?It?(?:\+|$)|^CMTI", re.I)
_ITALIC_FLAG, _BOLD_FLAG = 1 << 6, 1 << 18
_HYPHEN_MARKS = {2: "-", 0xFFFE: "-", 0xAD: "\xad"}
# The symbol fonts of the 3B2 typesetting system, which Elsevier, Wiley and BMC have used, name their signs as letters.
_SYMBOL_FONT = re.compile(r"AdvP(?:4C4E74|S44A44B)|AdvMacMthSy|AdvMT_SY")
_SYMBOLS = {"¼": "=", "þ": "+", "ð": "(", "Þ": ")", "e": "–", "d": "—"}


class Font(NamedTuple):
    name: str
    bold: bool
    italic: bool


class Run(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float  # from the top of the page
    size: float
    font: Font


def read_runs(content: bytes, limits: Limits) -> tuple[str, list[list[Run]]]:
    """The title that the file states, and each page's upright runs in the order in which they are drawn."""
    pages: list[list[Run]] = []
    letters = stops = pictured = 0
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(content)) as document:
            title = _stated_title(document)
            for page in document:
                with closing(page), closing(page.get_textpage()) as layer:
                    letters += layer.count_chars()
                    stops += len(re.findall(r"[a-z]{3}\.\s+[A-Z][a-z]* [a-z]", layer.get_text_range()))
                    if stops > limits.max_sentences or letters > _LETTERS_A_SENTENCE * max(limits.max_sentences, 1000):
                        raise too_long(limits)
                    pages.append(_PageReader(page, layer).runs())
                    pictured += layer.count_chars() < _LEAST_LETTERS_A_PAGE and _is_picture(page)
    except pypdfium2.PdfiumError as fault:
        if "password" in str(fault).lower():
            raise MedgistError("unreadable", "the PDF is encrypted; remove its password and send it again") from None
        raise MedgistError("unreadable", "the PDF is truncated or damaged; download it again") from None
    _check_legible("".join(run.text for page in pages for run in page), pictured == len(pages))
    return title, pages


def _stated_title(document: Any) -> str:
    try:
        return str(document.get_metadata_value("Title"))
    except UnicodeDecodeError:
        return ""


def _is_picture(page: Any) -> bool:
    width, height = page.get_size()
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return bool(sum((right - left) * (top - bottom) for left, bottom, right, top in bounds) > width * height / 2)


def _check_legible(text: str, all_pictures: bool) -> None:
    advice = "run OCR on it (with OCRmyPDF, say) and send the result"
    if all_pictures or not text.strip():
        raise MedgistError("unsupported-format", f"the PDF has no text layer, so it is probably a scan; {advice}")
    sample = "".join(text[:20_000].split())
    if len(sample) > 200 and sum(map(str.isalnum, sample)) < 0.5 * len(sample):
        raise MedgistError("unreadable", f"the PDF's fonts do not say which letters they show; {advice}")


class _PageReader:
    def __init__(self, page: Any, layer: Any) -> None:
        self._layer = layer.raw
        self._count = layer.count_chars()
        turn = math.radians(page.get_rotation())
        self._cos, self._sin = round(math.cos(turn)), round(math.sin(turn))
        left, bottom, right, top = page.get_bbox()
        self._top = max(self._turned(left, bottom)[1], self._turned(right, top)[1])

    def runs(self) -> list[Run]:
        runs: list[Run | None] = []
        letters: list[str] = []
        first = last = 0
        current = None
        for index in range(self._count):
            code = raw.FPDFText_GetUnicode(self._layer, index)
            letter = _HYPHEN_MARKS.get(code) or (chr(code) if code <= 0x10FFFF else "")
            if letter in " \r\n":
                letters.append(" " if letter == " " else "")
                continue
            source = bytes(raw.FPDFText_GetTextObject(self._layer, index))
            if source != current:
                runs.append(self._run(letters, first, last) if current else None)
                letters, first, current = [], index, source
            letters.append(letter)
            last = index
        runs.append(self._run(letters, first, last) if current else None)
        return [run for run in runs if run]

    def _run(self, letters: list[str], first: int, last: int) -> Run | None:
        """None for text that is not upright: watermarks, stamps in the margin, the axes of figures."""
        matrix, box, x, y = raw.FS_MATRIX(), raw.FS_RECTF(), ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetMatrix(self._layer, first, matrix)
        along, across = self._turned(matrix.a, matrix.b)
        size = abs(raw.FPDFText_GetFontSize(self._layer, first) * self._turned(matrix.c, matrix.d)[1])
        if not abs(across) < 0.1 * abs(along) or not 0 < size < 1000:
            return None
        raw.FPDFText_GetCharOrigin(self._layer, first, x, y)
        raw.FPDFText_GetLooseCharBox(self._layer, last, box)
        left, height = self._turned(x.value, y.value)
        right = max(self._turned(box.left, box.bottom)[0], self._turned(box.right, box.top)[0])
        if not math.isfinite(left + right + height):
            return None
        if size < 2:  # a Type 3 font has a scale of its own
            size = max(size, abs(self._turned(box.right - box.left, box.top - box.bottom)[1]))
        name, flags = ctypes.create_string_buffer(128), ctypes.c_int()
        raw.FPDFText_GetFontInfo(self._layer, first, name, len(name), flags)
        text = "".join(letters).encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        font = _font(name.value, flags.value)
        if _SYMBOL_FONT.match(font.name) and (symbol := _SYMBOLS.get(text.strip())):
            text = text.replace(text.strip(), symbol)
        return Run(text, left, right, self._top - height, round(size, 1) or 0.1, font)

    def _turned(self, x: float, y: float) -> tuple[float, float]:
        return x * self._cos + y * self._sin, y * self._cos - x * self._sin


@lru_cache(maxsize=512)
def _font(written: bytes, flags: int) -> Font:
    """A subset's prefix (ABCDEF+) and a supplement's suffix (+fb) do not make another font."""
    name = re.sub(r"^[A-Z]{6}\+|\+\w{2}$", "", written.decode("latin-1"))
    return Font(
        name, bool(flags & _BOLD_FLAG or _BOLD.search(name)), bool(flags & _ITALIC_FLAG or _ITALIC.search(name))
    )
