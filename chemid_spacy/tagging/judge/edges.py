"""Widen a mention to the whole formula or name that it is a part of."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from chemid_spacy.chemistry.phrases import index_tail, series_head, series_tail, stereo_head
from chemid_spacy.tagging.bio import CHEMICAL_LABEL, TaggedSpan
from chemid_spacy.tagging.inputs.retyping import Retyping

_ANY_OXIDE = re.compile(r"[NS]O(?:\(x\)|ₓ| x(?= [a-z]|[,.)]))")
_CODE = re.compile(r"[A-Z]{2,5}[-‐]\d{4,8}(?![\w.,]\d|\w)")


def widened(view: Retyping, spans: list[TaggedSpan]) -> list[TaggedSpan]:
    """Mentions that then overlap become one, which has the first one's label and confidence."""
    own = [span for span in spans if span.label == CHEMICAL_LABEL]
    wider = [*_formulas(view, own), *_names(view.analysis.text, own)]
    merged: list[TaggedSpan] = []
    for span in sorted([*spans, *wider], key=lambda span: (span.start, -span.confidence)):
        if merged and span.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return merged


def _formulas(view: Retyping, spans: list[TaggedSpan]) -> Iterator[TaggedSpan]:
    ends = [span.end for span in spans]
    certain = [(start, end) for start, end, formula in view.formulas if formula.is_certain]
    certain += [(start, end) for start, end, is_solid in view.element_runs if is_solid]
    for start, end in certain:
        index = bisect_right(ends, start)
        if index < len(spans) and spans[index].start < end:
            yield spans[index]._replace(start=start, end=end)


def _names(text: str, spans: list[TaggedSpan]) -> Iterator[TaggedSpan]:
    for span in spans:
        end = max(index_tail(text, span.end), series_tail(text, span.start, span.end))
        if whole := _ANY_OXIDE.match(text, span.start) or _CODE.match(text, span.start):
            end = max(end, whole.end())
        start = min(series_head(text, span.start), stereo_head(text, span.start, span.end))
        yield span._replace(start=start, end=end)
