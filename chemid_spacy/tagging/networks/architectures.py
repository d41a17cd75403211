"""The networks that a config can name."""

from spacy.util import registry
from thinc.api import Model

from chemid_spacy.tagging.networks.onnx_network import onnx_network

TORCH_NETWORK = "chemid_torch"
# The encoder that is no model on the hub, but our own transformer over words.
WORDS = "words"


@registry.architectures("chemid.OnnxTagger.v1")
def build_onnx_tagger(threads: int = 0) -> Model:
    """`threads` = 0 uses two cores over words, and all of them over word pieces."""
    if threads < 0:
        raise ValueError(f"chemid.OnnxTagger.v1: threads must be 0 or more, not {threads}")
    return onnx_network(threads)


@registry.architectures("chemid.TransformerTagger.v2")
def build_transformer_tagger(
    encoder: str = WORDS,
    width: int = 160,
    depth: int = 4,
    reads_features: bool = True,
    pretrained_share: float = 0.05,
) -> Model:
    """`encoder` is `words`, or a BERT or RoBERTa by hub name or folder.

    A pretrained encoder learns at `pretrained_share` of the rate, and has its own depth.
    """
    try:
        from chemid_spacy.tagging.networks.layers import Shape
        from chemid_spacy.tagging.networks.trainable import TrainableNetwork
    except ModuleNotFoundError as error:
        message = f"chemid.TransformerTagger.v2 needs {error.name}: install en_chemid[train]"
        raise ModuleNotFoundError(message) from error
    if encoder == WORDS and not reads_features:
        raise ValueError("chemid.TransformerTagger.v2: the `words` encoder needs its features")
    return TrainableNetwork(encoder, Shape((0, 0), width, depth, reads_features), pretrained_share)
