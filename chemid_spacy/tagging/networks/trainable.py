"""The torch network as a thinc model, which `spacy train` can train and save."""

from collections.abc import Callable
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import srsly
import torch
from safetensors.torch import load, save
from thinc.api import Model, Optimizer, PyTorchShim, get_torch_default_device
from torch import nn

from chemid_spacy.tagging.inputs.features import Rows
from chemid_spacy.tagging.inputs.pieces import Pieces
from chemid_spacy.tagging.inputs.windows import Floats
from chemid_spacy.tagging.networks.architectures import TORCH_NETWORK, WORDS
from chemid_spacy.tagging.networks.layers import VECTOR_STEP, Shape, TaggerLayers
from chemid_spacy.tagging.networks.muon import Muon


class TrainableNetwork(Model[Rows, Floats]):
    """Its settings are the config's. The weights that it loads bring their own shape."""

    def __init__(self, encoder: str, shape: Shape, pretrained_share: float) -> None:
        shim = PyTorchShim(None, serialize_model=_dump, deserialize_model=_restore)
        super().__init__(TORCH_NETWORK, _forward, shims=[shim])
        self.encoder, self.wanted, self.pretrained_share = encoder, shape, pretrained_share
        self._optimizers: tuple[torch.optim.AdamW, Muon] | None = None

    @property
    def module(self) -> TaggerLayers:
        return self.shims[0]._model

    def hold(self, layers: TaggerLayers) -> "TrainableNetwork":
        self.shims[0]._model, self._optimizers = layers, None
        return self

    def start(self, vectors: Floats) -> Pieces | None:
        """Make new layers over these word vectors. A pretrained encoder brings its pieces."""
        loaded = None if self.encoder == WORDS else _pretrained(self.encoder)
        config = loaded.transformer.config.to_dict() if loaded else None
        layers: Any = TaggerLayers(replace(self.wanted, vectors=vectors.shape, pretrained=config))
        if layers.inputs:
            steps = np.round(vectors / VECTOR_STEP).clip(-127, 127)
            layers.inputs.vectors.copy_(torch.as_tensor(steps))
        if loaded:
            loaded.transformer.pooler = None
            layers.encoder.transformer.load_state_dict(loaded.transformer.state_dict())
        self.hold(layers.to(get_torch_default_device()))
        return Pieces(loaded.tokenizer.backend_tokenizer.to_str()) if loaded else None

    def go_on(self, reset_heads: bool) -> None:
        """Check that the weights just loaded are of the kind that the config asks for."""
        shape = self.module.shape
        wanted = self.wanted.reads_features, self.encoder == WORDS
        if (shape.reads_features, shape.pretrained is None) != wanted:
            raise ValueError("the tagger to go on from has another encoder than the config")
        if reset_heads:
            self.module.heads.reset_parameters()

    def finish_update(self, optimizer: Optimizer) -> None:
        """Step in torch, with the settings of thinc's optimizer, which has one rate for all."""
        self._optimizers = adamw, muon = self._optimizers or self._new_optimizers(optimizer)
        for group, share in zip(adamw.param_groups, (1, self.pretrained_share), strict=True):
            group["lr"] = share * optimizer.learn_rate
        if optimizer.grad_clip:
            nn.utils.clip_grad_norm_(self.module.parameters(), optimizer.grad_clip, foreach=True)
        adamw.step()
        muon.step(optimizer.learn_rate, optimizer.L2)
        self.module.zero_grad()

    def _new_optimizers(self, optimizer: Optimizer) -> tuple[torch.optim.AdamW, Muon]:
        # Tiny values are very slow to multiply on a CPU.
        torch.set_flush_denormal(True)
        new, pretrained, matrices = [], [], []
        for name, weights in self.module.named_parameters():
            if name.startswith("encoder.transformer."):
                pretrained.append(weights)
            elif name.endswith(".weight") and weights.ndim == 2 and ".blocks." in name:
                matrices.append(weights)
            else:
                new.append(weights)
        adamw = torch.optim.AdamW(
            [{"params": new}, {"params": pretrained}],
            betas=(optimizer.b1, optimizer.b2),
            eps=optimizer.eps,
            weight_decay=optimizer.L2,
            fused=True,
        )
        return adamw, Muon(matrices)


def _pretrained(name: str) -> Any:
    from spacy_transformers.layers import TransformerModel

    loaded = TransformerModel(name, get_spans=list, tokenizer_config={"use_fast": True})
    loaded.initialize()
    if (kind := loaded.transformer.config.model_type) not in ("bert", "roberta"):
        raise ValueError(f"the encoder must be a BERT or a RoBERTa, and {name} is a {kind}")
    return loaded


def _forward(network: Any, rows: Rows, is_train: bool) -> tuple[Floats, Callable[[Floats], None]]:
    layers = network.module.train(is_train)
    device = layers.heads.weight.device
    is_halved = is_train and device.type == "cuda" and torch.cuda.is_bf16_supported()
    with torch.set_grad_enabled(is_train), torch.autocast(device.type, torch.bfloat16, is_halved):
        logits = layers(torch.as_tensor(rows, device=device))

    def backprop(d_logits: Floats) -> None:
        logits.backward(torch.as_tensor(d_logits, device=device))

    return logits.detach().cpu().numpy(), backprop


def _dump(layers: TaggerLayers | None) -> bytes:
    if layers is None:
        return b""
    shape = srsly.json_dumps(asdict(layers.shape))
    return srsly.msgpack_dumps({"shape": shape, "weights": save(layers.state_dict())})


def _restore(_: object, data: bytes, device: torch.device) -> TaggerLayers | None:
    if not data:
        return None
    saved: Any = srsly.msgpack_loads(data)
    layers = TaggerLayers(Shape(**srsly.json_loads(saved["shape"])))  # type: ignore[arg-type]
    layers.load_state_dict(load(saved["weights"]))
    return layers.to(device)
