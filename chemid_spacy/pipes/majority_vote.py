"""The `doc_majority_vote` component."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS
from spacy.language import Language
from spacy.tokens import Doc

from chemid_spacy.article.model import CHEMICAL
from chemid_spacy.chemistry.look_alikes import is_look_alike
from chemid_spacy.pipes.entities import Found, remove_entities, replace_entities
from chemid_spacy.pipes.text import analysis_of
from chemid_spacy.text.analysis import Analysis
from chemid_spacy.text.words import word_texts

Place = tuple[int, int]
_JOINED_BEFORE, _JOINED_AFTER = re.compile(r"(\w+)[-‐‑]$"), re.compile(r"[-‐‑ ](\w+)")
_LONGEST_PART = 30
_SHORT_WORD = re.compile(r"[A-Za-z][a-z]{1,3}")


@Language.factory(
    "doc_majority_vote",
    requires=["doc.ents"],
    assigns=["doc.ents"],
    default_config={"threshold": 40, "min_length": 3},
)
def make_majority_vote(nlp: Language, name: str, threshold: int, min_length: int) -> "MajorityVote":
    return MajorityVote(name, threshold, min_length)


class MajorityVote:
    """Tags a phrase everywhere or nowhere, as most of its occurrences were tagged.

    Only a phrase of at least `min_length` characters that occurs more than `threshold` times
    is voted on. A tie changes nothing. An occurrence inside a longer name, or plainly in another
    sense, has no vote and is left as it is.
    """

    def __init__(self, name: str, threshold: int, min_length: int) -> None:
        for setting, value in (("threshold", threshold), ("min_length", min_length)):
            if value < 0:
                raise ValueError(f"{name}: {setting} must be 0 or more, not {value}")
        self.name = name
        self.threshold = threshold
        self.min_length = min_length

    def __call__(self, doc: Doc) -> Doc:
        analysis = analysis_of(doc)
        text = analysis.text
        entities = {(entity.start_char, entity.end_char): entity for entity in doc.ents}
        tagged, untagged = defaultdict(list), defaultdict(list)
        for (start, end), entity in entities.items():
            if entity.label_ == CHEMICAL and len(phrase_at(text, start, end)) >= self.min_length:
                tagged[phrase_at(text, start, end)].append(entity)
        usual = {
            (phrase, word)
            for phrase, ayes in tagged.items()
            for entity in ayes
            for word in _name_parts(text, entity.start_char, entity.end_char)
        }
        for start, end in free_occurrences(analysis, list(tagged), list(entities)):
            phrase = phrase_at(text, start, end)
            is_alone = all((phrase, word) in usual for word in _name_parts(text, start, end))
            if is_alone and not is_look_alike(text, start, end):
                untagged[phrase].append((start, end))
        added, removed = [], []
        for phrase, ayes in tagged.items():
            total = len(ayes) + len(untagged[phrase])
            if total > self.threshold and 2 * len(ayes) > total:
                added += [Found(*place, len(ayes) / total) for place in untagged[phrase]]
            elif total > self.threshold and 2 * len(ayes) < total:
                removed += ayes
        remove_entities(doc, removed)
        replace_entities(doc, added, text)
        return doc


def phrase_at(text: str, start: int, end: int) -> str:
    return " ".join(text[start:end].split())


def _name_parts(text: str, start: int, end: int) -> Iterator[str]:
    """The words beside a phrase that might make a longer name of it, as in `NMDA receptor`.

    Such a word does not, if the tagger took the phrase for a chemical beside it somewhere. After a
    short word any other counts, since it may make prose of it, as in `lead to`.
    """
    before = _JOINED_BEFORE.search(text, max(start - _LONGEST_PART, 0), start)
    may_be_word = _SHORT_WORD.fullmatch(text, start, end)
    for found in filter(None, (before, _JOINED_AFTER.match(text, end))):
        if may_be_word or (found[1] not in STOP_WORDS and not found[1].endswith("ed")):
            yield found[1].lower().removesuffix("s")


def free_occurrences(
    text: str | Analysis, phrases: list[str], entities: list[Place]
) -> Iterator[Place]:
    """Untagged occurrences that stand as whole words and cut through no entity."""
    if not phrases:
        return
    words, exact = Analysis.of(text).words, set(entities)
    is_inside = np.zeros(len(words.text) + 1, dtype=bool)
    for start, end in entities:
        is_inside[start + 1 : end] = True
    for first, phrase in words.find(tuple(word_texts(phrase)) for phrase in phrases if phrase):
        start, end = int(words.starts[first]), int(words.ends[first + len(phrase) - 1])
        cuts = (is_inside[edge] or words.is_mid_word(edge) for edge in (start, end))
        if (start, end) not in exact and not any(cuts):
            yield start, end
