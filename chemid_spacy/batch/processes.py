"""Run a job on this machine's processes.

Each worker has a pipe of its own. The standard pools share one, and wait for ever when a worker
is killed while it writes to it.
"""

import multiprocessing
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import wait
from typing import Any

from chemid_spacy.batch.cores import limit_threads, runs_torch
from chemid_spacy.batch.job import Result, Task, in_batches
from chemid_spacy.batch.tagger import Tagger
from chemid_spacy.formats.records import InputError

# Forked workers share the lexicon's memory, but only Linux forks safely.
_START_METHOD = "fork" if sys.platform == "linux" else "spawn"
# How far the others may run ahead of a slow batch, while their results wait in memory.
_BATCHES_AHEAD_PER_WORKER = 16


@contextmanager
def worker_processes(
    tagger: Tagger, count: int, threads: int
) -> Iterator[Callable[[Iterable[Task]], Iterator[Result]]]:
    """Gives a function that tags tasks and yields their results in order."""
    # torch's OpenMP threads hang after a fork.
    context: Any = multiprocessing.get_context("spawn" if runs_torch(tagger.nlp) else _START_METHOD)
    workers: dict[Any, Any] = {}
    try:
        for _ in range(count):
            ours, theirs = context.Pipe()
            arguments = (tagger, threads, theirs, [*workers, ours])
            process = context.Process(target=_serve, args=arguments, daemon=True)
            process.start()
            workers[ours] = process
            theirs.close()
        yield partial(_map, workers)
    finally:
        for pipe, process in workers.items():
            process.kill()
            process.join()
            pipe.close()


def _serve(tagger: Tagger, threads: int, pipe: Any, parent_ends: list[Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # With these closed, the pipe ends when the parent does, however it dies.
    for end in parent_ends:
        end.close()
    limit_threads(tagger.nlp, threads)
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(tagger(pipe.recv()))


def _map(workers: dict[Any, Any], tasks: Iterable[Task]) -> Iterator[Result]:
    batches = in_batches(tasks)
    upcoming = next(batches, None)
    busy: dict[Any, tuple[int, str]] = {}
    finished: dict[int, list[Result]] = {}
    sent = delivered = 0
    while upcoming or delivered < sent:
        idle = next((pipe for pipe in workers if pipe not in busy), None)
        if upcoming and idle and sent - delivered < _BATCHES_AHEAD_PER_WORKER * len(workers):
            busy[idle] = sent, upcoming[0][1].where
            with _naming_death(workers[idle], busy[idle][1]):
                idle.send(upcoming)
            sent += 1
            upcoming = next(batches, None)
        elif delivered in finished:
            yield from finished.pop(delivered)
            delivered += 1
        else:
            pipe: Any
            for pipe in wait(list(busy)):
                number, where = busy.pop(pipe)
                with _naming_death(workers[pipe], where):
                    finished[number] = pipe.recv()


@contextmanager
def _naming_death(process: Any, where: str) -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError):
        process.join(5)
        code = process.exitcode or 0
        cause = f"signal {-code}" if code < 0 else f"exit status {code}"
        advice = "if memory ran out, use fewer --workers"
        raise InputError(f"a worker died ({cause}) at or after {where}; {advice}") from None
