"""The columns of a word's row. Saved taggers read them by position, so a new one goes last."""

import numpy as np

from chemid_spacy.lexicon.medicines import N_MEDICINE_GRADES
from chemid_spacy.lexicon.usage import N_FAMILIARITIES, N_LABELLINGS, N_SENSES
from chemid_spacy.tagging.inputs import features
from chemid_spacy.tagging.inputs.company import N_COMPANIES
from chemid_spacy.tagging.inputs.features import N_PLACES

N_COUNTS, N_HASHES = 6, 1 << 16

# A term such as `IL-6` has several words, and all but the first continue it.
TERM_NUMBER, LONG_FORM_TERM, CONTINUES, FIRST_WORD_FEATURE = range(4)
FAMILIARITY = FIRST_WORD_FEATURE + len(features.COLUMN_SIZES)
SENSE, IN_FORMULA, LONG_FORM_FAMILIARITY, COUNT, BEGINS_PASSAGE, WORD_NUMBER = range(
    FAMILIARITY + 1, FAMILIARITY + 7
)
# Hashes: of the word, of five of its affixes, and of these two.
WHOLE_WORD = WORD_NUMBER + 1
ENDING = WHOLE_WORD + 4
TERM_SHAPE, LONG_FORM_ENDING = range(WHOLE_WORD + 6, WHOLE_WORD + 8)
# Only a BERT or RoBERTa encoder reads PIECE.
COMPANY, LABELLING, ELEMENT_RUN, LONG_FORM_RUN, MEDICINE, PIECE, N_COLUMNS = range(
    LONG_FORM_ENDING + 1, LONG_FORM_ENDING + 8
)

_SIZES = {
    CONTINUES: 2,
    **dict(enumerate(features.COLUMN_SIZES, FIRST_WORD_FEATURE)),
    FAMILIARITY: N_FAMILIARITIES,
    SENSE: N_SENSES,
    IN_FORMULA: 1 + 4 * N_PLACES,
    LONG_FORM_FAMILIARITY: N_FAMILIARITIES,
    COUNT: N_COUNTS,
    BEGINS_PASSAGE: 2,
    COMPANY: N_COMPANIES,
    LABELLING: N_LABELLINGS,
    ELEMENT_RUN: 1 + 2 * N_PLACES,
    LONG_FORM_RUN: 3,
    MEDICINE: N_MEDICINE_GRADES,
}
VECTOR_COLUMNS = [TERM_NUMBER, LONG_FORM_TERM, WORD_NUMBER]
HASH_COLUMNS = slice(WHOLE_WORD, COMPANY)
FEATURE_COLUMNS = list(_SIZES)
# Where each feature's values begin in the one table that embeds them all.
*FEATURE_OFFSETS, N_FEATURE_VALUES = np.cumsum([0, *_SIZES.values()]).tolist()
