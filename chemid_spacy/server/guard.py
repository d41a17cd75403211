"""Refuse a request before its body is read, or else give it a folder for as long as it lasts."""

import asyncio
import shutil
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass
from hmac import compare_digest
from ipaddress import ip_address
from pathlib import Path
from tempfile import mkdtemp
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Of text, about two seconds' work.
SHORT_BYTES = 100_000
MOST_SHORT, MOST_LONG = 64, 8
_SILENCE_SECONDS = 60
_NEED_NO_WORKER = ("/", "/health", "/openapi.json")
_PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


@dataclass(frozen=True)
class Rules:
    folder: Path
    token: str | None
    max_bytes: int


class Guard:
    """Long requests have a bound of their own, so that they never crowd out the short ones."""

    def __init__(self, app: ASGIApp, rules: Rules) -> None:
        self.app, self.rules = app, rules
        self.places = {False: MOST_SHORT, True: MOST_LONG}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_privately(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_PRIVATE)
            await send(message)

        headers = Headers(scope=scope)
        length = int(headers.get("content-length", 0))
        is_long = length > SHORT_BYTES or "transfer-encoding" in headers
        needs_worker = scope["path"] not in _NEED_NO_WORKER
        try:
            self._check_sender(headers)
            self._check_length(length)
            if needs_worker and not self.places[is_long]:
                busy = f"the queue of {'long' if is_long else 'short'} requests is full"
                raise HTTPException(503, f"{busy}; try again later", {"Retry-After": "1"})
        except HTTPException as error:
            refusal = JSONResponse({"detail": error.detail}, error.status_code, error.headers)
            await refusal(scope, receive, send_privately)
            return
        if not needs_worker:
            await self.app(scope, receive, send_privately)
            return
        scope["folder"] = Path(mkdtemp(dir=self.rules.folder))
        self.places[is_long] -= 1
        try:
            await self.app(scope, self._bounded(receive), send_privately)
        finally:
            self.places[is_long] += 1
            shutil.rmtree(scope["folder"], ignore_errors=True)

    def _check_sender(self, headers: Headers) -> None:
        """A web page can reach loopback, also under a name of its own that it points there."""
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self.rules.token and not _is_loopback(host):
            raise HTTPException(403, "the Host is not this machine; serve with --token for others")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise HTTPException(403, "the Origin is another site's")
        if self.rules.token and not compare_digest(_token(headers), self.rules.token.encode()):
            advice = "give the token, as `Authorization: Bearer TOKEN` or as any user's password"
            raise HTTPException(401, advice, {"WWW-Authenticate": 'Basic realm="chemid"'})

    def _check_length(self, length: int) -> None:
        if length > self.rules.max_bytes:
            limit = f"{self.rules.max_bytes / 10**6:g} MB"
            raise HTTPException(413, f"the request is over the limit of {limit}")

    def _bounded(self, receive: Receive) -> Receive:
        length, is_whole = 0, False

        async def bounded() -> Message:
            nonlocal length, is_whole
            try:
                async with asyncio.timeout(None if is_whole else _SILENCE_SECONDS):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, "the request's body stopped coming") from None
            length, is_whole = length + len(message.get("body", b"")), not message.get("more_body")
            self._check_length(length)
            return message

        return bounded


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ip_address(name).is_loopback
    return False


def _token(headers: Headers) -> bytes:
    """A browser, and a client that can change only its address, send it as a password."""
    scheme, _, value = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "basic":
        with suppress(ValueError):
            return b64decode(value).partition(b":")[2]
    return value.strip().encode("latin-1") if scheme.lower() == "bearer" else b""
