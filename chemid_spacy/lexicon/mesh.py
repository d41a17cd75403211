"""Turn MeSH records into the concepts that a chemical can link to."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from chemid_spacy.lexicon.concepts import SYNONYM, Concept
from chemid_spacy.lexicon.names import Source, SourcedName

_PROTEIN_TREES = ("D12.776", "D08.811", "D08.244", "D08.622", "D12.644.276", "D12.644.360")
_CHEMICAL_TREES = (
    *("D01", "D02", "D03", "D04", "D05.750", "D06", "D08.211", "D09", "D10"),
    *("D12.125", "D12.644", "D13.570", "D13.695", "D25"),
)
# Antibody drugs and peptide hormones are proteins that articles name as drugs.
_DRUG_PROTEIN_TREES = ("D12.776.124.486.485.114.224", "D06")
REGIMEN_WORD = re.compile(r" (?:protocol|regimen|combination|chemotherapy)$")
_TAGGED_SOURCES = {"TRD": Source.MESH_BRAND, "LAB": Source.MESH_CODE}


class Term(NamedTuple):
    """`is_main` terms name the record's preferred concept; the others, forms that it lumps."""

    text: str
    source: Source = Source.MESH_ENTRY
    is_main: bool = True

    @classmethod
    def tagged(cls, text: str, lexical_tag: str, is_permuted: bool, is_main: bool) -> "Term":
        plain = Source.MESH_PERMUTED if is_permuted else Source.MESH_ENTRY
        return cls(text, _TAGGED_SOURCES.get(lexical_tag, plain), is_main)


@dataclass(frozen=True)
class MeshRecord:
    """A descriptor, or a supplementary concept with the trees of the descriptors it maps to.

    `terms` say more about some of the `names`. `codes` are the registry numbers of the preferred
    concept and `related_codes` those of other forms. `is_substance` is false for a supplementary
    concept that NLM classes as a disease, an organism, a population or anatomy.
    """

    id: str
    names: tuple[str, ...]
    trees: tuple[str, ...]
    mapped_to: tuple[str, ...] = ()
    terms: tuple[Term, ...] = ()
    actions: tuple[str, ...] = ()
    codes: tuple[str, ...] = ()
    related_codes: tuple[str, ...] = ()
    is_substance: bool = True

    @property
    def kb_id(self) -> str:
        return f"MESH:{self.id}"

    @property
    def all_terms(self) -> list[Term]:
        """A term for each of the names, the record's own first."""
        known = {term.text: term for term in reversed(self.terms)}
        name, *synonyms = self.names
        return [Term(name, Source.MESH_PREFERRED), *(known.get(s, Term(s)) for s in synonyms)]

    def with_terms(self, terms: Iterable[Term]) -> "MeshRecord":
        terms = (*self.terms, *terms)
        names = dict.fromkeys((*self.names, *(term.text for term in terms)))
        return replace(self, names=tuple(names), terms=terms)

    def sourced_names(self) -> list[SourcedName]:
        return [SourcedName(t.text, self.kb_id, SYNONYM, t.source) for t in self.all_terms]

    @property
    def is_descriptor(self) -> bool:
        return self.id.startswith("D")

    @property
    def is_protein(self) -> bool:
        return self.is_under(_PROTEIN_TREES)

    @property
    def is_chemical(self) -> bool:
        return not self.is_protein and self.is_under(_CHEMICAL_TREES)

    @property
    def is_linkable(self) -> bool:
        """All of Chemicals and Drugs, less the supplementary concepts for single proteins."""
        if not self.is_substance:
            return False
        if self.is_protein and not self.is_descriptor:
            return self.is_under(_DRUG_PROTEIN_TREES) and " protein, " not in self.names[0]
        return self.is_under(("D",)) or not (self.trees or self.is_descriptor)

    def is_under(self, prefixes: tuple[str, ...]) -> bool:
        return any(tree.startswith(prefixes) for tree in self.trees)


def linkable_concepts(
    records: Iterable[MeshRecord],
    xrefs: Mapping[str, Mapping[str, list[str]]],
    also: Container[str] = (),
) -> Iterator[Concept]:
    """`also` names further ids to keep, such as those that annotators used."""
    records = list(records)
    by_tree = {tree: r.id for r in records if r.is_descriptor for tree in r.trees}
    for record in records:
        if record.is_linkable or record.kb_id in also:
            trees = record.trees if record.is_descriptor else ()
            above = (by_tree.get(tree.rpartition(".")[0]) for tree in trees)
            parents = dict.fromkeys(f"MESH:{p}" for p in (*above, *record.mapped_to) if p)
            name, *synonyms = record.names
            yield Concept(
                record.kb_id,
                name,
                tuple(synonyms),
                trees,
                tuple(parents),
                xrefs.get(record.id, {}),
                actions=tuple(f"MESH:{action}" for action in record.actions),
            )
