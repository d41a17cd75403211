import numpy as np
import pytest

from chemid_spacy.pipes.gold import CORPUS, lesson_of
from chemid_spacy.tagging import heads
from chemid_spacy.tagging.networks.loss import N_TARGETS, UNMARKED, tag_loss


@pytest.fixture(scope="module")
def encoder(shipped):
    return shipped.get_pipe("chem_ner").encoder


def test_gold_spans_follow_their_words_when_a_text_is_retyped(encoder, marked):
    lesson = lesson_of(marked("{H(2)O(2)} and {&alpha;-tocopherol} fell"), encoder)
    tags = lesson.targets[:, heads.NLM_CHEM].argmax(axis=1).tolist()
    assert tags == [1, 2, 2, 2, UNMARKED, 1, 2, 2, UNMARKED]


@pytest.mark.parametrize(
    ("about", "tags"),
    [
        ({}, [[1, UNMARKED]] * 3),
        ({CORPUS: "drugprot"}, [None, [1, 0], None]),
        ({CORPUS: "chemdner"}, [None, [1, UNMARKED], None]),
    ],
)
def test_each_corpus_teaches_its_own_head_and_a_users_teaches_all(encoder, marked, about, tags):
    doc = marked("{urea} water")
    doc.user_data.update(about)
    by_head = lesson_of(doc, encoder).targets.transpose(1, 0, 2)
    assert [each.argmax(axis=1).tolist() if each.any() else None for each in by_head] == tags


def test_an_unmarked_word_may_still_be_a_gene_and_other_heads_learn_nothing():
    gene = np.log(np.array([0.01, 0.01, 0.01, 0.96, 0.01], "f"))
    targets = np.zeros((1, 3, heads.N_HEADS, N_TARGETS), bool)
    targets[0, [0, 1], 1, [UNMARKED, 0]] = 1
    loss, gradient = tag_loss(np.tile(gene, (1, 3, heads.N_HEADS, 1)), targets)
    unmarked, outside, ignored = np.abs(gradient[0]).sum(axis=(1, 2))
    assert ignored == 0 and outside > 40 * unmarked > 0 and not gradient[..., [0, 2], :].any()
    assert loss == pytest.approx(-np.log([0.98, 0.01]).mean(), rel=1e-3)
