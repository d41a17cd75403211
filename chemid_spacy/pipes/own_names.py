"""Make a Doc's entities follow the user's vocabulary and block list."""

from collections.abc import Iterable

import numpy as np
from spacy.tokens import Doc

from chemid_spacy.formats.article import CHEMICAL
from chemid_spacy.lexicon.abbreviations import Definition
from chemid_spacy.lexicon.vocabulary import Entry, Vocabulary
from chemid_spacy.pipes.entities import Found, add_entities, remove_entities


def apply_vocabulary(
    doc: Doc, text: str, vocabulary: Vocabulary, definitions: Iterable[Definition]
) -> None:
    """A user's name replaces the chemicals that it overlaps, unless one holds it whole."""
    remove_entities(doc, [e for e in doc.ents if e.label_ == CHEMICAL and vocabulary.blocks(e.text)])
    spans = list(vocabulary.find(text))
    short_forms = Vocabulary(
        tuple(
            Entry(definition.short, kb_id)
            for definition in definitions
            if (kb_id := vocabulary.kb_id(text[definition.long_start : definition.long_end]))
            and definition.aligned
            and not vocabulary.blocks(definition.short)
        )
    )
    _claim(doc, text, spans)
    if short_forms:
        add_entities(doc, [Found(*span, None) for span in short_forms.find(text)], text)


def _claim(doc: Doc, text: str, spans: list[tuple[int, int]]) -> None:
    entities = doc.ents
    owners = np.full(len(text), -1)
    for index, entity in enumerate(entities):
        owners[entity.start_char : entity.end_char] = index
    found, replaced = [], set()
    for start, end in spans:
        overlapped = set(owners[start:end].tolist())
        is_inside = len(overlapped) == 1 and -1 not in overlapped
        overlapped.discard(-1)
        if not is_inside and all(entities[index].label_ == CHEMICAL for index in overlapped):
            found.append(Found(start, end, None))
            replaced |= overlapped
    remove_entities(doc, [entities[index] for index in sorted(replaced)])
    add_entities(doc, found, text)
