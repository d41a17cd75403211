"""What a card says that a chemical is. A page holds each distinct substance once."""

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
        self._drawings: dict[str | None, dict[str, Any] | None] = {}

    def number(self, substance: Substance, is_drawn: bool = True) -> int:
        """Without RDKit there are no drawings."""
        if is_drawn and substance.smiles and substance.smiles not in self._drawings:
            self._drawings[substance.smiles] = draw(substance.smiles)
        return self._numbers.setdefault(substance, len(self._numbers))

    def rows(self) -> list[dict[str, Any]]:
        return [s._asdict() | {"drawing": self._drawings.get(s.smiles)} for s in self._numbers]


def charged(formula: str | None, charge: int | None) -> str | None:
    """As RDKit writes a formula: `Ca+2`, `HO-`."""
    if not formula or not charge:
        return formula
    return formula + f"{charge:+}"[: 1 if abs(charge) == 1 else None]


def only_smiles(xrefs: Mapping[str, Any]) -> str | None:
    """Of several structures, none can be shown as the right one."""
    smiles = xrefs.get("smiles", ())
    return smiles[0] if len(smiles) == 1 else None
