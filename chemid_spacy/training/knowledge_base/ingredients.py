"""Find the ingredients of MeSH's combinations and regimens, and the short names of the regimens."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from chemid_spacy.lexicon.compounds import SALT_WORD
from chemid_spacy.lexicon.concepts import CROSS_REFERENCED
from chemid_spacy.lexicon.mesh import REGIMEN_WORD, MeshRecord
from chemid_spacy.lexicon.names import Source, SourcedName, key_of
from chemid_spacy.training.knowledge_base.headings import Headings, is_class

_COMBINATIONS, _COMBINATION_TREE, _REGIMENS = "D004338", "D26.310", "D000971"
_COMBINATION = re.compile(
    r",? (?:drug )?combination(?: [\d:]+)?$|^.*\bcombination, ", re.IGNORECASE
)
_ANTINEOPLASTIC = "D27.505.954.248"
_MIN_LETTERS = 4
_JOINERS = (r",? and |, | - | ?[/+] ?| with ", r",? and |, | ?[-/+] ?| with ")


class Ingredients(NamedTuple):
    ids: tuple[str, ...] = ()
    is_lacking: bool = False


def is_regimen(record: MeshRecord) -> bool:
    return _REGIMENS in record.mapped_to


def is_combination(record: MeshRecord) -> bool:
    if record.is_descriptor:
        return record.is_under((_COMBINATION_TREE,)) and record.names[0].endswith("Combination")
    return _COMBINATIONS in record.mapped_to or record.names[0].endswith("drug combination")


def named_ingredients(record: MeshRecord, headings: Headings) -> Iterator[list[str | None]]:
    """Each reading of each name as a list. A part that no record has is None."""
    for name in record.names:
        for joiner in _JOINERS:
            if len(parts := re.split(joiner, _COMBINATION.sub("", name))) > 1:
                meanings = (
                    headings.meaning(part) or headings.meaning(SALT_WORD.sub("", part))
                    for part in parts
                )
                yield [i if i and _is_part(headings.records[i]) else None for i in meanings]


def _is_part(record: MeshRecord) -> bool:
    return not (is_regimen(record) or is_combination(record))


def regimen_names(records: Iterable[MeshRecord], taken: Container[str]) -> list[SourcedName]:
    """`R-CHOP` for `R-CHOP protocol`, unless it is short or its key is `taken`."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for record in filter(is_regimen, records):
        for short in (REGIMEN_WORD.sub("", name) for name in record.names):
            if len(key := key_of(short)) >= _MIN_LETTERS and key not in taken:
                found[key].setdefault(record.kb_id, short)
    return [
        SourcedName(short, kb_id, CROSS_REFERENCED, Source.MESH_CODE)
        for meanings in found.values()
        if len(meanings) == 1
        for kb_id, short in meanings.items()
    ]


class IngredientFinder:
    def __init__(self, headings: Headings, concepts: Container[str], sold: Container[str]) -> None:
        self._headings, self._concepts = headings, concepts
        records = headings.records
        self._cancer_drugs = [
            record
            for record in records.values()
            if record.kb_id in sold
            if any(
                records[f"MESH:{a}"].is_under((_ANTINEOPLASTIC,))
                for a in record.actions
                if f"MESH:{a}" in records
            )
        ]

    def __call__(self, record: MeshRecord) -> Ingredients:
        """From a name that lists them, or else from the headings that the record is mapped to."""
        if not (is_regimen(record) or is_combination(record)):
            return Ingredients()
        readings = [
            [part if part and part in self._concepts else None for part in parts]
            for parts in named_ingredients(record, self._headings)
        ]
        if whole := next(filter(all, readings), None):
            return Ingredients(tuple(dict.fromkeys(filter(None, whole))))
        headings = [i for i in record.mapped_to if i not in (_COMBINATIONS, _REGIMENS)]
        mapped = [self._mapped(record, f"MESH:{heading}") for heading in headings]
        named = readings[0] if readings and _COMBINATION.search(record.names[0]) else []
        ids = tuple(dict.fromkeys(filter(None, (*named, *mapped))))
        return Ingredients(ids, not all(mapped) or len(ids) < max(len(named), 2))

    def _mapped(self, record: MeshRecord, kb_id: str) -> str | None:
        """A drug that had no heading is mapped to its class or parent: irinotecan to Camptothecin.

        A regimen's name may still show which drug it means, as FOLFIRI and FOLFOX do.
        """
        if not (heading := self._headings.records.get(kb_id)) or kb_id not in self._concepts:
            return None
        prefixes = tuple(f"{tree}." for tree in heading.trees)
        below = [d for d in self._cancer_drugs if heading.id in d.mapped_to or d.is_under(prefixes)]
        is_drug = any(d.names[0].startswith(heading.names[0]) for d in self._cancer_drugs)
        if not is_class(heading) and (is_drug or not (below and is_regimen(record))):
            return kb_id
        names = [REGIMEN_WORD.sub("", name).upper() for name in record.names]
        acronyms = [name for name in names if " " not in name] if is_regimen(record) else []
        ends = {acronym[-2:] for acronym in acronyms if len(acronym) > _MIN_LETTERS}
        for size, drugs, letters in (
            (2, below, " ".join(acronyms)),
            (1, below if not is_class(heading) else [], " ".join(acronyms)),
            (2, self._cancer_drugs if is_class(heading) else [], " ".join(ends)),
        ):
            meant = [drug for drug in drugs if drug.names[0][:size].upper() in letters]
            # A drug and its salt or ester have one first word.
            if len({drug.names[0].split()[0].lower() for drug in meant}) == 1:
                return min(meant, key=lambda drug: len(drug.names[0])).kb_id
        return None
