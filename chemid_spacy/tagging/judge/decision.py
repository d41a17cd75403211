"""The one place where a span becomes a mention."""

from collections.abc import Iterable, Mapping
from math import exp, log

import numpy as np

from chemid_spacy.tagging.bio import CHEMICAL_LABEL, TaggedSpan
from chemid_spacy.tagging.judge.objections import objection
from chemid_spacy.tagging.judge.proposals import Place

# F1 is highest at a little under a half.
ACCEPTED = 0.4
_LEAST_CHANCE, _MOST_CHANCE = 1e-3, 1 - 1e-7


def weighed(
    text: str, rated: Iterable[TaggedSpan], proposals: Mapping[Place, float]
) -> list[TaggedSpan]:
    """The spans and the proposals, each with its chance after what speaks for and against it."""
    spans = {place: TaggedSpan(*place, CHEMICAL_LABEL, 0) for place in proposals}
    spans |= {(span.start, span.end): span for span in rated}
    kept = []
    for place, span in spans.items():
        weight = proposals.get(place, 0.0)
        if span.label == CHEMICAL_LABEL and (weight or span.confidence > _LEAST_CHANCE):
            weight -= objection(text, *place)
        if weight:
            chance = min(max(span.confidence, _LEAST_CHANCE), _MOST_CHANCE)
            odds = exp(log(chance / (1 - chance)) + weight)
            span = span._replace(confidence=odds / (1 + odds))
        kept.append(span)
    return kept


def accepted(text: str, spans: Iterable[TaggedSpan], least: float = ACCEPTED) -> list[TaggedSpan]:
    """Of spans that overlap, the likeliest wins."""
    is_taken, kept = np.zeros(len(text), bool), []
    likely = (span for span in spans if span.confidence >= least)
    for span in sorted(likely, key=lambda span: (-span.confidence, span)):
        if not is_taken[span.start : span.end].any():
            is_taken[span.start : span.end] = True
            kept.append(span)
    return sorted(kept)
