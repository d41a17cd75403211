"""The concepts that mentions link to."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from chemid_spacy.chemistry.compositions import Composition
from chemid_spacy.lexicon import identity
from chemid_spacy.lexicon.arrays import pack_arrays, unpack_arrays
from chemid_spacy.lexicon.compounds import Compounds
from chemid_spacy.lexicon.facts import DRUG_CLASS, Extras, Fact, Facts, Kind
from chemid_spacy.lexicon.identity import Holder
from chemid_spacy.lexicon.named_lines import NamedLines
from chemid_spacy.lexicon.names import Name, NameTable, Source, SourcedName
from chemid_spacy.lexicon.strings import Strings

PREFERRED, SYNONYM, CROSS_REFERENCED, UNCURATED = 1.5, 1.0, 0.625, 0.125
# Pharmacologic Actions. Its children, such as Therapeutic Uses, are only headings.
_ACTION_TREE, _MIN_ACTION_DEPTH = "D27.505.", 3
MEDICINE = "medicine"
_FACTS, _COMPOUNDS = "facts.npz", "compounds.npz"


@dataclass(frozen=True)
class Concept:
    """`parents` are the next broader descriptors; `xrefs` are ids by database.

    `formula` is in Hill order, without its `charge`. `actions` are pharmacological classes,
    and `action_source` says whose. A combination or a regimen has the ids of its `ingredients`,
    and `lacks_ingredients` if they may not be all. `is_medicine` is None where nothing says.
    """

    id: str
    name: str
    synonyms: tuple[str, ...] = ()
    tree_numbers: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()
    xrefs: Mapping[str, list[str]] = field(default_factory=dict)
    formula: str | None = None
    charge: int | None = None
    actions: tuple[str, ...] = ()
    action_source: str | None = None
    ingredients: tuple[str, ...] = ()
    lacks_ingredients: bool = False
    is_medicine: bool | None = None


class Substance(NamedTuple):
    """A chemical that FDA's UNII list has and MeSH has not."""

    name: str
    unii: str

    @property
    def is_medicine(self) -> bool:
        return isinstance(self, Medicine)


class Medicine(Substance):
    """One that has an international or American drug name."""


