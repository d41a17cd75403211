"""The one place where a span becomes a mention."""

from collections.abc import Iterable, Mapping
from math import exp
from types import MappingProxyType

import numpy as np

from chemid_spacy.tagging.bio import CHEMICAL_LABEL, TaggedSpan
from chemid_spacy.tagging.inputs.features import Rows
from chemid_spacy.tagging.judge.objections import objections
from chemid_spacy.tagging.judge.proposals import STRONG, Place
from chemid_spacy.text.analysis import Analysis

# F1 is highest at a little under a half.
ACCEPTED = 0.4
_LEAST_CHANCE, _MOST_CHANCE = 1e-3, 1 - 1e-3


def weighed(
    analysis: Analysis,
    rows: Rows,
    rated: Iterable[TaggedSpan],
    proposals: Mapping[Place, float],
    senses: Mapping[Place, float] = MappingProxyType({}),
) -> list[TaggedSpan]:
    """The spans and the proposals, each with its chance after what speaks for and against it."""
    gains = {place: odds for place, odds in senses.items() if odds > proposals.get(place, 0)}
    proposals = {**proposals, **gains}
    spans = {place: TaggedSpan(*place, CHEMICAL_LABEL, 0) for place in proposals}
    spans |= {(span.start, span.end): span for span in rated}
    possible = [
        place
        for place, span in spans.items()
        if span.label == CHEMICAL_LABEL and (place in proposals or span.confidence > _LEAST_CHANCE)
    ]
    against = objections(analysis, rows, possible)
    weights = {place: -weight for place, weight in against.items()}
    for place, odds in senses.items():
        # A grammar or a dose knows better than another article's sense.
        if odds < 0 and proposals.get(place, 0) < STRONG:
            weights[place] = weights.get(place, 0.0) + odds
    likely = (_shifted(spans[place], weights.get(place, 0.0)) for place in possible)
    longest = np.zeros(len(analysis.text), np.int32)
    for start, end, _, chance in likely:
        if chance >= ACCEPTED:
            longest[start:end] = longest[start:end].clip(end - start)
    for (start, end), weight in proposals.items():
        # What speaks for `lead` must not cut it out of `lead acetate`.
        if longest[start:end].min() <= end - start:
            weights[start, end] = weights.get((start, end), 0.0) + weight
    return [_shifted(span, weights.get(place, 0.0)) for place, span in spans.items()]


def _shifted(span: TaggedSpan, log_odds: float) -> TaggedSpan:
    if not log_odds:
        return span
    chance = min(max(span.confidence, _LEAST_CHANCE), _MOST_CHANCE)
    odds = chance / (1 - chance) * exp(log_odds)
    # Rules that speak for a span that is sure already must not make it less so.
    return span._replace(confidence=max(odds / (1 + odds), span.confidence * (log_odds > 0)))


def accepted(text: str, spans: Iterable[TaggedSpan]) -> list[TaggedSpan]:
    """Of spans that overlap, the likeliest wins."""
    is_taken, kept = np.zeros(len(text), bool), []
    likely = (span for span in spans if span.confidence >= ACCEPTED)
    for span in sorted(likely, key=lambda span: (-span.confidence, span)):
        if not is_taken[span.start : span.end].any():
            is_taken[span.start : span.end] = True
            kept.append(span)
    return sorted(kept)
