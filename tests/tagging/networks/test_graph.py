import numpy as np
import pytest

from chemid_spacy.tagging.inputs import columns
from chemid_spacy.tagging.networks.onnx_network import OnnxShim

torch = pytest.importorskip("torch", reason="needs the train extra")


def random_rows(windows, words):
    rows = np.random.default_rng(0).integers(
        2, size=(windows, words, columns.N_COLUMNS), dtype="i4"
    )
    rows[..., columns.TERM_NUMBER] = np.arange(windows * words).reshape(windows, words) % 997
    return rows


@pytest.fixture(scope="module")
def graph(shipped):
    return shipped.get_pipe("chem_ner").model.shims[0].to_bytes()


@pytest.fixture(scope="module")
def network(graph):
    from chemid_spacy.tagging.networks.graph import network_of

    return network_of(graph, "cpu")


@pytest.mark.parametrize("size", [(3, 90), (1, 3)])
def test_the_graph_read_back_into_torch_gives_the_same_logits(graph, network, size):
    rows = random_rows(*size)
    expected = OnnxShim(1).from_bytes(graph).predict(rows)
    assert np.abs(network.predict(rows) - expected).max() < 1e-3 * expected.std()


@pytest.mark.parametrize("length", [1, 16, 17, 90])
def test_attention_in_bands_equals_that_over_all_pairs(length):
    from chemid_spacy.tagging.networks.word_transformer import AllPairs, Bands

    torch.manual_seed(0)
    parts, by_distance = torch.randn(2, length, 3, 4, 8), torch.randn(4, 49)
    whole, banded = (kind(length, parts.device)(parts, by_distance) for kind in (AllPairs, Bands))
    torch.testing.assert_close(banded, whole)


def test_a_window_does_not_depend_on_the_rest_of_its_batch(graph):
    shim, rows = OnnxShim(1).from_bytes(graph), random_rows(3, 40)
    np.testing.assert_allclose(shim.predict(rows)[1], shim.predict(rows[1:2])[0], atol=1e-4)


def test_the_graph_names_no_source_file(graph):
    assert b"chemid_spacy" not in graph and b"site-packages" not in graph


def test_every_weight_reaches_the_device(graph):
    from chemid_spacy.tagging.networks.graph import network_of

    module = network_of(graph, "meta").module
    assert {each.device.type for each in (*module.parameters(), *module.buffers())} == {"meta"}


@pytest.mark.parametrize("shape", [(8, 20), (20, 8)])
def test_muon_moves_a_matrix_alike_in_every_direction(shape):
    from chemid_spacy.tagging.networks.muon import Muon

    torch.manual_seed(0)
    matrix = torch.zeros(shape, requires_grad=True)
    matrix.grad = torch.randn(shape) * torch.logspace(0, 1.5, shape[1])
    Muon([matrix]).step(rate=1.0, decay=0.0)
    sizes = torch.linalg.svdvals(matrix.detach())
    assert sizes.max() < 2 * sizes.min() and (matrix * matrix.grad).sum() < 0
