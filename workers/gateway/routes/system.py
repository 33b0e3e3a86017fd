"""The state of the system, for operators and their probes."""

from typing import Annotated

from fastapi import APIRouter, Query
from starlette.responses import Response

from medgist.workers.gateway.context import Gateway, JobId, json_response
from medgist.workers.gateway.openapi import Description, body, refusals, text_body
from medgist.workers.gateway.refusals import Refusal
from medgist.workers.gateway.shapes import DeadJobs, Health, History, Overview, Retried
from medgist.workers.metrics.exporter import MEDIA_TYPE
from medgist.workers.metrics.findings import findings_of

router = APIRouter(prefix="/v1", tags=["system"], responses=refusals(401, 422, 503))
probes = APIRouter(tags=["system"])
_RETRIED: dict[int | str, Description] = {200: body("The jobs that are back on the queue.", Retried)}


@probes.get("/healthz", responses={200: body("The gateway is alive.", Health)})
async def check_health() -> Response:
    """Asks nothing of Redis: restarting the gateway would not bring Redis back."""
    return json_response(Health("ok"))


@probes.get("/readyz", responses={200: body("Redis answers.", Health), **refusals(503)})
def check_readiness(gateway: Gateway) -> Response:
    """Workers are not needed: jobs are accepted without them, and wait."""
    gateway.ledger.ping()
    return json_response(Health("ok"))


@probes.get("/metrics", responses={200: text_body("The metrics.", "text/plain")}, response_class=Response)
def get_metrics(gateway: Gateway) -> Response:
    """The whole system's metrics, for Prometheus. While Redis is away, `medgist_redis_up` is 0."""
    return Response(gateway.metrics.render(), media_type=MEDIA_TYPE)


@router.get("/status", responses={200: body("The system now.", Overview)})
def get_status(gateway: Gateway) -> Response:
    """Counters, the backlog, the workers, and what needs an operator."""
    statistics = gateway.ledger.statistics
    snapshot = statistics.snapshot()
    findings = findings_of(snapshot, statistics.durability_problems())
    facts = {name: getattr(snapshot, name) for name in Overview.__struct_fields__ if name != "warnings"}
    return json_response(Overview(**facts, warnings=[each.text for each in findings if each.level != "ok"]))


@router.get("/status/history", responses={200: body("Oldest first.", History)})
def get_history(gateway: Gateway, seconds: Annotated[int, Query(ge=1, le=3600)] = 3600) -> Response:
    """The recent past, in samples of five seconds."""
    samples = gateway.ledger.statistics.history()
    return json_response(
        History([each for each in samples if (samples[-1].time - each.time).total_seconds() < seconds])
    )


@router.get("/dead", responses={200: body("The latest failure first.", DeadJobs)})
def list_dead_jobs(gateway: Gateway, limit: Annotated[int, Query(ge=1, le=1000)] = 50) -> Response:
    """The jobs that failed, with their reasons."""
    return json_response(DeadJobs(list(gateway.ledger.dead.newest(limit))))


@router.post("/dead/retry", responses={**_RETRIED, **refusals(403, 429)})
def retry_all_dead_jobs(gateway: Gateway) -> Response:
    """Put every dead job back on the queue, each under its id."""
    return json_response(Retried(gateway.ledger.dead.retry()))


@router.post("/dead/{id:path}/retry", responses={**_RETRIED, **refusals(403, 404, 429)})
def retry_dead_job(gateway: Gateway, id: JobId) -> Response:
    """Put one dead job back on the queue, under its id."""
    if not (retried := gateway.ledger.dead.retry([id])):
        raise Refusal(404, "not-found", "no dead job has this id; it may have been retried or purged", id)
    return json_response(Retried(retried))
