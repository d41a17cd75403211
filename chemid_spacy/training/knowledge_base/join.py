"""Join all the sources to MeSH's records."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import replace
from pathlib import Path
from re import search

from chemid_spacy.lexicon.concepts import Concept
from chemid_spacy.lexicon.facts import BIOLOGIC, Extras
from chemid_spacy.lexicon.mesh import MeshRecord, linkable_concepts
from chemid_spacy.lexicon.names import key_of
from chemid_spacy.lexicon.sources import indra
from chemid_spacy.lexicon.sources.drugbank import read_drugs
from chemid_spacy.lexicon.sources.mesh_release import read_full_mesh
from chemid_spacy.lexicon.sources.unii import read_unii
from chemid_spacy.training.knowledge_base.biologics import find_biologics
from chemid_spacy.training.knowledge_base.drugbank_join import DrugBank
from chemid_spacy.training.knowledge_base.headings import Headings, is_macromolecule
from chemid_spacy.training.knowledge_base.ions import ion_concepts
from chemid_spacy.training.knowledge_base.structure_table import Structure
from chemid_spacy.training.knowledge_base.structures import StructureSources
from chemid_spacy.training.knowledge_base.unii_join import join_unii
from chemid_spacy.training.knowledge_base.votes import Verdict
from chemid_spacy.training.knowledge_base.xrefs import Registries


class JoinedSources:
    """`concepts` and `extras` are what the joins give, before `review` checks them."""

    def __init__(self, tables: Path, annotated: Container[str]) -> None:
        self.mesh = read_full_mesh(tables)
        self.genes = {key_of(name) for name in indra.read_gene_names(tables)}
        self.registries = Registries(tables)
        sources = self.sources = StructureSources(tables)
        self.headings = Headings(r for r in self.mesh if r.kb_id in annotated or is_candidate(r))
        self.unii = join_unii(read_unii(tables), self.headings, sources.parsed)
        biologics = find_biologics(self.headings, self.unii, self.genes, sources.parsed)
        kept = {i for i in self.headings.records if i in annotated} | biologics
        plain = list(linkable_concepts(self.mesh, {}, kept))
        records = [self.headings.records[concept.id] for concept in plain]

        self.drug_list = read_drugs(tables)
        self._drugbank, (own_unii, covered, _) = DrugBank(self.drug_list), self.unii
        self.drugs = {
            r.kb_id: self._drugbank.entry(r, own_unii.get(r.kb_id), covered.get(r.kb_id, ()))
            for r in records
        }
        listed = {r.kb_id: self.registries.listed(r, self.unii.own.get(r.kb_id)) for r in records}
        self.verdicts = {
            r.kb_id: sources.verdict(
                r,
                self.unii.own.get(r.kb_id),
                self.unii.covered.get(r.kb_id, ()),
                self.drugs[r.kb_id],
                listed[r.kb_id],
                self.registries.codes_in_chebi(listed[r.kb_id]),
            )
            for r in records
        }
        self._settle_shared_structures()
        structures = {i: v.structure for i, v in self.verdicts.items() if v.structure}
        self.concepts = [self._described(concept, listed[concept.id]) for concept in plain]

        linked = {cid: i for i, xrefs in listed.items() for cid in xrefs.get("pubchem", ())}
        ions = ion_concepts(tables, self.headings, structures, linked)
        own = {c.id: {code for ids in c.xrefs.values() for code in ids} for c in self.concepts}
        self.extras = {
            r.kb_id: Extras(
                tuple(ions.get(r.kb_id, ())),
                tuple(c for c in self._codes(r, listed[r.kb_id], sources) if c not in own[r.kb_id]),
                BIOLOGIC if r.kb_id in biologics else None,
                _is_labelled(r, structures.get(r.kb_id)),
            )
            for r in records
        }

    def _described(self, concept: Concept, listed: dict[str, list[str]]) -> Concept:
        record, verdict = self.headings.records[concept.id], self.verdicts[concept.id]
        substance, drug = self.unii.own.get(concept.id), self.drugs[concept.id]
        xrefs = self.registries.completed(record, substance, drug, listed, verdict)
        formula, charge = verdict.structure.composition if verdict.structure else (None, None)
        return replace(concept, xrefs=xrefs, formula=formula, charge=charge)

    def _settle_shared_structures(self) -> None:
        """Of the records that claim one structure, the best supported keeps it.

        A broader descriptor that has the structure of one of its members is a class. One that
        UNII lists as a substance does not yield to a supplementary concept that repeats it.
        """
        claims = defaultdict(list)
        for kb_id, verdict in self.verdicts.items():
            if verdict.structure and verdict.structure.inchikey:
                claims[verdict.structure.inchikey].append(self.headings.records[kb_id])
        for records in claims.values():
            for record in records:
                structure, votes, support, _ = self.verdicts[record.kb_id]
                is_listed = record.is_descriptor and record.kb_id in self.unii.own
                rivals = [rival for rival in records if rival.is_descriptor or not is_listed]
                if structure and any(support < self.verdicts[r.kb_id].support for r in rivals):
                    prefixes = tuple(f"{tree}." for tree in record.trees if record.is_descriptor)
                    is_broader = any(r.is_descriptor and r.is_under(prefixes) for r in records)
                    rest = None if is_broader and not is_listed else structure.composition_only()
                    self.verdicts[record.kb_id] = Verdict(rest, votes, support)

    def _codes(
        self, record: MeshRecord, listed: dict[str, list[str]], sources: StructureSources
    ) -> tuple[str, ...]:
        """The codes of the salts, hydrates and isomers that the record lumps."""
        substances = self.unii.covered.get(record.kb_id, ())
        codes = [*record.related_codes, *(substance.unii for substance in substances)]
        if is_macromolecule(record):
            return tuple(codes)
        codes += listed.get("cas", ())
        codes += sources.codes_of_forms(record, substances, self.verdicts[record.kb_id])
        return tuple(dict.fromkeys([*codes, *self._drugbank.codes(substances)]))


def is_candidate(record: MeshRecord) -> bool:
    """Any protein may turn out to be a drug, unless it is named as one species' gene product."""
    is_drug_like = record.is_protein and record.is_substance and " protein, " not in record.names[0]
    return record.is_linkable or is_drug_like


def _is_labelled(record: MeshRecord, structure: Structure | None) -> bool:
    return bool(structure and search(r"\[\d+(?!\d|H\])", structure.smiles))
