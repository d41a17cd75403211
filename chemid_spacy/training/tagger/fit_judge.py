"""Train the judge on what the network made of articles that it never saw."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn import functional

from chemid_spacy.article.model import Article
from chemid_spacy.tagging.inputs.windows import Floats
from chemid_spacy.tagging.judge.model import Judge
from chemid_spacy.tagging.reading import Reading

_MEMBERS, _WIDTH = 4, 64
_MAX_STEPS, _BATCH_SIZE, _RATE, _DECAY = 500, 256, 5e-3, 0.1
# A user's articles are few, and the network has just learned from them.
_MAX_FURTHER_STEPS = 40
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
            truths = np.array([reading.view.original(*at) in gold for at in candidates.places])
            weights = weight * np.array([counts[name] for name in candidates.names]) ** -_DAMPING
            found.append(Verdicts(reading.case.evidence, truths, weights))
    return found


def fit_judge(cases: Sequence[Verdicts], start: Judge | None = None) -> Judge | None:
    """None if the network found nothing to judge.

    With a judge to `start` from, one small network learns what to add to its log-odds.
    """
    if not cases:
        return start
    torch.manual_seed(0)
    columns = [np.concatenate(each) for each in zip(*cases, strict=True)]
    given = torch.as_tensor(start.log_odds(columns[0]) if start else np.zeros(len(columns[0]), "f"))
    evidence, truths, weights = map(torch.as_tensor, columns)
    members, most_steps = (1, _MAX_FURTHER_STEPS) if start else (_MEMBERS, _MAX_STEPS)
    mean, deviation = evidence.mean(0), evidence.std(0, correction=0).clip(_MIN_DEVIATION)
    scaled = (evidence - mean) / deviation
    hidden = torch.randn(members, scaled.shape[1], _WIDTH) / (3 * scaled.shape[1]) ** 0.5
    output = torch.randn(members, _WIDTH, 1) / (3 * _WIDTH) ** 0.5 * (start is None)
    bias, threshold = torch.zeros(members, 1, _WIDTH), torch.zeros(members, 1, 1)
    weighed = [each.requires_grad_() for each in (hidden, bias, output, threshold)]
    adamw = torch.optim.AdamW(weighed, _RATE, weight_decay=_DECAY)
    steps = min(len(truths), most_steps)
    drawn = torch.multinomial(weights, steps * members * _BATCH_SIZE, replacement=True)
    for step, rows in enumerate(drawn.view(steps, members, _BATCH_SIZE)):
        adamw.param_groups[0]["lr"] = _RATE * (1 - step / steps)
        inner = (functional.dropout(scaled[rows], _INPUT_DROPOUT) @ hidden + bias).relu()
        added = functional.dropout(inner, _HIDDEN_DROPOUT) @ output - threshold
        log_odds = given[rows] + added[..., 0]
        functional.binary_cross_entropy_with_logits(log_odds, truths[rows].float()).backward()
        adamw.step()
        adamw.zero_grad()
    with torch.no_grad():
        joined = hidden.permute(1, 0, 2).flatten(1) / deviation[:, None]
        arrays = (joined, bias.flatten() - mean @ joined, output.flatten() / members)
        fitted = Judge(*(each.numpy() for each in (*arrays, threshold.mean())))
    return start + fitted if start else fitted
