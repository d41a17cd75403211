"""A Latin letter typed for a Greek one: `b-alanine`, `17b-estradiol`, `PGF2a`, `D9-THC`."""

import re
from collections.abc import Iterator

from chemid_spacy.article.model import EXACT
from chemid_spacy.chemistry.notations.parts import BEGINS, DASH, Meaning, Written, around

_GREEK = dict(zip("abgdekwABGD", "αβγδεκωαβγΔ", strict=True))
# `d-` marks a stereoisomer, unless it follows a number.
_LETTER = re.compile(
    r"(?:(?<![^\s\d,(\[-])[abgekw]|(?<=\d)d|^[ABG](?=-[a-z]{4}))(?=-[A-Za-z]{3}|,\d*[abg]?[,-])"
    r"|(?<=[A-Z]\d)[ab]$|(?<=[a-z]{4}[ -])[abg]$|^D(?=-?\d\d?-[A-Za-z]{3})"
)
_PREFIXED = re.compile(rf"{BEGINS}(?<!{DASH})\d{{0,2}}[abg]{DASH}[a-z]{{5,}}")
_SIGN = re.compile(r"[-‐](?<=[ \d(][abg].)[a-z]{5}")


def find(text: str) -> Iterator[Written]:
    return (Written(*found.span(), is_sure=False) for found in around(_SIGN, _PREFIXED, text))


def read(name: str) -> Iterator[Meaning]:
    if (greek := _LETTER.sub(lambda letter: _GREEK[letter[0]], name)) != name:
        yield Meaning((greek,), EXACT)
