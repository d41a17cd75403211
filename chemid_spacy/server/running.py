"""Open the port, start the workers, and serve until a signal comes."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from ipaddress import ip_address
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn

from chemid_spacy.batch.cores import worker_count
from chemid_spacy.batch.pipeline import Pipeline
from chemid_spacy.formats.records import InputError
from chemid_spacy.server.app import create_app
from chemid_spacy.server.guard import Rules
from chemid_spacy.server.pool import Pool, Setup, WorkerError
from chemid_spacy.tagging.networks.cores import usable_cores

# Each holds a pipeline of its own.
_MOST_WORKERS_UNASKED = 4
# So that one long job never keeps the next waiting.
_LEAST_LONG_JOBS = 2


def open_port(host: str, port: int, token: str | None) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not token and not ip_address(address[0]).is_loopback:
            raise InputError(f"--host {host} lets other machines in, so it needs --token")
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot listen on {host}, port {port}: {cause}") from None
    # asyncio sets this only on its own sockets, and without it each reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listener


@contextmanager
def loaded_server(
    pipeline: Pipeline, workers: int | None, token: str | None, max_bytes: int
) -> Iterator[uvicorn.Server]:
    cores = usable_cores()
    count = worker_count(workers or min(cores, _MOST_WORKERS_UNASKED), cores)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="chemid-serve-")))
        short = Pool(Setup(pipeline, folder, cores // count, False), count)
        long = Pool(Setup(pipeline, folder, min(cores, 2), True), max(count, _LEAST_LONG_JOBS))
        stack.callback(short.close)
        stack.callback(long.close)
        try:
            app = create_app(short, long, short.start(), Rules(folder, token, max_bytes))
        except WorkerError as error:
            raise InputError(str(error)) from None
        quiet = {"access_log": False, "log_level": "error", "server_header": False}
        plain = {"ws": "none", "lifespan": "off", "timeout_graceful_shutdown": 3}
        yield uvicorn.Server(uvicorn.Config(app, **quiet, **plain))  # type: ignore[arg-type]
