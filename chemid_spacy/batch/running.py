"""Choose where a job runs: in this process, on several, or on Ray."""

import sys
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, redirect_stdout
from typing import Protocol

from chemid_spacy.batch.cores import worker_count
from chemid_spacy.batch.job import Position, Result
from chemid_spacy.batch.ledger import Stretch, tasks_left
from chemid_spacy.batch.pipeline import model_digest
from chemid_spacy.batch.processes import worker_processes
from chemid_spacy.batch.ray_data import tag_on_ray
from chemid_spacy.batch.ray_session import ray_session
from chemid_spacy.batch.tagger import Tagger
from chemid_spacy.formats.inputs import Source
from chemid_spacy.tagging.networks.cores import usable_cores


class Run(Protocol):
    """Yields, in the input's order, the result of each record that `tasks_left` gives."""

    def __call__(
        self, after: Position | None, again: Sequence[Stretch] = ()
    ) -> Iterator[Result]: ...


@contextmanager
def on_this_machine(tagger: Tagger, sources: list[Source], workers: int) -> Iterator[Run]:
    """Workers start here, so that they inherit no file or lock that is opened later."""
    cores = usable_cores()
    if (count := worker_count(workers, cores)) == 1:
        yield lambda after, again=(): map(tagger, tasks_left(tagger.job, sources, after, again))
        return
    with worker_processes(tagger, count, cores // count) as tag:
        yield lambda after, again=(): tag(tasks_left(tagger.job, sources, after, again))


@contextmanager
def on_ray(
    tagger: Tagger, sources: list[Source], workers: int | None, address: str | None
) -> Iterator[Run]:
    """Ray starts with the first result that is asked for, so a refusal need not wait for it."""

    def run(after: Position | None, again: Sequence[Stretch]) -> Generator[Result, None, None]:
        # Ray prints its news on standard output, which the writer has taken hold of by now.
        with redirect_stdout(sys.stderr), ray_session(address, usable_cores()):
            job, digest = tagger.job, model_digest(tagger.nlp)
            yield from tag_on_ray(job, digest, workers, sources, after, again, tagger.extras)

    with ExitStack() as stack:
        yield lambda after, again=(): stack.enter_context(closing(run(after, again)))
