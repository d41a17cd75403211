"""The training loop of the recurrent network."""

from collections.abc import Iterator
from itertools import islice

import torch
from torch import Tensor
from tqdm import tqdm

from chemid_spacy.tagging.bio import OUTSIDE
from chemid_spacy.tagging.heads import CHEMICAL_TAGS, OTHER_TAGS
from chemid_spacy.tagging.recurrent_network import RecurrentLayers
from chemid_spacy.training.recurrent.batches import Batch

_WARMUP_STEPS = 50
_DECAY = 0.05


def fit_network(
    layers: RecurrentLayers, batches: Iterator[Batch], steps: int, rate: float, name: str = ""
) -> None:
    """Train in place. The rate falls to nothing, so the last weights are the ones to keep."""
    # Tiny values are very slow to multiply on a CPU.
    torch.set_flush_denormal(True)
    adamw = torch.optim.AdamW(
        layers.train().parameters(), rate, (0.9, 0.98), 1e-7, _DECAY, fused=True
    )
    for step, batch in enumerate(tqdm(islice(batches, steps), name, steps, mininterval=60)):
        adamw.param_groups[0]["lr"] = rate * min((step + 1) / _WARMUP_STEPS, 1 - step / steps)
        rows, *gold = (torch.as_tensor(part, device=layers.vectors.device) for part in batch)
        batch_loss(layers(rows)[:, 1:-1], *gold).backward()
        torch.nn.utils.clip_grad_norm_(layers.parameters(), 1.0, foreach=True)
        adamw.step()
        adamw.zero_grad()


def batch_loss(logits: Tensor, targets: Tensor, heads: Tensor, are_partial: Tensor) -> Tensor:
    """Each word teaches its own corpus's head. In a partial text, a word marked O may be a gene."""
    logs = logits.take_along_dim(heads.long()[..., None, None], dim=2)[:, :, 0].log_softmax(-1)
    unmarked = logs[..., OUTSIDE].logaddexp(logs[..., OTHER_TAGS].logsumexp(-1))
    outside = torch.where(are_partial, unmarked, logs[..., OUTSIDE])
    logs = torch.cat([outside[..., None], logs[..., CHEMICAL_TAGS.start :]], dim=-1)
    return -(targets.float() * logs).sum(-1).mean()
