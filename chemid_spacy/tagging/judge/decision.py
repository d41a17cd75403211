"""The one place where a span becomes a mention."""

from collections.abc import Iterable, Mapping
from math import exp

import numpy as np

from chemid_spacy.tagging.bio import CHEMICAL_LABEL, TaggedSpan
from chemid_spacy.tagging.inputs.features import Rows
from chemid_spacy.tagging.judge.objections import objections
from chemid_spacy.tagging.judge.proposals import Place
from chemid_spacy.text.analysis import Analysis

# F1 is highest at a little under a half.
ACCEPTED = 0.4
_LEAST_CHANCE, _MOST_CHANCE = 1e-3, 1 - 1e-3


def weighed(
    analysis: Analysis, rows: Rows, rated: Iterable[TaggedSpan], proposals: Mapping[Place, float]
) -> list[TaggedSpan]:
    """The spans and the proposals, each with its chance after what speaks for and against it."""
    spans = {place: TaggedSpan(*place, CHEMICAL_LABEL, 0) for place in proposals}
    spans |= {(span.start, span.end): span for span in rated}
    possible = [
        place
        for place, span in spans.items()
        if span.label == CHEMICAL_LABEL and (place in proposals or span.confidence > _LEAST_CHANCE)
    ]
    against = objections(analysis, rows, possible)
    for place in possible:
        if weight := proposals.get(place, 0.0) - against.get(place, 0.0):
            chance = min(max(spans[place].confidence, _LEAST_CHANCE), _MOST_CHANCE)
            odds = chance / (1 - chance) * exp(weight)
            spans[place] = spans[place]._replace(confidence=odds / (1 + odds))
    return list(spans.values())


def accepted(text: str, spans: Iterable[TaggedSpan]) -> list[TaggedSpan]:
    """Of spans that overlap, the likeliest wins."""
    is_taken, kept = np.zeros(len(text), bool), []
    likely = (span for span in spans if span.confidence >= ACCEPTED)
    for span in sorted(likely, key=lambda span: (-span.confidence, span)):
        if not is_taken[span.start : span.end].any():
            is_taken[span.start : span.end] = True
            kept.append(span)
    return sorted(kept)
