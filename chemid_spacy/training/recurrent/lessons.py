"""Texts as the recurrent network learns them: rows, with each word's target probabilities."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.lexicon.arrays import pack_arrays, unpack_arrays
from chemid_spacy.tagging.bio import OUTSIDE, TaggedSpan
from chemid_spacy.tagging.features import Rows
from chemid_spacy.tagging.heads import N_TAGS, NLM_CHEM
from chemid_spacy.text.words import Words

NO_FOLD = -1
Targets = NDArray[np.float16]


@dataclass(frozen=True)
class Lesson:
    """A text `is_partial` if its head also tags genes, which its corpus does not mark."""

    rows: Rows
    targets: Targets
    head: int = NLM_CHEM
    fold: int = NO_FOLD
    is_partial: bool = False


def targets_of(words: Words, spans: Iterable[TaggedSpan]) -> Targets:
    """Where spans overlap, the earlier in `spans` takes its share of the probability first."""
    targets = np.zeros((len(words), N_TAGS), dtype=np.float32)
    targets[:, OUTSIDE] = 1
    for start, end, label, chance in spans:
        covered = targets[slice(*words.covering(start, end))]
        share = covered[:, OUTSIDE].min(initial=chance)
        covered[:, OUTSIDE] -= share
        covered[:1, 2 * label + 1] += share
        covered[1:, 2 * label + 2] += share
    return targets.astype(np.float16)


def write_lessons(lessons: Sequence[Lesson], path: Path) -> None:
    about = [(len(each.rows), each.head, each.fold, each.is_partial) for each in lessons]
    arrays = {"about": np.array(about, dtype=np.int64).reshape(-1, 4)}
    if lessons:
        arrays["rows"] = np.concatenate([each.rows for each in lessons])
        arrays["targets"] = np.concatenate([each.targets for each in lessons])
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(pack_arrays(arrays))


def read_lessons(path: Path) -> list[Lesson]:
    arrays, lessons, start = unpack_arrays(path.read_bytes()), [], 0
    for length, head, fold, is_partial in arrays["about"].tolist():
        rows, targets = (arrays[name][start : start + length] for name in ("rows", "targets"))
        lessons.append(Lesson(rows, targets, head, fold, bool(is_partial)))
        start += length
    return lessons
