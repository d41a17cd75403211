"""The reply of BERN2's route `/plain`."""

from datetime import UTC, datetime
from typing import Any

from spacy.tokens import Doc, Span

from chemid_spacy.article.identifiers import parse_ids
from chemid_spacy.article.model import LABELS
from chemid_spacy.pipes.text import doc_text


def bern2_reply(doc: Doc) -> dict[str, Any]:
    return {
        "annotations": [_annotation(entity) for entity in doc.ents if entity.label_ in LABELS],
        "text": doc_text(doc),
        "timestamp": datetime.now(UTC).strftime("%a %b %d %H:%M:%S %z %Y"),
    }


def _annotation(entity: Span) -> dict[str, Any]:
    ids = [each.replace("MESH:", "mesh:") for each in parse_ids(entity.kb_id_)]
    confidence = entity._.chem_confidence
    return {
        "id": ids or ["CUI-less"],
        "is_neural_normalized": bool(ids) and entity._.link_stage == "neural",
        "mention": entity.text,
        "obj": "drug",
        # The user's own names and corrections have no confidence.
        "prob": 1.0 if confidence is None else float(confidence),
        "span": {"begin": entity.start_char, "end": entity.end_char},
    }
