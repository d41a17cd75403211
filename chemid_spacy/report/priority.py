"""How much a mention is worth a curator's look. The page adds this up over an article's names."""

import math

from chemid_spacy.article.identifiers import parse_ids
from chemid_spacy.pipes.corrections_entities import AsTagged

DOUBTFUL_ABOVE = 0.3
# A name without a concept is a new chemical or none at all, and only a reader can tell.
_UNLINKED = 0.5


def doubt(mention: AsTagged) -> float:
    """The chance that its span or its link is wrong, by the pipeline's own estimates."""
    if mention.stage == "vocabulary":
        return 0.0
    link = _chance(mention.score) if parse_ids(mention.kb_id) else _UNLINKED
    return round(1 - _chance(mention.confidence) * link, 2)


def _chance(score: float | None) -> float:
    return score if score is not None and math.isfinite(score) else 1.0
