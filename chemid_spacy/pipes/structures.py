"""The `chem_structures` component."""

from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from chemid_spacy.article.identifiers import as_kb_id, parse_ids
from chemid_spacy.article.model import COMPOUND_LABEL, LABELS
from chemid_spacy.pipes.entities import Found, add_entities, remove_entities
from chemid_spacy.pipes.extensions import NAMES_KEY, marks_of
from chemid_spacy.pipes.text import doc_text
from chemid_spacy.structures.extra import require_structures

if TYPE_CHECKING:
    from chemid_spacy.structures.article import Identified
    from chemid_spacy.structures.names import Names

FACTORY = "chem_structures"


@Language.factory(
    FACTORY,
    requires=["doc.ents", "token.ent_kb_id"],
    assigns=[
        "doc.ents",
        "token.ent_kb_id",
        "span._.smiles",
        "span._.inchikey",
        "span._.formula",
        "span._.structure_source",
        "span._.compound_label",
        "span._.is_listed",
    ],
    default_config={"mend_spans": True},
)
def make_structures(nlp: Language, name: str, mend_spans: bool) -> "ChemStructures":
    return ChemStructures(nlp, mend_spans)


class ChemStructures:
    """Gives mentions their molecules, and adds the mentions of compound labels."""

    def __init__(self, nlp: Language, mend_spans: bool = True) -> None:
        self.nlp, self.mend_spans = nlp, mend_spans
        self._names: Names | None = None
        self._linked_by: object = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_names": None}

    def __call__(self, doc: Doc) -> Doc:
        require_structures(FACTORY)
        from chemid_spacy.structures.article import identify

        text = doc_text(doc)
        remove_entities(doc, [entity for entity in doc.ents if entity.label_ == COMPOUND_LABEL])
        entities = {_key(entity): entity for entity in doc.ents if entity.label_ in LABELS}
        given = {key: _mention(entity) for key, entity in entities.items()}
        bold = {a + text.startswith("(", a) for a, _, kind in marks_of(doc) if kind == "bold"}
        mentions = identify(text, [*given.values()], self._current_names(), bold, self.mend_spans)
        found = {(each.start, each.end, each.label): each for each in mentions}
        foreign = [(e.start_char, e.end_char) for e in doc.ents if e.label_ not in LABELS]
        # Another component's entity stays, and so does a mention that would have grown into it.
        blocked = [key for key in found.keys() - given.keys() if _touches(key, foreign)]
        gone = [key for key in given.keys() - found.keys() if not _touches(key, blocked)]
        remove_entities(doc, [entities[key] for key in gone])
        add_entities(doc, [Found(*k[:2], None, k[2]) for k in found if k not in given], text)
        for entity in doc.ents:
            if mention := found.get(key := _key(entity)):
                if (old := given.get(key)) is None or old.stage != mention.stage:
                    _set_link(entity, mention)
                _set_structure(entity, mention)
        return doc

    def _current_names(self) -> "Names":
        from chemid_spacy.structures.names import Names

        pipes: list[Any] = [pipe for _, pipe in self.nlp.components]
        linker = next((pipe for pipe in pipes if hasattr(pipe, "own_facts")), None)
        if linker is None:
            raise ValueError(f"{FACTORY} needs a hybrid_linker before it")
        # A new vocabulary or lexicon outdates what was remembered.
        if not self._names or self._linked_by is not linker.linker:
            self._names, self._linked_by = Names(linker), linker.linker
        return self._names


def _key(entity: Span) -> tuple[int, int, str]:
    return entity.start_char, entity.end_char, entity.label_


def _touches(place: tuple[Any, ...], others: list[Any]) -> bool:
    return any(other[0] < place[1] and place[0] < other[1] for other in others)


def _mention(entity: Span) -> "Identified":
    from chemid_spacy.structures.article import Identified

    said = entity._
    link = parse_ids(entity.kb_id_), said.chem_name, said.link_score, said.link_match
    start, end, label = _key(entity)
    return Identified(start, end, label, *link, said.full_name, said.link_stage)


def _set_link(entity: Span, mention: "Identified") -> None:
    kb_id, said = as_kb_id(mention.ids), entity._
    for token in entity:
        token.ent_kb_id_ = kb_id
    said.chem_name, said.link_score = mention.name, mention.score
    said.link_match, said.link_stage = mention.match, mention.stage
    if mention.ids:
        said.unii = None
        others = [candidate for candidate in said.kb_ents if candidate[0] != kb_id]
        said.kb_ents = [(kb_id, mention.score), *others]
        parts = zip(mention.ids, (mention.name or "").split("; "), strict=False)
        entity.doc.user_data.setdefault(NAMES_KEY, {}).update({kb_id: mention.name, **dict(parts)})


def _set_structure(entity: Span, mention: "Identified") -> None:
    found, said = mention.structure, entity._
    said.structure_source, said.is_listed = found.source, found.is_listed
    said.smiles, said.inchikey, said.formula = found.smiles, found.inchikey, found.formula
    said.compound_label, said.full_name = mention.compound_label, mention.full_name
