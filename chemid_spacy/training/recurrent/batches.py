"""Draw batches of windows from several corpora, with some of each word's evidence hidden."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.lexicon.usage import UNFAMILIAR
from chemid_spacy.tagging import features
from chemid_spacy.tagging import word_encoding as columns
from chemid_spacy.tagging.bio import OUTSIDE
from chemid_spacy.tagging.encoding import FIRST_WORD_FEATURE
from chemid_spacy.tagging.features import Rows
from chemid_spacy.tagging.windows import framed
from chemid_spacy.training.recurrent.lessons import Lesson, Targets
from chemid_spacy.training.tagger.augment import drop_lexicon_features

WIDTH, BATCH_SIZE = 64, 24
_COMMON_TERMS = 3000
_LEXICON_DROPOUT = 0.1
# How often it is hidden for a common word, a rare word and a rare short form.
_SPELLING, _WHOLE_WORD, _VECTOR = np.array([(0.1, 0.1, 0.5), (0, 0.3, 0.3), (0.02, 0.1, 0.3)])
_EMPTY, _EMPTY_SKIPPED = 0.8, 0.3


class Batch(NamedTuple):
    """The rows have their frame. The rest is by window and word."""

    rows: Rows
    targets: Targets
    heads: NDArray[np.int8]
    are_partial: NDArray[np.bool_]


def batches(corpora: Sequence[tuple[Sequence[Lesson], float]], seed: int) -> Iterator[Batch]:
    """Each corpus comes with its share of the windows. An empty one gives its share up."""
    random = np.random.default_rng(seed)
    streams = [_windows(lessons, random) for lessons, _ in corpora]
    shares = np.array(
        [share * any(len(each.rows) for each in lessons) for lessons, share in corpora]
    )
    while shares.any():
        drawn = random.choice(len(streams), BATCH_SIZE, p=shares / shares.sum())
        rows, *rest = map(np.stack, zip(*(next(streams[n]) for n in drawn), strict=True))
        yield Batch(framed(rows, columns.WordEncoder.frame), *rest)


def hide_evidence(rows: Rows, random: np.random.Generator) -> None:
    """In place. The network would otherwise learn each article's short forms by heart."""
    drop_lexicon_features(rows, _LEXICON_DROPOUT, random)
    is_rare = (rows[:, columns.TERM_NUMBER] > _COMMON_TERMS) | (rows[:, columns.TERM_NUMBER] == 0)
    is_short = np.isin(rows[:, FIRST_WORD_FEATURE + features.SHAPE], features.ACRONYM_SHAPES)
    is_short |= rows[:, FIRST_WORD_FEATURE + features.SHORT_FORM] >= features.FIRST_ALIGNED
    kinds = is_rare * (1 + is_short)
    spelling, whole, vector = (
        random.random(len(rows)) < rates[kinds] for rates in (_SPELLING, _WHOLE_WORD, _VECTOR)
    )
    rows[spelling, columns.WHOLE_WORD : columns.TERM_SHAPE] = 0
    rows[whole, columns.WHOLE_WORD] = 0
    rows[vector, columns.TERM_NUMBER] = rows[vector, columns.WORD_NUMBER] = 0
    rows[vector, columns.FAMILIARITY] = UNFAMILIAR


def _windows(lessons: Sequence[Lesson], random: np.random.Generator) -> Iterator[Batch]:
    """Cut afresh each epoch. The last window wraps round to the first words."""
    while True:
        shuffled = [lessons[n] for n in random.permutation(len(lessons))]
        lengths = [len(each.rows) for each in shuffled]
        whole = Batch(
            np.concatenate([each.rows for each in shuffled]),
            np.concatenate([each.targets for each in shuffled]),
            np.array([each.head for each in shuffled], np.int8).repeat(lengths),
            np.array([each.is_partial for each in shuffled]).repeat(lengths),
        )
        hide_evidence(whole.rows, random)
        total = len(whole.rows)
        for start in random.permutation(np.arange(0, total, WIDTH) + random.integers(WIDTH)):
            window = Batch(*(part[np.arange(start, start + WIDTH) % total] for part in whole))
            if window.targets[:, OUTSIDE].min() < _EMPTY or random.random() > _EMPTY_SKIPPED:
                yield window
