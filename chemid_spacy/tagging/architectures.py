"""The networks that a config can name."""

from spacy.util import registry
from thinc.api import Model

from chemid_spacy.tagging.onnx_network import onnx_network


@registry.architectures("chemid.OnnxTagger.v1")
def build_onnx_tagger(threads: int = 0) -> Model:
    """`threads` = 0 uses two cores for a recurrent network, and all for a transformer."""
    if threads < 0:
        raise ValueError(f"chemid.OnnxTagger.v1: threads must be 0 or more, not {threads}")
    return onnx_network(threads)


@registry.architectures("chemid.TransformerTagger.v1")
def build_transformer_tagger(name: str, new_layer_rate: float = 5.0) -> Model:
    """`name` is a Hugging Face model or folder. New layers learn `new_layer_rate` times as fast."""
    return _trainable("chemid.TransformerTagger.v1", name, new_layer_rate, reads_features=True)


@registry.architectures("chemid.LinearTagger.v1")
def build_linear_tagger(name: str, new_layer_rate: float = 1.0) -> Model:
    """Kim et al.'s network: the encoder reads word pieces alone, under a linear BIO head."""
    return _trainable("chemid.LinearTagger.v1", name, new_layer_rate, reads_features=False)


def network_named(name: str) -> Model:
    """An empty network that can read what a network of this name saved."""
    return build_onnx_tagger() if name == "chemid_onnx" else build_transformer_tagger("")


def _trainable(architecture: str, name: str, new_layer_rate: float, reads_features: bool) -> Model:
    try:
        from chemid_spacy.tagging.torch_network import TransformerNetwork
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{architecture} needs {error.name}: install en_chemid[train]"
        ) from error
    return TransformerNetwork(name, new_layer_rate, reads_features)
