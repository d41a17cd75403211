import numpy as np
import pytest

from chemid_spacy.tagging.encoding import FEATURE_SIZES

torch = pytest.importorskip("torch", reason="needs the train extra")
transformers = pytest.importorskip("transformers", reason="needs the train extra")


def random_tagger(blank, model_type):
    from chemid_spacy.tagging.torch_network import TaggerLayers, TransformerNetwork

    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        model_type,
        vocab_size=50,
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=4,
        intermediate_size=64,
        initializer_range=0.15,
    )
    layers = TaggerLayers(32, 3)
    for weight in (layers.features.weight, layers.long_form.weight):
        torch.nn.init.normal_(weight, std=0.05)
    tagger = blank.create_pipe("chem_ner")
    tagger.model = TransformerNetwork.holding(transformers.AutoModel.from_config(config), layers)
    return tagger


def random_rows(windows, pieces):
    sizes = (50, 50, *FEATURE_SIZES)
    return np.random.default_rng(0).integers(sizes, size=(windows, pieces, len(sizes)), dtype="i4")


@pytest.mark.parametrize("model_type", ["bert", "roberta"])
def test_the_graph_gives_the_logits_of_torch(blank, model_type):
    from chemid_spacy.training.tagger.export import quantise

    tagger, batches = random_tagger(blank, model_type), [random_rows(3, 40), random_rows(1, 3)]
    expected = [tagger.model.predict(rows) for rows in batches]
    quantise(tagger)
    for rows, logits in zip(batches, expected, strict=True):
        assert np.abs(tagger.model.predict(rows) - logits).mean() < 0.06 * logits.std()


def test_dequantising_and_quantising_again_changes_no_result(blank):
    from chemid_spacy.training.tagger.export import dequantise, quantise

    tagger, rows = random_tagger(blank, "bert"), random_rows(2, 20)
    quantise(tagger)
    expected = tagger.model.predict(rows)
    dequantise(tagger)
    quantise(tagger, dither=True)
    assert np.array_equal(tagger.model.predict(rows), expected)


def test_every_weight_reaches_the_device(blank):
    from chemid_spacy.tagging.dequantise import torch_network
    from chemid_spacy.training.tagger.export import quantise

    quantise(tagger := random_tagger(blank, "bert"))
    network = torch_network(tagger.model.shims[0].to_bytes(), "meta")
    modules = (network.encoder, network.tagger_layers)
    tensors = [t for module in modules for t in (*module.parameters(), *module.buffers())]
    assert {tensor.device.type for tensor in tensors} == {"meta"}


def test_the_graph_is_the_same_where_numpys_default_integer_is_int32(blank, monkeypatch):
    from chemid_spacy.training.tagger.export import quantise

    def graph():
        quantise(tagger := random_tagger(blank, "roberta"))
        return tagger.model.shims[0].to_bytes()

    def as_on_windows(value, dtype=None, as_array=np.asarray):
        is_default = dtype is None and isinstance(value, int | list)
        return as_array(value, np.int32 if is_default else dtype)

    expected = graph()
    monkeypatch.setattr(np, "asarray", as_on_windows)
    assert graph() == expected
