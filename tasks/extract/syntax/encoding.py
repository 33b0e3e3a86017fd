"""Bytes to text. UTF-16 and UTF-32 become UTF-8 as they stream in, so everything else may assume ASCII markup."""

import codecs
import re

from medgist.tasks.extract.feed import Feed

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DECLARED = re.compile(rb"""(?:<\?xml[^>]{0,80}encoding|<meta[^>]{0,200}charset)\s*=\s*["']?([\w-]{3,20})""", re.I)
# As in browsers, a file that declares Latin-1 or ASCII is taken for Windows-1252.
_TRUSTED = re.compile(r"cp(?!1252)\d+|iso8859-(?!1$)\d+|koi8-.|shift_jis|euc_..|gb\w+|big5\w*|mac-\w+")
_WINDOWS = "".join(bytes([byte]).decode("cp1252", "ignore") or " " for byte in range(256))
_UTF8_LETTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}")
_STRAY_BYTES = {0xDC00 + byte: _WINDOWS[byte] for byte in range(128, 256)}
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def as_utf8(feed: Feed) -> Feed:
    """The feed without its byte order mark, and recoded if it is UTF-16 or UTF-32."""
    head = feed.peek(512)
    if head.startswith(codecs.BOM_UTF8):
        feed.read(len(codecs.BOM_UTF8))
        return feed
    encoding = _wide_encoding(head)
    if encoding is None:
        return feed
    decoder = codecs.getincrementaldecoder(encoding)("replace")
    return Feed(lambda size: decoder.decode(feed.read(size)).encode())


def decode(content: bytes) -> str:
    """Valid UTF-8 wins over any declaration, since files are saved anew far more often than their headers."""
    try:
        return content.decode()
    except UnicodeDecodeError:
        pass
    if encoding := declared_encoding(content):
        return content.decode(encoding, "replace")
    if _UTF8_LETTER.search(content):
        return content.decode(errors="surrogateescape").translate(_STRAY_BYTES)
    return codecs.charmap_decode(content, "strict", _WINDOWS)[0]


def declared_encoding(content: bytes) -> str | None:
    """The legacy encoding that an XML declaration or an HTML `meta` names, unless it is a Western one."""
    declared = _DECLARED.search(content, 0, 4096)
    try:
        name = codecs.lookup(declared[1].decode()).name if declared else ""
    except LookupError:
        return None
    return name if _TRUSTED.fullmatch(name) else None


def storable(text: str) -> str:
    """The text without NULs and lone surrogates, which JSON, Redis clients and terminals refuse."""
    return text if text.isprintable() else _UNSTORABLE.sub("", text)


def _wide_encoding(head: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    pairs = len(head) // 2
    even, odd = head[::2].count(0), head[1::2].count(0)
    if pairs >= 4 and max(even, odd) > 0.7 * pairs and min(even, odd) <= 0.02 * pairs:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None
