import pytest

from chemid_spacy.tagging.bio import TaggedSpan
from chemid_spacy.tagging.judge.decision import accepted, weighed
from chemid_spacy.tagging.judge.proposals import CERTAIN, WEAK, proposals


def chosen(text, rated, proposed):
    spans = [TaggedSpan(start, end, 0, chance) for start, end, chance in rated]
    return [text[s.start : s.end] for s in accepted(text, weighed(text, spans, proposed))]


def test_of_overlapping_spans_the_likeliest_wins():
    assert chosen("QXR-N, not QXR", [(0, 3, 0.7), (0, 5, 0.9), (11, 14, 0.1)], {}) == ["QXR-N"]


@pytest.mark.parametrize(
    ("chance", "weight", "is_kept"), [(0.0, CERTAIN, True), (0.2, WEAK, True), (0.01, WEAK, False)]
)
def test_the_judge_can_refuse_a_proposal_unless_it_is_certain(chance, weight, is_kept):
    assert chosen("Xyz", [(0, 3, chance)], {(0, 3): weight}) == ["Xyz"] * is_kept


def test_an_objection_removes_one_use_and_not_the_others():
    assert chosen("The SDS score. We added SDS.", [(4, 7, 0.8), (24, 27, 0.8)], {}) == ["SDS"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("She was given Eliquis, not osanetant.", {"Eliquis", "osanetant"}),
        ("Use LiMn1.5Ni0.5O4 (LMNO) or more LMNO.", {"LiMn1.5Ni0.5O4", "LMNO"}),
        ("12", set()),
        ("Today the sonata was played.", set()),
    ],
)
def test_medicines_and_solids_are_proposed(shipped, text, names):
    encoding = shipped.get_pipe("chem_ner").encoder.encode(text)
    found = {text[start:end] for start, end in proposals(encoding.view, encoding.rows)}
    assert found >= names and bool(found) == bool(names)
