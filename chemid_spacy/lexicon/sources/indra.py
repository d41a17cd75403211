"""Read the MeSH, ChEBI, PubChem and HGNC tables that the lexicon is built from."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from chemid_spacy.lexicon.mesh import MeshRecord

DESCRIPTORS = "mesh_id_label_mappings.tsv"
SUPPLEMENTS = "mesh_supp_id_label_mappings.tsv"
CHEBI = "chebi.json"
GENES = "hgnc_entries.tsv"
CROSS_REFERENCES = "mesh_mappings.tsv"
CAS_NUMBERS = "mesh_cas_mappings.tsv"
PUBCHEM = "pubchem_mesh_map.tsv"
DRUGBANK = "drugbank_mappings.tsv"
CHEBI_COMPOUNDS = "chebi_to_pubchem.tsv"
INDRA_TABLES = (
    *(DESCRIPTORS, SUPPLEMENTS, CHEBI, GENES),
    *(CROSS_REFERENCES, CAS_NUMBERS, PUBCHEM, DRUGBANK, CHEBI_COMPOUNDS),
)
CHEBI_TABLES = ("cas_to_chebi.tsv", "chebi_to_chembl.tsv")
PUBCHEM_TABLES = tuple(
    f"chemical identifiers {part}.tsv"
    for part in ("pubchem small", "pubchem large", "example user db")
)


class ChebiEntry(NamedTuple):
    name: str
    parents: Sequence[str]
    parts: Sequence[str]
    roles: Sequence[str]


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


def read_chebi(folder: Path) -> dict[str, ChebiEntry]:
    return {
        entry["id"]: ChebiEntry(
            entry["name"],
            *(
                entry.get("relations", {}).get(kind, ())
                for kind in ("is_a", "has_part", "has_role")
            ),
        )
        for entry in json.loads((folder / CHEBI).read_bytes())
    }


def read_chebi_names(folder: Path) -> dict[str, str]:
    return {chebi_id: entry.name for chebi_id, entry in read_chebi(folder).items()}


def read_xrefs(folder: Path) -> dict[str, dict[str, list[str]]]:
    """The ChEBI, CAS, PubChem and DrugBank ids of each MeSH id."""
    xrefs: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    drugs = defaultdict(list)
    for drug, database, number, _ in read_rows(folder / DRUGBANK):
        drugs[f"{database}:{number}"].append(drug)
    for _, mesh_id, _, database, other_id, _ in read_rows(folder / CROSS_REFERENCES):
        if database == "CHEBI":
            xrefs[mesh_id]["chebi"].append(other_id)
            for drug in drugs.get(other_id, ()):
                xrefs[mesh_id]["drugbank"].append(drug)
    for mesh_id, cas_number in read_rows(folder / CAS_NUMBERS):
        xrefs[mesh_id]["cas"].append(cas_number)
    for compound, mesh_id in read_rows(folder / PUBCHEM):
        xrefs[mesh_id]["pubchem"].append(compound)
    return {
        mesh_id: {database: list(dict.fromkeys(ids)) for database, ids in by_database.items()}
        for mesh_id, by_database in xrefs.items()
    }


def read_pubchem_names(folder: Path) -> Iterator[tuple[str, str, list[str]]]:
    """Each compound's PubChem id, CAS number and names, the common one first."""
    for table in PUBCHEM_TABLES:
        for compound, cas_number, *fields in read_rows(folder / table):
            systematic, common, *synonyms = fields[5:]
            yield compound, cas_number, [common, systematic, *synonyms]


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
