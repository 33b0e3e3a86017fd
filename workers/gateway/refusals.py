"""Every error answer, in the one JSON shape that failed articles have too."""

import logging
from collections.abc import Mapping
from typing import Literal

import msgspec
from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Match

from medgist.shared.errors import ErrorCode, MedgistError
from medgist.shared.version import SCHEMA
from medgist.workers.ledger import BacklogFull, QueueFull, RedisUnavailable

Code = Literal[ErrorCode, "unauthorized", "forbidden", "not-found", "conflict", "busy", "unavailable"]

_METHODS = ("DELETE", "GET", "HEAD", "POST", "PUT")
_STATUS_OF_CODE = {"too-large": 413, "unsupported-format": 409, "internal": 500}
_log = logging.getLogger("medgist.gateway")


class Refusal(Exception):
    def __init__(
        self, status: int, code: Code, message: str, id: str | None = None, headers: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(message)
        self._status = status
        self._body = {"schema": SCHEMA, "id": id, "error": {"code": code, "message": message}}
        self._headers = headers

    def response(self) -> Response:
        return Response(msgspec.json.encode(self._body), self._status, self._headers, "application/json")


def answer_errors(app: FastAPI) -> None:
    for kind in (Refusal, MedgistError, RequestValidationError, HTTPException, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> Response:
    return _refusal_for(request, error).response()


def _refusal_for(request: Request, error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case QueueFull():
            limit = ", or raise MEDGIST_MAX_BACKLOG" if isinstance(error, BacklogFull) else ""
            return Refusal(429, "busy", error.message + limit, error.id, {"Retry-After": "10"})
        case RedisUnavailable():
            # The cause names Redis's address, which is no business of a caller's.
            _log.warning("%s", error)
            message = "the gateway cannot use Redis just now; try again shortly. Its log has the cause"
            return Refusal(503, "unavailable", message, headers={"Retry-After": "5"})
        case MedgistError():
            return Refusal(_STATUS_OF_CODE.get(error.code, 422), error.code, error.message, error.id)
        case RequestValidationError():
            problems = (f"{problem['loc'][-1]}: {problem['msg'].lower()}" for problem in error.errors())
            return Refusal(422, "bad-request", "; ".join(problems))
        case HTTPException(status_code=405):
            allowed = ", ".join(method for method in _METHODS if _has_route(request, method))
            return Refusal(405, "bad-request", f"this address takes {allowed}", headers={"Allow": allowed})
        case HTTPException(status_code=404):
            return Refusal(404, "not-found", "there is no such address; /openapi.json lists them")
        case ClientDisconnect():
            return Refusal(400, "bad-request", "the body broke off; nothing was stored")
    return Refusal(500, "internal", "the gateway failed; its log has the cause")


def _has_route(request: Request, method: str) -> bool:
    scope = {**request.scope, "method": method}
    return any(route.matches(scope)[0] == Match.FULL for route in request.app.routes)
