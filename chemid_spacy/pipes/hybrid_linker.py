"""The `hybrid_linker` component."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from spacy.language import Language
from spacy.tokens import Doc, Span

from chemid_spacy.article.identifiers import NIL, as_kb_id, parse_ids
from chemid_spacy.article.model import BROADER, LABELS
from chemid_spacy.lexicon.concepts import Concept
from chemid_spacy.lexicon.keys import tidy
from chemid_spacy.lexicon.user_tables import read_block_list, read_vocabulary
from chemid_spacy.lexicon.vocabulary import Entry
from chemid_spacy.linking.context import Context
from chemid_spacy.linking.linker import Link, Linker
from chemid_spacy.linking.model import linker_files, linker_from_files
from chemid_spacy.linking.options import is_curated
from chemid_spacy.linking.own_facts import own_facts
from chemid_spacy.linking.scopes import SCOPES, Scopes
from chemid_spacy.linking.vetoes import without_role
from chemid_spacy.pipes.entities import Found, replace_entities
from chemid_spacy.pipes.extensions import NAMES_KEY
from chemid_spacy.pipes.own_names import apply_vocabulary
from chemid_spacy.pipes.scispacy_definitions import scispacy_definitions
from chemid_spacy.pipes.storage import StoredComponent
from chemid_spacy.pipes.text import analysis_of, drop_analysis

DEFAULT_THRESHOLD = 0.3


class _Answer(NamedTuple):
    """`unii` is that of a substance which MeSH lacks."""

    link: Link
    name: str | None
    unii: str | None = None
    match: str | None = None


@Language.factory(
    "hybrid_linker",
    requires=["doc.ents"],
    # It changes `doc.ents` only where the user's vocabulary or `also` asks for it.
    assigns=[
        "doc.ents",
        "token.ent_kb_id",
        "span._.chem_name",
        "span._.link_score",
        "span._.link_stage",
        "span._.link_match",
        "span._.full_name",
    ],
    default_config={"threshold": DEFAULT_THRESHOLD, "labels": None, "also": [], "spans_key": None},
)
def make_hybrid_linker(
    nlp: Language,
    name: str,
    threshold: float,
    labels: list[str] | None = None,
    also: Sequence[str] = (),
    spans_key: str | None = None,
) -> "HybridLinker":
    return HybridLinker(name, threshold, labels, also, spans_key)


class HybridLinker(StoredComponent):
    """Links entities to MeSH, or to the user's vocabulary."""

    factory = "hybrid_linker"

    def __init__(
        self,
        name: str = factory,
        threshold: float = DEFAULT_THRESHOLD,
        labels: Sequence[str] | None = None,
        also: Sequence[str] = (),
        spans_key: str | None = None,
    ) -> None:
        self.name = name
        self.threshold = threshold
        self.linked_labels = labels
        self.also = also
        self.spans_key = spans_key

    @classmethod
    def holding(cls, linker: Linker) -> Self:
        component = cls()
        component.linker = linker
        return component

    @property
    def threshold(self) -> float:
        """A link that scores less becomes NIL."""
        return self._threshold

    @threshold.setter
    def threshold(self, value: float) -> None:
        if not 0 <= value <= 1:
            raise ValueError(f"{self.name}: threshold must be from 0 to 1, not {value}")
        self._threshold = value

    @property
    def also(self) -> Sequence[str]:
        """What to find beyond NLM-Chem's chemicals: `biologics`, `drug-classes` or both."""
        return self._also

    @also.setter
    def also(self, scopes: Sequence[str]) -> None:
        scopes = (scopes,) if isinstance(scopes, str) else tuple(scopes)
        for scope in set(scopes) - SCOPES.keys():
            raise ValueError(f"{self.name}: also takes {' and '.join(SCOPES)}, not {scope!r}")
        self._also = scopes
        self._scopes: Scopes | None = None

    @property
    def linker(self) -> Linker:
        self.require_data()
        return self._linker

    @linker.setter
    def linker(self, linker: Linker) -> None:
        self._linker, self._has_data = linker, True

    def __call__(self, doc: Doc) -> Doc:
        analysis = analysis_of(doc)
        drop_analysis(doc)
        text = analysis.text
        definitions = [*scispacy_definitions(doc, text), *analysis.definitions]
        if scopes := self._wider_scopes():
            found = scopes.find(text, definitions)
            replace_entities(doc, [Found(a, b, None, label) for a, b, label in found], text)
        if self.linker.vocabulary:
            apply_vocabulary(doc, text, self.linker.vocabulary, definitions)
        group = doc.spans.get(self.spans_key, []) if self.spans_key else []
        entities = [entity for entity in doc.ents if self._links(entity)]
        mentions = [*entities, *filter(self._links, group)]
        names = {
            (m.start_char, m.end_char): tidy(text[m.start_char : m.end_char]) for m in mentions
        }
        vouched = {names[m.start_char, m.end_char] for m in mentions if m.label_ in LABELS}
        context = Context.of_article(analysis, list(names), definitions)
        context = replace(context, unvouched=frozenset(names.values()) - vouched)
        if scopes:
            context = replace(context, long_forms=scopes.regimens(text) | context.long_forms)
        links = self.linker.link(context)
        preferred = doc.user_data[NAMES_KEY] = self._names(links.values())
        meant = {name: self.linker.meant(context, name) for name in links}
        answers = {name: self._answer(meant[name], links[name], preferred) for name in links}

        def annotate(span: Span) -> None:
            name = names[span.start_char, span.end_char]
            self._annotate(span, answers[name], meant[name] if meant[name] != name else None)

        for entity in entities:
            annotate(entity)
            for token in entity:
                token.ent_kb_id_ = entity.kb_id_
                token.ent_type = entity.label
        for index, span in enumerate(list(group)):
            if self._links(span):
                annotate(span)
                group[index] = span
        return doc

    def _links(self, span: Span) -> bool:
        return (
            self.linked_labels is None
            or span.label_ in self.linked_labels
            or (span.label_ in (SCOPES[scope][1] for scope in self.also))
        )

    def _wider_scopes(self) -> Scopes | None:
        dictionary = self.linker.dictionary
        if self.also and (self._scopes is None or self._scopes.dictionary is not dictionary):
            self._scopes = Scopes(self.also, dictionary)
        return self._scopes

    def _answer(self, name: str, link: Link, preferred: Mapping[str, str]) -> _Answer:
        """An unlinked name has its best candidate's score, so that it never reads as certain."""
        link = link.above(self.threshold)
        if link.kb_id != NIL:
            return _Answer(link, preferred.get(link.kb_id), match=self.match_of(name, link.kb_id))
        link = link._replace(score=link.candidates[0][1] if link.candidates else 0.0)
        substance = self.linker.dictionary.lexicon.substance(name)
        return _Answer(link, *(substance or (None, None)))

    def _annotate(self, span: Span, answer: _Answer, full_name: str | None) -> None:
        link = answer.link
        # Another component's entity keeps the id that it came with.
        if link.kb_id != NIL or span.label_ in LABELS or not span.kb_id:
            span.kb_id_ = link.kb_id
        if self._scopes and span.label_ in LABELS:
            span.label_ = self._scopes.label_of(link.kb_id) or span.label_
        extensions = span._
        extensions.chem_name = answer.name
        extensions.link_score = link.score
        extensions.link_stage = link.stage
        extensions.link_match = answer.match
        extensions.kb_ents = list(link.candidates)
        if full_name or extensions.full_name:
            extensions.full_name = full_name
        if answer.unii or extensions.unii:
            extensions.unii = answer.unii

    def link_names(self, names: Iterable[str | None]) -> list[dict[str, Any]]:
        """Link each name or database id on its own, without an article.

        An empty cell, as `None` or `NaN`, gets an empty link.
        """
        if isinstance(names, str):
            raise TypeError("link_names takes a list of names, not one string")
        return [self._linked_name(given) for given in names]

    def _linked_name(self, given: str | None) -> dict[str, Any]:
        typed = "" if given is None else str(given).strip()
        name = without_role(tidy(typed), self.linker.dictionary)
        holders = self.linker.dictionary.lexicon.holders(typed, is_typed=True)
        if holders and not self.linker.vocabulary.kb_id(name):
            found = self.linker.best_known(holders)
        else:
            [found] = self.linker.link(Context.of_name(name)).values()
        link, preferred, unii, match = self._answer(name, found, self._names([found]))
        return {
            "text": given,
            "ids": list(parse_ids(link.kb_id)),
            "name": preferred,
            "score": link.score,
            "match": dict(holders or ()).get(link.kb_id, match),
            "stage": link.stage,
            "candidates": list(link.candidates),
            **({"unii": unii} if unii else {}),
        }

    def match_of(self, name: str, kb_id: str) -> str | None:
        """Whether the id is the name's `exact` concept, holds it as a `form`, or is `broader`."""
        return self.linker.match_of(tidy(name), kb_id)

    def own_facts(self, name: str, ids: Sequence[str], match: str | None) -> dict[str, Any]:
        """The registry ids, structure and actions of what was written, where they are known."""
        return own_facts(tidy(name), ids, match, self.linker.dictionary)

    def concept(self, concept_id: str) -> Concept | None:
        """Look up one id, such as `MESH:D003474`; None when neither vocabulary holds it."""
        concept_id = as_kb_id(parse_ids(concept_id))
        concept = self.linker.dictionary.lexicon.get(concept_id)
        if concept_id == NIL or concept_id not in self.linker.vocabulary.names:
            return concept
        concept = concept or Concept(concept_id, self.linker.vocabulary.names[concept_id][0])
        name = self.linker.vocabulary.preferred_names.get(concept_id, concept.name)
        names = (concept.name, *concept.synonyms, *self.linker.vocabulary.names[concept_id])
        synonyms = tuple(other for other in dict.fromkeys(names) if other != name)
        return replace(concept, name=name, synonyms=synonyms)

    def is_under(self, mention: Span | str, class_id: str, by_action: bool = True) -> bool:
        """Whether a mention or `kb_id_` is the class, lies below it in MeSH or acts like it.

        The class is given by its id or by one of its names. A mention whose match is `broader`
        does not take on its concept's actions.
        """
        broader = self.concept(class_id) or self._class_named(class_id)
        if broader is None:
            raise ValueError(f"{self.name}: the lexicon has no concept {class_id!r}")
        lexicon = self.linker.dictionary.lexicon
        ids = parse_ids(mention if isinstance(mention, str) else mention.kb_id_)
        by_action &= isinstance(mention, str) or mention._.link_match != BROADER
        return broader.id in ids or any(lexicon.is_under(i, broader, by_action) for i in ids)

    def _class_named(self, name: str) -> Concept | None:
        """MeSH's own names come before the annotators', which may stand for a narrower class."""
        dictionary = self.linker.dictionary
        listed = {row.kb_id for row in dictionary.lexicon.names.matching(name)}
        options = dictionary.options(name)
        ids = [option.kb_id for option in options if option.kb_id in listed or not listed]
        return self.concept(ids[0]) if ids and is_curated(options) else None

    def add_vocabulary(self, path: str | Path) -> None:
        """Find and link the names of a TSV, CSV or JSONL file."""
        self._extend(read_vocabulary(Path(path), self.linker.dictionary.lexicon.__contains__))

    def add_block_list(self, path: str | Path) -> None:
        """Drop the mentions that a file names."""
        self._extend(read_block_list(Path(path)))

    def _extend(self, entries: Sequence[Entry]) -> None:
        self.linker = replace(self.linker, vocabulary=self.linker.vocabulary.extended(entries))

    def _names(self, links: Iterable[Link]) -> dict[str, str]:
        """The preferred name of each id and of each list of ids."""
        kb_ids = {kb_id for link in links for kb_id, _ in link.candidates}
        names: dict[str, str] = {}
        for kb_id in sorted(kb_ids):
            parts = {part: self._name(part) for part in parse_ids(kb_id)}
            own = self.linker.vocabulary.preferred_names.get(kb_id)
            names |= {**parts, kb_id: own or "; ".join(parts.values())}
        return names

    def _name(self, concept_id: str) -> str:
        if concept_id in self.linker.vocabulary.names and (own := self.concept(concept_id)):
            return own.name
        return self.linker.dictionary.lexicon.name_of(concept_id) or concept_id

    def _dump(self) -> dict[str, bytes]:
        return linker_files(self._linker)

    def _restore(self, files: Mapping[str, bytes], version: int) -> None:
        self._linker = linker_from_files(files)
