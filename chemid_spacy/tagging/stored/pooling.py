"""A tagger in format 1 has no judge, and weighs a phrase's occurrences with fixed weights."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

import numpy as np

from chemid_spacy.tagging.bio import TaggedSpan
from chemid_spacy.tagging.inputs.windows import Floats
from chemid_spacy.text.abbreviations import Definition, find_definitions, singular
from chemid_spacy.text.words import Words, word_texts

# Only the first label, the chemicals, is pooled.
_LABEL, _BEGIN, _INSIDE = 0, 1, 2
_MIN_LENGTH = 3
_OWN_WEIGHT, _LONG_FORM_WEIGHT = 0.3, 0.6
_ACCEPTED = 0.4


def pooled(
    words: Words,
    probabilities: Floats,
    spans: list[TaggedSpan],
    definitions: list[Definition] | None = None,
) -> list[TaggedSpan]:
    """The spans, with phrases added or dropped on the article's evidence. None is cut."""
    chances = probabilities[:, _BEGIN] + probabilities[:, _INSIDE]
    long_forms = {
        singular(d.short): float(chances[words.covering(d.long_start, d.long_end)[1] - 1])
        for d in (find_definitions(words.text) if definitions is None else definitions)
        if d.aligned
    }
    phrases = {*long_forms, *(f"{short}s" for short in long_forms)}
    for span in spans:
        if span.label == _LABEL and span.end - span.start >= _MIN_LENGTH:
            phrases.add(words.text[span.start : span.end])
    occurrences = defaultdict(list)
    for span in _occurrences(words, probabilities, phrases, spans):
        occurrences[singular(" ".join(words.text[span.start : span.end].split()))].append(span)

    by_place = {(span.start, span.end): span for span in spans}
    for phrase, found in occurrences.items():
        if len(found) == 1 and phrase not in long_forms:
            continue
        shared = fmean(span.confidence for span in found)
        shared += _LONG_FORM_WEIGHT * (long_forms.get(phrase, shared) - shared)
        for span in found:
            chance = shared + _OWN_WEIGHT * (span.confidence - shared)
            by_place.pop((span.start, span.end), None)
            if chance > _ACCEPTED:
                by_place[span.start, span.end] = span._replace(confidence=chance)
    return _longest(list(by_place.values()), len(words.text))


def _occurrences(
    words: Words, probabilities: Floats, phrases: set[str], spans: list[TaggedSpan]
) -> Iterator[TaggedSpan]:
    """Whole-word occurrences that cut no span, each with the chance that it is a mention."""
    text = words.text
    is_closed = np.zeros(len(text) + 1, dtype=bool)
    for span in spans:
        is_other = span.label != _LABEL
        is_closed[span.start + 1 - is_other : span.end + is_other] = True
    begins, continues = probabilities[:, _BEGIN].tolist(), [*probabilities[:, _INSIDE].tolist(), 0]
    for first, phrase in words.find(tuple(word_texts(phrase)) for phrase in phrases):
        after = first + len(phrase)
        start, end = int(words.starts[first]), int(words.ends[after - 1])
        if not any(is_closed[edge] or words.is_mid_word(edge) for edge in (start, end)):
            edges = begins[first] + continues[first], 1 - continues[after]
            yield TaggedSpan(start, end, _LABEL, min(*edges, *continues[first + 1 : after], 1.0))


def _longest(spans: list[TaggedSpan], length: int) -> list[TaggedSpan]:
    is_taken, kept = np.zeros(length, dtype=bool), []
    for span in sorted(spans, key=lambda span: (span.start - span.end, span.start)):
        if not is_taken[span.start : span.end].any():
            is_taken[span.start : span.end] = True
            kept.append(span)
    return sorted(kept)
