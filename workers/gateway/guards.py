"""What every request passes before its route: the API key, the body's limit, and the headers of every answer."""

import asyncio
import hashlib
import hmac
from contextlib import suppress

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from medgist.workers.gateway.refusals import Refusal

_LINGER_SECONDS = 10
_SAFETY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


class Guards:
    def __init__(self, app: ASGIApp, api_key: str | None, max_body_bytes: int) -> None:
        self._app = app
        self._key_digest = _digest(api_key) if api_key else None
        self._max_body_bytes = max_body_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        # Routes match the path as it was sent, so that the id `a%2Fresult` is not taken for the result of `a`.
        scope["path"] = scope["raw_path"].decode("latin-1")
        headers = Headers(scope=scope)
        exchange = _Exchange(headers, receive, send, self._max_body_bytes)
        answer = self._app
        try:
            if scope["path"].startswith("/v1/"):
                self._check_caller(scope["method"], headers)
            exchange.check_length(int(headers.get("content-length", 0)))
        except Refusal as refusal:
            answer = refusal.response()
        await answer(scope, exchange.receive, exchange.send)

    def _check_caller(self, method: str, headers: Headers) -> None:
        if self._key_digest:
            scheme, _, key = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(_digest(key.strip()), self._key_digest):
                message = "send the gateway's MEDGIST_API_KEY in the header `Authorization: Bearer KEY`"
                raise Refusal(401, "unauthorized", message, headers={"WWW-Authenticate": "Bearer"})
        # Without a key, any site that the user visits could post to a gateway on the user's machine.
        elif method != "GET" and headers.get("sec-fetch-site") in ("cross-site", "same-site"):
            raise Refusal(403, "forbidden", "a page of another site may not use this gateway; open the gateway's own")


def _digest(key: str) -> bytes:
    """Digests are equally long, so that comparing them does not even tell the key's length."""
    return hashlib.sha256(key.encode()).digest()


class _Exchange:
    """The two channels of one request."""

    def __init__(self, headers: Headers, receive: Receive, send: Send, max_bytes: int) -> None:
        self._receive = receive
        self._send = send
        self._max_bytes = max_bytes
        self._received = 0
        has_body = "transfer-encoding" in headers or int(headers.get("content-length", 0)) > 0
        self._is_sending = has_body and "expect" not in headers

    def check_length(self, length: int) -> None:
        if length > self._max_bytes:
            message = f"the body is over the limit of {self._max_bytes:,} bytes; split it, or raise "
            raise Refusal(413, "too-large", message + "MEDGIST_MAX_MESSAGE_BYTES")

    async def receive(self) -> Message:
        message = await self._receive()
        self._is_sending = message.get("more_body", False)
        self._received += len(message.get("body", b""))
        self.check_length(self._received)
        return message

    async def send(self, message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).update(_SAFETY_HEADERS)
        elif self._is_sending and not message.get("more_body"):
            await self._send({**message, "more_body": True})
            await self._linger()
            message = {"type": "http.response.body"}
        await self._send(message)

    async def _linger(self) -> None:
        """Many clients read only once they have sent all. Closing on them would turn a refusal into a broken pipe."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_LINGER_SECONDS):
                while (await self._receive()).get("more_body"):
                    pass
