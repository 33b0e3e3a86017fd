"""Correcting an article's headings, and looking headings up."""

from datetime import UTC, datetime
from typing import Annotated

import msgspec
from fastapi import APIRouter, Depends, Path, Query
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from medgist.shared.errors import MedgistError
from medgist.shared.result import Result
from medgist.shared.vocabulary import Vocabulary
from medgist.workers.gateway.context import JSON_LINES, Gateway, JobId, json_response, unknown_job
from medgist.workers.gateway.corrections import Correction, Label, TrainingRecord, digest_of, training_record
from medgist.workers.gateway.openapi import body, refusals, text_body
from medgist.workers.gateway.refusals import Refusal
from medgist.workers.gateway.shapes import Descriptor, Descriptors, Verdict, Verdicts

router = APIRouter(prefix="/v1", tags=["review"], responses=refusals(401, 422, 503))


def _finished_article(gateway: Gateway, id: JobId) -> Result:
    answer = gateway.ledger.result(id)
    if answer is None:
        raise unknown_job(id)
    if answer.json is None or answer.job.status != "done" or answer.job.batch:
        state = "a batch" if answer.job.batch else answer.job.status
        raise Refusal(409, "conflict", f"only one article that is done has headings, and this job is {state}", id)
    result = msgspec.json.decode(answer.json, type=Result)
    if result.sections is None:
        raise Refusal(409, "conflict", "this result lacks the article's text; submit it with include_article=true", id)
    return result


async def _verdicts(request: Request) -> Verdicts:
    try:
        return msgspec.json.decode(await request.body(), type=Verdicts)
    except (ValueError, RecursionError) as error:
        shape = '{"accepted": [{"ui": "D001241", "major": true}], "rejected": [{"ui": "D000818"}]}'
        raise MedgistError("bad-request", f"the body must be like {shape} ({error!s:.200})") from None


Article = Annotated[Result, Depends(_finished_article)]
_CORRECTION = body("The correction; `corrected` is null if there is none.", Correction)


@router.get("/jobs/{id:id}/correction", responses={200: _CORRECTION, **refusals(404, 409)})
def get_correction(gateway: Gateway, article: Article) -> Response:
    """The stored verdicts on this job's article."""
    return json_response(gateway.corrections.find(digest_of(article)))


@router.put(
    "/jobs/{id:id}/correction",
    responses={200: _CORRECTION, **refusals(403, 404, 409, 413, 429)},
    openapi_extra={"requestBody": body("The verdicts.", Verdicts) | {"required": True}},
)
def put_correction(gateway: Gateway, verdicts: Annotated[Verdicts, Depends(_verdicts)], article: Article) -> Response:
    """Replace the verdicts on this job's article, and keep them for good with its text. None at all removes them."""
    digest = gateway.corrections.find(digest_of(article)).digest  # refuses to overwrite a later format
    accepted = _labels(verdicts.accepted, article, gateway.resources.vocabulary)
    rejected = _labels(verdicts.rejected, article, gateway.resources.vocabulary)
    for ui in accepted.keys() & rejected.keys():
        raise MedgistError("bad-request", f"{ui} is both accepted and rejected; choose one")
    if not accepted and not rejected:
        gateway.corrections.remove(digest)
        return json_response(Correction(digest))
    correction = Correction(digest, datetime.now(UTC), tuple(accepted.values()), tuple(rejected.values()))
    gateway.corrections.save(training_record(article, correction))
    return json_response(correction)


@router.get("/jobs/{id:id}/record", responses={200: body("The record.", TrainingRecord), **refusals(404, 409)})
def get_record(gateway: Gateway, article: Article) -> Response:
    """This job's article as an input record, with its headings as they stand after any correction."""
    return json_response(training_record(article, gateway.corrections.find(digest_of(article))))


@router.get("/corrections", responses={200: text_body("A TrainingRecord a line.", JSON_LINES)}, response_class=Response)
def export_corrections(gateway: Gateway) -> Response:
    """Every corrected article, as a corpus for `medgist train indexer`."""
    headers = {"Content-Disposition": 'attachment; filename="corrections.jsonl"'}
    return StreamingResponse(gateway.corrections.export(), headers=headers, media_type=JSON_LINES)


@router.delete("/corrections/{digest}", status_code=204, responses=refusals(403, 404))
def delete_correction(
    gateway: Gateway, digest: Annotated[str, Path(description="The export's `meta.digest`.")]
) -> None:
    """Remove a correction and its article's text, also when the job has long expired."""
    if not gateway.corrections.remove(digest):
        raise Refusal(404, "not-found", "no correction has this digest; /v1/corrections lists them")


@router.get("/mesh", responses={200: body("The best matches first.", Descriptors)})
def search_mesh(
    gateway: Gateway,
    q: Annotated[str, Query(max_length=200, description="Words of a name, a synonym or an id.", examples=["aspirin"])],
    limit: Annotated[int, Query(ge=1, le=100)] = 12,
) -> Response:
    """Look MeSH headings up."""
    mesh = gateway.resources.vocabulary
    return json_response(Descriptors([Descriptor(mesh.ui(each), mesh.name(each)) for each in mesh.search(q, limit)]))


def _labels(verdicts: tuple[Verdict, ...], article: Result, vocabulary: Vocabulary) -> dict[str, Label]:
    # The workers may have another edition of MeSH than the gateway, so what they suggested counts as known.
    suggested = {heading.ui: heading.name for heading in article.headings or ()}
    return {
        each.ui: Label(each.ui, suggested.get(each.ui) or _name_of(each.ui, vocabulary), each.major)
        for each in verdicts
    }


def _name_of(ui: str, vocabulary: Vocabulary) -> str:
    concept = vocabulary.concept(ui)
    if concept is None or concept >= vocabulary.descriptor_count:
        raise MedgistError("bad-request", f"{ui!r} is no heading of MeSH {vocabulary.edition}; look it up at /v1/mesh")
    return vocabulary.name(concept)
