"""Run batches on several threads, while the caller gets on with other work."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import islice

from chemid_spacy.tagging.inputs.features import Rows
from chemid_spacy.tagging.inputs.windows import Floats

# From a text's batches to their logits, in order.
Runner = Callable[[Iterator[Rows]], Iterator[Floats]]
# Enough for most articles, and a limit to what a book holds in memory.
_BATCHES_AHEAD = 128


@contextmanager
def side_by_side(network: Callable[[Rows], Floats], threads: int) -> Iterator[Runner]:
    """A runner that starts on the batches at once. Its threads end with the block."""
    if threads == 1:
        yield partial(map, network)
        return
    pool, process, waits = ThreadPoolExecutor(threads, "chem_ner"), os.getpid(), True

    def start(batch: Rows) -> Callable[[], Floats]:
        try:
            future = pool.submit(network, batch)
        except RuntimeError:
            # A pool takes no work once the program's main thread has ended.
            return partial(network, batch)
        # A forked child has the pool, but not its threads.
        return lambda: future.result() if os.getpid() == process else network(batch)

    try:
        yield lambda batches: _in_order(map(start, batches))
    except GeneratorExit:
        # The garbage collector closes a dropped stream on any thread, where a join can deadlock.
        waits = False
        raise
    finally:
        pool.shutdown(waits, cancel_futures=True)


def _in_order(starting: Iterator[Callable[[], Floats]]) -> Iterator[Floats]:
    started = deque(islice(starting, _BATCHES_AHEAD))

    def results() -> Iterator[Floats]:
        while started:
            started.extend(islice(starting, 1))
            yield started.popleft()()

    return results()
