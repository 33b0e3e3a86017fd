"""NLM's MeSH files for one year."""

from collections.abc import Callable
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

from medgist.shared.errors import MedgistError

_TIMEOUT_SECONDS = 60
_BLOCK_BYTES = 1 << 20


def download_mesh(base_url: str, year: int, folder: Path, advance: Callable[[int], None]) -> tuple[Path, ...]:
    """The descriptors and the supplementary concepts."""
    return tuple(_download(base_url.rstrip("/"), year, f"{kind}{year}", folder, advance) for kind in ("desc", "supp"))


def _download(base_url: str, year: int, name: str, folder: Path, advance: Callable[[int], None]) -> Path:
    remedy = f"check --year and --base-url, or download {name}.xml yourself and name the file"
    # NLM moves an edition from MESH_FILES to a folder of its year when the next one comes out.
    for place, file in ((place, name + ending) for place in ("MESH_FILES", year) for ending in (".gz", ".xml")):
        url = f"{base_url}/{place}/xmlmesh/{file}"
        try:
            with urlopen(url, timeout=_TIMEOUT_SECONDS) as response, (folder / file).open("wb") as out:
                if response.headers.get_content_type() == "text/html":
                    continue  # a page that says "not found"
                while block := response.read(_BLOCK_BYTES):
                    advance(out.write(block))
            return folder / file
        except (OSError, HTTPException, ValueError) as error:
            if not (isinstance(error, HTTPError) and error.code == 404):
                raise MedgistError("unreadable", f"cannot download {url} ({error}); {remedy}") from error
    raise MedgistError("unreadable", f"{base_url} has no {name}.xml; {remedy}")
