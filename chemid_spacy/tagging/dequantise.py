"""Turn the shipped graph back into a torch network, to train it or to run it on a GPU."""

import json
from typing import Any

import torch

from chemid_spacy.tagging.int8_graph import OWN, weights_of
from chemid_spacy.tagging.recurrent_graph import recurrent_weights
from chemid_spacy.tagging.recurrent_network import RecurrentLayers, RecurrentNetwork


def torch_network(graph: bytes, device: str) -> Any:
    members = list(map(RecurrentLayers.from_weights, recurrent_weights(graph)))
    network = RecurrentNetwork(members) if members else _transformer(graph)
    network.move_to(device)
    return network


def _transformer(graph: bytes) -> Any:
    try:
        from transformers import AutoConfig, AutoModel

        from chemid_spacy.tagging.torch_network import TaggerLayers, TransformerNetwork
    except ImportError as error:
        raise RuntimeError("this tagger is a transformer: install en_chemid[train]") from error

    weights, config = weights_of(graph)
    tensors = {name: torch.from_numpy(array) for name, array in weights.items()}
    own = {name.removeprefix(OWN): tensors.pop(name) for name in weights if name.startswith(OWN)}
    settings = AutoConfig.for_model(**json.loads(config))
    encoder = AutoModel.from_config(settings, add_pooling_layer=False)
    encoder.load_state_dict(tensors)
    return TransformerNetwork.holding(encoder, TaggerLayers.from_weights(own))
