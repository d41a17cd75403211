"""Run a job on Ray Data: one task reads on this machine, and a pool of actors tags."""

import logging
import os
import pickle
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from chemid_spacy.batch.cores import limit_threads, worker_count
from chemid_spacy.batch.job import Job, Position, Result, Task, in_batches
from chemid_spacy.batch.ledger import Stretch, tasks_left
from chemid_spacy.batch.pipeline import model_digest
from chemid_spacy.formats.inputs import Source
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.results import NO_EXTRAS, Extras

_MAX_ATTEMPTS = 3

Block = dict[str, Any]


def tag_on_ray(
    job: Job,
    digest: str,
    workers: int | None,
    sources: list[Source],
    after: Position | None,
    again: Sequence[Stretch],
    extras: Extras,
) -> Iterator[Result]:
    """Needs a `ray_session`. `digest` is that of the model which every worker must have."""
    import ray
    import ray.data

    if not (cpus := int(ray.cluster_resources().get("CPU", 0))):
        raise InputError("the Ray cluster has no CPUs to tag on")
    _configure(ray.data.DataContext.get_current())
    pipeline = job.pipeline
    if os.path.exists(pipeline.model):
        pipeline = replace(pipeline, model=os.path.abspath(pipeline.model))
    paths = pipeline.vocabularies + pipeline.block_lists + pipeline.corrections
    tables = {path: path.read_bytes() for path in paths}
    here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
    attempts = ray.remote(_Attempts).options(num_cpus=0, label_selector=here).remote()
    dataset = (
        ray.data.from_items([{"data": pickle.dumps((job, sources, after, again, os.getcwd()))}])
        .map_batches(
            _read,
            batch_size=None,
            num_cpus=0,
            label_selector=here,
        )
        .map_batches(
            _Worker,
            fn_constructor_args=(replace(job, pipeline=pipeline), tables, digest, attempts, extras),
            batch_size=None,
            compute=ray.data.ActorPoolStrategy(size=worker_count(workers, cpus)),
            num_cpus=1,
        )
    )
    try:
        for block in dataset.iter_batches(batch_size=None):
            for results in map(pickle.loads, block["data"]):
                if isinstance(results, InputError):
                    raise results
                yield from results
    except ray.exceptions.RayError as error:
        cause = getattr(error, "cause", None) or error
        raise InputError(f"Ray gave up: {' '.join(str(cause).split()):.600}") from None


def _configure(context: Any) -> None:
    context.execution_options.preserve_order = True
    # Each batch is a block of its own, which goes to the next free worker.
    context.target_max_block_size = 1
    context.enable_progress_bars = context.print_on_execution_start = False
    # Ray Data logs each failure with a traceback. Its log file still gets them.
    for handler in logging.getLogger("ray.data").handlers:
        if handler.name == "console":
            handler.setLevel(logging.CRITICAL)


def _read(block: Block) -> Iterator[Block]:
    job, sources, after, again, folder = pickle.loads(block["data"][0])
    os.chdir(folder)
    for batch in in_batches(tasks_left(job, sources, after, again)):
        yield {"data": [pickle.dumps(batch)]}


class _Worker:
    def __init__(
        self,
        job: Job,
        tables: dict[Path, bytes],
        digest: str,
        attempts: Any,
        extras: Extras = NO_EXTRAS,
    ) -> None:
        self.attempts, self.error = attempts, None
        try:
            self.tagger = _load(job, tables, extras)
            if model_digest(self.tagger.nlp) != digest:
                raise InputError(f"its copy of {job.pipeline.model} differs from this machine's")
            limit_threads(self.tagger.nlp, 1)
        except (InputError, OSError) as error:
            # Raised here, it would reach the user wrapped in Ray's tracebacks.
            self.error = InputError(f"on a Ray worker: {error}")

    def __call__(self, block: Block) -> Block:
        batches = map(pickle.loads, block["data"])
        return {"data": [pickle.dumps(self.error or self._tag(batch)) for batch in batches]}

    def _tag(self, batch: list[Task]) -> list[Result] | InputError:
        import ray

        position, record = batch[0]
        if ray.get(self.attempts.begin.remote(position)) > _MAX_ATTEMPTS:
            return InputError(
                f"{_MAX_ATTEMPTS} Ray workers in a row died at or after {record.where}"
            )
        results = [self.tagger(task) for task in batch]
        self.attempts.end.remote(position)
        return results


class _Attempts:
    """Counts the tries at each batch. Ray would retry for ever one that kills every worker."""

    def __init__(self) -> None:
        self.counts: Counter[Position] = Counter()

    def begin(self, batch: Position) -> int:
        self.counts[batch] += 1
        return self.counts[batch]

    def end(self, batch: Position) -> None:
        del self.counts[batch]


def _load(job: Job, tables: dict[Path, bytes], extras: Extras) -> Any:
    """The user's tables travel with the job, since a worker may not share its disk."""
    from chemid_spacy.batch.tagger import Tagger

    with TemporaryDirectory() as folder:
        copies = {path: Path(folder, f"{n}-{path.name}") for n, path in enumerate(tables)}
        for path, copy in copies.items():
            copy.write_bytes(tables[path])
        pipeline = replace(
            job.pipeline,
            vocabularies=tuple(copies[path] for path in job.pipeline.vocabularies),
            block_lists=tuple(copies[path] for path in job.pipeline.block_lists),
            corrections=tuple(copies[path] for path in job.pipeline.corrections),
        )
        return Tagger(replace(job, pipeline=pipeline), extras)
