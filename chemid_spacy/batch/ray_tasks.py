"""What runs in Ray's processes. Only those that tag import spaCy."""

import os
import pickle
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

from chemid_spacy.batch.cores import limit_threads
from chemid_spacy.batch.job import Job, in_batches, read_tasks
from chemid_spacy.batch.pipeline import model_digest
from chemid_spacy.batch.progress import Marks, marks_of
from chemid_spacy.formats.inputs import Source
from chemid_spacy.formats.records import InputError
from chemid_spacy.formats.results import Extras

if TYPE_CHECKING:
    from chemid_spacy.batch.tagger import Tagger

_MAX_ATTEMPTS = 3

Block = dict[str, Any]


@dataclass(frozen=True)
class Recipe:
    """How a worker loads the tagger. The user's tables travel, since it may not share a disk."""

    job: Job
    extras: Extras
    digest: str
    tables: dict[Path, bytes] = field(compare=False)

    @classmethod
    def of(cls, tagger: "Tagger") -> Self:
        pipeline = tagger.job.pipeline
        if os.path.exists(pipeline.model):
            pipeline = replace(pipeline, model=os.path.abspath(pipeline.model))
        job, digest = replace(tagger.job, pipeline=pipeline), model_digest(tagger.nlp)
        return cls(
            job, tagger.extras, digest, {path: path.read_bytes() for path in pipeline.tables}
        )


class Attempts:
    """Counts the tries at each task. Ray Data would retry for ever one that kills every worker."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    def begin(self, task: str) -> int:
        self.counts[task] += 1
        return self.counts[task]

    def end(self, task: str) -> None:
        del self.counts[task]


def sees(folder: str, drafts: Path, files: dict[Source, Marks]) -> bool:
    os.chdir(folder)
    return os.access(drafts, os.W_OK) and all(marks_of(each) == files[each] for each in files)


def read(block: Block) -> Iterator[Block]:
    job, sources, stretches, folder = pickle.loads(block["data"][0])
    os.chdir(folder)
    for batch in in_batches(read_tasks(job, sources, stretches)):
        yield {"where": [os.fsencode(batch[0][1].where)], "data": [pickle.dumps(batch)]}


def tag(block: Block, recipe: Recipe, attempts: Any) -> Block:
    """An error is sent back, since raised here it would reach the user in Ray's tracebacks."""
    import ray

    task, replies = ray.get_runtime_context().get_task_id(), list[object]()
    if ray.get(attempts.begin.remote(task)) > _MAX_ATTEMPTS:
        where = os.fsdecode(block["where"][0])
        died = f"{_MAX_ATTEMPTS} Ray workers in a row died at or after {where}"
        return {"data": [pickle.dumps(InputError(died))]}
    try:
        for work in map(pickle.loads, block["data"]):
            tagger = loaded(recipe)
            replies.append(tagger(work) if isinstance(work, list) else work.tag(tagger))
    except (InputError, OSError) as error:
        replies.append(InputError(f"on a Ray worker: {error}"))
    attempts.end.remote(task)
    return {"data": [*map(pickle.dumps, replies)]}


@lru_cache(1)
def loaded(recipe: Recipe) -> "Tagger":
    """Once in each process, which Ray keeps for this job's next tasks."""
    from chemid_spacy.batch.tagger import Tagger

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
