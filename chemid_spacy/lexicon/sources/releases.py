"""Build a lexicon from MeSH XML, a CTD chemicals file or a scispacy knowledge base."""

import csv
import gzip
import json
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from lxml import etree

from chemid_spacy.article.identifiers import as_kb_id, parse_ids
from chemid_spacy.lexicon.concepts import SYNONYM, Concept, Lexicon
from chemid_spacy.lexicon.facts import BIOLOGIC, MESH_ACTIONS, Extras
from chemid_spacy.lexicon.mesh import MeshRecord, linkable_concepts
from chemid_spacy.lexicon.names import Source, key_of
from chemid_spacy.lexicon.sources.mesh_xml import (
    is_named_by_nlm,
    open_release,
    read_mesh_xml,
    registry_xrefs,
    with_inherited_trees,
)

_CTD_XREFS = {"CasRN": "cas", "PubChemCID": "pubchem", "DrugBankIDs": "drugbank"}
# The UMLS semantic types under Chemical, and Clinical Drug.
_CHEMICAL_TYPES = {f"T{n}" for n in (103, 104, *range(109, 132), 192, 195, 196, 197, 200)}


def read_release(paths: Sequence[Path], old: Lexicon, annotated: Container[str]) -> Lexicon:
    """The files' concepts. Those that the old lexicon held keep what other databases added."""
    records: list[MeshRecord] = []
    concepts: list[Concept] = []
    for path in paths:
        kind = Path(path.name.lower().removesuffix(".gz")).suffix
        count = len(records) + len(concepts)
        with _naming_errors(path):
            if kind == ".xml" or is_named_by_nlm(path):
                records += read_mesh_xml(path)
            elif kind in (".tsv", ".csv"):
                concepts += _ctd_concepts(path, "\t" if kind == ".tsv" else ",")
            elif kind in (".jsonl", ".json"):
                concepts += _scispacy_concepts(path, kind == ".jsonl")
            else:
                raise ValueError("expected MeSH (.xml), CTD (.tsv, .csv) or scispacy (.jsonl)")
            if count == len(records) + len(concepts):
                raise ValueError("it holds no concepts")
    records = list(with_inherited_trees(records))
    # A supplementary protein is linkable only if it is a drug, which the old lexicon knows.
    drugs = set(old.ids_of_kind(BIOLOGIC))
    also = {r.kb_id for r in records if r.kb_id in annotated or r.kb_id in drugs}
    concepts += linkable_concepts(records, {r.id: registry_xrefs(r) for r in records}, also)
    if not concepts:
        raise ValueError(f"{', '.join(map(str, paths))}: none of the concepts is a chemical")
    return _carried_over(", ".join(path.name for path in paths), concepts, records, old)


@contextmanager
def _naming_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, EOFError, gzip.BadGzipFile, csv.Error, etree.XMLSyntaxError) as error:
        raise ValueError(f"{path}: {error}") from error


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    with open_release(path) as file:
        for number, line in enumerate(file, 1):
            if line.strip():
                yield number, line.decode("utf-8-sig").rstrip("\r\n")


def _ctd_concepts(path: Path, delimiter: str) -> Iterator[Concept]:
    """The columns vary by release, so they are read from the comment that lists them."""
    header: list[str] = []
    for number, line in _lines(path):
        cells = next(
            csv.reader([line.lstrip("# ")], delimiter=delimiter, quoting=_quoting(delimiter))
        )
        if {"ChemicalName", "ChemicalID"} <= set(cells):
            header = cells
        elif not line.startswith("#"):
            if not header:
                raise ValueError(f"line {number}: no `# Fields:` header names the columns")
            row = dict(zip(header, cells, strict=False))
            if not row.get("ChemicalID") or not row.get("ChemicalName"):
                raise ValueError(f"line {number}: the row lacks its id or name")
            lists = {column: tuple(filter(None, cell.split("|"))) for column, cell in row.items()}
            yield Concept(
                as_kb_id(parse_ids(row["ChemicalID"])),
                row["ChemicalName"],
                tuple(
                    n for column in header if "Synonyms" in column for n in lists.get(column, ())
                ),
                tuple(tree for tree in lists.get("TreeNumbers", ()) if "/" not in tree),
                lists.get("ParentIDs", ()),
                {name: list(lists[key]) for key, name in _CTD_XREFS.items() if lists.get(key)},
            )


def _quoting(delimiter: str) -> Any:
    return csv.QUOTE_NONE if delimiter == "\t" else csv.QUOTE_MINIMAL


def _scispacy_concepts(path: Path, is_lines: bool) -> Iterator[Concept]:
    sources = _lines(path) if is_lines else [(1, "".join(line for _, line in _lines(path)))]
    for number, source in sources:
        try:
            for entity in [json.loads(source)] if is_lines else json.loads(source):
                if not entity.get("types") or _CHEMICAL_TYPES.intersection(entity["types"]):
                    concept_id = as_kb_id(parse_ids(entity["concept_id"]))
                    yield Concept(concept_id, entity["canonical_name"], tuple(entity["aliases"]))
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ValueError(
                f"line {number}: expected concept_id, canonical_name and aliases ({error})"
            ) from error


def _with_old_facts(concept: Concept, old: Lexicon) -> Concept:
    before = old.get(concept.id)
    if before is None:
        return concept
    return replace(
        concept,
        xrefs={**before.xrefs, **concept.xrefs},
        formula=before.formula,
        charge=before.charge,
        actions=concept.actions or before.actions,
    )


def _old_extras(concept: Concept, old: Lexicon, ids: Container[str]) -> Extras:
    extras = old.extras_of(concept.id)
    ingredients = tuple(each for each in extras.ingredients if each in ids)
    return extras._replace(
        is_medicine=bool(extras.is_medicine) if old.has_medicines else None,
        action_source=MESH_ACTIONS if concept.actions else extras.action_source,
        ingredients=ingredients,
        lacks_ingredients=extras.lacks_ingredients or ingredients != extras.ingredients,
    )


def _carried_over(
    source: str, concepts: list[Concept], records: list[MeshRecord], old: Lexicon
) -> Lexicon:
    ids = {concept.id for concept in concepts}
    extras = {concept.id: _old_extras(concept, old, ids) for concept in concepts}
    for record in records:
        if known := extras.get(record.kb_id):
            codes = tuple(dict.fromkeys((*known.codes, *record.related_codes)))
            extras[record.kb_id] = known._replace(codes=codes)
    own = {(name, c.id) for c in concepts for name in (c.name, *c.synonyms)}
    listed = {key_of(name) for name, _ in own}
    kept = [
        name
        for name in map(old.names.sourced, range(len(old.names.texts)))
        if name[:2] in own
        or (name.weight < SYNONYM and name.kb_id in ids and key_of(name.text) not in listed)
    ]
    words = [name for name in kept if name.source == Source.WORD]
    return Lexicon.build(
        source,
        (_with_old_facts(concept, old) for concept in concepts),
        [*words, *(name for record in records for name in record.sourced_names()), *kept],
        extras,
        {n: parts for n, *parts in old.products if ids >= set(parts) and key_of(n) not in listed},
        old.substances,
        old.compounds,
    )
