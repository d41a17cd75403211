"""Deal out whole files, for workers that read, tag and write by themselves."""

import os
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


class Done(NamedTuple):
    """A portion's shards, and its results without their extracts."""

    results: list[Result]
    drafts: list[Draft]


class Portion(NamedTuple):
    """`folder` is the one that the paths start from."""

    stretch: Stretch
    sources: dict[int, Source]
    marks: dict[int, Marks]
    drafter: Drafter
    folder: str

    def tag(self, tagger: Tagger) -> Done:
        os.chdir(self.folder)
        if not self.drafter.folder.is_dir():
            raise InputError(f"it does not share the folder {self.drafter.folder.parent}")
        for index, source in self.sources.items():
            if marks_of(source) != self.marks[index]:
                raise InputError(f"its {source} is not the file that this run began with")
        passed: list[Result] = []

        def results() -> Iterator[Result]:
            for result in tagger.stream(read_tasks(tagger.job, self.sources, [self.stretch])):
                article = result.article and replace(result.article, extract=None)
                passed.append(result._replace(article=article))
                yield result

        return Done(passed, [*self.drafter.cut(results())])


def portions_after(
    after: Position, job: Job, inputs: Inputs, drafter: Drafter, workers: int
) -> list[Portion]:
    """Each about a shard's worth, or none if the files are too few or too large for that."""
    left, shard_size = range(after.source, len(inputs.sources)), drafter.shard_size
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
            drafter,
            os.getcwd(),
        )
        for files in (left[first : first + step] for first in range(0, len(left), step))
    ]
