"""The trainable recurrent network: fixed word vectors, spellings and features under a BiLSTM."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
from thinc.api import Model, Optimizer
from torch import Tensor, nn

from chemid_spacy.tagging import word_encoding as columns
from chemid_spacy.tagging.dropout import ByteDropout
from chemid_spacy.tagging.features import Rows
from chemid_spacy.tagging.heads import N_HEADS, N_TAGS
from chemid_spacy.tagging.recurrent_graph import SPELLING_GAIN
from chemid_spacy.tagging.windows import Floats

_SPELLING_WIDTH = 48
_DROPOUT = 0.25
# Rates are given as for a transformer, which needs far smaller steps.
_RATE_FACTOR = 20


class RecurrentLayers(nn.Module):
    vectors: Tensor
    offsets: Tensor

    def __init__(self, vectors: Tensor, width: int, hidden: int, depth: int) -> None:
        super().__init__()
        self.register_buffer("vectors", vectors)
        self.register_buffer("offsets", torch.tensor(columns.OFFSETS), persistent=False)
        self.spellings = nn.EmbeddingBag(
            columns.N_HASHES, _SPELLING_WIDTH, mode="sum", padding_idx=0
        )
        self.features = nn.EmbeddingBag(sum(columns.SIZES), width, mode="sum")
        self.mix = nn.Linear(
            len(columns.VECTOR_COLUMNS) * vectors.shape[1] + _SPELLING_WIDTH, width
        )
        self.norm = nn.LayerNorm(width)
        self.dropout = ByteDropout(_DROPOUT)
        self.lstms = nn.ModuleList(
            nn.LSTM(size, hidden, bidirectional=True, batch_first=True)
            for size in (width, *[2 * hidden] * (depth - 1))
        )
        self.heads = nn.Linear(2 * hidden, N_HEADS * N_TAGS)
        # A hash that training never meets must say nothing.
        nn.init.zeros_(self.spellings.weight)
        nn.init.normal_(self.features.weight, std=0.1)

    @classmethod
    def from_weights(cls, weights: Mapping[str, Floats]) -> "RecurrentLayers":
        tensors = {name: torch.tensor(array) for name, array in weights.items()}
        depth = sum(name.endswith("weight_hh_l0") for name in weights)
        width, hidden = len(weights["norm.weight"]), weights["heads.weight"].shape[1] // 2
        layers = cls(tensors["vectors"], width, hidden, depth)
        layers.load_state_dict(tensors)
        return layers

    def weights(self) -> dict[str, Floats]:
        return {name: tensor.cpu().numpy() for name, tensor in self.state_dict().items()}

    def forward(self, windows: Tensor) -> Tensor:
        """Logits by window, word, head and tag."""
        rows = windows.flatten(0, 1).long()
        vectors = self.vectors[rows[:, columns.VECTOR_COLUMNS]].flatten(1)
        spellings = SPELLING_GAIN * self.spellings(rows[:, columns.HASH_COLUMNS])
        features = self.features(rows[:, columns.FEATURE_COLUMNS] + self.offsets)
        mixed = self.norm(self.mix(torch.cat([vectors, spellings], dim=1)) + features)
        states = self.dropout(mixed).unflatten(0, windows.shape[:2])
        for number, lstm in enumerate(self.lstms):
            read = self.dropout(lstm(states)[0])
            states = read + states if number else read
        return self.heads(states).unflatten(-1, (N_HEADS, N_TAGS))


class RecurrentNetwork(Model[Rows, Floats]):
    """Lets `chem_ner` train its members together, or run them on a GPU."""

    def __init__(self, members: Sequence[RecurrentLayers]) -> None:
        super().__init__("chemid_recurrent", _forward)
        self.module = nn.ModuleList(members)
        self.members = members
        self._adamw: torch.optim.AdamW | None = None

    def move_to(self, device: str) -> None:
        self.module.to(device)

    def finish_update(self, optimizer: Optimizer) -> None:
        if self._adamw is None:
            self._adamw = torch.optim.AdamW(self.module.parameters(), weight_decay=optimizer.L2)
        self._adamw.param_groups[0]["lr"] = optimizer.learn_rate * _RATE_FACTOR
        if optimizer.grad_clip:
            nn.utils.clip_grad_norm_(self.module.parameters(), optimizer.grad_clip)
        self._adamw.step()
        self._adamw.zero_grad()


def _forward(network: Any, rows: Rows, is_train: bool) -> tuple[Floats, Callable[[Floats], None]]:
    device = network.members[0].vectors.device
    with torch.set_grad_enabled(is_train):
        windows = torch.as_tensor(rows, device=device)
        logits = torch.stack([each.train(is_train)(windows) for each in network.members]).mean(0)

    def backprop(d_logits: Floats) -> None:
        logits.backward(torch.as_tensor(d_logits, device=device))

    return logits.detach().cpu().numpy(), backprop
