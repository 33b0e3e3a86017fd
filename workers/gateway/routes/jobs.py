"""Submitting jobs, and reading or cancelling them."""

import logging
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from medgist.shared.errors import MedgistError
from medgist.shared.fields import specs_of
from medgist.shared.jsontext import as_line, json_object
from medgist.shared.options import Options
from medgist.shared.result import Result
from medgist.tasks.postprocess.filters import filter_of
from medgist.workers.gateway import examples
from medgist.workers.gateway.context import JSON_LINES, Gateway, JobId, json_response, location_of, unknown_job
from medgist.workers.gateway.openapi import body, option_parameters, refusals, text_body, with_header
from medgist.workers.gateway.shapes import BatchResult
from medgist.workers.gateway.uploads import read_upload
from medgist.workers.ledger import RedisUnavailable, check_id
from medgist.workers.ledger.records import Answer, JobStatus, Receipt
from medgist.workers.logs import about_job

router = APIRouter(prefix="/v1/jobs", tags=["jobs"], responses=refusals(401, 409, 422, 503))
_log = logging.getLogger("medgist.gateway")

Wait = Annotated[
    float, Query(ge=0, allow_inf_nan=False, description="Seconds to wait for the end, up to MEDGIST_MAX_WAIT_SECONDS.")
]
_NOT_OPTIONS = ("id", "name", "meta", "wait")
_RESULT = body("The result.", Result, BatchResult)
_PENDING = body("The job has not ended yet.", JobStatus)
_BYTES = {"type": "string", "format": "binary"}
_FORM = {"type": "object", "required": ["file"], "properties": {"file": {"type": "array", "items": _BYTES}}}
_DOCUMENT = {
    "description": "A document in any format that medgist reads; its bytes tell which. Several articles make a batch.",
    "content": {
        "application/octet-stream": {"schema": _BYTES},
        "text/plain": {"schema": {"type": "string"}, "example": examples.TEXT},
        "application/json": {"schema": {}, "example": examples.RECORD},
        "multipart/form-data": {"schema": _FORM},
    },
}


@router.post(
    "",
    status_code=202,
    responses={
        200: _RESULT,
        202: with_header(body("Accepted: the job will end.", Receipt, JobStatus), "Location", str, "The job."),
        **refusals(403, 404, 413, 429),
    },
    openapi_extra={"requestBody": _DOCUMENT, "parameters": option_parameters()},
)
async def submit_job(
    request: Request,
    gateway: Gateway,
    id: Annotated[str | None, Query(description="1 to 200 printable characters, without `~`.", examples=["a1"])] = None,
    name: Annotated[str | None, Query(description="The file's name, for messages.", max_length=1000)] = None,
    meta: Annotated[str | None, Query(description="A JSON object to pass to the result.", examples=["{}"])] = None,
    wait: Wait = 0,
) -> Response:
    """Put an article or a batch on the queue. With `wait`, the answer is that of `/result` after the wait."""
    # All that the query can get wrong is refused before the body is read.
    options, meta_object = _options_in(request.query_params), json_object("meta", meta)
    if options.has_filters:
        await run_in_threadpool(filter_of, options, gateway.resources.indexer)
    if id is not None:
        check_id(id)
    content, uploaded_name = await read_upload(request, gateway.resources.limits)
    receipt = await run_in_threadpool(
        gateway.ledger.submit,
        content,
        id=id,
        name=name or uploaded_name,
        options=options,
        meta=meta_object,
        max_backlog=gateway.settings.max_backlog,
    )
    with about_job(receipt.id):
        _log.info("accepted %s bytes%s", len(content), ", as before" if receipt.duplicate else "")
    del content  # not to be held through a long wait
    response = json_response(receipt, 202)
    if "wait" in request.query_params:
        # The job is accepted. A 503 now would have the producer send it twice.
        with suppress(RedisUnavailable):
            response = _result_response(await _answer(gateway, request, receipt.id, wait))
    response.headers["Location"] = location_of(receipt.id)
    return response


@router.get("/{id:id}", responses={200: body("The job.", JobStatus), **refusals(404)})
def get_job(gateway: Gateway, id: JobId) -> Response:
    """A job's status and stage, and a batch's counts."""
    return _status_response(id, gateway.ledger.status(id))


@router.delete("/{id:id}", responses={200: body("The job as it now stands.", JobStatus), **refusals(403, 404)})
def cancel_job(gateway: Gateway, id: JobId) -> Response:
    """Cancel a job, or what is left of a batch. One that has ended stays as it is."""
    return _status_response(id, gateway.ledger.cancel(id))


@router.get("/{id:id}/result", responses={200: _RESULT, 202: _PENDING, **refusals(404)})
async def get_result(request: Request, gateway: Gateway, id: JobId, wait: Wait = 0) -> Response:
    """A job's result, or with 422 its error."""
    return _result_response(await _answer(gateway, request, id, wait))


@router.get(
    "/{id:id}/results",
    responses={200: text_body("A Result or an Error a line.", JSON_LINES), 202: _PENDING, **refusals(404)},
)
async def get_results(request: Request, gateway: Gateway, id: JobId, wait: Wait = 0) -> Response:
    """A batch's results in input order, once all have ended. A job of one article gives one line."""
    answer = await _answer(gateway, request, id, wait)
    if not answer.job.has_ended:
        return json_response(answer.job, 202)
    return StreamingResponse(map(as_line, gateway.ledger.outcomes(answer)), media_type=JSON_LINES)


async def _answer(gateway: Gateway, request: Request, id: str, wait: float) -> Answer:
    answer = await gateway.endings.wait(id, min(wait, gateway.settings.max_wait_seconds), request)
    if answer is None:
        raise unknown_job(id)
    return answer


def _result_response(answer: Answer) -> Response:
    if answer.json is None:
        return json_response(answer.job, 202)
    return json_response(answer.json, 200 if answer.job.status == "done" else 422)


def _status_response(id: str, job: JobStatus | None) -> Response:
    if job is None:
        raise unknown_job(id)
    return json_response(job)


def _options_in(query: QueryParams) -> Options:
    lists = {name for name, spec in specs_of(Options).items() if spec.kind is tuple}
    for name in query:
        if name not in lists and len(query.getlist(name)) > 1:
            raise MedgistError("bad-request", f"{name!r:.80} stands twice in the query; give it once")
    given = {name: query.getlist(name) if name in lists else query[name] for name in query if name not in _NOT_OPTIONS}
    return Options.parse(given, queued=True)
