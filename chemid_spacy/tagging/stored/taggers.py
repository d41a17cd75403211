"""Open the taggers of formats 1 and 2. They still tag, under today's rules, but cannot train."""

from collections.abc import Mapping
from dataclasses import replace

from spacy.util import registry
from thinc.api import Model

from chemid_spacy.tagging.inputs import columns
from chemid_spacy.tagging.inputs.features import Rows
from chemid_spacy.tagging.inputs.words import PIECES, Encoding, WordEncoder
from chemid_spacy.tagging.stored.piece_encoder import PieceEncoder
from chemid_spacy.text.analysis import Analysis

TORCH_NETWORK = "chemid_transformer"
NOT_TRAINABLE = (
    "a tagger from before version 0.5.0 still tags, but cannot be trained: "
    "fine-tune the shipped tagger on the same annotations"
)


class RecurrentEncoder(WordEncoder):
    """The BiLSTM of format 2 reads the first columns of today's rows."""

    @property
    def frame(self) -> Rows:
        return super().frame[:, : columns.ELEMENT_RUN]

    def encode(self, text: str | Analysis) -> Encoding:
        encoding = super().encode(text)
        return replace(encoding, inputs=encoding.inputs[:, : columns.ELEMENT_RUN])


def stored_encoder(files: Mapping[str, bytes]) -> PieceEncoder | WordEncoder:
    return PieceEncoder(files) if PIECES in files else RecurrentEncoder.from_files(files)


@registry.architectures("chemid.TransformerTagger.v1")
@registry.architectures("chemid.LinearTagger.v1")
def build_stored_network(name: str = "", new_layer_rate: float = 1.0) -> Model:
    """Saved configs give these two settings, which only training read."""
    try:
        from chemid_spacy.tagging.stored.torch_network import torch_network
    except ModuleNotFoundError as error:
        message = f"this tagger needs {error.name}: install en_chemid[train]"
        raise ModuleNotFoundError(message) from error
    return torch_network(TORCH_NETWORK)
