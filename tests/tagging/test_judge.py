import numpy as np
import pytest

from chemid_spacy.tagging.candidates import find_candidates
from chemid_spacy.tagging.heads import N_HEADS, N_TAGS
from chemid_spacy.tagging.judge import Case, Judge
from chemid_spacy.tagging.loss import tag_loss
from chemid_spacy.tagging.windows import IGNORED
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


def test_of_overlapping_candidates_the_likeliest_wins():
    analysis, probabilities = read("{QXR}-N, not QXR")
    candidates = find_candidates(analysis, probabilities[:, 0, :3])
    # Its log-odds are the one column of evidence, less 5.
    judge = Judge(np.ones((1, 1), "f"), np.zeros(1, "f"), np.ones(1, "f"), np.float32(5))
    judge = Judge.from_bytes(judge.to_bytes())
    spans = judge.spans(Case(candidates, np.array([[6], [7], [3]], "f")))
    assert [span[:2] for span in spans] == [(0, 5)]
    assert spans[0].confidence == pytest.approx(0.881, abs=0.001)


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
    from chemid_spacy.tagging.evidence import _Groups, _list_neighbours

    analysis, probabilities = read(source)
    candidates = find_candidates(analysis, probabilities[:, 0, :3])
    here, _ = _list_neighbours(candidates, _Groups(candidates.names), np.array([0.25, 0.75]))
    assert here.tolist() == [0.75, 0.25]


def test_a_word_outside_the_gold_spans_may_still_be_a_gene():
    gene = np.log(np.array([0.01, 0.01, 0.01, 0.96, 0.01], "f"))
    logits = np.tile(gene, (1, 3, N_HEADS, 1))
    _, gradient = tag_loss(logits, np.array([[0, 1, IGNORED]]), n_known=3)
    outside, chemical, ignored = np.abs(gradient[0]).sum(axis=(1, 2))
    assert ignored == 0 and chemical > 40 * outside > 0
