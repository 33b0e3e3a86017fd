"""Markdown's syntax, in so far as it must be kept out of sentences. Plain text passes unchanged."""

import re

from medgist.tasks.extract.prose.cleaning import CITATION
from medgist.tasks.extract.prose.fragments import without_tags
from medgist.tasks.extract.prose.superscripts import superscript

_FRONT_MATTER = re.compile(
    r"\s*(---|\+\+\+)[ \t]*[\r\n]+(\w[\w -]* ?[:=].{0,8000}?)[\r\n](?:\1|\.\.\.)[ \t]*(?:[\r\n]|$)", re.S
)
_TITLE = re.compile(r"(?:^|[\r\n])title ?[:=][ \t]*(?:[>|]-?)?([^\r\n]*(?:[\r\n]+[ \t]+[^\r\n]+)*)", re.I)
_TARGET = r"(?:\((?:[^()\s]|\([^()\s]{0,100}\)){0,500}(?: \"[^\"]{0,200}\")?\))"
_IMAGE = re.compile(rf"!\[[^\[\]]{{0,500}}\]{_TARGET}")
_LINK = re.compile(rf"\[((?:[^\[\]]|\[\d{{1,3}}\]){{1,300}})\](?:{_TARGET}|\[[A-Za-z][\w -]{{0,40}}\])")
_NUMBERED_LINK = re.compile(r"\[([^\[\]]{0,200}[a-z]{2})\]\[\d{0,3}\]")
_NOTE = re.compile(r"\[\^[\w-]{1,40}\]|\[@[^\[\]]{1,200}\]")
_EMPHASIS = re.compile(r"(?<![\w*\\])(\*{1,3}|_{1,3}|~~|`{1,2})(?=[^\s*_])(.{1,500}?)(?<=[^\s\\*])\1(?![\w*])")
_POWER = re.compile(r"\^([\d+−,–-]{1,20})\^")
_INDEX = re.compile(r"(?<=\w)~(\w{1,4})~")
_ESCAPE = re.compile(r"\\([*_#\[\]()<>.`~|+!-])")
_SYNTAX = re.compile(r"[*_`\[^~\\<&]")


def without_front_matter(text: str) -> tuple[str, str]:
    """The title that a YAML or TOML header states, if any, and the text after the header."""
    header = _FRONT_MATTER.match(text)
    if header is None:
        return "", text
    title = _TITLE.search(header[2])
    return title[1].strip().strip("\"'") if title else "", text[header.end() :]


def without_markup(text: str) -> str:
    if not _SYNTAX.search(text):
        return text
    if "[" in text:
        text = _NOTE.sub(CITATION, _IMAGE.sub("", text))
        text = _NUMBERED_LINK.sub(r"\1", _LINK.sub(lambda link: CITATION if _is_number(link[1]) else link[1], text))
    for _ in range(2):  # italics inside bold
        text = _EMPHASIS.sub(r"\2", text)
    text = _POWER.sub(lambda power: superscript(power[1], text[max(power.start() - 30, 0) : power.start()]), text)
    return without_tags(_ESCAPE.sub(r"\1", _INDEX.sub(r"\1", text)), may_cite=True)


def _is_number(label: str) -> bool:
    return len(label) < 4 and label.isdigit()
