"""The ways corpora and `kb_id_` spell a list of concept ids."""

import re
from collections.abc import Sequence
from functools import lru_cache

NIL = "NIL"
# The other databases and notations that identify a substance.
XREFS = ("cas", "chebi", "pubchem", "drugbank", "inchikey", "smiles", "unii", "chembl")
_NO_CONCEPT = {"-", "-1", NIL}
_BARE_MESH_ID = re.compile(r"(?:MESH:)?([CD](?:\d{6}|\d{9}))", re.IGNORECASE)


@lru_cache(maxsize=1 << 12)
def parse_ids(field: str | None) -> tuple[str, ...]:
    """Read `MESH:D1,MESH:D2` or `D1|D2` as prefixed ids, and `-`, `-1` or `NIL` as none.

    Gold lists such as `MESH:D1,-` keep a NIL for the part that has no concept.
    """
    parts = (part.strip() for part in re.split(r"[,|]", field or ""))
    ids = tuple(_prefixed(part) for part in parts if part)
    return () if set(ids) == {NIL} else ids


def as_kb_id(ids: Sequence[str]) -> str:
    return ",".join(ids) or NIL


def _prefixed(part: str) -> str:
    mesh = _BARE_MESH_ID.fullmatch(part)
    return f"MESH:{mesh[1].upper()}" if mesh else NIL if part in _NO_CONCEPT else part
