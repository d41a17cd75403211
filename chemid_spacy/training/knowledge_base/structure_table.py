"""The table of structures that the sources give, all in one standard form."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from chemid_spacy.chemistry.compositions import element_counts
from chemid_spacy.lexicon.sources.indra import read_rows

STRUCTURES = "structures.tsv"
# PubChem's rows are listed by CAS number, and the others by name.
PUBCHEM, OPSIN, LINCS, DRUG_LIST = "pubchem", "opsin", "lincs", "drug list"
# Listed by the SMILES of a hydrate, and of a salt or ion.
ANHYDROUS, BASE = "anhydrous", "base"
_MIN_PROTEIN_NITROGENS = 20


class Structure(NamedTuple):
    """Without `inchikey`, only the composition is known.

    `parent` is the first block of the InChIKey of the largest of the `parts`, which a salt
    shares with its base. `stereo` counts the centres and double bonds of known configuration.
    """

    formula: str
    charge: int
    inchikey: str = ""
    smiles: str = ""
    parent: str = ""
    parts: int = 1
    stereo: int = 0

    @property
    def composition(self) -> tuple[str, int]:
        return self.formula, self.charge

    @property
    def skeleton(self) -> str:
        return self.inchikey[:14]

    @property
    def is_whole(self) -> bool:
        return len(self.inchikey) > len(self.skeleton)

    @property
    def is_small(self) -> bool:
        """Whether it is too small for a protein."""
        return element_counts(self.formula)["N"] < _MIN_PROTEIN_NITROGENS

    def skeleton_only(self) -> "Structure":
        """Of a stereoisomer whose configuration is not known."""
        return self._replace(inchikey=self.skeleton, stereo=0)

    def composition_only(self) -> "Structure":
        return Structure(self.formula, self.charge, parts=self.parts)


# A source, what it lists the structure by, and the structure.
Row = tuple[str, str, Structure]


def write_structures(rows: Iterable[Row], folder: Path) -> None:
    lines = ["\t".join(map(str, (source, name, *fields))) + "\n" for source, name, fields in rows]
    (folder / STRUCTURES).write_text("".join(lines), encoding="utf-8")


def read_structures(folder: Path) -> dict[str, dict[str, Structure]]:
    """By source, and then by name."""
    found: dict[str, dict[str, Structure]] = defaultdict(dict)
    for source, name, formula, charge, *fields in read_rows(folder / STRUCTURES):
        key, smiles, parent, parts, stereo = fields
        found[source][name] = Structure(
            formula, int(charge), key, smiles, parent, int(parts), int(stereo)
        )
    return found
