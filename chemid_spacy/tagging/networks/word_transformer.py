"""A small transformer over words, which knows their order only by their distances."""

from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional

from chemid_spacy.tagging.networks.dropout import ByteDropout

_ATTENTION_HEADS, _KERNEL, _DROPOUT = 4, 5, 0.125
# No word attends further, so a window may be longer in use than in training.
_REACH = 24
_BAND, _NEVER = 16, -1e4


class AllPairs:
    """Attention that scores every pair of words, which suits the short windows of training."""

    def __init__(self, length: int, device: torch.device) -> None:
        places = torch.arange(length, device=device)
        self._distances = places - places[:, None]

    def __call__(self, parts: Tensor, by_distance: Tensor) -> Tensor:
        """`parts` are by window, word, query or key or value, and head."""
        queries, keys, values = parts.permute(2, 0, 3, 1, 4).unbind()
        scores = (queries * queries.shape[-1] ** -0.5) @ keys.transpose(2, 3)
        weights = (scores + _bias(by_distance, self._distances)).softmax(-1)
        return (weights @ values).transpose(1, 2).flatten(2)


class Bands:
    """The same result from each band of words and those in its reach, at a fixed cost a word."""

    def __init__(self, length: int, device: torch.device) -> None:
        arange = partial(torch.arange, device=device)
        firsts = _BAND * arange((length + _BAND - 1) // _BAND)[:, None, None]
        heads, places = arange(_ATTENTION_HEADS)[:, None], arange(length)[:, None]
        inner, outer = arange(_BAND), arange(-_REACH, _BAND + _REACH)
        self._distances = outer - inner[:, None]
        is_outside = (firsts + outer < 0) | (firsts + outer >= length)
        self._mask = _NEVER * is_outside.unsqueeze(2).float() + torch.zeros(len(heads), _BAND, 1)
        # One look-up both cuts the bands and puts the heads first.
        self._parts = [
            (3 * (firsts + offsets).clamp(0, length - 1) + part) * _ATTENTION_HEADS + heads
            for part, offsets in enumerate((inner, outer, outer))
        ]
        self._words = (places // _BAND * _ATTENTION_HEADS + heads.T) * _BAND + places % _BAND

    def __call__(self, parts: Tensor, by_distance: Tensor) -> Tensor:
        queries, keys, values = (_picked(parts.flatten(1, 3), each) for each in self._parts)
        scores = (queries @ keys.transpose(3, 4)) * queries.shape[-1] ** -0.5
        weights = (scores + _bias(by_distance, self._distances) + self._mask).softmax(-1)
        return _picked((weights @ values).flatten(1, 3), self._words).flatten(2)


def _bias(by_distance: Tensor, distances: Tensor) -> Tensor:
    columns = distances.clamp(-_REACH - 1, _REACH + 1) + _REACH + 1
    return functional.pad(by_distance, (1, 1), value=_NEVER)[:, columns]


def _picked(vectors: Tensor, places: Tensor) -> Tensor:
    """`vectors[:, places]`, which would become ONNX's much slower GatherND."""
    return vectors.index_select(1, places.flatten()).unflatten(1, places.shape)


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

    def forward(self, states: Tensor, attention: AllPairs | Bands) -> Tensor:
        # As an image with its channels last, the convolution needs no copy.
        image = self.norms[0](states).unsqueeze(1).permute(0, 3, 1, 2)
        states = states + self.neighbours(image).permute(0, 2, 3, 1).squeeze(1)
        parts = self.projections(self.norms[1](states)).unflatten(2, (3, _ATTENTION_HEADS, -1))
        states = states + self.dropout(self.attended(attention(parts, self.by_distance)))
        inner = functional.relu(self.widening(self.norms[2](states)))
        return states + self.dropout(self.narrowing(inner))


class WordTransformer(nn.Module):
    def __init__(self, width: int, depth: int) -> None:
        super().__init__()
        self.width = width
        self.dropout = ByteDropout(_DROPOUT)
        self.blocks = nn.ModuleList(Block(width) for _ in range(depth))
        self.norm = nn.LayerNorm(width)

    def forward(self, inputs: Tensor) -> Tensor:
        kind = AllPairs if self.training else Bands
        attention = kind(inputs.shape[1], inputs.device)
        states = self.dropout(inputs)
        for block in self.blocks:
            states = block(states, attention)
        return self.norm(states)
