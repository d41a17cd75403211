"""Turn the trained tagger into the graph that ships, and back."""

from pathlib import Path
from typing import cast

import spacy

from chemid_spacy.pipes.chem_ner import ChemNer
from chemid_spacy.tagging.dequantise import torch_network
from chemid_spacy.tagging.int8_graph import OWN, int8_graph
from chemid_spacy.tagging.onnx_network import onnx_network
from chemid_spacy.tagging.recurrent_graph import recurrent_graph
from chemid_spacy.tagging.recurrent_network import RecurrentNetwork


def export(trained: Path, output: Path) -> None:
    """Write the chem_ner of the pipeline TRAINED to OUTPUT, quantised for ONNX Runtime."""
    tagger = cast(ChemNer, spacy.load(trained).get_pipe("chem_ner"))
    quantise(tagger)
    tagger.to_disk(output)
    print(f"The int8 tagger takes {(output / 'model').stat().st_size / 1e6:.1f} MB")


def quantise(tagger: ChemNer, dither: bool = False) -> None:
    """Replace the tagger's torch network with its graph."""
    network = tagger.model
    if isinstance(network, RecurrentNetwork):
        graph = recurrent_graph([member.weights() for member in network.members])
    else:
        tensors = network.encoder.state_dict() | network.tagger_layers.state_dict(prefix=OWN)
        weights = {name: tensor.cpu().numpy() for name, tensor in tensors.items()}
        graph = int8_graph(weights, network.encoder.config, dither)
    tagger.model = onnx_network(threads=0)
    tagger.model.shims[0].from_bytes(graph)


def dequantise(tagger: ChemNer, device: str = "cpu") -> None:
    """Replace the tagger's graph with a torch network that can be trained."""
    tagger.model = torch_network(tagger.model.shims[0].to_bytes(), device)
