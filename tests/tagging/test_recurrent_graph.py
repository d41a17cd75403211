import numpy as np
import pytest

from chemid_spacy.tagging import word_encoding as columns
from chemid_spacy.tagging.onnx_network import OnnxShim

torch = pytest.importorskip("torch", reason="needs the train extra")


def random_layers(depth):
    from chemid_spacy.tagging.recurrent_network import RecurrentLayers

    torch.manual_seed(0)
    layers = RecurrentLayers(torch.randn(50, 8), width=12, hidden=6, depth=depth).eval()
    torch.nn.init.normal_(layers.spellings.weight, std=0.05)
    return layers


def random_rows(windows, words):
    sizes = (50, 50, *columns.SIZES, 50, *[columns.N_HASHES] * 8, 1, 1)
    return np.random.default_rng(0).integers(sizes, size=(windows, words, len(sizes)), dtype="i4")


@pytest.mark.parametrize("depths", [[1], [3, 2]])
def test_the_graph_gives_the_logits_of_torch(depths):
    from chemid_spacy.tagging.recurrent_graph import recurrent_graph
    from chemid_spacy.tagging.recurrent_network import RecurrentNetwork

    members = list(map(random_layers, depths))
    shim = OnnxShim(1).from_bytes(recurrent_graph([each.weights() for each in members]))
    for rows in (random_rows(3, 40), random_rows(1, 3)):
        expected = RecurrentNetwork(members).predict(rows)
        assert np.abs(shim.predict(rows) - expected).max() < 0.03 * expected.std()


def test_a_graph_read_back_and_written_again_is_the_same():
    from chemid_spacy.tagging.dequantise import torch_network
    from chemid_spacy.tagging.recurrent_graph import recurrent_graph

    graph = recurrent_graph([random_layers(depth).weights() for depth in (1, 2)])
    members = torch_network(graph, "cpu").members
    assert recurrent_graph([each.weights() for each in members]) == graph
