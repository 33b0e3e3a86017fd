"""Stored results and errors, as Python values."""

from typing import Any

import msgspec
from msgspec import Struct

from medgist.shared.errors import MedgistError
from medgist.shared.result import Job, Result
from medgist.shared.version import SCHEMA

Outcome = Result | MedgistError


class _Envelope(Struct):
    schema: int
    id: str
    error: dict[str, Any] | None = None
    job: Job | None = None


def outcome_of(json: bytes) -> Outcome:
    """Of one article; not of a batch that is done."""
    envelope = msgspec.json.decode(json, type=_Envelope)
    if envelope.schema > SCHEMA:
        return too_new(envelope.id)
    if envelope.error:
        return MedgistError(envelope.error["code"], envelope.error["message"], envelope.id)
    return msgspec.json.decode(json, type=Result)


def article_id_of(json: bytes) -> str | None:
    """The id that `medgist process` would have given, if the job came far enough to know it."""
    job = msgspec.json.decode(json, type=_Envelope).job
    return job.article if job else None


def too_new(id: str) -> MedgistError:
    return MedgistError("unsupported-format", f"job {id} was stored by a later medgist; upgrade this one", id)