@dataclass(frozen=True)
class Lexicon:
    """Each concept's names, its preferred one first, and its place among the others as JSON.

    `products` are combination products, with a name and the ids of their ingredients.
    `compounds` are the very substances that a concept lumps, or that have no concept.
    """

    source: str
    names: NameTable
    details: Strings
    facts: Facts = field(default_factory=Facts)
    products: NamedLines = field(default_factory=NamedLines)
    substances: NamedLines = field(default_factory=NamedLines)
    compounds: Compounds = field(default_factory=Compounds)

    @classmethod
    def build(
        cls,
        source: str,
        concepts: Iterable[Concept],
        other_names: Iterable[Name | SourcedName] = (),
        extras: Mapping[str, Extras] | None = None,
        products: Mapping[str, Iterable[str]] | None = None,
        substances: NamedLines | None = None,
        compounds: Compounds | None = None,
    ) -> "Lexicon":
        """`other_names` come from databases that cross-reference the concepts.

        One that repeats a concept's own name only gives that name its source.
        """
        by_id = {concept.id: concept for concept in concepts}
        ordered = [concept for _, concept in sorted(by_id.items())]
        details = ([c.tree_numbers, c.parents, {}, *c.actions] for c in ordered)
        return cls(
            source,
            NameTable.build(_names(by_id, other_names)),
            Strings.of(json.dumps(fields, separators=(",", ":")) for fields in details),
            Facts.of([_fact(c, (extras or {}).get(c.id, Extras())) for c in ordered]),
            NamedLines.of(([name], [name, *ids]) for name, ids in (products or {}).items()),
            substances or NamedLines(),
            compounds or Compounds(),
        )

    def __len__(self) -> int:
        return len(self.details)

    def __contains__(self, concept_id: str) -> bool:
        return self.names.number_of(concept_id) is not None

    @property
    def has_actions(self) -> bool:
        return any(json.loads(self.details[number])[3:] for number in range(len(self)))

    @cached_property
    def has_medicines(self) -> bool:
        return bool(self.facts) and self.facts[0].extras.is_medicine is not None

    def get(self, concept_id: str) -> Concept | None:
        number = self.names.number_of(concept_id)
        if number is None:
            return None
        rows = (row for row in self.names.rows_of(number) if self.names.weights[row] > UNCURATED)
        name, *synonyms = (self.names.texts[row] for row in rows)
        trees, parents, xrefs, *actions = json.loads(self.details[number])
        fact = self.facts[number] if self.facts else Fact(xrefs)
        return Concept(
            concept_id,
            name,
            tuple(synonyms),
            tuple(trees),
            tuple(parents),
            fact.xrefs,
            fact.formula,
            fact.charge,
            tuple(actions),
            fact.extras.action_source if actions else None,
            fact.extras.ingredients,
            fact.extras.lacks_ingredients,
            fact.extras.is_medicine,
        )

    def name_of(self, concept_id: str) -> str | None:
        number = self.names.number_of(concept_id)
        return None if number is None else self.names.texts[self.names.rows_of(number)[0]]

    def curated_ids(self, name: str) -> list[str]:
        """The concepts that have the name from a source better than a depositor."""
        rows = self.names.matching(name)
        return list(dict.fromkeys(row.kb_id for row in rows if row.weight > UNCURATED))

    def parents_of(self, concept_id: str) -> list[str]:
        number = self.names.number_of(concept_id)
        return [] if number is None else json.loads(self.details[number])[1]

    def actions_of(self, concept_id: str) -> tuple[str, ...]:
        number = self.names.number_of(concept_id)
        return () if number is None else tuple(json.loads(self.details[number])[3:])

    def is_under(self, concept_id: str, broader: Concept, by_action: bool = True) -> bool:
        """Follow tree numbers where there are any: a parent's other trees need not apply.

        Only the concept's own actions count, since a derivative need not act like its parent.
        A combination or a regimen is under whatever one of its ingredients is under.
        """
        members = (concept_id, *self.extras_of(concept_id).ingredients)
        return any(self._is_under(member, broader, by_action) for member in members)

    def _is_under(self, concept_id: str, broader: Concept, by_action: bool) -> bool:
        prefixes = tuple(f"{tree}." for tree in broader.tree_numbers)
        queue = [concept_id]
        for other in queue:
            if (number := self.names.number_of(other)) is None:
                continue
            trees, parents, _, *actions = json.loads(self.details[number])
            if other == broader.id or any(tree.startswith(prefixes) for tree in trees):
                return True
            is_acting = by_action and other == concept_id
            above = [*([] if trees else parents), *(actions if is_acting else [])]
            queue += [parent for parent in above if parent not in queue]
        return False

    def classes_of(self, concept_id: str) -> list[str]:
        """Its actions and those of its ingredients, and then each class that holds one of them.

        A class, such as Anticoagulants, is among its own.
        """
        members = (concept_id, *self.extras_of(concept_id).ingredients)
        actions = [concept_id] * (self.kind_of(concept_id) == DRUG_CLASS)
        actions += (action for member in members for action in self.actions_of(member))
        found = list(dict.fromkeys(actions))
        trees = [tree for action in found for tree in self._trees_of(action)]
        for action in found:
            for parent in self.parents_of(action):
                prefixes = tuple(
                    f"{tree}." for tree in self._trees_of(parent) if is_class_tree(tree)
                )
                if parent not in found and any(tree.startswith(prefixes) for tree in trees):
                    found.append(parent)
        return found

    def _trees_of(self, concept_id: str) -> list[str]:
        number = self.names.number_of(concept_id)
        return [] if number is None else json.loads(self.details[number])[0]

    def composition_of(self, concept_id: str) -> Composition | None:
        """The concept's formula and charge, or those of the ion that a class stands for."""
        number = self._fact_number(concept_id)
        return None if number is None else self.facts.composition(number)

    def with_composition(self, formula: str, charge: int) -> list[str]:
        """The concepts that have this composition, or stand for an ion or atom that has it."""
        return self._ids(self.facts.with_composition(formula, charge))

    def holders(self, text: str, is_typed: bool = False) -> list[Holder] | None:
        """The concepts of any database's id. None if the text is no id, or may be a name.

        `is_typed` admits a bare PubChem id and a SMILES, as for a name that a user gave alone.
        """
        return identity.holders(self, text, is_typed)

    def identified_by(self, code: str) -> list[str]:
        """The concepts of any id, or else those that lump its form."""
        return [holder.kb_id for holder in self.holders(code, is_typed=True) or ()]

    def facts_named(self, name: str, is_typed: bool = False) -> Fact | None:
        """The ids, formula and charge of the very substance that a name, formula or id means."""
        return identity.facts_named(self, name, is_typed)

    def match_of(self, name: str, concept_id: str) -> str | None:
        """`EXACT`, `FORM`, or `BROADER` for another compound. None where the sources do not say."""
        return identity.match_of(self, name, concept_id)

    def kind_of(self, concept_id: str) -> Kind | None:
        number = self._fact_number(concept_id)
        return None if number is None else self.facts.kind(number)

    def ids_of_kind(self, kind: Kind) -> list[str]:
        return self._ids(self.facts.of_kind(kind))

    def extras_of(self, concept_id: str) -> Extras:
        number = self._fact_number(concept_id)
        return Extras() if number is None else self.facts[number].extras

    def ingredients_of(self, name: str) -> list[str]:
        """Empty unless the name is that of a combination product for which MeSH has no concept."""
        return self.products.find(name)[1:]

    def substance(self, name: str) -> Substance | None:
        """Look a name or UNII up among the substances that have no concept."""
        fields = self.substances.find(name)
        return (Medicine if MEDICINE in fields[2:] else Substance)(*fields[:2]) if fields else None

    def _fact_number(self, concept_id: str) -> int | None:
        return self.names.number_of(concept_id) if self.facts else None

    def _ids(self, numbers: Iterable[int]) -> list[str]:
        return [self.names.kb_ids[number] for number in numbers]

    def to_files(self) -> dict[str, bytes]:
        source = Strings.of([self.source]).to_arrays("source")
        facts = {
            **self.facts.to_arrays(),
            **self.products.to_arrays("products"),
            **self.substances.to_arrays("substances"),
        }
        return {
            "concepts.npz": pack_arrays({**self.details.to_arrays("details"), **source}),
            _FACTS: pack_arrays(facts),
            _COMPOUNDS: pack_arrays(self.compounds.to_arrays()),
            **self.names.to_files("names"),
        }

    @classmethod
    def from_folder(cls, folder: Path) -> "Lexicon":
        return cls.from_files({file.name: file.read_bytes() for file in folder.iterdir()})

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "Lexicon":
        """A lexicon stored without facts has its cross-references among its details."""
        about = unpack_arrays(files["concepts.npz"])
        core = (
            Strings.from_arrays(about, "source")[0],
            NameTable.from_files(files, "names"),
            Strings.from_arrays(about, "details"),
        )
        if _FACTS not in files:
            return cls(*core)
        facts = unpack_arrays(files[_FACTS])
        return cls(
            *core,
            Facts.from_arrays(facts),
            NamedLines.from_arrays(facts, "products"),
            NamedLines.from_arrays(facts, "substances"),
            Compounds.from_arrays(unpack_arrays(files[_COMPOUNDS]))
            if _COMPOUNDS in files
            else Compounds(),
        )


