"""Between spans and BIO tags. Tag 0 is O; label n has B at 2n + 1 and I at 2n + 2."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from chemid_spacy.tagging.encoding import Encoding
from chemid_spacy.tagging.features import Rows
from chemid_spacy.tagging.windows import IGNORED, Floats
from chemid_spacy.text.words import NEW_PASSAGE, Words

OUTSIDE = 0
_SURELY_OUTSIDE = 0.999


class TaggedSpan(NamedTuple):
    start: int
    end: int
    label: int
    confidence: float


def count_tags(n_labels: int) -> int:
    return 2 * n_labels + 1


def with_tags(encoding: Encoding, spans: Iterable[tuple[int, int, int]]) -> Rows:
    """Append a column with the tag of (start, end, label) spans on each word's first piece."""
    word_tags = np.full(len(encoding.words), OUTSIDE)
    for start, end, label in spans:
        first, last = encoding.words.covering(start, end)
        begin, inside = (IGNORED, IGNORED) if label == IGNORED else (2 * label + 1, 2 * label + 2)
        word_tags[first:last] = inside
        word_tags[first : min(first + 1, last)] = begin
    tags = np.full(len(encoding.rows), IGNORED, dtype=np.int32)
    tags[encoding.first_pieces] = word_tags
    return np.column_stack([encoding.rows, tags])


def iob_tags(tags: Sequence[int], labels: Sequence[str]) -> list[str]:
    """Tags as spaCy spells them. A span that is cut at its start begins where it is cut."""
    spelled = []
    for previous, tag in pairwise([OUTSIDE, *tags]):
        if tag in (OUTSIDE, IGNORED):
            spelled.append("O" if tag == OUTSIDE else "")
        else:
            continues = tag % 2 == 0 and previous in (tag - 1, tag)
            spelled.append(f"{'I' if continues else 'B'}-{labels[(tag - 1) // 2]}")
    return spelled


def decode(words: Words, probabilities: Floats) -> list[TaggedSpan]:
    """The likeliest spans among the valid tag sequences. None crosses a passage."""
    tags = np.full(len(words) + 1, OUTSIDE)
    open_words = np.flatnonzero(probabilities[:, OUTSIDE] < _SURELY_OUTSIDE)
    begins_run = (np.diff(open_words, prepend=-2) > 1) | (words.gaps[open_words] == NEW_PASSAGE)
    # Where O leads at every word of a run, no path beats it.
    run_numbers, open_rows = np.cumsum(begins_run), probabilities[open_words]
    is_contested = np.isin(run_numbers, run_numbers[open_rows.argmax(axis=1) != OUTSIDE])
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
