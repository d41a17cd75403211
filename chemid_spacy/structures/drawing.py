"""Draw a molecule in a few hundred bytes. RDKit lays it out, and its SVG is boiled down."""

import re
from collections import defaultdict
from typing import Any

from lxml import etree

from chemid_spacy.structures.extra import is_installed

_BOND_LENGTH = 30
_MAX_ATOMS = 250
_STEP = re.compile(r"([MLQC ])\s*(-?[\d.]+),\s*(-?[\d.]+)")
_FONT_SIZE = re.compile(r"font-size:(\d+)")


def draw(smiles: str) -> dict[str, Any] | None:
    """None without RDKit, and for what it cannot read or is too large to be legible.

    `lines` and `wedges` are SVG path data, to stroke and to fill, in a box of `size`. `letters`
    has, for each font size, that size, the letters, and the lists of their x and their y.
    """
    if not (smiles and is_installed()):
        return None
    from rdkit.Chem.Draw import rdMolDraw2D

    from chemid_spacy.structures.molecules import parsed

    if (molecule := parsed(smiles)) is None or molecule.GetNumAtoms() > _MAX_ATOMS:
        return None
    canvas = rdMolDraw2D.MolDraw2DSVG(-1, -1, -1, -1, noFreetype=True)
    options: Any = canvas.drawOptions()
    options.useBWAtomPalette()
    options.baseFontSize = 0.85
    options.clearBackground, options.scalingFactor = False, _BOND_LENGTH / 1.5
    rdMolDraw2D.PrepareAndDrawMolecule(canvas, molecule)
    canvas.FinishDrawing()
    svg = etree.fromstring(canvas.GetDrawingText().encode())
    paths: dict[bool, list[str]] = {False: [], True: []}
    for path in svg.iter("{*}path"):
        # RDKit adds short strokes with no class to sharpen the corners.
        if path.get("class"):
            paths["fill:none" not in path.get("style", "")].append(path.get("d", ""))
    return {
        "size": [round(float(side)) for side in svg.get("viewBox", "").split()[2:]],
        "lines": _relative(paths[False]),
        "wedges": _relative(paths[True]),
        "letters": _letters(svg),
    }


def _relative(paths: list[str]) -> str:
    """Whole numbers, each counted from the last point."""
    steps: list[str] = []
    at = 0, 0
    for command, x, y in _STEP.findall(" ".join(paths)):
        to = round(float(x)), round(float(y))
        if to != at or not steps:
            steps.append(f"{'m' if command == 'M' else 'l'}{to[0] - at[0]} {to[1] - at[1]}")
        at = to
    return "".join(steps).replace(" -", "-")


def _letters(svg: etree._Element) -> list[list[object]]:
    by_size = defaultdict(list)
    for letter in svg.iter("{*}text"):
        if size := _FONT_SIZE.search(letter.get("style", "")):
            x, y = (str(round(float(letter.get(axis, 0)))) for axis in "xy")
            by_size[int(size[1])].append((letter.text or "", x, y))
    columns = {size: [*zip(*letters, strict=True)] for size, letters in by_size.items()}
    return [[size, "".join(t), " ".join(x), " ".join(y)] for size, (t, x, y) in columns.items()]
