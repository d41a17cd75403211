"""The ways corpora and `kb_id_` spell a list of concept ids."""

import re
from collections.abc import Sequence

NIL = "NIL"
_NO_CONCEPT = {"", "-", "-1", NIL}
_BARE_MESH_ID = re.compile(r"[CD]\d{6,9}")


def parse_ids(field: str | None) -> tuple[str, ...]:
    """Read `MESH:D1,MESH:D2`, `D1|D2`, `-`, `-1` or `NIL` as prefixed ids."""
    parts = (part.strip() for part in re.split(r"[,|]", field or ""))
    return tuple(
        f"MESH:{part}" if _BARE_MESH_ID.fullmatch(part) else part
        for part in parts
        if part not in _NO_CONCEPT
    )


def as_kb_id(ids: Sequence[str]) -> str:
    return ",".join(ids) or NIL
