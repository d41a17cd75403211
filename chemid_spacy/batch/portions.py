"""Deal out whole files, for workers that read, tag and write by themselves."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from statistics import median_low
from typing import NamedTuple

from chemid_spacy.batch.drafts import Draft, Drafter
from chemid_spacy.batch.job import Job, Position, Result, Stretch, end_of, read_tasks, whole_file
from chemid_spacy.batch.progress import Inputs, Marks, marks_of
from chemid_spacy.batch.tagger import Tagger
from chemid_spacy.formats.inputs import Source
from chemid_spacy.formats.records import InputError

# PubMed's files are under this. One of PMC's packages would be days of one worker's unsaved work.
_LARGEST_FILE_BYTES = 200_000_000
# So that the last portions leave few workers waiting.
_PORTIONS_PER_WORKER = 4


class Portion(NamedTuple):
    stretch: Stretch
    sources: dict[int, Source]
    marks: dict[int, Marks]


class Done(NamedTuple):
    """A portion's shards, and its results without their extracts."""

    results: list[Result]
    drafts: list[Draft]


def portions_after(
    after: Position, job: Job, inputs: Inputs, shard_size: int, workers: int
) -> list[Portion]:
    """Each about a shard's worth. None if the files are too few or too large to share out whole."""
    left = range(after.source, len(inputs.sources))
    sizes = [marks[0] if marks else 0 for marks in inputs.marks[after.source :]]
    if len(left) < 2 * workers or max(sizes) > min(_LARGEST_FILE_BYTES, sum(sizes) / workers):
        return []
    typical = whole_file(left[sizes.index(median_low(sizes))])
    records = sum(1 for _ in islice(read_tasks(job, inputs.sources, [typical]), shard_size))
    step = max(min(shard_size // max(records, 1), len(left) // (_PORTIONS_PER_WORKER * workers)), 1)
    return [
        Portion(
            Stretch(max(after, whole_file(files[0]).after), end_of(files[-1])),
            {index: inputs.sources[index] for index in files},
            {index: inputs.marks[index] for index in files},
        )
        for files in (left[first : first + step] for first in range(0, len(left), step))
    ]


def tag_portion(portion: Portion, tagger: Tagger, drafter: Drafter) -> Done:
    if not drafter.folder.is_dir():
        raise InputError(f"it does not share the folder {drafter.folder.parent}")
    for index, source in portion.sources.items():
        if marks_of(source) != portion.marks[index]:
            raise InputError(f"its {source} is not the file that this run began with")
    passed: list[Result] = []

    def results() -> Iterator[Result]:
        for result in tagger.stream(read_tasks(tagger.job, portion.sources, [portion.stretch])):
            article = result.article and replace(result.article, extract=None)
            passed.append(result._replace(article=article))
            yield result

    return Done(passed, [*drafter.cut(results())])
