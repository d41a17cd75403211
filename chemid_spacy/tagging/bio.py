"""From BIO tags to spans. Tag 0 is O; label n has B at 2n + 1 and I at 2n + 2."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from chemid_spacy.tagging.inputs.windows import Floats
from chemid_spacy.text.words import NEW_PASSAGE, Words

OUTSIDE, CHEMICAL_LABEL = 0, 0
_SURELY_OUTSIDE = 0.999


class TaggedSpan(NamedTuple):
    start: int
    end: int
    label: int
    confidence: float


def decode(words: Words, probabilities: Floats) -> list[TaggedSpan]:
    """The likeliest spans among the valid tag sequences. None crosses a passage."""
    tags = np.full(len(words) + 1, OUTSIDE)
    open_words = np.flatnonzero(probabilities[:, OUTSIDE] < _SURELY_OUTSIDE)
    begins_run = (np.diff(open_words, prepend=-2) > 1) | (words.gaps[open_words] == NEW_PASSAGE)
    # Where O leads at every word of a run, no path beats it.
    run_numbers, open_rows = np.cumsum(begins_run), probabilities[open_words]
    is_contested = np.bincount(run_numbers, open_rows.argmax(axis=1) != OUTSIDE)[run_numbers] > 0
    emissions = np.log(open_rows[is_contested] + 1e-12).tolist()
    runs = pairwise([*np.flatnonzero(begins_run[is_contested]).tolist(), len(emissions)])
    paths = (_viterbi(emissions[start:end]) for start, end in runs)
    tags[open_words[is_contested]] = [tag for path in paths for tag in path]
    spans = []
    chosen = tags.tolist()
    for first in np.flatnonzero(tags % 2).tolist():
        end = first + 1
        while chosen[end] == chosen[first] + 1:
            end += 1
        confidence = min(probabilities.item(word, chosen[word]) for word in range(first, end))
        label = chosen[first] // 2
        spans.append(
            TaggedSpan(int(words.starts[first]), int(words.ends[end - 1]), label, confidence)
        )
    return spans


def _viterbi(log_probabilities: list[list[float]]) -> list[int]:
    n_tags = len(log_probabilities[0])
    scores = [0.0] + [-np.inf] * (n_tags - 1)
    pointers = []
    for emissions in log_probabilities:
        previous = [scores.index(max(scores))] * n_tags
        for inside in range(2, n_tags, 2):
            previous[inside] = inside if scores[inside] > scores[inside - 1] else inside - 1
        scores = [scores[tag] + emission for tag, emission in zip(previous, emissions, strict=True)]
        pointers.append(previous)
    path = [scores.index(max(scores))]
    for previous in reversed(pointers[1:]):
        path.append(previous[path[-1]])
    return path[::-1]
