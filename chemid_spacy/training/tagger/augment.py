"""Hide some of each word's evidence, so that the network leans on no one kind."""

import numpy as np

from chemid_spacy.lexicon.usage import UNFAMILIAR
from chemid_spacy.tagging.inputs import columns, features
from chemid_spacy.tagging.inputs.columns import FIRST_WORD_FEATURE
from chemid_spacy.tagging.inputs.features import Rows

_LEXICON_COLUMNS = [
    *range(FIRST_WORD_FEATURE + features.NAME, FIRST_WORD_FEATURE + features.SYMBOL + 1),
    columns.MEDICINE,
    columns.LABELLING,
]
_COMMON_TERMS = 3000
_LEXICON_DROPOUT = 0.1
# How often it is hidden for a common word, a rare word and a rare short form.
_SPELLING, _WHOLE_WORD, _VECTOR = np.array([(0.1, 0.1, 0.5), (0, 0.3, 0.3), (0.02, 0.1, 0.3)])


def hide_evidence(rows: Rows, random: np.random.Generator) -> None:
    """In place. The network would otherwise learn each article's short forms by heart."""
    _hide_listings(rows, random)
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


def _hide_listings(rows: Rows, random: np.random.Generator) -> None:
    """Of whole names, as if they were unknown."""
    runs = np.cumsum(~rows[:, _LEXICON_COLUMNS].any(axis=1))
    is_hidden = (random.random(runs[-1] + 1) < _LEXICON_DROPOUT)[runs]
    rows[np.ix_(is_hidden, _LEXICON_COLUMNS)] = 0
