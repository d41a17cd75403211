"""The extensions on Doc and Span. They hold only values that msgpack can write."""

from collections.abc import Container
from typing import Any

from spacy.tokens import Doc, Span

from chemid_spacy.article.centrality import rank_chemicals
from chemid_spacy.article.identifiers import parse_ids
from chemid_spacy.article.model import LABELS, Mark, Mention, Passage

SPAN_EXTENSIONS = (
    *("chem_confidence", "chem_name", "full_name", "unii"),
    *("link_score", "link_stage", "link_match", "kb_ents"),
    *("smiles", "inchikey", "formula", "structure_source", "compound_label", "is_listed"),
)
# The linker leaves each id's preferred name here, so that a stored Doc needs no lexicon.
NAMES_KEY = "chemid_names"
MARKS_KEY = "chemid_marks"


def register_extensions() -> None:
    for name in SPAN_EXTENSIONS:
        if not Span.has_extension(name):
            Span.set_extension(name, default=[] if name == "kb_ents" else None)
    for name in ("article_id", "passages"):
        if not Doc.has_extension(name):
            Doc.set_extension(name, default=None)
    if not Doc.has_extension("meta"):
        Doc.set_extension("meta", default={})
    if not Doc.has_extension("chemicals"):
        Doc.set_extension("chemicals", getter=_chemicals)


def passages_of(doc: Doc) -> tuple[Passage, ...]:
    """`doc._.passages` holds the fields of each Passage as a dict."""
    return tuple(Passage(**fields) for fields in doc._.passages or ())


def marks_of(doc: Doc) -> tuple[Mark, ...]:
    return tuple(Mark(*fields) for fields in doc.user_data.get(MARKS_KEY, ()))


def mentions_of(doc: Doc, labels: Container[str] = LABELS) -> tuple[Mention, ...]:
    return tuple(
        Mention(e.start_char, e.end_char, e.label_, parse_ids(e.kb_id_), match=e._.link_match)
        for e in doc.ents
        if e.label_ in labels
    )


def _chemicals(doc: Doc) -> list[dict[str, Any]]:
    # `Doc.from_docs` keeps the entities' own names, but not the table.
    names = doc.user_data.get(NAMES_KEY) or {
        concept: name
        for entity in doc.ents
        for concept, name in zip(
            parse_ids(entity.kb_id_), (entity._.chem_name or "").split("; "), strict=False
        )
        if name
    }
    return rank_chemicals(doc.text, passages_of(doc), mentions_of(doc), names)


register_extensions()
