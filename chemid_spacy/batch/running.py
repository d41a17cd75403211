"""Choose where a job runs: in this process, on several, or on Ray."""

import sys
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, redirect_stdout
from functools import cache
from typing import NamedTuple

from chemid_spacy.batch.cores import worker_count
from chemid_spacy.batch.drafts import Drafter
from chemid_spacy.batch.job import Position, Result, Stretch, read_tasks
from chemid_spacy.batch.portions import Done
from chemid_spacy.batch.processes import worker_processes
from chemid_spacy.batch.progress import Inputs
from chemid_spacy.batch.ray_data import Cluster
from chemid_spacy.batch.ray_session import ray_session
from chemid_spacy.batch.tagger import Tagger
from chemid_spacy.formats.inputs import Source
from chemid_spacy.tagging.networks.cores import usable_cores


class Run(NamedTuple):
    """Both yield in the input's order. `portions` gives None unless workers can write shards."""

    results: Callable[[Sequence[Stretch]], Iterator[Result]]
    portions: Callable[[Position, Inputs, Drafter], Iterator[Done] | None] = lambda *_: None


@contextmanager
def on_this_machine(tagger: Tagger, sources: list[Source], workers: int) -> Iterator[Run]:
    """Workers start here, so that they inherit no file or lock that is opened later."""
    cores = usable_cores()
    if (count := worker_count(workers, cores)) == 1:
        yield Run(lambda stretches: tagger.stream(read_tasks(tagger.job, sources, stretches)))
        return
    with worker_processes(tagger, count, cores // count) as tag:
        yield Run(lambda stretches: tag(read_tasks(tagger.job, sources, stretches)))


@contextmanager
def on_ray(
    tagger: Tagger, sources: list[Source], workers: int | None, address: str | None
) -> Iterator[Run]:
    """Ray starts with the first result that is asked for, so a refusal need not wait for it."""

    @cache
    def cluster() -> Cluster:
        # Ray prints its news on standard output, which the writer has taken hold of by now.
        session.enter_context(redirect_stdout(sys.stderr))
        session.enter_context(ray_session(address))
        return Cluster(tagger, workers)

    def results(stretches: Sequence[Stretch]) -> Generator[Result, None, None]:
        yield from cluster().results(sources, stretches) if sources else ()

    def portions(after: Position, inputs: Inputs, drafter: Drafter) -> Iterator[Done] | None:
        done = cluster().portions(after, inputs, drafter)
        return done and runs.enter_context(closing(done))

    with ExitStack() as session, ExitStack() as runs:
        yield Run(lambda stretches: runs.enter_context(closing(results(stretches))), portions)
