"""Run jobs on a core each, which is quicker than sharing the cores within one small network."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from joblib import Parallel, delayed, parallel_config

from chemid_spacy.tagging.networks.cores import usable_cores

Result = TypeVar("Result")
# A job may hold 2 GB.
_MAX_WORKERS = 6


def in_parallel(
    work: Callable[..., Result], jobs: Iterable[tuple[Any, ...]], workers: int = _MAX_WORKERS
) -> list[Result]:
    jobs, cores = list(jobs), usable_cores()
    # With a third worker, five long jobs leave neither of two cores idle.
    workers = min(workers, cores + bool(len(jobs) % cores), max(len(jobs), 1))
    with parallel_config("loky", inner_max_num_threads=1):
        run = Parallel(workers, batch_size=1, max_nbytes=None)
        return run(delayed(work)(*job) for job in jobs)
