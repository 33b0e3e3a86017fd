"""The small text files that users write by hand: block lists and synonyms."""

from pathlib import Path

from medgist.shared.errors import MedgistError
from medgist.tasks.extract.feed import Feed
from medgist.tasks.extract.syntax.encoding import as_utf8, decode


def read_lines(path: Path) -> list[str]:
    """In any of the encodings that an article may have."""
    try:
        with path.open("rb") as file:
            return decode(b"".join(iter(as_utf8(Feed(file.read)).read, b""))).splitlines()
    except OSError as error:
        raise MedgistError("bad-request", f"cannot read {path}: {error.strerror}; name a text file") from error
