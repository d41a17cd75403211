"""A small transformer over words, which knows their order only by their distances."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from chemid_spacy.tagging.networks.dropout import ByteDropout

_ATTENTION_HEADS, _KERNEL, _DROPOUT = 4, 5, 0.125
# No word attends further, so a window may be longer in use than in training.
_REACH = 24


class Block(nn.Module):
    """A convolution over neighbours, attention and a feed-forward layer, each after a norm."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(3))
        self.neighbours = nn.Conv2d(width, width, (1, _KERNEL), padding="same", groups=width)
        self.projections = nn.Linear(width, 3 * width)
        self.attended = nn.Linear(width, width)
        self.widening = nn.Linear(width, 2 * width)
        self.narrowing = nn.Linear(2 * width, width)
        self.dropout = ByteDropout(_DROPOUT)
        # Each head starts with a liking for near words, the first with the strongest.
        slopes = 0.5 ** torch.arange(_ATTENTION_HEADS)[:, None]
        self.by_distance = nn.Parameter(-slopes * torch.arange(-_REACH, _REACH + 1).abs())

    def forward(self, states: Tensor, distances: Tensor) -> Tensor:
        # As an image with its channels last, the convolution needs no copy.
        image = self.norms[0](states).unsqueeze(1).permute(0, 3, 1, 2)
        states = states + self.neighbours(image).permute(0, 2, 3, 1).squeeze(1)
        states = states + self.dropout(self._attend(self.norms[1](states), distances))
        inner = functional.relu(self.widening(self.norms[2](states)))
        return states + self.dropout(self.narrowing(inner))

    def _attend(self, states: Tensor, distances: Tensor) -> Tensor:
        parts = self.projections(states).unflatten(2, (3, _ATTENTION_HEADS, -1))
        queries, keys, values = parts.permute(2, 0, 3, 1, 4).unbind()
        bias = functional.pad(self.by_distance, (1, 1), value=-1e4)[:, distances]
        scores = (queries * queries.shape[-1] ** -0.5) @ keys.transpose(2, 3) + bias
        return self.attended((scores.softmax(-1) @ values).transpose(1, 2).flatten(2))


class WordTransformer(nn.Module):
    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.width = width
        self.dropout = ByteDropout(_DROPOUT)
        self.blocks = nn.ModuleList(Block(width) for _ in range(depth))
        self.norm = nn.LayerNorm(width)

    def forward(self, inputs: Tensor) -> Tensor:
        places = torch.arange(inputs.shape[1], device=inputs.device)
        distances = (places - places[:, None]).clamp(-_REACH - 1, _REACH + 1) + _REACH + 1
        states = self.dropout(inputs)
        for block in self.blocks:
            states = block(states, distances)
        return self.norm(states)
