"""The notations of chemistry, each a module that can `find` itself in a text and `read` a name."""

from collections.abc import Iterator
from functools import lru_cache

from chemid_spacy.chemistry.notations import (
    complexes,
    deuterated,
    fatty_acids,
    greek,
    lipids,
    phospholipids,
    solids,
    tracers,
    vitamin_d,
)
from chemid_spacy.chemistry.notations.parts import Meaning, Written

NOTATIONS = (
    lipids,
    phospholipids,
    fatty_acids,
    vitamin_d,
    tracers,
    deuterated,
    complexes,
    solids,
    greek,
)


# A text's proposals and its mentions' edges both ask.
@lru_cache(maxsize=1)
def find_notations(text: str) -> tuple[Written, ...]:
    """In the order of the text. Of two that overlap, the one that begins first is kept."""
    found = (written for notation in NOTATIONS for written in notation.find(text))
    kept: list[Written] = []
    for written in sorted(found, key=lambda each: (each.start, -each.end)):
        if not kept or kept[-1].end <= written.start:
            kept.append(written)
    return tuple(kept)


def meanings(name: str) -> Iterator[Meaning]:
    """What a name in plain characters may stand for, the closest first."""
    for notation in NOTATIONS:
        yield from notation.read(name)
