"""What a card says that a chemical is. A page holds each distinct substance once."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from chemid_spacy.structures.drawing import draw


class Substance(NamedTuple):
    """`classes` are names, and `source` is as `structure_source` has it."""

    formula: str | None = None
    smiles: str | None = None
    classes: tuple[str, ...] = ()
    source: str | None = None


class Substances:
    def __init__(self) -> None:
        self._numbers: dict[Substance, int] = {}

    def number(self, substance: Substance) -> int:
        return self._numbers.setdefault(substance, len(self._numbers))

    def rows(self, most_drawings: float = math.inf) -> list[dict[str, Any]]:
        """Without RDKit there are no drawings."""
        return [
            each._asdict()
            | {"drawing": number < most_drawings and each.smiles and draw(each.smiles)}
            for each, number in self._numbers.items()
        ]


def charged(formula: str | None, charge: int | None) -> str | None:
    """As RDKit writes a formula: `Ca+2`, `HO-`."""
    if not formula or not charge:
        return formula
    return formula + f"{charge:+}"[: 1 if abs(charge) == 1 else None]


def only_smiles(xrefs: Mapping[str, Any]) -> str | None:
    """Of several structures, none can be shown as the right one."""
    smiles = xrefs.get("smiles", ())
    return smiles[0] if len(smiles) == 1 else None
