"""Turn the torch network into the ONNX graph that ships, and back."""

import json
import logging
import warnings
from copy import deepcopy
from dataclasses import asdict

import onnx
import torch
from onnx import numpy_helper

from chemid_spacy.tagging.inputs.columns import N_COLUMNS
from chemid_spacy.tagging.networks.layers import Shape, TaggerLayers
from chemid_spacy.tagging.networks.onnx_network import INPUT_NAME
from chemid_spacy.tagging.networks.trainable import TrainableNetwork


def graph_of(layers: TaggerLayers) -> bytes:
    """It computes in float32, so a word's result does not depend on the rest of its batch."""
    layers = deepcopy(layers).cpu().eval()
    if layers.inputs:
        layers.inputs.spellings.data = layers.inputs.spellings.data.half()
    free = torch.export.Dim.DYNAMIC
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        # Unoptimised, the weights keep their names. ONNX Runtime optimises a graph as it opens it.
        program = torch.onnx.export(
            layers,
            (torch.zeros(2, 50, N_COLUMNS, dtype=torch.int32),),
            input_names=[INPUT_NAME],
            dynamic_shapes=({0: free, 1: free},),
            opset_version=18,
            dynamo=True,
            optimize=False,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    # The exporter notes each node's place in the source, with this machine's paths.
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        part.ClearField("metadata_props")
    model.doc_string = json.dumps(asdict(layers.shape))
    return model.SerializeToString()


def network_of(graph: bytes, device: str) -> TrainableNetwork:
    model = onnx.load_from_string(graph)
    layers = TaggerLayers(Shape(**json.loads(model.doc_string)))
    saved = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    # The graph lacks only the weights that nothing reads.
    for name, weights in layers.state_dict().items():
        if name in saved:
            weights.copy_(torch.tensor(saved[name]))
    return TrainableNetwork("", layers.shape, pretrained_share=0.05).hold(layers.to(device))
