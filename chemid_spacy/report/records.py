"""Turn a Doc into the plain data that the page shows.

The mentions are those from before any correction: the page applies the corrections itself, so
that it can undo them. Offsets count UTF-16 units, as JavaScript does.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc

from chemid_spacy.article.corrections.anchors import text_digest
from chemid_spacy.article.model import COMPOUND_LABEL, LABELS
from chemid_spacy.pipes.corrections import REVIEW_KEY
from chemid_spacy.pipes.corrections_entities import HIDDEN_KEY, AsTagged
from chemid_spacy.pipes.extensions import NAMES_KEY, marks_of, passages_of
from chemid_spacy.report.layout import blocks_of, rank_weights
from chemid_spacy.report.links import Link, Links, rounded
from chemid_spacy.report.priority import doubt
from chemid_spacy.report.shell import citation

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def article_record(doc: Doc, describer: Links) -> dict[str, Any]:
    """A mention is [start, end, index into `links`, confidence, doubt].

    `corrected` are the mentions as corrections left them, and `hidden` those that a filter took.
    """
    text, passages, marks = doc.text, passages_of(doc), marks_of(doc)
    review = doc.user_data.get(REVIEW_KEY, {})
    astral = [found.start() for found in _ASTRAL.finditer(text)]
    links: dict[Link, int] = {}

    def units(*offsets: int) -> list[int]:
        return [offset + bisect_left(astral, offset) for offset in offsets]

    def written(mentions: Iterable[AsTagged]) -> list[list[Any]]:
        rows = []
        for each in sorted(mentions, key=lambda mention: mention.start):
            index = links.setdefault(describer.link(text[each.start : each.end], each), len(links))
            rows.append(
                [*units(each.start, each.end), index, rounded(each.confidence), doubt(each)]
            )
        return rows

    shown = list(map(AsTagged.of, doc.ents))
    hidden = [AsTagged(*fields) for fields in doc.user_data.get(HIDDEN_KEY, ())]
    chemicals = [each for each in (*shown, *hidden) if each.label in LABELS]
    originals = [AsTagged(*fields) for fields in review.get("originals", ())]
    corrected = set(review.get("corrected", ()))
    record = {
        "id": None if doc._.article_id is None else str(doc._.article_id),
        "digest": text_digest(text),
        "citation": citation(doc._.meta),
        "text": text,
        "blocks": [
            [*units(block.start, block.end), block.section, block.table]
            + [units(*cell) for cell in block.cells]
            for block in blocks_of(text, passages, marks)
        ],
        "scripts": [[*units(*m[:2]), m.kind] for m in sorted(marks) if m.kind in ("sub", "sup")],
        "weights": [[*units(start), weight] for start, weight in rank_weights(text, passages)],
        "mentions": written([*originals, *(m for m in chemicals if m.start not in corrected)]),
        "corrected": written(each for each in chemicals if each.start in corrected),
        "labels": written(each for each in shown if each.label == COMPOUND_LABEL),
        "hidden": [units(each.start, each.end) for each in hidden if each.label in LABELS],
        "places": [[line, units(*place)] for line, place in review.get("lines", ()) if place],
    }
    names = {link.ids[0]: link.name for link in links if link.name and len(link.ids) == 1}
    return record | {"links": list(links), "names": names | doc.user_data.get(NAMES_KEY, {})}
