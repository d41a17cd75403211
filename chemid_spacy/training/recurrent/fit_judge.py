"""Train the judge on what the network made of articles that it never saw."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from chemid_spacy.article.model import Article
from chemid_spacy.pipes.reading import Reading
from chemid_spacy.tagging.bio import TaggedSpan
from chemid_spacy.tagging.judge import Judge
from chemid_spacy.tagging.windows import Floats

_MEMBERS, _WIDTH = 4, 64
_MAX_STEPS, _BATCH_SIZE, _RATE, _DECAY = 500, 256, 5e-3, 0.1
_INPUT_DROPOUT, _HIDDEN_DROPOUT = 0.1, 0.3
# A phrase that occurs a hundred times is one decision, and not a hundred.
_DAMPING = 0.7
_MIN_DEVIATION = 0.05


class Verdicts(NamedTuple):
    """For each candidate: its evidence, whether it is a mention, and how much it counts."""

    evidence: Floats
    truths: NDArray[np.bool_]
    weights: NDArray[np.float64]


def verdicts(parts: Sequence[tuple[Article, Reading]], weight: float = 1.0) -> list[Verdicts]:
    """`parts` are one article, whole or in excerpts."""
    counts = Counter(name for _, reading in parts for name in reading.case.candidates.names)
    found = []
    for article, reading in parts:
        candidates, gold = reading.case.candidates, {(m.start, m.end) for m in article.chemicals}
        if len(candidates):
            typed = (reading.found([TaggedSpan(*place, 0, 0)])[0] for place in candidates.places)
            truths = np.array([(span.start, span.end) in gold for span in typed])
            weights = weight * np.array([counts[name] for name in candidates.names]) ** -_DAMPING
            found.append(Verdicts(reading.case.evidence, truths, weights))
    return found


def fit_judge(cases: Sequence[Verdicts]) -> Judge | None:
    """None if the network found nothing to judge."""
    if not cases:
        return None
    torch.manual_seed(0)
    evidence, truths, weights = (
        torch.as_tensor(np.concatenate(c)) for c in zip(*cases, strict=True)
    )
    mean, deviation = evidence.mean(0), evidence.std(0, correction=0).clip(_MIN_DEVIATION)
    scaled = (evidence - mean) / deviation
    hidden = torch.randn(_MEMBERS, scaled.shape[1], _WIDTH) / (3 * scaled.shape[1]) ** 0.5
    output = torch.randn(_MEMBERS, _WIDTH, 1) / (3 * _WIDTH) ** 0.5
    bias, threshold = torch.zeros(_MEMBERS, 1, _WIDTH), torch.zeros(_MEMBERS, 1, 1)
    weighed = [each.requires_grad_() for each in (hidden, bias, output, threshold)]
    adamw = torch.optim.AdamW(weighed, _RATE, weight_decay=_DECAY)
    steps = min(len(truths), _MAX_STEPS)
    drawn = torch.multinomial(weights, steps * _MEMBERS * _BATCH_SIZE, replacement=True)
    for step, rows in enumerate(drawn.view(steps, _MEMBERS, _BATCH_SIZE)):
        adamw.param_groups[0]["lr"] = _RATE * (1 - step / steps)
        inner = (functional.dropout(scaled[rows], _INPUT_DROPOUT) @ hidden + bias).relu()
        log_odds = functional.dropout(inner, _HIDDEN_DROPOUT) @ output - threshold
        functional.binary_cross_entropy_with_logits(
            log_odds[..., 0], truths[rows].float()
        ).backward()
        adamw.step()
        adamw.zero_grad()
    with torch.no_grad():
        joined = hidden.permute(1, 0, 2).flatten(1) / deviation[:, None]
        arrays = (joined, bias.flatten() - mean @ joined, output.flatten() / _MEMBERS)
        return Judge(*(each.numpy() for each in (*arrays, threshold.mean())))
