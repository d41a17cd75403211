"""Look a name up in the whole lexicon, for a curator to choose among the concepts."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

import numpy as np

from chemid_spacy.article.identifiers import NIL, parse_ids
from chemid_spacy.lexicon.concepts import Concept
from chemid_spacy.lexicon.keys import name_key, tidy
from chemid_spacy.lexicon.names import NameTable
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.pipes.hybrid_linker import HybridLinker
from chemid_spacy.text.spelling import uninverted

_WORD = re.compile(r"[^\W\d_]+|\d+")
_MAX_QUERY, _MAX_FOUND, _MAX_PLACES = 300, 20, 5000
_MAX_SYNONYMS, _MAX_SYNONYM_LENGTH, _MAX_CLASSES = 20, 40, 3


def look_up(linker: HybridLinker, query: str) -> dict[str, Any]:
    """The concepts that a name or an id may mean, the linker's own choice first."""
    if not (key := name_key(query := tidy(query[:_MAX_QUERY]))):
        return {"concepts": []}
    dictionary, own = linker.linker.dictionary, linker.linker.vocabulary.names
    [link] = linker.link_names([query])
    found = [
        *link["ids"],
        *(kb_id for kb_id, names in own.items() if any(key in name_key(name) for name in names)),
        *single_ids(_containing(dictionary.lexicon.names, query))[: _MAX_FOUND // 2],
        *likely_ids(dictionary, query, _MAX_FOUND),
    ]
    ids = [query] if linker.concept(query) else single_ids(found)[:_MAX_FOUND]
    return {"concepts": [concept_row(concept) for concept in map(linker.concept, ids) if concept]}


def likely_ids(dictionary: Dictionary, name: str, count: int) -> list[str]:
    """What the name is listed for, what articles define it as, and what is spelled like it."""
    name = tidy(name[:_MAX_QUERY])
    defined = sorted(dictionary.short_forms.matching(name), key=lambda row: -row.weight)
    found = [
        *(option.kb_id for option in dictionary.options(name)),
        *(row.kb_id for row in (*defined, *dictionary.lexicon.names.similar(name, 2 * count))),
    ]
    return single_ids(found)[:count]


def single_ids(kb_ids: Iterable[str]) -> list[str]:
    return [*dict.fromkeys(each for kb_id in kb_ids for each in parse_ids(kb_id) if each != NIL)]


def concept_row(concept: Concept) -> list[Any]:
    """Id, name, synonyms, formula, and the ids of the classes above it and of its actions."""
    classes = (*concept.parents[:_MAX_CLASSES], *concept.actions[:_MAX_CLASSES])
    return [concept.id, concept.name, synonyms_of(concept), concept.formula, classes]


def synonyms_of(concept: Concept) -> list[str]:
    """Those that someone would type, without the ones that a page's search takes for another."""
    distinct: dict[tuple[str, ...], str] = {}
    for name in (concept.name, *(s for s in concept.synonyms if len(s) <= _MAX_SYNONYM_LENGTH)):
        distinct.setdefault(tuple(_WORD.findall((name := uninverted(name)).lower())), name)
        if len(distinct) > _MAX_SYNONYMS:
            break
    return list(distinct.values())[1:]


def _containing(names: NameTable, part: str) -> list[str]:
    """The concepts with the shortest names that hold a part, which trigrams miss in a long name."""
    texts, wanted = names.texts, part.lower().encode(errors="replace")
    found = islice(re.finditer(re.escape(wanted), texts.data.lower()), _MAX_PLACES)
    starts = np.array([each.start() for each in found], np.uint32)
    rows = map(names.row, np.unique(texts.offsets.searchsorted(starts, "right") - 1).tolist())
    holding = (row for row in rows if part.lower() in row.text.lower())
    return [row.kb_id for row in sorted(holding, key=lambda row: len(row.text))]
