"""Run batches on several threads, while the caller gets on with other work."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import islice, repeat

from chemid_spacy.tagging.inputs.features import Rows
from chemid_spacy.tagging.inputs.windows import Floats

# From a text's batches to their logits, in order.
Runner = Callable[[Iterator[Rows]], Iterator[Floats]]
# Enough for most articles, and a limit to what a book holds in memory.
_BATCHES_AHEAD = 128


class _Batch:
    """It is run by a thread of the pool, or by the caller if no thread has begun it."""

    def __init__(self, work: Callable[[], Floats], pool: ThreadPoolExecutor) -> None:
        self._work, self._process = work, os.getpid()
        self._future: Future[Floats] | None = None
        # A pool takes no work once the program's main thread has ended.
        with suppress(RuntimeError):
            self._future = pool.submit(work)

    @property
    def _pooled(self) -> Future[Floats] | None:
        """A forked child has the pool, but not its threads."""
        return self._future if os.getpid() == self._process else None

    @property
    def is_running(self) -> bool:
        return bool(self._pooled and self._pooled.running())

    def take_over(self) -> None:
        if self._pooled and self._pooled.cancel():
            self._future, self._work = None, repeat(self._work()).__next__

    def logits(self) -> Floats:
        self.take_over()
        return self._pooled.result() if self._pooled else self._work()


@contextmanager
def side_by_side(network: Callable[[Rows], Floats], threads: int) -> Iterator[Runner]:
    """A runner that starts on the batches at once. Its threads end with the block.

    The caller counts as one of them: one more would take time from the work that only it can do.
    """
    if threads == 1:
        yield partial(map, network)
        return
    pool, waits = ThreadPoolExecutor(threads - 1, "chem_ner"), True

    def start(batch: Rows) -> _Batch:
        return _Batch(partial(network, batch), pool)

    try:
        yield lambda batches: _in_order(map(start, batches))
    except GeneratorExit:
        # The garbage collector closes a dropped stream on any thread, where a join can deadlock.
        waits = False
        raise
    finally:
        pool.shutdown(waits, cancel_futures=True)


def _in_order(starting: Iterator[_Batch]) -> Iterator[Floats]:
    started = deque(islice(starting, _BATCHES_AHEAD))

    def results() -> Iterator[Floats]:
        while started:
            started.extend(islice(starting, 1))
            first = started.popleft()
            for later in started:
                if not first.is_running:
                    break
                later.take_over()
            yield first.logits()

    return results()
