"""Files that hold no article, and what to tell the person who sent one."""

import html
import re

from medgist.shared.errors import MedgistError
from medgist.tasks.extract.prose.wordlist import words
from medgist.tasks.extract.syntax.encoding import decode
from medgist.tasks.extract.syntax.xml_stream import root_name

_SEND_ARTICLE = "send the article as XML, HTML, PDF, Word (.docx) or text"
_MEDIA = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}(?:WEBP|AVI |WAVE)|.{4}ftyp"
    rb"|ID3[\x02-\x04]|OggS\0"
    rb"|%!PS|\xc5\xd0\xd3\xc6|\0\0\x01[\0\xba\xb3]|\x1aE\xdf\xa3|8BPS\0|wOF[F2]\0",
    re.S,
)
_OTHER_DOCUMENTS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file (.doc, .xls); save it as plain .docx or CSV",
    b"{\\rtf": "an RTF file; save it as .docx or text",
    b"7z\xbc\xaf": "a 7z archive; unpack it, or pack it as zip or tar",
    b"Rar!\x1a": "a RAR archive; unpack it, or pack it as zip or tar",
    b"\x28\xb5\x2f\xfd": "a Zstandard file; unpack it, or compress it with gzip",
    b"PAR1\x15": "a Parquet file; export it as CSV or JSON Lines",
    b"SQLite format 3\0": "an SQLite database; export it as CSV or JSON Lines",
}
_OTHER_EXPORTS = {
    "BibTeX": rb"(?:\s|%[^\r\n]*+)*+@[A-Za-z]+\s*\{[^\s,]*,\s*\w+\s*=",
    "EndNote's tagged format": rb"\s*%0 [A-Z][\w ]+[\r\n]+%[A-Z0-9] ",
    "EndNote XML": rb".{0,100}<xml>\s*<records>",
    "Web of Science's plain text": rb"\s*FN [^\r\n]+[\r\n]+VR 1",
}
_TAGS_IN_TEXT = words("a b i u em strong sup sub br img p div span h1 h2 h3 center table details")
_CONTROL_BYTES = bytes([*range(9), *range(14, 26), *range(28, 32)])
_SERVICE_ERROR = re.compile(
    rb"<(?:\w+:)?(?:error|errMsg|message)\b[^<>]*>\s*([^<]{3,300})|\serror=.([^\"'<]{3,300})", re.I
)


class NotAnArticle(MedgistError):
    """A picture, sound or the like: an error by itself, but passed over in an archive."""


def refuse_known_binary(head: bytes) -> None:
    if _MEDIA.match(head):
        raise NotAnArticle("unsupported-format", f"this is an image or other media file, not text; {_SEND_ARTICLE}")
    for mark, advice in _OTHER_DOCUMENTS.items():
        if head.startswith(mark):
            raise MedgistError("unsupported-format", f"this format is not supported: it is {advice}")


def refuse_other_binary(head: bytes) -> None:
    sample = head[:4096].rstrip(b"\0") or head
    if len(sample) - len(sample.translate(None, _CONTROL_BYTES)) > 1 + len(sample) // 50 or not sample.strip(b"\0"):
        raise MedgistError("unsupported-format", f"this is binary data, not text; {_SEND_ARTICLE}")


def refuse_other_exports(head: bytes) -> None:
    """A list of citations must not pass for one article."""
    for name, opening in _OTHER_EXPORTS.items():
        if re.match(opening, head, re.S):
            raise MedgistError("unsupported-format", f"{name} is not supported; export the citations as RIS or CSV")


def is_text_with_tags(head: bytes) -> bool:
    """Whether what begins like markup is text or Markdown that happens to open with a comment or an HTML tag."""
    root = root_name(head)
    if root:
        return root in _TAGS_IN_TEXT or (
            b"</" not in head and b"/>" not in head and b"<?xml" not in head and head.count(b"<") < 3
        )
    return head.lstrip().startswith(b"<!--") and b"-->" in head


def unknown_markup(head: bytes) -> MedgistError:
    root = root_name(head)
    if not root:
        return MedgistError("unreadable", "the XML is truncated or damaged before its first element; download it again")
    if root == "svg":
        return NotAnArticle("unsupported-format", f"this is an SVG image, not an article; {_SEND_ARTICLE}")
    if root == "eSearchResult":
        return MedgistError("empty", "this is an E-utilities search reply, with no article; fetch its ids with efetch")
    return service_error(head) or MedgistError(
        "unsupported-format",
        f"unsupported XML: no article found under <{root:.60}>; medgist reads JATS, PubMed XML, BioC and HTML",
    )


def service_error(head: bytes) -> MedgistError | None:
    said = _SERVICE_ERROR.search(head)
    if said is None:
        return None
    reason = " ".join(html.unescape(decode(said[1] or said[2])).split())
    return MedgistError("empty", f'this is a service\'s error reply, with no article ("{reason}"); download it again')
