"""The network in torch: each word's inputs, an encoder over them, and the heads."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from chemid_spacy.tagging.heads import N_HEADS, N_TAGS
from chemid_spacy.tagging.inputs import columns
from chemid_spacy.tagging.networks.word_transformer import WordTransformer

_SPELLING_WIDTH = 48
# Spellings are each seen seldom, so they must move further in a step than the other weights.
_SPELLING_GAIN = 4.0
# The word vectors have a variance of 1, so few values lie beyond 127 of these steps.
VECTOR_STEP = 1 / 32


@dataclass(frozen=True)
class Shape:
    """What it takes to build a network for saved weights.

    `pretrained` is the Hugging Face config of an encoder that replaces the word transformer.
    """

    vectors: tuple[int, int]
    width: int
    depth: int
    reads_features: bool = True
    pretrained: dict[str, Any] | None = None


class WordInputs(nn.Module):
    """One vector for a word's fixed vectors, spellings and features."""

    vectors: Tensor
    offsets: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.register_buffer("vectors", torch.zeros(*shape.vectors, dtype=torch.int8))
        self.register_buffer("offsets", torch.tensor(columns.FEATURE_OFFSETS), persistent=False)
        # A hash that training never meets must say nothing.
        self.spellings = nn.Parameter(torch.zeros(columns.N_HASHES, _SPELLING_WIDTH))
        self.features = nn.Parameter(0.1 * torch.randn(columns.N_FEATURE_VALUES, shape.width))
        n_inputs = len(columns.VECTOR_COLUMNS) * shape.vectors[1] + _SPELLING_WIDTH
        self.mix = nn.Linear(n_inputs, shape.width)
        self.norm = nn.LayerNorm(shape.width)

    def forward(self, rows: Tensor) -> Tensor:
        vectors = functional.embedding(rows[..., columns.VECTOR_COLUMNS], self.vectors)
        spellings = _summed(self.spellings, rows[..., columns.HASH_COLUMNS], unused=0)
        features = _summed(self.features, rows[..., columns.FEATURE_COLUMNS] + self.offsets)
        both = [VECTOR_STEP * vectors.flatten(2).float(), _SPELLING_GAIN * spellings]
        return self.norm(self.mix(torch.cat(both, dim=2)) + features)


class PretrainedEncoder(nn.Module):
    """A BERT or RoBERTa. The words' inputs join its pieces through a layer that starts at zero."""

    def __init__(self, shape: Shape) -> None:
        from transformers import AutoConfig, AutoModel

        super().__init__()
        config = AutoConfig.for_model(**(shape.pretrained or {}))
        # Dropout inside attention costs more than all the rest of it.
        config.attention_probs_dropout_prob = 0.0
        self.transformer = AutoModel.from_config(config, add_pooling_layer=False)
        self.width = config.hidden_size
        self.joining = nn.Linear(shape.width, self.width, bias=False)
        nn.init.zeros_(self.joining.weight)

    def forward(self, inputs: Tensor | None, pieces: Tensor) -> Tensor:
        embedded = self.transformer.get_input_embeddings()(pieces)
        if inputs is not None:
            # A piece's own vector is about this small.
            embedded = embedded + 0.05 * self.joining(inputs)
        return self.transformer(inputs_embeds=embedded).last_hidden_state


class TaggerLayers(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.inputs = WordInputs(shape) if shape.reads_features else None
        self.encoder = (
            PretrainedEncoder(shape)
            if shape.pretrained
            else WordTransformer(shape.width, shape.depth)
        )
        # The heads add to a common one, so what one corpus teaches is where the next starts.
        self.heads = nn.Linear(self.encoder.width, (1 + N_HEADS) * N_TAGS)

    def forward(self, rows: Tensor) -> Tensor:
        """Logits by window, word, head and tag."""
        rows = rows.long()
        inputs = self.inputs(rows) if self.inputs else None
        given = (inputs, rows[..., columns.PIECE]) if self.shape.pretrained else (inputs,)
        logits = self.heads(self.encoder(*given)).float().unflatten(2, (1 + N_HEADS, N_TAGS))
        return logits[:, :, :1] + logits[:, :, 1:]


def _summed(table: Tensor, rows: Tensor, unused: int | None = None) -> Tensor:
    """`embedding_bag` trains much faster, but becomes a slow loop in ONNX."""
    if torch.compiler.is_exporting():
        return functional.embedding(rows, table).float().sum(dim=2)
    summed = functional.embedding_bag(rows.flatten(0, 1), table, mode="sum", padding_idx=unused)
    return summed.unflatten(0, rows.shape[:2])
