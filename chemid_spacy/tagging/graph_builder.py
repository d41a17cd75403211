"""Put an ONNX graph together, node by node."""

from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

from chemid_spacy.tagging.onnx_network import INPUT_NAME

FUSED = "com.microsoft"


class GraphBuilder:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.tensors: dict[str, TensorProto] = {}

    def constant(self, value: ArrayLike, name: str = "") -> str:
        name = name or f"constant{len(self.tensors)}"
        self.tensors[name] = numpy_helper.from_array(np.asarray(value), name)
        return name

    def index(self, value: ArrayLike) -> str:
        """ONNX's shapes and axes are int64, and NumPy 1's default on Windows is int32."""
        return self.constant(np.asarray(value, dtype=np.int64))

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def serialised(self, n_columns: int, logits: str, axes: list[str], description: str) -> bytes:
        """The input has `n_columns` for each row of each window, and `logits` these `axes`."""
        shape = ["windows", "pieces"]
        graph = helper.make_graph(
            self.nodes,
            "chem_ner",
            [helper.make_tensor_value_info(INPUT_NAME, TensorProto.INT32, [*shape, n_columns])],
            [helper.make_tensor_value_info(logits, TensorProto.FLOAT, [*shape, *axes])],
            list(self.tensors.values()),
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(FUSED, 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=8, doc_string=description)
        return model.SerializeToString()
