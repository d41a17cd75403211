"""Run batches on several threads, while the caller gets on with other work."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import islice

from chemid_spacy.tagging.features import Rows
from chemid_spacy.tagging.windows import Floats

# From a text's batches to their logits, in order.
Runner = Callable[[Iterator[Rows]], Iterator[Floats]]
# Enough for most articles, and a limit to what a book holds in memory.
_BATCHES_AHEAD = 128


@contextmanager
def side_by_side(network: Callable[[Rows], Floats], threads: int) -> Iterator[Runner]:
    """A runner that starts on the batches at once. No thread outlives the block."""
    if threads == 1:
        yield partial(map, network)
        return
    pool = ThreadPoolExecutor(threads, "chem_ner")

    def start(batch: Rows) -> Callable[[], Floats]:
        try:
            return pool.submit(network, batch).result
        except RuntimeError:
            # A pool takes no work once the program's main thread has ended.
            return partial(network, batch)

    try:
        yield lambda batches: _in_order(map(start, batches))
    finally:
        pool.shutdown(cancel_futures=True)


def _in_order(starting: Iterator[Callable[[], Floats]]) -> Iterator[Floats]:
    started = deque(islice(starting, _BATCHES_AHEAD))

    def results() -> Iterator[Floats]:
        while started:
            started.extend(islice(starting, 1))
            yield started.popleft()()

    return results()
