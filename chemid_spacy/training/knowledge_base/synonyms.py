"""Sift the synonyms that nobody curated."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Container, Iterable, Mapping
from pathlib import Path

from chemid_spacy.lexicon.concepts import UNCURATED, Concept
from chemid_spacy.lexicon.names import Source, SourcedName, key_of
from chemid_spacy.lexicon.sources import indra
from chemid_spacy.training.knowledge_base.headings import (
    Headings,
    is_class,
    is_macromolecule,
    join_key,
)

_MAX_LENGTH = 45
_NUMBERED = re.compile(r"([a-z][a-z\d]*?)[ _:-]?\d{4}[\w/-]*", re.IGNORECASE)
# More numbers than any company has given to drugs that MeSH lists.
_MIN_CATALOGUE = 150
# Articles do cite the National Cancer Institute's numbers.
_CITED_CATALOGUES = ("nsc",)
_FORMULA = re.compile(r"c\d+h\d+(?:[a-z]{1,3}\d*)*")


def is_near_another(name: SourcedName, in_mesh: Mapping[str, str]) -> bool:
    """`pyridin` is pyridine without its e, whatever else it was once a name for."""
    key = key_of(name.text)
    near = (in_mesh.get(other) for other in (f"{key}e", key.removesuffix("e")))
    return name.text.isalpha() and bool(owners := set(near) - {None}) and name.kb_id not in owners


def pubchem_names(
    tables: Path,
    concepts: Collection[Concept],
    headings: Headings,
    curated: list[SourcedName],
    closed: Container[str],
) -> list[SourcedName]:
    """Depositors' synonyms, where no curated name and no other concept has the same spelling.

    A class or a protein gets none, since a row of PubChem is one small molecule.
    """
    listed = {key_of(name.text) for name in curated}
    meanings = {join_key(name.text): name.kb_id for name in reversed(curated)}
    meanings |= {join_key(concept.name): concept.id for concept in concepts}
    by_xref = {
        i: c.id for c in concepts for kind in ("cas", "pubchem") for i in c.xrefs.get(kind, ())
    }
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for compound, cas_number, names in indra.read_pubchem_names(tables):
        kb_id = meanings.get(join_key(names[0])) or by_xref.get(compound) or by_xref.get(cas_number)
        record = headings.records.get(kb_id or "")
        if record and not (is_macromolecule(record) or (record.is_descriptor and is_class(record))):
            for name in filter(_is_distinctive, names):
                if (key := key_of(name)) not in listed and key not in closed:
                    found[key].setdefault(record.kb_id, name)
    sole = [pair for owners in found.values() if len(owners) == 1 for pair in owners.items()]
    catalogues = _catalogues(name for _, name in sole)
    return [
        SourcedName(name, kb_id, UNCURATED, Source.PUBCHEM)
        for kb_id, name in sole
        if _prefix(name) not in catalogues
    ]


def _is_distinctive(name: str) -> bool:
    """The table is in lower case, which would make any short name ambiguous."""
    letters, digits = sum(map(str.isalpha, name)), sum(map(str.isdigit, name))
    is_name = len(name) <= _MAX_LENGTH and not _FORMULA.fullmatch(name.lower())
    return is_name and (letters > 4 or (letters > 1 and digits > 1))


def _catalogues(names: Iterable[str]) -> set[str]:
    counts = Counter(filter(None, map(_prefix, names)))
    return {p for p, count in counts.items() if count >= _MIN_CATALOGUE} - set(_CITED_CATALOGUES)


def _prefix(name: str) -> str:
    return numbered[1].lower() if (numbered := _NUMBERED.fullmatch(name)) else ""
