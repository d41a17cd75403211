"""Vary the training data, so that the tagger does not lean on any one kind of evidence."""

import numpy as np

from chemid_spacy.tagging import features
from chemid_spacy.tagging.encoding import FIRST_WORD_FEATURE
from chemid_spacy.tagging.features import Rows

_LEXICON_COLUMNS = slice(
    FIRST_WORD_FEATURE + features.NAME, FIRST_WORD_FEATURE + features.SYMBOL + 1
)


def drop_lexicon_features(rows: Rows, rate: float, random: np.random.Generator) -> None:
    """Hide a share of the lexicon matches, in place, as if those names were unknown."""
    is_matched = rows[:, _LEXICON_COLUMNS].any(axis=1)
    runs = np.cumsum(~is_matched)
    rows[(random.random(runs[-1] + 1) < rate)[runs], _LEXICON_COLUMNS] = 0
