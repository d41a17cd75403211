"""The very substances that other databases know, such as D-serine and KH2PO4."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from chemid_spacy.chemistry.formulas import read_formula
from chemid_spacy.chemistry.symbols import salt_formula
from chemid_spacy.lexicon.arrays import Arrays
from chemid_spacy.lexicon.codes import Code
from chemid_spacy.lexicon.facts import CodeIndex, Fact, composition_key
from chemid_spacy.lexicon.hash_index import HashIndex
from chemid_spacy.lexicon.keys import MAX_NAME_LENGTH, strict_key
from chemid_spacy.lexicon.strings import PackedLines, Strings
from chemid_spacy.text.spelling import plain

COUNTER_IONS = (
    *("hydrochloride", "hydrobromide", "hydroiodide", "chloride", "bromide", "iodide", "hcl"),
    *("sodium", "potassium", "calcium", "magnesium", "lithium", "meglumine", "tromethamine"),
    *("mesylate", "mesilate", "besylate", "besilate", "tosylate", "tosilate", "esylate"),
    *("edisylate", "napsylate", "camsylate", "pamoate", "xinafoate", "hyclate", "olamine"),
    *("maleate", "malate", "fumarate", "tartrate", "citrate", "oxalate", "lactate", "gluconate"),
    *("hydrate", "anhydrous", "salt", "methylsulfate"),
    *("propanediol", "ethanolate", "solvate"),
)
# With a steroid or a nucleoside these make an ester, which is another compound.
SALTS_OR_ESTERS = ("acetate", "phosphate", "sulfate", "succinate", "benzoate", "nitrate")
_COUNT = "(?:mono|di|bi|tri|tetra|penta|hexa|hepta|octa|nona|deca|dodeca|hemi|sesqui)?"
SALT_WORD = re.compile(rf"\b{_COUNT}(?:{'|'.join(COUNTER_IONS + SALTS_OR_ESTERS)})\b", re.I)
_MARK = re.compile(
    rf"(?<=[a-z]{{4}})[^\w-]+({SALT_WORD.pattern}|(?:mono|di|tri)basic|(?:an|cat|zwitter)?ion\b)"
    r"|^((?:mono|di|tri)?(?:sodium|potassium|calcium|magnesium|lithium|ammonium)) "
    r"|^(\((?:[+±-]|\+/?-|(?:\d*[a-z]?[RSEZ]{1,2},?)+|[DL]|DL)\)"
    r"|[DLRS]|DL|cis|trans|rac|meso)-(?=.{4})"
    r"|(-isomer|-?label+ed)\b",
    re.IGNORECASE,
)


class Compound(NamedTuple):
    """`match` says how it stands to the concept `kb_id`; both are empty if it has none.

    An exact match leaves its facts to the concept, unless that is a class, as Nitrates is.
    """

    fact: Fact
    kb_id: str = ""
    match: str = ""


@dataclass(frozen=True)
class Compounds:
    records: PackedLines = field(default_factory=lambda: PackedLines.of(()))
    index: HashIndex = field(default_factory=lambda: HashIndex.of(()))

    @classmethod
    def of(cls, rows: Iterable[tuple[Iterable[str], Compound]]) -> "Compounds":
        """From the `strict_key`s and `composition_key`s that mean each compound alone."""
        rows = list(rows)
        return cls(
            PackedLines.of(
                json.dumps([*c.fact[:3], c.kb_id, c.match], separators=(",", ":")) for _, c in rows
            ),
            HashIndex.of((key, number) for number, (keys, _) in enumerate(rows) for key in keys),
        )

    def __iter__(self) -> Iterator[Compound]:
        return map(_compound, self.records)

    def named(self, name: str) -> Compound | None:
        """By a curated name, or by a formula that leaves no doubt."""
        if len(name) > MAX_NAME_LENGTH:
            return None
        return self._sole(self.index[strict_key(name)] or self.index[_formula_key(name)])

    def with_code(self, code: Code) -> Compound | None:
        return self._sole(self._codes[code])

    @cached_property
    def _codes(self) -> CodeIndex:
        return CodeIndex(self.records)

    def _sole(self, numbers: list[int]) -> Compound | None:
        return _compound(self.records[numbers[0]]) if len(numbers) == 1 else None

    def to_arrays(self) -> Arrays:
        return {**self.records.blocks.to_arrays("records"), **self.index.to_arrays("index")}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Compounds":
        records = PackedLines(Strings.from_arrays(arrays, "records"))
        return cls(records, HashIndex.from_arrays(arrays, "index"))


def form_marks(name: str) -> set[str]:
    """The parts of a name that tell of a salt, a hydrate, an ion, a configuration or a label."""
    marks = (found[found.lastindex or 0] for found in _MARK.finditer(plain(name)))
    return {strict_key(f"name {mark}") for mark in marks if mark.lower() != "anhydrous"}


def is_other_form(name: str, heading: str) -> bool:
    """Whether the words alone show it: `D-serine` for Serine, or `sildenafil` for its citrate."""
    is_base = strict_key(name) == strict_key(SALT_WORD.sub("", heading))
    return (is_base and " " in heading) or not form_marks(name) <= form_marks(heading)


def _compound(record: str) -> Compound:
    xrefs, formula, charge, kb_id, match = json.loads(record)
    return Compound(Fact(xrefs, formula, charge), kb_id, match)


def _formula_key(name: str) -> str:
    formula = read_formula(salt_formula(name) or name)
    if not formula or not formula.is_certain or formula.oxidation:
        return ""
    hill = formula.hydrated_hill
    return composition_key(hill, formula.charge) if hill else ""
