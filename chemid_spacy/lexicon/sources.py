"""Read the MeSH, ChEBI and HGNC tables that the lexicon is built from."""

import csv
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

DESCRIPTORS = "mesh_id_label_mappings.tsv"
SUPPLEMENTS = "mesh_supp_id_label_mappings.tsv"
CHEBI = "chebi.json"
GENES = "hgnc_entries.tsv"
CROSS_REFERENCES = "mesh_mappings.tsv"
CAS_NUMBERS = "mesh_cas_mappings.tsv"
PUBCHEM = "pubchem_mesh_map.tsv"
DRUGBANK = "drugbank_mappings.tsv"
TABLES = (DESCRIPTORS, SUPPLEMENTS, CHEBI, GENES, CROSS_REFERENCES, CAS_NUMBERS, PUBCHEM, DRUGBANK)

_PROTEIN_TREES = ("D12.776", "D08.811", "D08.244", "D08.622", "D12.644.276", "D12.644.360")
_CHEMICAL_TREES = (
    *("D01", "D02", "D03", "D04", "D05.750", "D06", "D08.211", "D09", "D10"),
    *("D12.125", "D12.644", "D13.570", "D13.695", "D25"),
)


@dataclass(frozen=True)
class MeshRecord:
    """A descriptor, or a supplementary concept with the trees of the descriptors it maps to."""

    id: str
    names: tuple[str, ...]
    trees: tuple[str, ...]
    mapped_to: tuple[str, ...] = ()

    @property
    def is_descriptor(self) -> bool:
        return self.id.startswith("D")

    @property
    def is_protein(self) -> bool:
        return any(tree.startswith(_PROTEIN_TREES) for tree in self.trees)

    @property
    def is_chemical(self) -> bool:
        return not self.is_protein and any(t.startswith(_CHEMICAL_TREES) for t in self.trees)


def read_mesh(folder: Path) -> list[MeshRecord]:
    records = {
        mesh_id: MeshRecord(mesh_id, (name, *_split(synonyms, "|")), _split(trees, "|"))
        for mesh_id, name, synonyms, trees, *_ in read_rows(folder / DESCRIPTORS)
    }
    # A synonym may hold a tab.
    for mesh_id, name, *synonym_parts, descriptors in read_rows(folder / SUPPLEMENTS):
        synonyms = " ".join(synonym_parts)
        mapped_to = tuple(d for d in _split(descriptors, ",") if d in records)
        trees = tuple(tree for descriptor in mapped_to for tree in records[descriptor].trees)
        records[mesh_id] = MeshRecord(mesh_id, (name, *_split(synonyms, "|")), trees, mapped_to)
    return list(records.values())


def read_chebi_names(folder: Path) -> list[str]:
    return [entry["name"] for entry in json.loads((folder / CHEBI).read_bytes())]


def read_gene_names(folder: Path) -> list[str]:
    header, *rows = read_rows(folder / GENES)
    names = []
    for row in rows:
        gene = dict(zip(header, row, strict=False))
        if gene["Status"] == "Approved":
            names += [gene["Approved symbol"], gene["Approved name"]]
            names += _split(gene["Alias symbols"], ", ")
    return names


def read_rows(path: Path) -> Iterator[list[str]]:
    with path.open(encoding="utf-8", newline="") as file:
        yield from csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)


def _split(field: str, separator: str) -> tuple[str, ...]:
    return tuple(part for part in field.split(separator) if part)
