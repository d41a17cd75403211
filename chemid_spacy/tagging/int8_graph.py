"""Write a BERT or RoBERTa tagger as an int8 graph of ONNX Runtime's fused operators.

Weights keep their torch names, so that `weights_of` can give them back for fine-tuning.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import TensorProto, numpy_helper

from chemid_spacy.tagging.encoding import (
    CONTINUES,
    FEATURE_OFFSETS,
    LONG_FORM_PIECE,
    N_COLUMNS,
    PIECE,
)
from chemid_spacy.tagging.graph_builder import FUSED, GraphBuilder
from chemid_spacy.tagging.onnx_network import INPUT_NAME
from chemid_spacy.tagging.windows import Floats

# The prefix of the weights that are not the encoder's.
OWN = "tagger."
_SCALE = ":scale"
_PIECES = "embeddings.word_embeddings.weight"
# Seven-bit weights cannot overflow the 16-bit sums of a CPU without VNNI.
_MATRIX_RANGE, _TABLE_RANGE = 63, 127


def int8_graph(weights: Mapping[str, Floats], config: Any, dither: bool = False) -> bytes:
    """`config` is the encoder's Hugging Face config.

    Weights that began as int8 need `dither`, which rounds at random and so keeps small updates
    on average. Rounding to the nearest would undo them.
    """
    if config.model_type not in ("bert", "roberta") or config.hidden_act != "gelu":
        raise ValueError(f"only BERT and RoBERTa encoders can be exported, not {config.model_type}")
    graph = _Builder(weights, config, dither)
    hidden = graph.embeddings()
    for number in range(config.num_hidden_layers):
        hidden = graph.layer(hidden, f"encoder.layer.{number}.")
    head = graph.op("Transpose", graph.weight(f"{OWN}head.weight"))
    return graph.finish(
        graph.op("Add", graph.op("MatMul", hidden, head), graph.weight(f"{OWN}head.bias"))
    )


def weights_of(graph: bytes) -> tuple[dict[str, Floats], str]:
    """The dequantised weights, and the encoder's config as JSON."""
    model = onnx.load_from_string(graph)
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    weights = {name: a.copy() for name, a in arrays.items() if name.endswith((".weight", ".bias"))}
    for name in weights:
        if name + _SCALE in arrays:
            restored = weights[name] * arrays[name + _SCALE]
            weights[name] = restored if name == _PIECES else np.ascontiguousarray(restored.T)
    return weights, model.doc_string


class _Builder(GraphBuilder):
    def __init__(self, weights: Mapping[str, Floats], config: Any, dither: bool) -> None:
        super().__init__()
        self.weights, self.config = weights, config
        self.random = np.random.default_rng(0) if dither else None

    def embeddings(self) -> str:
        table, scales = _quantised(self.weights[_PIECES], _TABLE_RANGE, self.random)
        tables = self.constant(table, _PIECES), self.constant(scales, _PIECES + _SCALE)

        def column(index: ArrayLike) -> str:
            return self.op("Gather", INPUT_NAME, self.index(index), axis=2)

        def piece_vectors(index: int) -> str:
            values, scale = (self.op("Gather", name, column(index)) for name in tables)
            return self.op("Mul", self.op("Cast", values, to=TensorProto.FLOAT), scale)

        offsets = self.constant(FEATURE_OFFSETS.astype(np.int32))
        rows = self.op("Add", column(np.arange(CONTINUES, N_COLUMNS)), offsets)
        features = self.op("Gather", self.weight(f"{OWN}features.weight"), rows)
        first = self.config.pad_token_id + 1 if self.config.model_type == "roberta" else 0
        end = self.op("Add", self.op("Shape", INPUT_NAME, start=1, end=2), self.index([first]))
        positions = self.weight("embeddings.position_embeddings.weight")
        types = self.weight("embeddings.token_type_embeddings.weight")
        total = self.op(
            "Sum",
            piece_vectors(PIECE),
            self.linear(piece_vectors(LONG_FORM_PIECE), f"{OWN}long_form", has_bias=False),
            self.op("ReduceSum", features, self.index([2]), keepdims=0),
            self.op("Slice", positions, self.index([first]), end),
            self.op("Gather", types, self.index(0)),
        )
        norm = self.weight_and_bias("embeddings.LayerNorm")
        return self.op("LayerNormalization", total, *norm, epsilon=self.config.layer_norm_eps)

    def layer(self, hidden: str, prefix: str) -> str:
        projections = [
            self.linear(hidden, f"{prefix}attention.self.{part}")
            for part in ("query", "key", "value")
        ]
        heads = self.config.num_attention_heads
        attended = self.op("MultiHeadAttention", *projections, domain=FUSED, num_heads=heads)
        hidden = self.residual(attended, hidden, f"{prefix}attention.output.")
        inner = self.op("Gelu", self.linear(hidden, f"{prefix}intermediate.dense"), domain=FUSED)
        return self.residual(inner, hidden, f"{prefix}output.")

    def residual(self, value: str, skip: str, prefix: str) -> str:
        total = self.op("Add", self.linear(value, f"{prefix}dense"), skip)
        norm = self.weight_and_bias(f"{prefix}LayerNorm")
        return self.op("LayerNormalization", total, *norm, epsilon=self.config.layer_norm_eps)

    def linear(self, value: str, layer: str, has_bias: bool = True) -> str:
        name = f"{layer}.weight"
        matrix, scales = _quantised(self.weights[name], _MATRIX_RANGE, self.random)
        weight = self.constant(matrix.T, name), self.constant(scales[:, 0], name + _SCALE)
        bias = ("", self.weight(f"{layer}.bias")) if has_bias else ()
        return self.op("DynamicQuantizeMatMul", value, *weight, *bias, domain=FUSED)

    def weight_and_bias(self, layer: str) -> tuple[str, str]:
        return self.weight(f"{layer}.weight"), self.weight(f"{layer}.bias")

    def weight(self, name: str) -> str:
        return self.constant(self.weights[name], name)

    def finish(self, logits: str) -> bytes:
        return self.serialised(N_COLUMNS, logits, ["tags"], self.config.to_json_string())


def _quantised(
    matrix: Floats, limit: int, random: np.random.Generator | None
) -> tuple[Any, Floats]:
    """Each row has its own scale. Quantising the dequantised rows gives the same integers."""
    scales = (np.abs(matrix).max(axis=1, keepdims=True) / limit).clip(1e-12).astype(np.float32)
    noise = random.uniform(-0.499, 0.499, matrix.shape) if random else 0.0
    return np.round(matrix / scales + noise).astype(np.int8), scales
