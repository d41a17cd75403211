"""Write character spans to `doc.ents`, under any tokenizer and beside other entities."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from spacy.tokens import Doc, Span

from chemid_spacy.article.model import CHEMICAL, LABELS
from chemid_spacy.pipes.extensions import SPAN_EXTENSIONS

_FREE, _KEPT = -1, -2


class Found(NamedTuple):
    start: int
    end: int
    confidence: float | None
    label: str = CHEMICAL


def add_entities(doc: Doc, found: Sequence[Found], text: str) -> None:
    """Add spans that do not overlap each other, skipping any that overlaps an entity."""
    if not found:
        return
    taken = np.zeros(len(text), dtype=bool)
    for entity in doc.ents:
        taken[entity.start_char : entity.end_char] = True
    free = [span for span in found if not taken[span.start : span.end].any()]
    doc.set_ents(spans_at(doc, free), default="unmodified")


def spans_at(doc: Doc, found: Sequence[Found]) -> list[Span]:
    """A Span for each, with tokens split where one begins or ends inside them."""
    _split_tokens(doc, {edge for span in found for edge in (span.start, span.end)})
    starts = doc.to_array("IDX").astype(np.int64)
    spans = []
    for span in found:
        first, end = starts.searchsorted([span.start, span.end]).tolist()
        spans.append(Span(doc, first, end, span.label))
        spans[-1]._.chem_confidence = span.confidence
    return spans


def overlapping(doc: Doc, found: Sequence[Found], text: str) -> list[Span]:
    """The entities that any of the spans touches."""
    is_found = np.zeros(len(text), dtype=bool)
    for span in found:
        is_found[span.start : span.end] = True
    return [entity for entity in doc.ents if is_found[entity.start_char : entity.end_char].any()]


def tagged(doc: Doc, found: Sequence[Found], text: str) -> Doc:
    """Add a tagger's spans, and mark every other token as known to be outside."""
    add_entities(doc, found, text)
    doc.set_ents(list(doc.ents), default="outside")
    return doc


def replace_entities(doc: Doc, found: Sequence[Found], text: str) -> None:
    """Add spans, longest first, in place of the chemicals that they overlap.

    A span is skipped if it lies within one entity or touches one with another label.
    """
    if not found:
        return
    entities = doc.ents
    owners = np.full(len(text), _FREE)
    for index, entity in enumerate(entities):
        owners[entity.start_char : entity.end_char] = index if entity.label_ in LABELS else _KEPT
    added, replaced = [], set()
    for span in sorted(found, key=lambda span: (span.start - span.end, span.start)):
        overlapped = set(owners[span.start : span.end].tolist())
        if _KEPT not in overlapped and (_FREE in overlapped or len(overlapped) > 1):
            owners[span.start : span.end] = _KEPT
            added.append(span)
            replaced |= overlapped - {_FREE}
    remove_entities(doc, [entities[index] for index in sorted(replaced)])
    add_entities(doc, added, text)


def remove_entities(doc: Doc, entities: Iterable[Span]) -> None:
    if not (removed := list(entities)):
        return
    for entity in removed:
        for name in SPAN_EXTENSIONS:
            if entity._.get(name) is not None:
                entity._.set(name, [] if name == "kb_ents" else None)
        for token in entity:
            token.ent_kb_id_ = ""
    doc.set_ents([], outside=removed, default="unmodified")


def _split_tokens(doc: Doc, edges: set[int]) -> None:
    if not edges:
        return
    starts, lengths = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).T
    positions = np.array(sorted(edges))
    owners = starts.searchsorted(positions, "right") - 1
    depths = positions - starts[owners]
    inside = (depths > 0) & (depths < lengths[owners])
    cuts = defaultdict(list)
    for owner, depth in zip(owners[inside].tolist(), depths[inside].tolist(), strict=True):
        cuts[owner].append(depth)
    if not cuts:
        return
    is_parsed = doc.has_annotation("DEP")
    has_sentences = doc.has_annotation("SENT_START")
    sentence_starts = {token.idx for token in doc if token.is_sent_start}
    groups = {
        key: [(s.start_char, s.end_char, s.label, s.kb_id, s.id) for s in group]
        for key, group in doc.spans.items()
    }
    with doc.retokenize() as retokenizer:
        for index, token_cuts in cuts.items():
            token = doc[index]
            bounds = [0, *token_cuts, len(token)]
            parts = [token.text[a:b] for a, b in zip(bounds, bounds[1:], strict=False)]
            if is_parsed:
                head = (token, 0) if token.head == token else token.head
                heads = [head, *[(token, 0)] * len(token_cuts)]
            else:
                heads = [(token, part) for part in range(len(parts))]
            retokenizer.split(token, parts, heads)
    # spaCy leaves span groups at their old token numbers.
    for key, places in groups.items():
        for index, (start, end, label, kb_id, span_id) in enumerate(places):
            if moved := doc.char_span(start, end, label, kb_id, span_id=span_id):
                doc.spans[key][index] = moved
    # Splitting rewrites sentence starts, which only a parse would restore.
    if not is_parsed:
        values = [(1 if token.idx in sentence_starts else -1) * has_sentences for token in doc]
        set_sentence_starts(doc, values)


def set_sentence_starts(doc: Doc, values: ArrayLike) -> None:
    """Set all at once, since each `token.is_sent_start = ...` scans the whole Doc."""
    column: Any = np.asarray(values, dtype=np.int64).view(np.uint64)
    doc.from_array(["SENT_START"], column)
