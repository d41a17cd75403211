import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from chemid_spacy.tagging.bio import decode
from chemid_spacy.tagging.inputs.windows import Windows, softmax
from chemid_spacy.text.words import split_words

OUT, BEGIN, INSIDE = [0.98, 0.01, 0.01], [0.1, 0.8, 0.1], [0.1, 0.2, 0.7]


def spans(text, *probabilities):
    return [text[s.start : s.end] for s in decode(split_words(text), np.array(probabilities))]


def test_a_mention_cannot_begin_with_inside():
    assert spans("in oleic acid", OUT, INSIDE, INSIDE) == ["oleic acid"]


def test_neighbouring_mentions_stay_apart():
    assert spans("zinc iron", BEGIN, BEGIN) == ["zinc", "iron"]


def test_a_blank_line_ends_a_mention_and_a_line_break_does_not():
    assert spans("oleic\n\nacid", BEGIN, INSIDE) == ["oleic", "acid"]
    assert spans("oleic\r\nacid", BEGIN, INSIDE) == ["oleic\r\nacid"]


def test_a_text_just_over_one_window_is_not_read_twice():
    windows = Windows(np.zeros((520, 1), np.int32), np.zeros((2, 1), np.int32), 512, 480)
    assert [batch.shape for batch in windows.batches(4)] == [(2, 277, 1)]


@given(st.integers(1, 200), st.integers(1, 14))
def test_windows_give_every_row_its_own_prediction(length, stride):
    rows = np.arange(length, dtype=np.int32)[:, None]

    def network(windows):
        return np.concatenate([windows % 3, windows % 5], axis=-1).astype(np.float32)

    windows = Windows(rows, np.zeros((2, 1), np.int32), 16, stride)
    predicted = windows.probabilities(map(network, windows.batches(4)))
    np.testing.assert_allclose(predicted, softmax(network(rows)), rtol=1e-4)
