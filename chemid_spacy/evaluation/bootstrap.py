"""Statistics over articles, and their 95% intervals from resampling the articles."""

from collections.abc import Callable, Sequence
from dataclasses import astuple
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.evaluation.scorer import Counts

_RESAMPLES = 2000
# The last two axes are the articles and the four fields of Counts.
Tallies = NDArray[Any]
Statistic = Callable[[Tallies], Tallies]


class Estimate(NamedTuple):
    """In percent."""

    value: float
    low: float
    high: float


def precision(tallies: Tallies) -> Tallies:
    _, _, predicted, right = np.moveaxis(tallies.sum(axis=-2), -1, 0)
    return _ratio(right, predicted)


def recall(tallies: Tallies) -> Tallies:
    gold, found, _, _ = np.moveaxis(tallies.sum(axis=-2), -1, 0)
    return _ratio(found, gold)


def f1(tallies: Tallies) -> Tallies:
    p, r = precision(tallies), recall(tallies)
    return _ratio(2 * p * r, p + r)


def macro(statistic: Statistic) -> Statistic:
    """The mean of each article's own value. An article with nothing to count is left out."""

    def mean(tallies: Tallies) -> Tallies:
        values = statistic(tallies[..., None, :])
        return _ratio(values.sum(axis=-1), tallies.any(axis=-1).sum(axis=-1))

    return mean


def percent(statistic: Statistic, counts: Sequence[Counts]) -> float:
    """The statistic alone, with no resampling."""
    return float(100 * statistic(_tallies(counts)))


def estimate(
    statistic: Statistic, counts: Sequence[Counts], baseline: Sequence[Counts] | None = None
) -> Estimate:
    """With a `baseline` on the same articles, the difference from it, resampled in pairs."""
    drawn = np.random.default_rng(0).integers(len(counts), size=(_RESAMPLES, len(counts)))
    samples = np.vstack([np.arange(len(counts)), drawn])

    def values(side: Sequence[Counts]) -> Tallies:
        return 100 * statistic(_tallies(side)[samples])

    results = values(counts) - (0 if baseline is None else values(baseline))
    return Estimate(float(results[0]), *np.percentile(results[1:], [2.5, 97.5]).tolist())


def _tallies(counts: Sequence[Counts]) -> Tallies:
    return np.array([astuple(each) for each in counts])


def _ratio(part: Tallies, whole: Tallies) -> Tallies:
    return part / np.where(whole == 0, 1, whole)
