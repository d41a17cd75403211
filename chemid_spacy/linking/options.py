"""What a name may stand for, and how it matched. Training measures how often each kind is right."""

from typing import NamedTuple

from chemid_spacy.article.identifiers import as_kb_id, parse_ids

ALIAS, LISTED, AGREED, VARIANT, LABELLED = "alias", "listed", "agreed", "variant", "labelled"
COMPOSITION, ISOMER, NOTATION = "composition", "isomer", "notation"
PARTS, STEM, SLIP, WORD = "parts", "stem", "slip", "word"
UNCURATED_NAME = "uncurated"
# An acronym that fewer articles than this agree on may mean anything in the next one.
ESTABLISHED = 1.5


class Option(NamedTuple):
    kb_id: str
    weight: float
    match: str


def merged(*kb_ids: str) -> str:
    return as_kb_id(sorted({concept for kb_id in kb_ids for concept in parse_ids(kb_id)}))


def is_curated(options: list[Option]) -> bool:
    """Whether the best of them rests on more than a depositor's synonym or a guess."""
    return bool(options) and options[0].match not in (UNCURATED_NAME, WORD, ISOMER)
