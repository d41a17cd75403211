"""Vary the training data, so that the tagger does not lean on any one kind of evidence."""

import numpy as np

from chemid_spacy.tagging import features
from chemid_spacy.tagging.encoding import CONTINUES, FIRST_WORD_FEATURE, PIECE
from chemid_spacy.tagging.features import Rows

_LEXICON_COLUMNS = slice(
    FIRST_WORD_FEATURE + features.NAME, FIRST_WORD_FEATURE + features.SYMBOL + 1
)


def drop_lexicon_features(rows: Rows, rate: float, random: np.random.Generator) -> None:
    """Hide a share of the lexicon matches, in place, as if those names were unknown."""
    is_matched = rows[:, _LEXICON_COLUMNS].any(axis=1)
    runs = np.cumsum(~is_matched)
    rows[(random.random(runs[-1] + 1) < rate)[runs], _LEXICON_COLUMNS] = 0


def scramble_short_forms(rows: Rows, rate: float, random: np.random.Generator) -> None:
    """Respell a share of the defined short forms, in place, with pieces of other ones.

    The tagger would otherwise learn each training article's abbreviations by heart,
    and never need their long forms.
    """
    is_short = rows[:, FIRST_WORD_FEATURE + features.SHORT_FORM] >= features.FIRST_ALIGNED
    runs = np.cumsum(~is_short)
    is_chosen = (random.random(runs[-1] + 1) < rate)[runs]
    kinds = 2 * rows[:, FIRST_WORD_FEATURE + features.SHAPE] + rows[:, CONTINUES]
    for kind in np.unique(kinds[is_short]):
        alike = is_short & (kinds == kind)
        chosen = alike & is_chosen
        rows[chosen, PIECE] = random.choice(rows[alike, PIECE], chosen.sum())
