"""MeSH headings as MEDLINE and the exports that copy it write them."""

import re

from medgist.shared.article import KnownHeading

_WITH_UI = re.compile(r"(D[0-9]{6}(?:[0-9]{3})?)(?::(.*))?")


def known_heading(written: str, *, starred: bool) -> KnownHeading:
    """From "Asthma/*drug therapy", "D001249" or "D001249:Asthma". `starred`: the source marks major topics."""
    name = written.partition("/")[0].strip("* ")
    major = "*" in written if starred else None
    if found := _WITH_UI.fullmatch(name):
        return KnownHeading(found[1], (found[2] or "").strip(), major)
    return KnownHeading("", name, major)
