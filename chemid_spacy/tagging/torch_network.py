"""The trainable network: a spacy-transformers encoder, features below it and a BIO head above."""

from collections.abc import Callable
from typing import Any

import torch
from safetensors.torch import load, save
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_wrapper import HFWrapper
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import Model, Optimizer, PyTorchShim
from torch import Tensor, nn

from chemid_spacy.tagging.dropout import ByteDropout
from chemid_spacy.tagging.encoding import (
    CONTINUES,
    FEATURE_OFFSETS,
    FEATURE_SIZES,
    LONG_FORM_PIECE,
    PIECE,
)
from chemid_spacy.tagging.features import Rows
from chemid_spacy.tagging.windows import Floats


class TaggerLayers(nn.Module):
    """The layers that the encoder lacks. Those below it start at zero, and so change nothing."""

    offsets: Tensor

    def __init__(self, width: int, n_tags: int) -> None:
        super().__init__()
        self.features = nn.Embedding(sum(FEATURE_SIZES), width)
        self.long_form = nn.Linear(width, width, bias=False)
        self.head = nn.Linear(width, n_tags)
        nn.init.zeros_(self.features.weight)
        nn.init.zeros_(self.long_form.weight)
        self.register_buffer("offsets", torch.tensor(FEATURE_OFFSETS))

    @classmethod
    def from_weights(cls, weights: dict[str, Tensor]) -> "TaggerLayers":
        n_tags, width = weights["head.weight"].shape
        layers = cls(width, n_tags)
        layers.load_state_dict({"offsets": layers.offsets} | weights)
        return layers

    def embed(self, rows: Tensor, pieces: nn.Module) -> Tensor:
        piece, long_form = pieces(rows[..., [PIECE, LONG_FORM_PIECE]]).unbind(dim=2)
        features = self.features(rows[..., CONTINUES:] + self.offsets).sum(dim=2)
        return piece + features + self.long_form(long_form)


class TransformerNetwork(Model[Rows, Floats]):
    """Without `reads_features` it is the stock encoder: the layers below it stay at zero."""

    def __init__(self, name: str, new_layer_rate: float, reads_features: bool = True) -> None:
        super().__init__(
            "chemid_transformer",
            _forward,
            init=_initialize,
            layers=[HFWrapper(HFObjects(None, None, None))],
            shims=[PyTorchShim(None, serialize_model=_dump, deserialize_model=_restore)],
            dims={"nO": None},
            attrs={
                "encoder": name,
                "new_layer_rate": new_layer_rate,
                "reads_features": reads_features,
            },
        )
        self._adamw: torch.optim.AdamW | None = None

    @classmethod
    def holding(cls, encoder: Any, layers: TaggerLayers) -> "TransformerNetwork":
        network = cls(encoder.name_or_path, new_layer_rate=1.0)
        network.layers[0] = HFWrapper(HFObjects(None, encoder, None))
        network.shims[0]._model = layers
        return network

    @property
    def encoder_shim(self) -> Any:
        return self.layers[0].shims[0]

    @property
    def encoder(self) -> Any:
        return self.encoder_shim._model

    @property
    def tagger_layers(self) -> TaggerLayers:
        return self.shims[0]._model

    @property
    def tokenizer_json(self) -> str:
        return self.encoder_shim._hfmodel.tokenizer.backend_tokenizer.to_str()

    def move_to(self, device: str) -> None:
        """Call it last: wrapping a torch module moves it to thinc's device."""
        self.encoder.to(device)
        self.tagger_layers.to(device)

    def reset_head(self, n_tags: int) -> None:
        head = self.tagger_layers.head
        self.tagger_layers.head = nn.Linear(head.in_features, n_tags, device=head.weight.device)
        self.set_dim("nO", n_tags, force=True)
        self._adamw = None

    def finish_update(self, optimizer: Optimizer) -> None:
        """Step with the optimizer's settings, in torch's AdamW: thinc's has one rate for all."""
        groups = [list(self.encoder.parameters()), list(self.tagger_layers.parameters())]
        if self._adamw is None:
            self._adamw = torch.optim.AdamW(
                [{"params": group} for group in groups],
                betas=(optimizer.b1, optimizer.b2),
                eps=optimizer.eps,
                weight_decay=optimizer.L2,
                fused=True,
            )
        factors = (1.0, self.attrs["new_layer_rate"])
        for group, factor in zip(self._adamw.param_groups, factors, strict=True):
            group["lr"] = optimizer.learn_rate * factor
        if optimizer.grad_clip:
            nn.utils.clip_grad_norm_(groups[0] + groups[1], optimizer.grad_clip, foreach=True)
        self._adamw.step()
        self._adamw.zero_grad()


def _initialize(network: Any, X: object = None, Y: object = None) -> None:
    # Dropout inside attention costs more than all the rest of it.
    settings = {"attention_probs_dropout_prob": 0.0}
    loaded = huggingface_from_pretrained(network.attrs["encoder"], {"use_fast": True}, settings)
    network.layers[0] = HFWrapper(loaded)
    layers = TaggerLayers(network.encoder.config.hidden_size, network.get_dim("nO"))
    network.shims[0]._model = layers.to(network.encoder.device)


def _forward(network: Any, rows: Rows, is_train: bool) -> tuple[Floats, Callable[[Floats], None]]:
    device = network.encoder.device
    if is_train and device.type == "cpu":
        _tune_for_cpu(network.encoder)
    with (
        torch.set_grad_enabled(is_train),
        torch.autocast(device.type, torch.bfloat16, enabled=is_train and _has_bfloat16(device)),
    ):
        columns = torch.as_tensor(rows, device=device).long()
        pieces = network.encoder.get_input_embeddings()
        if network.attrs["reads_features"]:
            embedded = network.tagger_layers.embed(columns, pieces)
        else:
            embedded = pieces(columns[..., PIECE])
        # Not through thinc's shim, which would turn autocast off again on a GPU.
        hidden = network.encoder.train(is_train)(inputs_embeds=embedded).last_hidden_state
    logits = network.tagger_layers.head(hidden.float())

    def backprop(d_logits: Floats) -> None:
        logits.backward(torch.as_tensor(d_logits, device=device))

    return logits.detach().cpu().numpy(), backprop


def _tune_for_cpu(encoder: Any) -> None:
    """Halves a training step: torch's dropout, and its fused bfloat16 attention, are slow there."""
    if _has_bfloat16(encoder.device):
        encoder.set_attn_implementation("eager")
    for module in encoder.modules():
        if type(module) is nn.Dropout:
            module.__class__ = ByteDropout


def _has_bfloat16(device: torch.device) -> bool:
    """Without hardware support bfloat16 is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported()
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def _dump(layers: TaggerLayers | None) -> bytes:
    return b"" if layers is None else save(layers.state_dict())


def _restore(_: object, data: bytes, device: torch.device) -> TaggerLayers | None:
    return TaggerLayers.from_weights(load(data)).to(device) if data else None
