"""The routes."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from importlib.resources import files
from string import Template
from typing import Annotated, Any

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, HTMLResponse, JSONResponse
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from chemid_spacy.formats.destinations import OutputFormat
from chemid_spacy.formats.records import InputError
from chemid_spacy.server import bodies
from chemid_spacy.server.bodies import Names, PlainText, Texts, documented
from chemid_spacy.server.guard import Guard, Rules
from chemid_spacy.server.orders import (
    Answered,
    Link,
    LookUp,
    Options,
    Order,
    Plain,
    Progress,
    Report,
)
from chemid_spacy.server.pool import Errand, Pool, WorkerError

_JSON, _JSON_LINES = "application/json", "application/x-ndjson"
_MEDIA_TYPES = {
    OutputFormat.JSONL: _JSON_LINES,
    OutputFormat.BIOC_XML: "application/xml",
    OutputFormat.BIOC_JSON: _JSON,
    OutputFormat.PUBTATOR: "text/plain",
    OutputFormat.TSV: "text/tab-separated-values",
    OutputFormat.CSV: "text/csv",
    OutputFormat.HTML: "text/html",
    OutputFormat.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    OutputFormat.SDF: "chemical/x-mdl-sdfile",
}
# The pages that this one opens inherit it, and narrow it to their own scripts and styles.
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_CHUNK_BYTES = 1_000_000
_CLIENT_LEFT = 499

TagOptions = Annotated[Options, Depends(bodies.tag_options)]


def create_app(short: Pool, long: Pool, about: dict[str, str], rules: Rules) -> FastAPI:
    """`about` has the model's name and version."""
    # FastAPI's own pages of docs load scripts from outside.
    app = FastAPI(title="en_chemid", version=about["version"], docs_url=None, redoc_url=None)
    app.add_middleware(Guard, rules=rules)
    for kind in (HTTPException, RequestValidationError, InputError, WorkerError, ClientDisconnect):
        app.add_exception_handler(kind, _failure)
    page = _page(rules)

    def pool_for(request: Request) -> Pool:
        return long if request.scope.get("is_long") else short

    async def answer(request: Request, order: Order, media_type: str = _JSON) -> Response:
        reply, skipped = await _ask(pool_for(request), request, order)
        headers = {"Chemid-Skipped": str(skipped)} if skipped else None
        if reply.stat().st_size > _CHUNK_BYTES:
            return FileResponse(reply, headers=headers, media_type=media_type)
        return Response(reply.read_bytes(), headers=headers, media_type=media_type)

    @app.post("/tag", openapi_extra=documented(Texts, takes_files=True))
    async def tag(request: Request, options: TagOptions) -> Response:
        """Tag texts or files. The options are those of `chemid tag`."""
        kind = _MEDIA_TYPES.get(options.to, "application/octet-stream") if options.to else _JSON
        return await answer(request, await bodies.articles(request, options), kind)

    @app.post("/link", openapi_extra=documented(Names))
    async def link(
        request: Request, options: Annotated[Options, Depends(bodies.link_options)]
    ) -> Response:
        """Link bare names, as `chemid link --json` does."""
        return await answer(request, Link((await bodies.parsed(request, Names)).names, options))

    @app.post("/plain", openapi_extra=documented(PlainText))
    async def plain(request: Request) -> Response:
        """BERN2's request and reply, for chemicals."""
        return await answer(request, Plain((await bodies.parsed(request, PlainText)).text))

    @app.get("/health")
    async def health() -> dict[str, str]:
        """The server answers only once its pipeline is loaded."""
        return {"status": "ok", **about}

    @app.get("/", include_in_schema=False)
    async def index() -> Response:
        return HTMLResponse(page, headers={"Content-Security-Policy": _POLICY})

    @app.get("/concepts", include_in_schema=False)
    async def concepts(request: Request, q: str = "") -> Response:
        await request.body()
        return await answer(request, LookUp(q))

    @app.post("/report", include_in_schema=False)
    async def report(request: Request, options: TagOptions) -> Response:
        origin = request.headers.get("origin") or str(request.base_url).rstrip("/")
        order = Report(await bodies.articles(request, options), f"{origin}/concepts")
        return _WithProgress(long, request, order)

    return app


async def _ask(
    pool: Pool,
    request: Request,
    order: Order,
    on_progress: Callable[[Progress], object] = lambda _: None,
) -> Answered:
    """Call it once the body is read: the next thing that comes is then the client's leaving."""
    errand = Errand(order, request.scope["folder"], on_progress)
    queued = pool.submit(errand)
    answer = asyncio.wrap_future(queued)
    leaving: asyncio.Future[Any] = asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([answer, leaving], return_when=asyncio.FIRST_COMPLETED)
        if answer.done():
            return answer.result()
    finally:
        leaving.cancel()
        errand.is_dropped.set()
        queued.cancel()
    # Its folder is removed next, so the worker must have let go of it.
    await asyncio.gather(answer, return_exceptions=True)
    raise ClientDisconnect


class _WithProgress(Response):
    """A line of JSON for each step, and then one with the reply or the error."""

    def __init__(self, pool: Pool, request: Request, order: Order) -> None:
        super().__init__()
        self.pool, self.request, self.order = pool, request, order

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = [(b"content-type", _JSON_LINES.encode())]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        async for chunk in self._chunks():
            await send({"type": "http.response.body", "body": chunk, "more_body": True})
        await send({"type": "http.response.body"})

    async def _chunks(self) -> AsyncIterator[bytes]:
        loop, steps = asyncio.get_running_loop(), asyncio.Queue[Progress | None]()
        asking = asyncio.ensure_future(
            _ask(
                self.pool,
                self.request,
                self.order,
                lambda step: loop.call_soon_threadsafe(steps.put_nowait, step),
            )
        )
        asking.add_done_callback(lambda _: steps.put_nowait(None))
        while step := await steps.get():
            yield json.dumps(step._asdict()).encode() + b"\n"
        try:
            with asking.result().reply.open("rb") as reply:
                while chunk := reply.read(_CHUNK_BYTES):
                    yield chunk
        except (InputError, WorkerError, ClientDisconnect) as error:
            yield json.dumps({"detail": str(error)}).encode() + b"\n"


async def _failure(request: Request, error: Exception) -> Response:
    status, detail = 422, str(error)
    if isinstance(error, HTTPException):
        status, detail = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        detail = bodies.explained(error.errors())
    elif not isinstance(error, InputError):
        status = 500 if isinstance(error, WorkerError) else _CLIENT_LEFT
    detail = detail.encode(errors="replace").decode()
    as_bern2 = {"error_message": detail} if request.scope["path"] == "/plain" else {}
    return JSONResponse({"detail": detail, **as_bern2}, status)


def _page(rules: Rules) -> str:
    def read(name: str) -> str:
        return files("chemid_spacy").joinpath(name).read_text(encoding="utf-8")

    return Template(read("server/page.html")).substitute(
        style=read("report/shared/base.css") + read("server/page.css"),
        script=read("server/page.js"),
        max_bytes=rules.max_bytes,
    )
