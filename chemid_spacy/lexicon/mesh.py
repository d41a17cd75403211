"""Turn MeSH records into the concepts that a chemical can link to."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass

from chemid_spacy.lexicon.concepts import Concept

_PROTEIN_TREES = ("D12.776", "D08.811", "D08.244", "D08.622", "D12.644.276", "D12.644.360")
_CHEMICAL_TREES = (
    *("D01", "D02", "D03", "D04", "D05.750", "D06", "D08.211", "D09", "D10"),
    *("D12.125", "D12.644", "D13.570", "D13.695", "D25"),
)
# Antibody drugs and peptide hormones are proteins that articles name as drugs.
_DRUG_PROTEIN_TREES = ("D12.776.124.486.485.114.224", "D06")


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
        return self._is_under(_PROTEIN_TREES)

    @property
    def is_chemical(self) -> bool:
        return not self.is_protein and self._is_under(_CHEMICAL_TREES)

    @property
    def is_linkable(self) -> bool:
        """All of Chemicals and Drugs, less the supplementary concepts for single proteins."""
        if self.is_protein and not self.is_descriptor:
            return self._is_under(_DRUG_PROTEIN_TREES) and " protein, " not in self.names[0]
        return self._is_under(("D",)) or not (self.trees or self.is_descriptor)

    def _is_under(self, prefixes: tuple[str, ...]) -> bool:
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
        if record.is_linkable or f"MESH:{record.id}" in also:
            trees = record.trees if record.is_descriptor else ()
            above = (by_tree.get(tree.rpartition(".")[0]) for tree in trees)
            parents = dict.fromkeys(f"MESH:{p}" for p in (*above, *record.mapped_to) if p)
            name, *synonyms = record.names
            yield Concept(
                f"MESH:{record.id}",
                name,
                tuple(synonyms),
                trees,
                tuple(parents),
                xrefs.get(record.id, {}),
            )
