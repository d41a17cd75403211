import numpy as np
import pytest

from chemid_spacy.tagging.heads import N_HEADS, N_TAGS
from chemid_spacy.tagging.judge.candidates import find_candidates
from chemid_spacy.tagging.judge.model import Case, Judge
from chemid_spacy.text.analysis import Analysis


def read(source):
    """Each head is sure of the spans in braces, and of nothing else."""
    analysis = Analysis(source.replace("{", "").replace("}", ""))
    tags, position = np.zeros(len(analysis.words), int), 0
    for index, part in enumerate(source.replace("}", "{").split("{")):
        if index % 2:
            first, end = analysis.words.covering(position, position + len(part))
            tags[first:end], tags[first] = 2, 1
        position += len(part)
    sure = (np.eye(N_TAGS, dtype="f")[tags] + 1e-4) / 1.0005
    return analysis, sure[:, None].repeat(N_HEADS, axis=1)


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("{QXR} fell, as QXR does, but QXR2 rose.", ["QXR", "QXR"]),
        ("We gave {quinoxarol} (QXR), and QXRs.", ["quinoxarol", "QXR", "QXRs"]),
        ("{QXR}-N in QXR-treated rats", ["QXR", "QXR-N", "QXR"]),
        ("{folic acid} or folic\n\nacid", ["folic acid"]),
        ("Nothing here (NH).", []),
    ],
)
def test_the_candidates_are_the_spans_and_their_repeats_short_forms_and_codes(source, names):
    analysis, probabilities = read(source)
    assert find_candidates(analysis, probabilities[:, 0, :3]).names == names


def test_a_saved_judge_rates_each_candidate_and_two_judges_add_up():
    analysis, probabilities = read("{QXR}-N, not QXR")
    case = Case(find_candidates(analysis, probabilities[:, 0, :3]), np.array([[6], [7], [3]], "f"))
    # Its log-odds are the one column of evidence, less 5.
    judge = Judge(np.ones((1, 1), "f"), np.zeros(1, "f"), np.ones(1, "f"), np.float32(5))
    judge = Judge.from_bytes(judge.to_bytes())
    assert judge.rated(case)[1] == (0, 5, 0, pytest.approx(0.881, abs=0.001))
    assert (judge + judge).log_odds(case.evidence).tolist() == [2, 4, -4]


@pytest.mark.parametrize(
    ("supported", "alone"),
    [
        ("{QXR} and {QXR} or {QXR} met. Then QXR", "{QXR} and QXR or QXR met. Then QXR"),
        ("A {quinoxarol} (QXR) dose. {QXR} met QXR", "A quinoxarol (QXR) dose. {QXR} met QXR"),
    ],
)
def test_the_shipped_judge_weighs_what_the_rest_of_the_article_says(shipped, supported, alone):
    tagger = shipped.get_pipe("chem_ner")

    def chance_of_last(source):
        analysis, probabilities = read(source)
        case = Case.of(analysis, tagger.encoder.encode(analysis).rows, probabilities)
        return tagger.judge.chances(case)[-1]

    assert chance_of_last(supported) > chance_of_last(alone)


@pytest.mark.parametrize("source", ["{urea} and {QXR}", "{urea}, and {QXR}", "{QXR}, or {urea}"])
def test_the_items_of_a_list_are_each_others_neighbours(source):
    from chemid_spacy.tagging.judge.evidence import _Groups, _list_neighbours

    analysis, probabilities = read(source)
    candidates = find_candidates(analysis, probabilities[:, 0, :3])
    here, _ = _list_neighbours(candidates, _Groups(candidates.names), np.array([0.25, 0.75]))
    assert here.tolist() == [0.75, 0.25]
