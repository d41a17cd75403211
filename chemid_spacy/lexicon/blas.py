"""Keep NumPy's small matrix products on one thread."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

from threadpoolctl import ThreadpoolController

# The limit is the whole process's: the first thread in sets it, and the last one out lifts it.
_lock, _limit, _holders = Lock(), ExitStack(), 0
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """OpenBLAS's threads spin long after a product, on the cores that the network needs."""
    global _holders
    with _lock:
        if not _holders:
            # threadpoolctl's own `limit` takes longer than a short text's products.
            for library in _libraries().lib_controllers:
                _limit.callback(library.set_num_threads, library.get_num_threads())
                library.set_num_threads(1)
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limit.close()


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
