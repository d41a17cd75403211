"""Find the MeSH record that another database's name means."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from chemid_spacy.lexicon.keys import PLURAL_ENDING, strict_key
from chemid_spacy.lexicon.mesh import MeshRecord

# How a record has a name: as its heading, for its preferred concept, or for a form it lumps.
HEADING, MAIN_TERM, OTHER_TERM = 3, 2, 1
_PLURAL_WORD = re.compile(r"(?:^|\s)\S*[a-z]{2}[^uosia\W\d]s(?=$|[,\s])")
_MIXTURE = re.compile(
    r"\b(combination|protocol|regimen|extract|preparation|mixture|vaccine|solution|copolymer|oil)\b"
    r"|^poly|\bdrug\b"
)
# Polymers, polysaccharides, proteins, nucleic acids, mixtures, materials and uses.
_SHAPELESS_TREES = ("D05", "D09.698.365", "D09.698.373", "D08.811", "D13.444", "D26", "D27")


# MeSH files heme, the enkephalins and other molecules that can be drawn among the proteins too.
_DRAWN_TREES = ("D01", "D02", "D03", "D04", "D06", "D08.211", "D10", "D12.125", "D12.644", "D13")
# Cytokines, signalling proteins and lipoproteins.
_LARGE_TREES = ("D12.644.276", "D12.644.360", "D10.532")

join_key = cache(strict_key)


def is_distinctive(name: str) -> bool:
    """Whether a name is more than an abbreviation, which databases share by chance."""
    letters, digits = sum(map(str.isalpha, name)), sum(map(str.isdigit, name))
    return letters > 5 or (letters > 1 and digits > 2) or (letters > 0 and digits > 3)


def is_class(record: MeshRecord) -> bool:
    """Whether the record is for a class, a mixture or a polymer, and so has no one structure."""
    name = record.names[0].lower()
    if record.is_descriptor:
        is_shapeless = all(tree.startswith(_SHAPELESS_TREES) for tree in record.trees)
        return is_shapeless or bool(_PLURAL_WORD.search(name) or _MIXTURE.search(name))
    return bool(PLURAL_ENDING.search(name) or _MIXTURE.search(name))


def is_macromolecule(record: MeshRecord) -> bool:
    """Whether it is a protein and nothing smaller."""
    drawn = (tree for tree in record.trees if tree.startswith(_DRAWN_TREES))
    return record.is_protein and all(tree.startswith(_LARGE_TREES) for tree in drawn)


class Headings:
    def __init__(self, records: Iterable[MeshRecord]) -> None:
        self.records = {record.kb_id: record for record in records}
        self._ranks: dict[str, dict[str, int]] = defaultdict(dict)
        for kb_id, record in self.records.items():
            for place, term in enumerate(record.all_terms):
                rank = OTHER_TERM if not term.is_main else MAIN_TERM if place else HEADING
                ranks = self._ranks[join_key(term.text)]
                ranks[kb_id] = max(rank, ranks.get(kb_id, 0))

    def ranks(self, name: str) -> dict[str, int]:
        """The records that have the name, and how."""
        return self._ranks.get(join_key(name), {})

    def meaning(self, name: str) -> str | None:
        return sole_best(self.ranks(name))


def sole_best(scores: dict[str, int]) -> str | None:
    """None when there is a tie."""
    best = max(scores.values(), default=0)
    winners = [key for key, score in scores.items() if score == best]
    return winners[0] if len(winners) == 1 else None
