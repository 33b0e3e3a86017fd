"""The inline tags and entities that databases leave in titles and abstracts."""

import html
import re

from medgist.tasks.extract.prose.superscripts import superscript

_ATTRIBUTES = r"""(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'))*\s*/?>"""
_BLOCK = re.compile(rf"</?(?:jats:)?(?:p|br|div|h[1-6]|sec|title|li|ul|ol|list|list-item|abstract){_ATTRIBUTES}", re.I)
_INLINE = re.compile(
    rf"</?(?:(?:jats|mml):[\w-]+|i|b|u|a|em|strong|sub|inf|span|italic|bold|sc|scp|underline|ext-link){_ATTRIBUTES}",
    re.I,
)
_SUPERSCRIPT = re.compile(r"<(?:jats:)?sup>([^<]{0,200})</(?:jats:)?sup>", re.I)
_ENTITY = re.compile(r"&(?:[A-Za-z][A-Za-z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});")


def without_tags(text: str, *, may_cite: bool = False) -> str:
    """Only well-known tags go, so "p<0.05 and n>3" is safe. A block's tags become a blank line."""
    if "<" in text:
        text = _INLINE.sub("", _BLOCK.sub("\n\n", text))

        def raised(found: re.Match[str]) -> str:
            before = found.string[max(found.start() - 30, 0) : found.start()]
            return superscript(html.unescape(found[1]), before, may_cite=may_cite)

        text = _SUPERSCRIPT.sub(raised, text)
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text
