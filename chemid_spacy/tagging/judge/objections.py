"""The log-odds that a span loses because its neighbours give it another sense."""

import re

from chemid_spacy.chemistry.look_alikes import is_beside, is_look_alike
from chemid_spacy.tagging.judge.proposals import STRONG

_ACRONYM = re.compile("[A-Z]{2,5}(?:-\\d)?")
# @ stands for the name: a diagnosis, a procedure, a rating scale or a kit.
_NO_SUBSTANCE = re.compile(
    r"\b(?:diagnosed with|diagnosis of|suffering from|underwent) @(?:[,.;]| [a-z]{2,4} )"
    r"|@\)? (?:scores?|scales?|subscales?|questionnaires?|kit)\b"
)


def objection(text: str, start: int, end: int) -> float:
    """It concerns this place alone, and never the name's other uses."""
    if is_look_alike(text, start, end):
        return float("inf")
    is_acronym = _ACRONYM.fullmatch(text, start, end)
    return STRONG if is_acronym and is_beside(_NO_SUBSTANCE, text, start, end) else 0.0
