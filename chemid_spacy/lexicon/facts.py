"""What other databases say of the concepts: structures, registry codes and kinds."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.chemistry.compositions import Composition, element_counts, hill_formula
from chemid_spacy.lexicon.arrays import Arrays
from chemid_spacy.lexicon.codes import Code
from chemid_spacy.lexicon.hash_index import HashIndex
from chemid_spacy.lexicon.strings import PackedLines, Strings

Kind = Literal["biologic", "drug-class", "regimen"]
BIOLOGIC: Kind = "biologic"
DRUG_CLASS: Kind = "drug-class"
REGIMEN: Kind = "regimen"
_KINDS = (None, BIOLOGIC, DRUG_CLASS, REGIMEN)
# Articles give these codes, so their index is stored. That of the others is made when needed.
REGISTRIES = ("cas", "inchikey", "unii")
MESH_ACTIONS, CHEBI_ROLES, INN_STEM = "MeSH", "ChEBI", "INN stem"


class Extras(NamedTuple):
    """What leads to a concept without describing it.

    `compositions` are those of the ions or atoms that it stands for, and `codes` the registry
    codes of the forms that it lumps. `is_labelled` marks a heavy isotope that its formula hides.
    The other fields are those of a `Concept`.
    """

    compositions: tuple[Composition, ...] = ()
    codes: tuple[str, ...] = ()
    kind: Kind | None = None
    is_labelled: bool = False
    is_medicine: bool | None = None
    action_source: str = MESH_ACTIONS
    ingredients: tuple[str, ...] = ()
    lacks_ingredients: bool = False


class Fact(NamedTuple):
    xrefs: Mapping[str, list[str]]
    formula: str | None = None
    charge: int | None = None
    extras: Extras = Extras()

    @property
    def compositions(self) -> list[Composition]:
        own = [(self.formula, self.charge or 0)] if self.formula else []
        return list(dict.fromkeys([*own, *self.extras.compositions]))


@dataclass(frozen=True)
class Facts:
    """By concept number. With no rows, as in a lexicon stored without them, nothing is known."""

    records: PackedLines = field(default_factory=lambda: PackedLines.of(()))
    compositions: Strings = field(default_factory=lambda: Strings.of(()))
    kinds: NDArray[np.uint8] = field(default_factory=lambda: np.zeros(0, np.uint8))
    index: HashIndex = field(default_factory=lambda: HashIndex.of(()))

    @classmethod
    def of(cls, facts: Sequence[Fact]) -> "Facts":
        return cls(
            PackedLines.of(json.dumps(fact, separators=(",", ":")) for fact in facts),
            Strings.of(_text(*f.compositions[0]) if f.compositions else "" for f in facts),
            np.array([_KINDS.index(fact.extras.kind) for fact in facts], np.uint8),
            HashIndex.of(_keys(facts)),
        )

    def __len__(self) -> int:
        return len(self.kinds)

    def __getitem__(self, number: int) -> Fact:
        xrefs, formula, charge, extras = json.loads(self.records[number])
        return Fact(xrefs, formula, charge, Extras(*map(_frozen, extras)))

    def composition(self, number: int) -> Composition | None:
        formula, _, charge = self.compositions[number].partition(" ")
        return (formula, int(charge)) if formula else None

    def kind(self, number: int) -> Kind | None:
        return _KINDS[self.kinds.item(number)]

    def of_kind(self, kind: Kind) -> list[int]:
        if kind not in _KINDS[1:]:
            raise ValueError(f"the kinds are {BIOLOGIC}, {DRUG_CLASS} and {REGIMEN}, not {kind!r}")
        return np.flatnonzero(self.kinds == _KINDS.index(kind)).tolist()

    def with_composition(self, formula: str, charge: int) -> list[int]:
        return self.index[composition_key(formula, charge)]

    def with_code(self, code: Code) -> list[int]:
        if code.registry in REGISTRIES:
            return self.index[code.value]
        return self._other_codes[code]

    @cached_property
    def _other_codes(self) -> "CodeIndex":
        return CodeIndex(self.records)

    def to_arrays(self) -> Arrays:
        return {
            **self.records.blocks.to_arrays("records"),
            **self.compositions.to_arrays("compositions"),
            "kinds": self.kinds,
            **self.index.to_arrays("index"),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Facts":
        return cls(
            PackedLines(Strings.from_arrays(arrays, "records")),
            Strings.from_arrays(arrays, "compositions"),
            arrays["kinds"],
            HashIndex.from_arrays(arrays, "index"),
        )


class CodeIndex:
    """The numbers of records by their cross-references, indexed for a registry when it is asked."""

    def __init__(self, records: PackedLines) -> None:
        self._records, self._by_registry = records, dict[str, HashIndex]()

    def __getitem__(self, code: Code) -> list[int]:
        if code.registry not in self._by_registry:
            self._by_registry[code.registry] = HashIndex.of(
                (value, number)
                for number, record in enumerate(self._records)
                if code.registry in record
                for value in json.loads(record)[0].get(code.registry, ())
            )
        return self._by_registry[code.registry][code.value]


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _keys(facts: Sequence[Fact]) -> Iterator[tuple[str, int]]:
    """A code leads to a concept that merely lumps its form only if no concept has it as its own."""
    own = [
        (code.upper(), number)
        for number, fact in enumerate(facts)
        for registry in REGISTRIES
        for code in fact.xrefs.get(registry, ())
    ]
    yield from own
    owned = {code for code, _ in own}
    for number, fact in enumerate(facts):
        yield from ((code, number) for code in fact.extras.codes if code not in owned)
        if not fact.extras.is_labelled:
            yield from ((composition_key(*found), number) for found in fact.compositions)


def composition_key(formula: str, charge: int) -> str:
    """The prefix is in lower case, which no code is."""
    return f"composition {_text(hill_formula(element_counts(formula)), charge)}"


def _text(formula: str, charge: int) -> str:
    return f"{formula} {charge}"
