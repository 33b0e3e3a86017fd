"""The content of a posted job: the body itself, or the files of a multipart form."""

import io
import zipfile

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request

from medgist.shared.errors import MedgistError
from medgist.shared.settings import Limits

_MOST_FILES = 1000
_FORM_REMEDY = "send each article as a file, as in `curl -F file=@article.xml`, and the options in the query"


async def read_upload(request: Request, limits: Limits) -> tuple[bytes, str | None]:
    """The message's bytes, and its file name if it has one. Several files become one archive, and so a batch."""
    if not request.headers.get("content-type", "").lower().startswith("multipart/form-data"):
        return await request.body(), None
    files = await _read_files(request, limits)
    if len(files) == 1:
        return files[0]
    return await run_in_threadpool(_archive, files), None


async def _read_files(request: Request, limits: Limits) -> list[tuple[bytes, str | None]]:
    try:
        async with request.form(max_files=_MOST_FILES, max_part_size=limits.max_message_bytes) as form:
            parts = form.multi_items()
            files = [(await part.read(), part.filename or None) for _, part in parts if isinstance(part, UploadFile)]
    except (HTTPException, ValueError, LookupError) as error:
        reason = getattr(error, "detail", error)
        raise MedgistError("bad-request", f"the form cannot be read ({reason!s:.100}); {_FORM_REMEDY}") from None
    # Refused rather than ignored: such a field is most likely an option that would silently have no effect.
    for field in (field for field, part in parts if isinstance(part, str)):
        raise MedgistError("bad-request", f"the form's field {field!r:.80} is not a file; {_FORM_REMEDY}")
    if not files:
        raise MedgistError("bad-request", f"the form holds no file; {_FORM_REMEDY}")
    return files


def _archive(files: list[tuple[bytes, str | None]]) -> bytes:
    """The same files give the same bytes, so that a repeated upload is the same job."""
    packed = io.BytesIO()
    taken: set[str] = set()
    with zipfile.ZipFile(packed, "w") as archive:
        for position, (content, given_name) in enumerate(files, 1):
            # Readers skip an archive's hidden files and folders, but each upload must get an answer.
            name = (given_name or "").replace("\0", "").rpartition("/")[2].lstrip(".")[-200:] or f"file-{position}"
            while name in taken:
                name = f"{position}/{name}"
            taken.add(name)
            archive.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()
