"""Run a job on Ray Data, as tasks, which Ray tries again on any node that is left."""

import logging
import os
import pickle
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from chemid_spacy.batch.cores import limit_threads, worker_count
from chemid_spacy.batch.drafts import Drafter
from chemid_spacy.batch.job import Job, Position, Result, Stretch, Task, in_batches, read_tasks
from chemid_spacy.batch.pipeline import model_digest
from chemid_spacy.batch.portions import Done, Portion, portions_after, tag_portion
from chemid_spacy.batch.progress import Inputs, marks_of
from chemid_spacy.batch.tagger import Tagger
from chemid_spacy.formats.folders import logger
from chemid_spacy.formats.inputs import Source
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.results import Extras

_MAX_ATTEMPTS = 3
_NODE = "ray.io/node-id"
_LOOKING_SECONDS = 300

Block = dict[str, Any]


@dataclass(frozen=True)
class Recipe:
    """How a worker loads the tagger. The user's tables travel, since it may not share a disk."""

    job: Job
    extras: Extras
    digest: str
    tables: dict[Path, bytes] = field(compare=False)

    @classmethod
    def of(cls, tagger: Tagger) -> Self:
        pipeline = tagger.job.pipeline
        if os.path.exists(pipeline.model):
            pipeline = replace(pipeline, model=os.path.abspath(pipeline.model))
        paths = pipeline.vocabularies + pipeline.block_lists + pipeline.corrections
        job, digest = replace(tagger.job, pipeline=pipeline), model_digest(tagger.nlp)
        return cls(job, tagger.extras, digest, {path: path.read_bytes() for path in paths})


class Cluster:
    """Needs a `ray_session`."""

    def __init__(self, tagger: Tagger, workers: int | None) -> None:
        import ray
        import ray.data

        if not (cpus := int(ray.cluster_resources().get("CPU", 0))):
            raise InputError("the Ray cluster has no CPUs to tag on")
        _configure(ray.data.DataContext.get_current())
        self.recipe, self.workers = Recipe.of(tagger), worker_count(workers, cpus)
        self._most_tasks = workers and self.workers

    def results(self, sources: list[Source], stretches: Sequence[Stretch]) -> Iterator[Result]:
        """One task reads on this machine, and the others tag."""
        import ray

        here = {_NODE: ray.get_runtime_context().get_node_id()}
        reading = pickle.dumps((self.recipe.job, sources, stretches, os.getcwd()))
        batches = ray.data.from_items([{"data": reading}]).map_batches(
            _read, batch_size=None, num_cpus=0, label_selector=here
        )
        source = stretches[0].after.source
        with _naming_failure(lambda: sources[source]):
            for results in self._mapped(batches, _tag_batch):
                source = results[-1].position.source
                yield from results

    def portions(
        self, after: Position, inputs: Inputs, drafter: Drafter
    ) -> Generator[Done, None, None] | None:
        """Each task reads, tags and writes some files. None where that cannot be done."""
        planned = portions_after(after, self.recipe.job, inputs, drafter.shard_size, self.workers)
        if not planned:
            return None
        if not _is_shared(drafter.folder, [planned[0], planned[-1]]):
            logger.warning("not every node shares the files, so this one reads and writes all")
            return None
        return self._tag_portions(planned, drafter)

    def _tag_portions(
        self, planned: list[Portion], drafter: Drafter
    ) -> Generator[Done, None, None]:
        import ray

        items = [{"data": pickle.dumps((portion, drafter, os.getcwd()))} for portion in planned]
        dataset, finished = ray.data.from_items(items, override_num_blocks=len(items)), 0
        with _naming_failure(lambda: next(iter(planned[finished].sources.values()))):
            for done in self._mapped(dataset, _tag_portion):
                finished += 1
                yield done

    def _mapped(self, dataset: Any, work: Callable[[Tagger, Any], object]) -> Iterator[Any]:
        import ray

        replies = dataset.map_batches(
            partial(_work, work, self.recipe),
            batch_size=None,
            compute=ray.data.TaskPoolStrategy(size=self._most_tasks),
            num_cpus=1,
            # Ray Data would retry for ever an article that kills every worker.
            max_retries=_MAX_ATTEMPTS - 1,
        )
        for block in replies.iter_batches(batch_size=None):
            for reply in map(pickle.loads, block["data"]):
                if isinstance(reply, InputError):
                    raise reply
                yield reply


@contextmanager
def _naming_failure(reached: Callable[[], Source]) -> Iterator[None]:
    from ray.exceptions import RayError, WorkerCrashedError

    try:
        yield
    except WorkerCrashedError:
        died = f"{_MAX_ATTEMPTS} Ray workers in a row died"
        raise InputError(f"{died} at or after {reached()}") from None
    except RayError as error:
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


def _is_shared(drafts: Path, samples: list[Portion]) -> bool:
    """Whether each node that can tag sees this run's new folder, and these files as they are."""
    import ray

    look = ray.remote(num_cpus=0)(_sees)
    nodes = [node for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU")]
    on_each = (look.options(label_selector={_NODE: node["NodeID"]}) for node in nodes)
    try:
        looking = [each.remote(os.getcwd(), drafts, samples) for each in on_each]
        return all(ray.get(looking, timeout=_LOOKING_SECONDS))
    except ray.exceptions.RayError:
        return False


def _sees(folder: str, drafts: Path, samples: list[Portion]) -> bool:
    os.chdir(folder)
    files = ((source, p.marks[index]) for p in samples for index, source in p.sources.items())
    return os.access(drafts, os.W_OK) and all(marks_of(source) == marks for source, marks in files)


def _read(block: Block) -> Iterator[Block]:
    job, sources, stretches, folder = pickle.loads(block["data"][0])
    os.chdir(folder)
    for batch in in_batches(read_tasks(job, sources, stretches)):
        yield {"data": [pickle.dumps(batch)]}


def _work(work: Callable[[Tagger, Any], object], recipe: Recipe, block: Block) -> Block:
    try:
        replies = [work(_loaded(recipe), pickle.loads(item)) for item in block["data"]]
    except (InputError, OSError) as error:
        # Raised here, it would reach the user wrapped in Ray's tracebacks.
        replies = [InputError(f"on a Ray worker: {error}")]
    return {"data": [*map(pickle.dumps, replies)]}


def _tag_batch(tagger: Tagger, batch: list[Task]) -> list[Result]:
    return tagger(batch)


def _tag_portion(tagger: Tagger, item: tuple[Portion, Drafter, str]) -> Done:
    portion, drafter, folder = item
    os.chdir(folder)
    return tag_portion(portion, tagger, drafter)


@lru_cache(1)
def _loaded(recipe: Recipe) -> Tagger:
    """Once in each process, which Ray keeps for this job's next tasks."""
    job = recipe.job
    with TemporaryDirectory() as folder:
        copies = {path: Path(folder, f"{n}-{path.name}") for n, path in enumerate(recipe.tables)}
        for path, copy in copies.items():
            copy.write_bytes(recipe.tables[path])
        pipeline = replace(
            job.pipeline,
            vocabularies=tuple(copies[path] for path in job.pipeline.vocabularies),
            block_lists=tuple(copies[path] for path in job.pipeline.block_lists),
            corrections=tuple(copies[path] for path in job.pipeline.corrections),
        )
        tagger = Tagger(replace(job, pipeline=pipeline), recipe.extras)
    if model_digest(tagger.nlp) != recipe.digest:
        raise InputError(f"its copy of {job.pipeline.model} differs from this machine's")
    limit_threads(tagger.nlp, 1)
    return tagger
