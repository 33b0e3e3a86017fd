"""Fetching PubMed's yearly baseline and daily update files into one folder, where their names sort in order of issue.

A file gets its name only once its checksum is right. Until then it is a hidden part, which the next run continues.
"""

import hashlib
import re
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse, IncompleteRead
from pathlib import Path
from typing import TypeVar
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from medgist.shared.errors import MedgistError
from medgist.shared.version import __version__

FILE_NAME = re.compile(r"pubmed\d\dn\d{4,}\.xml\.gz")
CHECKSUM = re.compile(r"\b[0-9a-fA-F]{32}\b")
ATTEMPTS = 3
TIMEOUT_SECONDS = 60
LONGEST_WAIT_SECONDS = 300
BLOCK_BYTES = 1 << 16

T = TypeVar("T")


@dataclass(frozen=True)
class Mirror:
    """A server with NLM's layout: the folders `baseline` and `updatefiles`, and an `.md5` beside each file."""

    url: str
    wait_seconds: float = 15

    def __post_init__(self) -> None:
        try:
            is_web = urlsplit(self.url).scheme in ("http", "https")
        except ValueError:
            is_web = False
        if not is_web:
            raise MedgistError("bad-request", f"{self.url!r} is no web address; begin it with https:// or http://")

    def list_files(self, folders: Iterable[str]) -> dict[str, str]:
        """Each file's address by its name, in order of issue."""
        found = {}
        for folder in folders:
            url = f"{self.url.rstrip('/')}/{folder}/"
            names = set(FILE_NAME.findall(self._read_text(url)))
            # There are no updates on the day of a new baseline.
            if not names and folder == "baseline":
                raise MedgistError("unreadable", f"{url} lists no pubmedYYnNNNN.xml.gz file; check --base-url")
            found.update({name: url + name for name in names})
        return dict(sorted(found.items()))

    def fetch(self, url: str, target: Path) -> bool:
        """Make `target` a checked copy. False if it was one already."""
        receipt = target.with_name(f".{target.name}.checked")
        if target.exists() and receipt.exists() and receipt.read_text() == _stamp(target):
            return False
        checksum = CHECKSUM.search(self._read_text(f"{url}.md5"))
        if not checksum:
            raise MedgistError("unreadable", f"{url}.md5 holds no checksum; check --base-url")
        is_new = not target.exists() or _md5(target) != checksum[0].lower()
        if is_new:
            self._download(url, target, checksum[0].lower())
        receipt.write_text(_stamp(target))
        return is_new

    def _download(self, url: str, target: Path, checksum: str) -> None:
        part = target.with_name(f".{target.name}.part")
        for _ in range(ATTEMPTS):
            self._retrying(url, lambda: _continue(url, part), progress=lambda: _size(part))
            if _md5(part) == checksum:
                part.replace(target)
                return
            part.unlink()
        raise MedgistError("unreadable", f"{url} failed its checksum {ATTEMPTS} times; try later, or another mirror")

    def _read_text(self, url: str) -> str:
        def read() -> str:
            with _open(url) as response:
                return response.read().decode(errors="replace")

        return self._retrying(url, read)

    def _retrying(self, url: str, action: Callable[[], T], progress: Callable[[], int] = lambda: 0) -> T:
        """Retry network faults, 429 and 5xx. An attempt that got further than any before is continued at once."""
        failures, furthest = 0, progress()
        while True:
            wait = self.wait_seconds
            try:
                return action()
            except HTTPError as error:
                error.close()
                cause = f"HTTP {error.code}"
                if error.code != HTTPStatus.TOO_MANY_REQUESTS and error.code < HTTPStatus.INTERNAL_SERVER_ERROR:
                    raise MedgistError("unreadable", f"{url} answered {cause}; check --base-url") from None
                if (asked := error.headers.get("Retry-After", "")).isdecimal():
                    wait = min(int(asked), LONGEST_WAIT_SECONDS)
            except (OSError, HTTPException) as error:
                cause = str(getattr(error, "reason", error)) or type(error).__name__
            if progress() > furthest:
                failures, furthest = 0, progress()
                continue
            failures += 1
            if failures == ATTEMPTS:
                raise MedgistError("timeout", f"could not fetch {url} ({cause}); run the command again to resume")
            time.sleep(wait)


def outdated_files(folder: Path, current: Iterable[str]) -> list[str]:
    """The files of earlier years' baselines, which the current one replaces."""
    year = min((name.split("n")[0] for name in current), default="")
    return sorted(path.name for path in folder.iterdir() if FILE_NAME.fullmatch(path.name) and path.name < year)


def _open(url: str, offset: int = 0) -> HTTPResponse:
    headers = {"User-Agent": f"medgist/{__version__}"} | ({"Range": f"bytes={offset}-"} if offset else {})
    return urlopen(Request(url, headers=headers), timeout=TIMEOUT_SECONDS)


def _continue(url: str, part: Path) -> None:
    try:
        response = _open(url, _size(part))
    except HTTPError as error:
        if error.code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE and _size(part):
            error.close()
            return  # The part is whole, or too long: the checksum tells which.
        raise
    # A server that knows no ranges sends the whole file again.
    with response, part.open("ab" if response.status == HTTPStatus.PARTIAL_CONTENT else "wb") as file:
        while block := response.read(BLOCK_BYTES):
            file.write(block)
        if response.length:
            raise IncompleteRead(b"", response.length)


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_size} {status.st_mtime_ns}"


def _md5(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
