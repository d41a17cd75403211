"""Write corrected mentions to a Doc, keeping what the pipeline had said of each."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from chemid_spacy.article.corrections.applying import Reviewed
from chemid_spacy.article.identifiers import NIL, as_kb_id, parse_ids
from chemid_spacy.article.model import COMPOUND_LABEL, EXACT, LABELS
from chemid_spacy.pipes.entities import Found, add_entities, remove_entities
from chemid_spacy.pipes.extensions import NAMES_KEY, SPAN_EXTENSIONS
from chemid_spacy.pipes.hybrid_linker import HybridLinker

STAGE = "correction"
# The entities that a filter took off the Doc. A done mark on the review page must list them too.
HIDDEN_KEY = "chemid_hidden"
_DEFINED = ("full_name", "compound_label")
_STRUCTURE = ("smiles", "inchikey", "formula", "structure_source", "is_listed")
_READ_FROM_NAME = ("opsin", "formula")


class AsTagged(NamedTuple):
    """An entity and its extensions, in values that msgpack can write."""

    start: int
    end: int
    label: str
    kb_id: str
    name: str | None
    confidence: float | None
    score: float | None
    stage: str | None
    candidates: Sequence[str]
    match: str | None = None
    full_name: str | None = None
    formula: str | None = None
    smiles: str | None = None
    structure_source: str | None = None

    @classmethod
    def of(cls, entity: Span) -> "AsTagged":
        said = entity._
        place = entity.start_char, entity.end_char, entity.label_, entity.kb_id_
        scores = (None if s is None else float(s) for s in (said.chem_confidence, said.link_score))
        confidence, score = scores
        candidates = [kb_id for kb_id, _ in said.kb_ents or ()]
        link = score, said.link_stage, candidates, said.link_match, said.full_name
        structure = said.formula, said.smiles, said.structure_source
        return cls._make([*place, said.chem_name, confidence, *link, *structure])


def keep_only(doc: Doc, kept: Sequence[Span]) -> None:
    """Narrow `doc.ents`, as --under does."""
    starts = {entity.start for entity in kept}
    others = [list(AsTagged.of(entity)) for entity in doc.ents if entity.start not in starts]
    doc.user_data[HIDDEN_KEY] = [*doc.user_data.get(HIDDEN_KEY, ()), *others]
    doc.ents = tuple(kept)


def rewrite_entities(
    doc: Doc,
    text: str,
    reviewed: Sequence[Reviewed],
    names: Mapping[str, str],
    linker: HybridLinker | None,
) -> dict[str, Any]:
    """Gives the entities that changed or went, as they were, and where the corrected ones start."""
    untouched = {(each.mention.start, each.mention.end) for each in reviewed if not each.by}
    corrected = {
        (each.mention.start, each.mention.end): each.mention for each in reviewed if each.by
    }
    originals, gone, kept = [], [], set()
    for entity in doc.ents:
        place = start, end = entity.start_char, entity.end_char
        if entity.label_ not in LABELS:
            gone += [entity] * any(a < end and start < b for a, b in corrected)
        elif place not in untouched:
            originals.append(list(AsTagged.of(entity)))
            now = corrected.get(place)
            if now and (now.label, now.ids) == (entity.label_, parse_ids(entity.kb_id_)):
                kept.add(place)
            else:
                gone.append(entity)
    of_names = {(e.start_char, e.end_char): _of_the_name(e) for e in gone}
    remove_entities(doc, gone)
    add_entities(
        doc, [Found(*p, None, m.label) for p, m in corrected.items() if p not in kept], text
    )
    for entity in doc.ents if corrected else ():
        if mention := corrected.get(place := (entity.start_char, entity.end_char)):
            if place not in kept:
                for extension, value in of_names.get(place, {}).items():
                    entity._.set(extension, value)
                _link(entity, mention.ids, names)
                name = entity._.full_name or text[slice(*place)]
                entity._.link_match = linker and corrected_match(linker, name, mention.ids)
            entity._.chem_confidence = 1.0
            entity._.link_score = 1.0 if mention.ids else None
            entity._.link_stage = STAGE
    _relink_labels(doc, corrected.keys() - kept)
    return {"originals": originals, "corrected": [start for start, _ in corrected]}


def corrected_match(linker: HybridLinker, name: str, ids: Sequence[str]) -> str | None:
    """An id that no lexicon has is the curator's own, made for this very name."""
    is_own = len(ids) == 1 and not linker.concept(ids[0])
    return EXACT if is_own else linker.match_of(name, as_kb_id(ids))


def _of_the_name(entity: Span) -> dict[str, Any]:
    """What was read from the text and not from the link, and so holds under another link."""
    is_read = entity._.structure_source in _READ_FROM_NAME
    values = {name: entity._.get(name) for name in (*_DEFINED, *_STRUCTURE * is_read)}
    return {name: value for name, value in values.items() if value is not None}


def _relink_labels(doc: Doc, places: Collection[tuple[int, int]]) -> None:
    """A compound's label follows the name that it stands for."""
    relinked = (e for e in doc.ents if (e.start_char, e.end_char) in places) if places else ()
    named = {
        (e._.compound_label, e._.full_name or e.text): e for e in relinked if e._.compound_label
    }
    for label in (e for e in doc.ents if e.label_ == COMPOUND_LABEL) if named else ():
        if name := named.get((label._.compound_label, label._.full_name)):
            for token in label:
                token.ent_kb_id_ = name[0].ent_kb_id_
            for extension in set(SPAN_EXTENSIONS) - {"chem_confidence", *_DEFINED}:
                label._.set(extension, name._.get(extension))


def _link(entity: Span, ids: Sequence[str], names: Mapping[str, str]) -> None:
    kb_id = as_kb_id(ids)
    for token in entity:
        token.ent_kb_id_ = kb_id
    if ids:
        known = entity.doc.user_data.setdefault(NAMES_KEY, {})
        parts = [known.setdefault(each, names.get(each, each)) for each in ids if each != NIL]
        entity._.chem_name = known.setdefault(kb_id, "; ".join(parts))
        entity._.kb_ents = [(kb_id, 1.0)]
