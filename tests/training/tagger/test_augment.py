import numpy as np

from chemid_spacy.tagging.inputs import columns, features
from chemid_spacy.training.tagger.augment import hide_evidence


def test_a_listed_name_is_hidden_whole_and_only_sometimes(shipped):
    rows = shipped.get_pipe("chem_ner").encoder.encode("folic acid ; " * 400).rows
    hidden = rows.copy()
    hide_evidence(hidden, np.random.default_rng(0))
    is_listed = hidden[:, columns.FIRST_WORD_FEATURE + features.NAME].reshape(-1, 3) > 0
    assert (is_listed[:, 0] == is_listed[:, 1]).all() and 0.8 < is_listed[:, 0].mean() < 0.97
    shape = columns.FIRST_WORD_FEATURE + features.SHAPE
    assert (hidden[:, shape] == rows[:, shape]).all()
