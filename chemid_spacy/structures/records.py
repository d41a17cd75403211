"""Find the structures in a record that was written without them."""

from collections.abc import Iterable, Mapping
from typing import Any

from chemid_spacy.article.identifiers import as_kb_id
from chemid_spacy.article.model import CHEMICAL, COMPOUND_LABEL
from chemid_spacy.structures.article import Identified, identify
from chemid_spacy.structures.names import Names
from chemid_spacy.structures.structure import structure_values
from chemid_spacy.text.abbreviations import find_definitions


def with_structures(record: Mapping[str, Any], names: Names) -> dict[str, Any]:
    text, stored = record["text"], {(m["start"], m["end"]): m for m in record["mentions"]}
    mentions = [
        {
            **stored.get((m.start, m.end), {"section": ""}),
            **{"start": m.start, "end": m.end, "text": text[m.start : m.end], "type": m.label},
            **{"ids": list(m.ids), "name": m.name, "score": m.score, "match": m.match},
            **structure_values(m.structure, m.compound_label),
        }
        for m in identify(text, _mentions(text, stored.values(), names), names)
    ]
    return {**record, "mentions": mentions}


def _mentions(text: str, mentions: Iterable[Mapping[str, Any]], names: Names) -> list[Identified]:
    """A record holds no long forms, and one of an earlier release no matches."""
    defined = (each for each in find_definitions(text) if each.aligned)
    long_forms = {each.short: text[each.long_start : each.long_end] for each in defined}
    found: list[Identified] = []
    for stored in sorted(mentions, key=lambda mention: mention["start"]):
        start, end, ids = stored["start"], stored["end"], tuple(stored["ids"])
        if stored.get("type") != COMPOUND_LABEL and not (found and start < found[-1].end):
            long = long_forms.get(name := text[start:end])
            match = stored.get("match") or names.linker.match_of(long or name, as_kb_id(ids))
            link = ids, stored.get("name"), stored.get("score"), match
            found.append(Identified(start, end, stored.get("type") or CHEMICAL, *link, long))
    return found
