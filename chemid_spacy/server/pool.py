"""Worker processes behind a queue. One that dies or is stopped is replaced when next needed."""

import multiprocessing
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection
from pathlib import Path
from threading import Event
from typing import Any, NamedTuple

from chemid_spacy.batch.pipeline import Pipeline
from chemid_spacy.server.orders import Answered, Order, Progress

# A short request whose client has left gets this long to end, which saves loading a worker.
_PATIENCE_SECONDS = 0.5


class Setup(NamedTuple):
    """`folder` holds the requests' folders. A worker that `gives_way` does one long job."""

    pipeline: Pipeline
    folder: Path
    threads: int
    gives_way: bool


@dataclass
class Errand:
    order: Order
    folder: Path
    on_progress: Callable[[Progress], object]
    is_dropped: Event = field(default_factory=Event)
    is_begun: bool = False


class WorkerError(Exception):
    pass


class _Worker:
    def __init__(self, setup: Setup) -> None:
        # A plain fork would hand the worker the server's sockets, and the locks of its threads.
        context: Any = multiprocessing.get_context(
            "spawn" if sys.platform == "win32" else "forkserver"
        )
        context.set_forkserver_preload(["chemid_spacy.server.worker"])
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=_work, args=(setup, theirs), daemon=True)
        self.process.start()
        theirs.close()

    def wait_until_ready(self) -> dict[str, str]:
        """What it says of its model. Raises its InputError or OSError."""
        try:
            about = self.pipe.recv()
        except (EOFError, ConnectionError):
            about = WorkerError("a worker died while it loaded the pipeline")
        if isinstance(about, Exception):
            self.end()
            raise about
        return about

    def run(self, errand: Errand, is_closed: Event) -> Answered | Exception:
        self.pipe.send((errand.order, errand.folder))
        while True:
            was_dropped = errand.is_dropped.is_set() or is_closed.is_set()
            if self.pipe.poll(_PATIENCE_SECONDS):
                if not isinstance(news := self.pipe.recv(), Progress):
                    return news
                errand.is_begun = True
                errand.on_progress(news)
            if was_dropped:
                raise EOFError

    def end(self) -> None:
        self.process.kill()
        self.process.join()
        self.process.close()
        self.pipe.close()


class Pool:
    def __init__(self, setup: Setup, size: int) -> None:
        self._setup, self._size = setup, size
        self._idle: list[_Worker] = []
        self._threads, self._is_closed = ThreadPoolExecutor(size), Event()

    def start(self) -> dict[str, str]:
        """Load all workers now, and give the model's name and version."""
        starting = [_Worker(self._setup) for _ in range(self._size)]
        self._idle += starting
        for worker in starting:
            self._idle.remove(worker)
            about = worker.wait_until_ready()
            self._idle.append(worker)
        return about

    def submit(self, errand: Errand) -> Future[Answered]:
        """The future may hold an InputError or a WorkerError."""
        return self._threads.submit(self._run, errand)

    def close(self) -> None:
        self._is_closed.set()
        self._threads.shutdown(cancel_futures=True)
        while self._idle:
            self._idle.pop().end()

    def _run(self, errand: Errand) -> Answered:
        # Each of the idle workers may have died while it waited.
        for _ in range(self._size + 1):
            worker = self._take()
            try:
                answer = worker.run(errand, self._is_closed)
            except (EOFError, OSError):
                worker.end()
                if errand.is_begun or errand.is_dropped.is_set():
                    break
                continue
            if self._setup.gives_way or isinstance(answer, WorkerError):
                worker.end()
            else:
                self._idle.append(worker)
            if isinstance(answer, Exception):
                raise answer
            return answer
        raise WorkerError("the worker died on this request, perhaps for want of memory")

    def _take(self) -> _Worker:
        with suppress(IndexError):
            return self._idle.pop()
        try:
            (worker := _Worker(self._setup)).wait_until_ready()
        except (ValueError, OSError) as error:
            raise WorkerError(f"no worker could be started: {error}") from None
        return worker


def _work(setup: Setup, pipe: Connection) -> None:
    # Imported here, so that the server's own process needs no spaCy.
    from chemid_spacy.server.worker import work

    work(setup, pipe)
