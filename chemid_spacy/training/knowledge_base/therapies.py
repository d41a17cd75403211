"""Tell medicines from other chemicals, and give a class to those that MeSH gives none."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence

from chemid_spacy.chemistry.compositions import element_counts
from chemid_spacy.lexicon.concepts import Concept, is_class_tree
from chemid_spacy.lexicon.keys import name_key
from chemid_spacy.lexicon.mesh import MeshRecord
from chemid_spacy.lexicon.names import key_of
from chemid_spacy.lexicon.sources.indra import ChebiEntry
from chemid_spacy.lexicon.sources.unii import (
    APPROVED_TAGS,
    INN_TAGS,
    SOLD_TAGS,
    UniiSubstance,
    tags_of,
)
from chemid_spacy.training.knowledge_base.headings import Headings

_ACTIONS, THERAPEUTIC_USES = "D27.505.", "D27.505.954."
_METABOLITES = frozenset(
    f"{whose} metabolite" for whose in ("human", "fundamental", "mammalian", "Escherichia coli")
)
_REAGENT = re.compile(
    r"solvent|dye|fluorochrome|buffer|reagent|surfactant|detergent|indicator|sweetening agent"
    r"|(?:herb|insect|pest|rodent|fung)icide|agrochemical|disinfectant|food preservative"
)
# Pharmaceutic aids; farm, household and laboratory chemicals; foods, solvents and surfactants.
_OTHER_USES = ("D26.650", *(f"D27.720.{n}" for n in ("031", "233", "372", "470", "844", "877")))
# The body's thyroid hormones, coenzymes, amines and bile pigments.
_BODY_TREES = ("D06.472.931", "D08.211", "D02.092.211", "D23.767.193")
# Small amines, steroids, hormones, lipids, amino acids and nucleosides.
_METABOLITE_TREES = ("D02.092", "D04.210", "D06", "D10", "D12.125", "D13")
_MARTINDALE = "MART."
# The lists of excipients, food additives and flavours.
NUTRIENT_TAGS = frozenset(("II", "FCC", "FHFI"))
_STEM_LENGTHS = range(9, 4, -1)
_MIN_MEMBERS, _MIN_SHARE = 5, 0.85


class Therapies:
    def __init__(self, chebi: Mapping[str, ChebiEntry], headings: Headings) -> None:
        self._chebi, self._records = chebi, headings.records
        self._classes = {
            _class_key(name): kb_id
            for kb_id, record in headings.records.items()
            if record.is_descriptor
            if any(tree.startswith(_ACTIONS) and is_class_tree(tree) for tree in record.trees)
            for name in record.names
        }

    def is_medicine(self, concept: Concept, substances: Sequence[UniiSubstance]) -> bool:
        """Named or sold as a drug, and not better known as a metabolite, reagent or additive."""
        record, tags = self._records[concept.id], tags_of(substances)
        actions = [self._records[action] for action in concept.actions if action in self._records]
        is_therapy = any(action.is_under((THERAPEUTIC_USES,)) for action in actions)
        is_in_use = is_therapy and bool(tags & (SOLD_TAGS | {_MARTINDALE}))
        if not (tags & INN_TAGS or is_in_use or (actions and tags & APPROVED_TAGS)):
            return False
        own_tags = tags_of(s for s in substances if s.unii in concept.xrefs.get("unii", ()))
        elements = element_counts(concept.formula or "").keys()
        if own_tags & NUTRIENT_TAGS or (len(elements) == 1 and "Li" not in elements):
            return False
        if concept.tree_numbers and record.is_under(_BODY_TREES):
            return False
        is_approved = is_therapy and bool(tags & APPROVED_TAGS)
        roles = {self._chebi[role].name for role in self._roles(concept)}
        # ChEBI calls many drugs metabolites, for being found in those who take them.
        if roles & _METABOLITES and "prodrug" not in roles:
            return is_approved and not record.is_under(_METABOLITE_TREES) and len(elements) > 3
        has_other_use = any(map(_REAGENT.search, roles)) or any(
            action.is_under(_OTHER_USES) for action in actions
        )
        is_mineral = bool(elements) and "C" not in elements
        return is_approved or not (has_other_use or is_mineral)

    def classes_by_role(self, concept: Concept) -> tuple[str, ...]:
        """For each of its roles in ChEBI, the nearest that MeSH has a class for."""
        found: list[str] = []
        for role in self._roles(concept):
            level = [role]
            while level and not (named := self._named_classes(level)):
                level = [p for each in level for p in self._chebi[each].parents if p in self._chebi]
            found += named
        trees = {i: self._records[i].trees for i in found}
        return tuple(
            kb_id
            for kb_id, own in trees.items()
            if not any(self._records[i].is_under(tuple(f"{t}." for t in own)) for i in trees)
        )

    def _named_classes(self, roles: Iterable[str]) -> list[str]:
        keys = (_class_key(self._chebi[role].name) for role in roles)
        return [self._classes[key] for key in keys if key in self._classes]

    def _roles(self, concept: Concept) -> Iterator[str]:
        entries = filter(None, map(self._chebi.get, concept.xrefs.get("chebi", ())))
        return (role for entry in entries for role in entry.roles if role in self._chebi)


def medicine_families(concepts: Iterable[Concept], medicines: Container[str]) -> Iterator[str]:
    """The structural classes, such as Cephalosporins, nearly all of whose members are medicines."""
    members = defaultdict(list)
    for concept in concepts:
        for parent in concept.parents if concept.tree_numbers else ():
            members[parent].append(concept.id in medicines)
    return (
        kb_id
        for kb_id, marks in members.items()
        if len(marks) >= _MIN_MEMBERS and sum(marks) >= _MIN_SHARE * len(marks)
    )


class Stems:
    """WHO's names end in their class, so the drugs that MeSH classes teach what an ending means."""

    def __init__(self, drugs: Iterable[tuple[str, Sequence[str]]]) -> None:
        """From each drug's name and actions."""
        self._members: dict[str, dict[str, Sequence[str]]] = defaultdict(dict)
        for name, actions in drugs:
            for stem in _endings(name):
                self._members[stem][name] = actions

    def classes_of(self, name: str) -> tuple[str, ...]:
        """What nearly all the other drugs with its longest common ending are."""
        for stem in _endings(name):
            others = [a for other, a in self._members.get(stem, {}).items() if other != name]
            if len(others) >= _MIN_MEMBERS:
                counts = Counter(action for actions in others for action in actions)
                return tuple(a for a, count in counts.items() if count >= _MIN_SHARE * len(others))
        return ()


def inn_of(record: MeshRecord, substances: Sequence[UniiSubstance]) -> str:
    """The first word of its heading if that is an INN, or else of the INN of one of its forms."""
    inns = [n.listed.lower().split()[0] for s in substances for n in s.names if n.tag in INN_TAGS]
    own = record.names[0].lower().split()[0]
    return own if own in inns else next(filter(str.isalpha, inns), "")


def _endings(name: str) -> list[str]:
    return [name[-length:] for length in _STEM_LENGTHS if len(name) > length + 1]


def _class_key(name: str) -> str:
    """ChEBI's `EC 2.7.* (kinase) inhibitor` and `antiviral drug` are worded as MeSH's classes."""
    name = re.sub(r"^EC [\d.*]+ [(\[](.+)[)\]] (?=inhibitor)", r"\1 ", name)
    return re.sub(r"(?:agent|drug)$", "", key_of(name)) or name_key(name)
