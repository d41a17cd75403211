import re

import numpy as np
import pytest

from chemid_spacy.lexicon.usage import Senses, Usage
from chemid_spacy.tagging.bio import TaggedSpan
from chemid_spacy.tagging.inputs import columns
from chemid_spacy.tagging.judge.decision import accepted, weighed
from chemid_spacy.tagging.judge.proposals import CERTAIN, WEAK
from chemid_spacy.text.analysis import Analysis


def chosen(text, rated, proposed, sense=0):
    analysis = Analysis(text)
    rows = np.zeros((len(analysis.words), columns.N_COLUMNS), "i4")
    rows[:, columns.SENSE] = sense
    spans = [TaggedSpan(start, end, 0, chance) for start, end, chance in rated]
    return [text[s.start : s.end] for s in accepted(text, weighed(analysis, rows, spans, proposed))]


def test_of_overlapping_spans_the_likeliest_wins():
    assert chosen("QXR-N, not QXR", [(0, 3, 0.7), (0, 5, 0.9), (11, 14, 0.1)], {}) == ["QXR-N"]


@pytest.mark.parametrize(
    ("chance", "weight", "is_kept"), [(0.0, CERTAIN, True), (0.2, WEAK, True), (0.01, WEAK, False)]
)
def test_the_judge_can_refuse_a_proposal_unless_it_is_certain(chance, weight, is_kept):
    assert chosen("Xyz", [(0, 3, chance)], {(0, 3): weight}) == ["Xyz"] * is_kept


@pytest.mark.parametrize(("others", "kept"), [(1, 0), (9, 9)])
def test_one_use_in_another_sense_weighs_on_the_rest_by_its_share(others, kept):
    text = "The QXR score. " + "We added QXR. " * others
    rated = [(*found.span(), 0.9) for found in re.finditer("QXR", text)]
    assert chosen(text, rated, {}) == ["QXR"] * kept


def test_an_acronym_that_other_articles_define_only_as_a_chemical_is_no_procedure():
    text, usage = "Patients undergoing QXR for psoriasis", Usage.of([], {"QXR": Senses(5, 0, 0)})
    assert chosen(text, [(20, 23, 0.9)], {}, usage.sense("QXR")) == ["QXR"]
    assert chosen(text, [(20, 23, 0.9)], {}) == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("She was given Eliquis, not osanetant.", {"Eliquis", "osanetant"}),
        ("Use LiMn1.5Ni0.5O4 (LMNO) or more LMNO.", {"LiMn1.5Ni0.5O4", "LMNO"}),
        ("Both La0.8Sr0.2MnO3 and LSM20 were used.", {"LSM20"}),
        ("We used yttria-stabilized zirconia (YSZ), mostly 8YSZ.", {"8YSZ"}),
        ("Roots took up NO3- fast.", {"NO3-"}),
        ("The Na+/HCO3- cotransporter was cloned.", set()),
        ("12", set()),
        ("Today the sonata was played.", set()),
    ],
)
def test_medicines_and_solids_are_proposed(shipped, text, names):
    found = {text[start:end] for start, end in shipped.get_pipe("chem_ner").read(text).proposals}
    assert found >= names and bool(found) == bool(names)
