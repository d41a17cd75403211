"""A mention's molecule and where it came from, or the reason why it has none."""

from typing import Any, NamedTuple

LEXICON, OPSIN, PARTS, FORMULA = "lexicon", "opsin", "parts", "formula"
CLASS = "none: class"
SUBSTITUENT = "none: substituent"
POLYMER = "none: polymer"
AMBIGUOUS = "none: ambiguous"
ISOMERS = "none: isomers"
SEVERAL = "none: several"
FRAGMENT = "none: fragment"
UNKNOWN = "none: unknown"


class Structure(NamedTuple):
    """`is_listed` says that our sources have it, and `is_loose` that its name says more than it."""

    source: str
    smiles: str | None = None
    inchikey: str | None = None
    formula: str | None = None
    is_listed: bool | None = None
    is_loose: bool = False


def structure_values(structure: Structure, label: str | None) -> dict[str, Any]:
    """As a mention of a record holds them."""
    return {
        "inchikey": [structure.inchikey] if structure.inchikey else [],
        "smiles": [structure.smiles] if structure.smiles else [],
        "formula": structure.formula,
        "label": label,
        "listed": structure.is_listed,
        "structure_source": structure.source,
    }
