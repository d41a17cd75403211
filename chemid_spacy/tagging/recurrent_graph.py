"""Write the recurrent network as an ONNX graph, and read its weights back for fine-tuning."""

from collections.abc import Mapping, Sequence

import numpy as np
import onnx
from onnx import TensorProto, numpy_helper

from chemid_spacy.tagging import word_encoding as columns
from chemid_spacy.tagging.graph_builder import GraphBuilder
from chemid_spacy.tagging.heads import N_HEADS, N_TAGS
from chemid_spacy.tagging.onnx_network import INPUT_NAME
from chemid_spacy.tagging.windows import Floats

RECURRENT = "recurrent"
# Spellings are each seen seldom, so they must move further in a step than the other weights.
SPELLING_GAIN = 4.0
# The vectors have a variance of 1, so few values lie beyond 127 of these steps.
_VECTOR_STEP = np.float32(1 / 32)
# Where ONNX's gates (input, output, forget, cell) stand among torch's.
_GATES = [0, 3, 1, 2]


def recurrent_graph(members: Sequence[Mapping[str, Floats]]) -> bytes:
    """The mean logits of networks that have the same vectors.

    Weights keep their torch names, after their member's number. The tables are in fewer bits.
    """
    graph = _Builder()
    each = [graph.member(number, weights) for number, weights in enumerate(members)]
    logits = graph.op("Transpose", graph.op("Mean", *each), perm=[1, 0, 2])
    by_head = graph.op("Reshape", logits, graph.index([0, 0, N_HEADS, N_TAGS]))
    return graph.serialised(columns.N_COLUMNS, by_head, ["heads", "tags"], RECURRENT)


def recurrent_weights(graph: bytes) -> list[dict[str, Floats]]:
    """Each member's. A transformer's graph has none."""
    model = onnx.load_from_string(graph)
    if model.doc_string != RECURRENT:
        return []
    arrays = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    vectors, members = arrays["vectors"] * _VECTOR_STEP, dict[str, dict[str, Floats]]()
    for key, array in arrays.items():
        number, _, name = key.rpartition("/")
        if name.endswith(("weight", "bias", "_l0", "_reverse")):
            members.setdefault(number, {"vectors": vectors})[name] = array.astype(np.float32)
    return list(members.values())


class _Builder(GraphBuilder):
    def member(self, number: int, weights: Mapping[str, Floats]) -> str:
        """Its logits, by word and then window."""
        self.prefix, self.weights = f"{number}/", weights
        states = self.op("Transpose", self.embeddings(), perm=[1, 0, 2])
        for layer in range(sum(name.endswith("weight_hh_l0") for name in weights)):
            read = self.lstm(states, f"lstms.{layer}.")
            states = self.op("Add", read, states) if layer else read
        return self.linear(states, "heads")

    def embeddings(self) -> str:
        def taken(which: list[int] | slice) -> str:
            indexes = np.arange(columns.N_COLUMNS)[which]
            return self.op("Gather", INPUT_NAME, self.index(indexes), axis=2)

        def looked_up(table: str, rows: str) -> str:
            return self.op("Cast", self.op("Gather", table, rows), to=TensorProto.FLOAT)

        def summed(values: str) -> str:
            return self.op("ReduceSum", values, self.index([2]), keepdims=0)

        steps = np.round(self.weights["vectors"] / _VECTOR_STEP).clip(-127, 127).astype(np.int8)
        vectors = looked_up(self.constant(steps, "vectors"), taken(columns.VECTOR_COLUMNS))
        vectors = self.op("Reshape", vectors, self.index([0, 0, -1]))
        table = self.constant(
            self.weights["spellings.weight"].astype("f2"), f"{self.prefix}spellings.weight"
        )
        spellings = summed(looked_up(table, taken(columns.HASH_COLUMNS)))
        both = self.op(
            "Concat",
            self.op("Mul", vectors, self.constant(_VECTOR_STEP)),
            self.op("Mul", spellings, self.constant(np.float32(SPELLING_GAIN))),
            axis=2,
        )
        offsets = self.constant(columns.OFFSETS.astype(np.int32))
        rows = self.op("Add", taken(columns.FEATURE_COLUMNS), offsets)
        features = summed(self.op("Gather", self.weight("features.weight"), rows))
        total = self.op("Add", self.linear(both, "mix"), features)
        return self.op("LayerNormalization", total, *map(self.weight, ("norm.weight", "norm.bias")))

    def lstm(self, states: str, prefix: str) -> str:
        hidden = self.weights[f"{prefix}weight_hh_l0"].shape[1]
        order = self.index(np.arange(4 * hidden).reshape(4, hidden)[_GATES].ravel())

        def directions(name: str) -> str:
            """ONNX Runtime works these out once, when it opens the graph."""
            each = (self.weight(f"{prefix}{name}_l0{way}") for way in ("", "_reverse"))
            stacked = [self.op("Unsqueeze", weight, self.index([0])) for weight in each]
            return self.op("Gather", self.op("Concat", *stacked, axis=0), order, axis=1)

        biases = self.op("Concat", directions("bias_ih"), directions("bias_hh"), axis=1)
        inputs = (states, directions("weight_ih"), directions("weight_hh"), biases)
        read = self.op("LSTM", *inputs, hidden_size=hidden, direction="bidirectional")
        by_word = self.op("Transpose", read, perm=[0, 2, 1, 3])
        return self.op("Reshape", by_word, self.index([0, 0, -1]))

    def linear(self, value: str, layer: str) -> str:
        product = self.op("MatMul", value, self.op("Transpose", self.weight(f"{layer}.weight")))
        return self.op("Add", product, self.weight(f"{layer}.bias"))

    def weight(self, name: str) -> str:
        return self.constant(self.weights[name], self.prefix + name)
