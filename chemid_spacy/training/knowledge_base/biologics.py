"""Tell the vaccines, antibodies, proteins and peptides that are drugs from all the others."""

import re
from collections.abc import Container, Mapping, Sequence

from chemid_spacy.chemistry.compositions import element_counts
from chemid_spacy.lexicon.keys import name_key
from chemid_spacy.lexicon.mesh import MeshRecord
from chemid_spacy.lexicon.names import key_of
from chemid_spacy.lexicon.sources.unii import INN_TAGS, SOLD_TAGS, UniiSubstance, tags_of
from chemid_spacy.training.knowledge_base.headings import Headings, is_class, is_macromolecule
from chemid_spacy.training.knowledge_base.structure_table import Structure
from chemid_spacy.training.knowledge_base.unii_join import UniiJoin

_HORMONE_TREES = ("D06.472.699", "D06.472.317", "D06.472.351", "D06.472.734", "D12.644.548")
_INSULIN_TREES = ("D06.472.699.587.200",)
# Peptides, hormones and venoms.
_PEPTIDE_TREES = ("D12.644", "D06", "D20.888")
# Vaccines, antisera and intravenous immunoglobulins.
_IMMUNISATION_TREES = ("D20.215.894.", "D20.215.401.", "D12.776.124.486.485.114.619.393.536")
_ANTIBODY_TREES = ("D12.776.124.486.485.",)
_IMMUNOGLOBULINS = "D007136"
# Cytokines and clotting factors.
_COPIED_TREES = ("D12.644.276.374", "D12.776.124.125")
# Therapeutic uses, and agents for nerves and muscles.
_THERAPY_TREES = ("D27.505.954.", "D27.505.696.663.")
_MIN_PEPTIDE_NITROGENS = 7
_SOLD = ("ORANGE BOOK", "PURPLE BOOK CDER")
_APPROVALS = (*INN_TAGS, "PURPLE BOOK CDER")
# The stems that WHO gives to antibodies, receptors, cytokines, enzymes and peptides.
_ANTIBODY_STEM = re.compile(r"[a-z]{3}(?:mab|tug|bart)\b")
_STEM = re.compile(
    r"[a-z]{2}(?:cept|kin|kinra|stim|poetin|cog|plase|(?<!nucleo)(?<!pep)tide|relin|relix|pressin"
    r"|tocin|irudin|ermin|tropin|fusp)\b"
)


def find_biologics(
    headings: Headings, unii: UniiJoin, genes: Container[str], parsed: Mapping[str, Structure]
) -> set[str]:
    """With the proteins of the body that are sold as recombinant copies, such as erythropoietin."""
    records = headings.records
    found = {
        kb_id
        for kb_id, record in records.items()
        if _is_biologic(record, unii.covered.get(kb_id, ()), genes, parsed)
    }
    by_tree = {tree: r for r in records.values() if r.is_descriptor for tree in r.trees}
    sold = [records[i] for i in sorted(found) if tags_of(unii.covered.get(i, ())) & SOLD_TAGS]
    for copy in sold:
        for tree in copy.trees:
            parent = by_tree.get(tree.rpartition(".")[0] if copy.is_descriptor else tree)
            if parent and _is_original(parent, records):
                found.add(parent.kb_id)
    # Articles say `interferon` and `botulinum toxin` for the drugs of those families.
    for record in [records[kb_id] for kb_id in found if records[kb_id].is_descriptor]:
        for tree in record.trees:
            while family := by_tree.get(tree := tree.rpartition(".")[0]):
                is_namesake = name_key(record.names[0]).startswith(name_key(family.names[0]))
                if is_namesake and is_macromolecule(family) and _is_family(family):
                    found.add(family.kb_id)
    return found


def _is_family(record: MeshRecord) -> bool:
    return bool(record.actions) and record.id != _IMMUNOGLOBULINS


def _is_original(record: MeshRecord, records: Mapping[str, MeshRecord]) -> bool:
    if not is_macromolecule(record) or record.is_under(_ANTIBODY_TREES):
        return False
    actions = filter(None, (records.get(f"MESH:{action}") for action in record.actions))
    is_therapy = any(action.is_under(_THERAPY_TREES) for action in actions)
    is_family = is_class(record) and ", " not in record.names[0]
    return not is_family and (is_therapy or record.is_under(_COPIED_TREES))


def _is_biologic(
    record: MeshRecord,
    substances: Sequence[UniiSubstance],
    genes: Container[str],
    parsed: Mapping[str, Structure],
) -> bool:
    """`substances` are those that the record covers, and `genes` the keys of gene names.

    `parsed` holds the structures of systematic names.
    """
    name = record.names[0].lower()
    inns = [n.listed.lower() for s in substances for n in s.names if n.tag in _APPROVALS]
    is_sold = bool(tags_of(substances) & SOLD_TAGS)
    is_antibody = record.is_under(_ANTIBODY_TREES) or _IMMUNOGLOBULINS in record.mapped_to
    if record.is_under(_IMMUNISATION_TREES) or (is_sold and is_antibody):
        return True
    if _ANTIBODY_STEM.search(name) and not re.search(r"\d|\bprotocol\b", name):
        return bool(inns) or record.is_protein
    if record.is_under(_INSULIN_TREES) and record.actions:
        return True
    # Many a protein of the body got an INN for a copy that never came into use.
    is_in_use = is_sold or "MART." in tags_of(substances)
    if record.is_descriptor and not (is_in_use or name in inns):
        return False
    if is_sold and record.is_under(_COPIED_TREES):
        return True
    is_hormone = record.is_under(_HORMONE_TREES)
    if is_hormone and record.actions and inns:
        return True
    if not inns or not (record.actions or _is_product(record, substances, inns, genes)):
        return False
    if any(map(_STEM.search, inns)) or any(map(_ANTIBODY_STEM.search, inns)):
        return record.is_protein or record.is_under(_PEPTIDE_TREES)
    # MeSH files some small molecules under the proteins that they act on or mimic.
    drawn = [parsed[n.listed] for s in substances for n in s.names if n.listed in parsed]
    is_small = any(element_counts(s.formula)["N"] < _MIN_PEPTIDE_NITROGENS for s in drawn)
    return (is_hormone or record.is_protein) and not is_small


def _is_product(
    record: MeshRecord,
    substances: Sequence[UniiSubstance],
    inns: Sequence[str],
    genes: Container[str],
) -> bool:
    """A protein of the body is no drug just because a recombinant copy once got an INN."""
    name = record.names[0].lower()
    if key_of(name) in genes or name_key(name) in genes:
        return False
    is_sold = any(n.tag in _SOLD for substance in substances for n in substance.names)
    is_named = any(name.split()[0] in inn.split() for inn in inns)
    return is_sold or is_named or not record.is_descriptor or record.is_under(_HORMONE_TREES)
