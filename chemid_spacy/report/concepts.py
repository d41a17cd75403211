"""The part of the lexicon that every review page carries, for relinking without a network.

All of it would add over 10 MB. So a page has MeSH's descriptors, the drugs and the concepts that
annotators have used. Of the others it has the names that are short, and the ids, to refuse a typo.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

import numpy as np

from chemid_spacy.lexicon.concepts import Lexicon
from chemid_spacy.lexicon.names import Name, NameTable, Source
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.report.lookup import concept_row, single_ids
from chemid_spacy.report.shell import packed

_SUPPLEMENTARY = re.compile(r"MESH:C\d+")
_SHORT_NAME = 24


def common_concepts(dictionary: Dictionary) -> str:
    def packed_lexicon(_: str) -> Iterator[str]:
        yield packed(_common_part(dictionary.lexicon))

    return dictionary.remembered(packed_lexicon, "")[0]


def concept_rows(lexicon: Lexicon, kb_ids: Iterable[str]) -> list[list[Any]]:
    """From the lexicon alone, since a user's vocabulary may be private."""
    return [concept_row(c) for c in map(lexicon.get, sorted(single_ids(kb_ids))) if c]


def _common_part(lexicon: Lexicon) -> dict[str, Any]:
    names = lexicon.names
    firsts = names.owners.searchsorted(np.arange(len(lexicon))).tolist()
    headings = {names.kb_ids[number]: names.texts[row] for number, row in enumerate(firsts)}
    usual = [name for name in _usual_names() if name.kb_id in headings]
    descriptors = (each for each in headings if each.startswith("MESH:D"))
    rows = concept_rows(lexicon, [*descriptors, *_drugs(names), *(name.kb_id for name in usual)])
    has_row = {row[0] for row in rows}
    # The 1 keeps the leading zeros, and gaps compress far better than ids.
    others = sorted(
        (int(each.replace("MESH:C", "1")), heading if len(heading) <= _SHORT_NAME else "")
        for each, heading in headings.items()
        if each not in has_row and _SUPPLEMENTARY.fullmatch(each)
    )
    return {
        "size": len(headings),
        "rows": rows,
        "usual": [name[:2] for name in usual],
        "gaps": [later - earlier for earlier, later in pairwise([0, *(n for n, _ in others)])],
        "names": [heading for _, heading in others],
    }


@cache
def _usual_names() -> list[Name]:
    """What articles write for a concept, such as `Ca2+` or `GSH`, the best attested first.

    These are the shipped linker's, since a fine-tuned one has learned its user's private names.
    """
    stems = ("aliases", "short_forms")
    folder = files("en_chemid") / "hybrid_linker"
    data = {
        file.name: file.read_bytes() for file in folder.iterdir() if file.name.startswith(stems)
    }
    tables = (NameTable.from_files(data, stem) for stem in stems)
    return [name for table in tables for name in sorted(table, key=lambda name: -name.weight)]


def _drugs(names: NameTable) -> list[str]:
    """The concepts with an official name or a brand. MeSH has most new drugs as supplementary."""
    if names.sources is None:
        return []
    is_drug_name = np.isin(names.sources, [Source.UNII_OFFICIAL, Source.UNII_BRAND])
    return [names.kb_ids[owner] for owner in names.owners[is_drug_name]]