def _names(
    concepts: Mapping[str, Concept], other_names: Iterable[Name | SourcedName]
) -> list[SourcedName]:
    weights: dict[tuple[str, str], float] = {}
    sources: dict[tuple[str, str], Source] = {}
    for concept in concepts.values():
        weights[concept.name, concept.id] = PREFERRED
        for synonym in concept.synonyms:
            weights.setdefault((synonym, concept.id), SYNONYM)
    for name, concept_id, weight, source in (SourcedName(*other) for other in other_names):
        if concept_id in concepts:
            weights.setdefault((name, concept_id), weight)
            sources.setdefault((name, concept_id), source)
    return [
        SourcedName(*pair, weight, sources.get(pair, Source.UNKNOWN))
        for pair, weight in weights.items()
    ]


def is_class_tree(tree: str) -> bool:
    """The top of each tree of actions and uses is only a heading."""
    depth = _MIN_ACTION_DEPTH if tree.startswith(_ACTION_TREE) else _MIN_ACTION_DEPTH - 1
    return tree.count(".") >= depth


def _fact(concept: Concept, extras: Extras) -> Fact:
    actions = (tree for tree in concept.tree_numbers if tree.startswith(_ACTION_TREE))
    if not extras.kind and any(map(is_class_tree, actions)):
        extras = extras._replace(kind=DRUG_CLASS)
    return Fact(concept.xrefs, concept.formula, concept.charge, extras)
