"""The networks that a config can name."""

from spacy.util import registry
from thinc.api import Model

from chemid_spacy.tagging.onnx_network import onnx_network


@registry.architectures("chemid.OnnxTagger.v1")
def build_onnx_tagger(threads: int = 0) -> Model:
    """`threads` = 0 uses every physical core."""
    if threads < 0:
        raise ValueError(f"chemid.OnnxTagger.v1: threads must be 0 or more, not {threads}")
    return onnx_network(threads)


@registry.architectures("chemid.TransformerTagger.v1")
def build_transformer_tagger(name: str, new_layer_rate: float = 5.0) -> Model:
    """`name` is a Hugging Face model or folder. New layers learn `new_layer_rate` times as fast."""
    try:
        from chemid_spacy.tagging.torch_network import TransformerNetwork
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"chemid.TransformerTagger.v1 needs {error.name}: install en_chemid[train]"
        ) from error
    return TransformerNetwork(name, new_layer_rate)
