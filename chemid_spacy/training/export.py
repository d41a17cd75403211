"""Turn the trained tagger into the int8 graph that ships."""

import logging
import tempfile
import warnings
from pathlib import Path
from typing import Any, cast

import spacy
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from chemid_spacy.pipes.chem_ner import ChemNer
from chemid_spacy.tagging.encoding import N_COLUMNS
from chemid_spacy.tagging.onnx_network import INPUT_NAME, onnx_network


class _Graph(nn.Module):
    def __init__(self, network: Any) -> None:
        super().__init__()
        self.encoder, self.layers = network.encoder, network.tagger_layers

    def forward(self, rows: Tensor) -> Tensor:
        embedded = self.layers.embed(rows.long(), self.encoder.get_input_embeddings())
        return self.layers.head(self.encoder(inputs_embeds=embedded).last_hidden_state)


def export(trained: Path, output: Path) -> None:
    """Write the chem_ner of the pipeline TRAINED to OUTPUT, quantised for ONNX Runtime."""
    tagger = cast(ChemNer, spacy.load(trained).get_pipe("chem_ner"))
    graph = _quantised(_Graph(tagger.model).cpu().eval(), tagger.window)
    tagger.model = onnx_network(threads=0)
    tagger.model.shims[0].from_bytes(graph)
    tagger.to_disk(output)
    print(f"The int8 tagger takes {len(graph) / 1e6:.1f} MB")


def _quantised(graph: _Graph, window: int) -> bytes:
    # Both libraries advise at length on cases that this graph does not have.
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        full, small = Path(folder) / "float.onnx", Path(folder) / "int8.onnx"
        torch.onnx.export(
            graph,
            (torch.zeros((2, window, N_COLUMNS), dtype=torch.int32),),
            full,
            input_names=[INPUT_NAME],
            output_names=["logits"],
            dynamic_axes={name: {0: "windows", 1: "pieces"} for name in (INPUT_NAME, "logits")},
            opset_version=17,
            dynamo=False,
        )
        # Seven-bit weights cannot overflow the 16-bit sums of a CPU without VNNI.
        quantize_dynamic(
            full,
            small,
            ["MatMul", "Gather"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
        logging.disable(logging.NOTSET)
        return small.read_bytes()
