"""Keep NumPy's small matrix products on one thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

# The limit is the whole process's. Two threads that both set it could restore the wrong one.
_limiting = Lock()


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """OpenBLAS's threads spin long after a product, on the cores that the network needs."""
    if not _limiting.acquire(blocking=False):
        yield
        return
    try:
        with _libraries().limit(limits=1):
            yield
    finally:
        _limiting.release()


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
