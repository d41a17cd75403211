"""Write a table that has a SMILES in each row as an SD file."""

import re
from collections.abc import Iterable, Sequence
from typing import TextIO

from chemid_spacy.formats.tables.writing import CONTROLS

_MAX_TITLE = 80
# At the start of a line this opens a property.
_MARKUP = ">"
_NOT_IN_NAMES = re.compile(r"[<>]")


def write_sdf(
    header: Sequence[str], rows: Iterable[Sequence[object]], file: TextIO, title: int, smiles: int
) -> None:
    """Each filled cell becomes a property. `title` and `smiles` are numbers of columns."""
    from chemid_spacy.structures.molecules import mol_block

    names = [_NOT_IN_NAMES.sub("_", _line(name)) for name in header]
    for row in rows:
        file.write(mol_block(str(row[smiles] or ""), _line(row[title])[:_MAX_TITLE]))
        for name, cell in zip(names, row, strict=True):
            if value := _line(cell):
                file.write(f">  <{name}>\n{value}\n\n")
        file.write("$$$$\n")


def _line(cell: object) -> str:
    text = "" if cell is None else " ".join(CONTROLS.sub(" ", str(cell)).split())
    # Some programs look for the end of a record anywhere in a line.
    text = re.sub(r"\$(?=\$)", "$ ", text) if "$$$$" in text else text
    return f" {text}" if text.startswith(_MARKUP) else text
