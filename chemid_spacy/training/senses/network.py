"""Teach a network to tell each sense's surroundings from those of the others in its batch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from chemid_spacy.lexicon.hash_index import HashIndex
from chemid_spacy.lexicon.senses import Senses
from chemid_spacy.lexicon.strings import Strings
from chemid_spacy.lexicon.surroundings import (
    ARE_NEIGHBOURS,
    N_PARTS,
    REACH,
    Floats,
    Numbers,
    WordVectors,
)

_HIDDEN, _WIDTH, _BATCH_SIZE = 384, 64, 512
_RATE, _OWN_RATE, _DECAY = 2e-3, 1e-2, 0.1
# A sense must often do without its own vector, so that its name learns to speak for a rare one.
_OWN_DROPPED = 0.25
# This share of the uses is cut down to a sentence that stands alone.
_ALONE = 0.45
# And this share of those, to the name's neighbours.
_CLOSE = 0.3
_KIN_GAIN = 5.0


class SenseNetwork(nn.Module):
    """A sense's vector comes from the words of its name, and from its own uses.

    The other senses of a batch are drawn by their frequency. So a score comes to be the logarithm
    of how much likelier the sense makes the surroundings, which any prior can be added to.
    """

    def __init__(self, vectors: WordVectors, names: Floats, heads: Numbers) -> None:
        super().__init__()
        self.vectors, self.names, self.heads = vectors, torch.as_tensor(names), heads
        self.kin_weight = nn.Parameter(torch.ones(1))
        self.reader = nn.Linear(N_PARTS * vectors.vectors.shape[1], _HIDDEN)
        self.output = nn.Linear(_HIDDEN, _WIDTH - 1, bias=False)
        self.by_name = nn.Sequential(
            nn.Linear(names.shape[1], _HIDDEN // 2), nn.ReLU(), nn.Linear(_HIDDEN // 2, _WIDTH)
        )
        self.own = nn.Embedding.from_pretrained(torch.zeros(len(names), _WIDTH), False, sparse=True)

    def learn(
        self, around: Numbers, topics: Floats, articles: Numbers, senses: Numbers, passes: float
    ) -> None:
        """A row for each use. `topics` are by article."""
        random = np.random.default_rng(0)
        shared = [each for name, each in self.named_parameters() if not name.startswith("own")]
        optimizers = (
            torch.optim.AdamW(shared, _RATE, weight_decay=_DECAY),
            torch.optim.SparseAdam([self.own.weight], _OWN_RATE),
        )
        steps = int(passes * len(senses) / _BATCH_SIZE)
        order = np.concatenate([random.permutation(len(senses)) for _ in range(int(passes) + 1)])
        for step, batch in enumerate(order[: steps * _BATCH_SIZE].reshape(-1, _BATCH_SIZE)):
            near, inputs = self._described(around[batch], topics[articles[batch]], random)
            kinship = torch.as_tensor(self.vectors.kinship(near, self.heads[senses[batch]]))
            read = self.output(self.reader(torch.as_tensor(inputs)).relu())
            kept = torch.rand(_BATCH_SIZE, 1) > _OWN_DROPPED
            meanings = self._meanings(torch.as_tensor(senses[batch]), kept)
            scores = functional.pad(read, (0, 1), value=1.0) @ meanings.T
            scores = scores + _KIN_GAIN * self.kin_weight * kinship
            functional.cross_entropy(scores, torch.arange(_BATCH_SIZE)).backward()
            for optimizer, rate in zip(optimizers, (_RATE, _OWN_RATE), strict=True):
                optimizer.param_groups[0]["lr"] = rate * min((step + 1) / 50, 1 - step / steps)
                optimizer.step()
                optimizer.zero_grad()

    def _meanings(self, senses: torch.Tensor, own: torch.Tensor | float) -> torch.Tensor:
        return self.by_name(self.names[senses]) + own * self.own(senses)

    def _described(
        self, around: Numbers, topics: Floats, random: np.random.Generator
    ) -> tuple[Numbers, Floats]:
        are_alone = random.random(len(around)) < _ALONE
        stops = (around == self.vectors.usage.look_up(".")[0]) & are_alone[:, None]
        before, after = stops[:, REACH - 1 :: -1].cumsum(1), stops[:, REACH:].cumsum(1)
        around = around * (np.hstack([before[:, ::-1], after - stops[:, REACH:]]) == 0)
        around[are_alone & (random.random(len(around)) < _CLOSE)] *= ARE_NEIGHBOURS
        described = self.vectors.described(around, topics)
        width = topics.shape[1]
        described[are_alone, -width:] = described[are_alone, -2 * width : -width]
        return around, described

    @torch.no_grad()
    def senses(self, kb_ids: Sequence[str], rows: Sequence[int]) -> Senses:
        """With only those rows of the senses, and as yet no names."""
        meanings = self._meanings(torch.tensor(rows), 1.0).numpy()
        step = np.maximum(meanings.std(axis=0) / 6, np.abs(meanings).max(axis=0) / 127)
        return Senses(
            self.vectors,
            self.reader.weight.T.half().numpy().copy(),
            self.reader.bias.numpy().copy(),
            self.output.weight.T.numpy().copy(),
            np.round(meanings / step).astype(np.int8),
            step,
            self.heads[list(rows)].astype(np.uint16),
            _KIN_GAIN * self.kin_weight.numpy(),
            np.zeros((0, 2, _HIDDEN + 1), np.float16),
            Strings.of(kb_ids[row] for row in rows),
            *[HashIndex.of(())] * 3,
        )
