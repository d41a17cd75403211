"""Look a name up in the whole lexicon, for a curator to choose among the concepts."""

from collections.abc import Iterable
from typing import Any

from chemid_spacy.article.identifiers import NIL, parse_ids
from chemid_spacy.lexicon.concepts import Concept
from chemid_spacy.lexicon.keys import name_key, tidy
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.pipes.hybrid_linker import HybridLinker
from chemid_spacy.text.spelling import uninverted

_MAX_QUERY, _MAX_FOUND = 300, 20
_MAX_SYNONYMS, _MAX_SYNONYM_LENGTH, _MAX_CLASSES = 20, 40, 3


def look_up(linker: HybridLinker, query: str) -> dict[str, Any]:
    """The concepts that a name or an id may mean, the linker's own choice first."""
    query, ids = tidy(query[:_MAX_QUERY]), []
    if query:
        [link] = linker.link_names([query])
        key = name_key(query)
        own = linker.linker.vocabulary.names.items()
        ids = [
            query,
            *link["ids"],
            *(kb_id for kb_id, names in own if key and any(key in name_key(n) for n in names)),
            *likely_ids(linker.linker.dictionary, query, _MAX_FOUND),
            *(kb_id for kb_id, _ in link["candidates"]),
        ]
    concepts = filter(None, map(linker.concept, single_ids(ids)[:_MAX_FOUND]))
    return {"concepts": list(map(concept_row, concepts))}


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
    distinct: dict[str, str] = {}
    for name in (concept.name, *(s for s in concept.synonyms if len(s) <= _MAX_SYNONYM_LENGTH)):
        distinct.setdefault("".join(filter(str.isalnum, uninverted(name).lower())), name)
        if len(distinct) > _MAX_SYNONYMS:
            break
    return list(distinct.values())[1:]
