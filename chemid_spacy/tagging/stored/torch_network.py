"""Run a tagger in format 1 that was saved in torch, as the `paper` workflow saved it."""

from typing import Any

import torch
from safetensors.torch import load, save
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_wrapper import HFWrapper
from thinc.api import Model, PyTorchShim
from torch import nn

from chemid_spacy.tagging.inputs.columns import CONTINUES
from chemid_spacy.tagging.inputs.features import Rows
from chemid_spacy.tagging.inputs.windows import Floats
from chemid_spacy.tagging.stored.piece_encoder import LONG_FORM_PIECE, PIECE


def torch_network(name: str) -> Model[Rows, Floats]:
    return Model(
        name,
        _forward,
        layers=[HFWrapper(HFObjects(None, None, None))],
        shims=[PyTorchShim(None, serialize_model=_dump, deserialize_model=_restore)],
        dims={"nO": None},
        attrs={"encoder": "", "new_layer_rate": 1.0, "reads_features": True},
    )


@torch.no_grad()
def _forward(network: Any, rows: Rows, is_train: bool) -> tuple[Floats, Any]:
    encoder = network.layers[0].shims[0]._model.eval()
    weights = {key.replace("/", "."): value for key, value in network.shims[0]._model.items()}
    columns = torch.as_tensor(rows, device=encoder.device).long()
    embedded, long_form = encoder.get_input_embeddings()(
        columns[..., [PIECE, LONG_FORM_PIECE]]
    ).unbind(dim=2)
    # A tagger that reads no features has zeros for their weights.
    embedded += weights["features.weight"][columns[..., CONTINUES:] + weights["offsets"]].sum(2)
    embedded += long_form @ weights["long_form.weight"].T
    hidden = encoder(inputs_embeds=embedded).last_hidden_state
    return (hidden @ weights["head.weight"].T + weights["head.bias"]).cpu().numpy(), None


def _dump(weights: nn.ParameterDict | None) -> bytes:
    return save({key.replace("/", "."): value for key, value in (weights or {}).items()})


def _restore(_: object, data: bytes, device: torch.device) -> nn.ParameterDict:
    """A parameter's name may hold no dot."""
    weights = {k.replace(".", "/"): nn.Parameter(v, False) for k, v in load(data).items()}
    return nn.ParameterDict(weights).to(device)
