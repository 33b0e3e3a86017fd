"""What the routes share: the gateway's services, a job's id in a path, and JSON answers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import quote, unquote

import msgspec
from fastapi import Depends, Path
from starlette.convertors import PathConvertor, register_url_convertor
from starlette.requests import Request
from starlette.responses import Response

from medgist.tasks.resources import Resources
from medgist.workers.gateway.corrections import Corrections
from medgist.workers.gateway.endings import Endings
from medgist.workers.gateway.refusals import Refusal
from medgist.workers.gateway.settings import GatewaySettings
from medgist.workers.ledger import Ledger
from medgist.workers.metrics.exporter import Metrics

JSON_LINES = "application/x-ndjson"


@dataclass(frozen=True)
class Services:
    settings: GatewaySettings
    resources: Resources
    ledger: Ledger
    endings: Endings
    corrections: Corrections
    metrics: Metrics


async def _services(request: Request) -> Services:
    return request.app.state.services


class _IdConvertor(PathConvertor):
    """A slash in an id should be sent as %2F. A bare one, as in a DOI, is understood unless it names a sub-route."""

    regex = ".+" + "".join(f"(?<!/{route})" for route in ("result", "results", "correction", "record"))


register_url_convertor("id", _IdConvertor())


async def _job_id(id: Annotated[str, Path(description="The job's id, percent-encoded.", examples=["a1"])]) -> str:
    return unquote(id)


Gateway = Annotated[Services, Depends(_services)]
JobId = Annotated[str, Depends(_job_id)]


def location_of(id: str) -> str:
    segment = quote(id, safe="") if id.strip(".") else "%2E" * len(id)
    return f"/v1/jobs/{segment}"


def unknown_job(id: str) -> Refusal:
    return Refusal(404, "not-found", "there is no such job; it may have expired (MEDGIST_RETENTION_SECONDS)", id)


def json_response(value: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    body = value if isinstance(value, bytes) else msgspec.json.encode(value)
    return Response(body, status, headers, "application/json")
