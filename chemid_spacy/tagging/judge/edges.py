"""Give each mention the edges of the formula, notation or name that it is a part of."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

from chemid_spacy.chemistry.citations import before_citation, before_number
from chemid_spacy.chemistry.morphemes import is_chemical_word
from chemid_spacy.chemistry.nomenclature import separate_names, whole_name
from chemid_spacy.chemistry.notations import find_notations
from chemid_spacy.chemistry.phrases import index_tail, series_head, series_tail, stereo_head
from chemid_spacy.lexicon.gazetteer import ANY_CHEMICAL
from chemid_spacy.tagging.bio import CHEMICAL_LABEL, TaggedSpan
from chemid_spacy.tagging.inputs import columns, features
from chemid_spacy.tagging.inputs.features import Rows
from chemid_spacy.tagging.inputs.retyping import Retyping
from chemid_spacy.tagging.judge.proposals import is_in_mesh
from chemid_spacy.text.words import Words

_ANY_OXIDE = re.compile(r"[NS]O(?:\(x\)|ₓ| x(?= [a-z]|[,.)]))")
_CODE = re.compile(r"[A-Z]{2,5}[-‐]\d{4,8}(?![\w.,]\d|\w)")
_LETTERS = re.compile(r"[A-Za-z]+")
_SYMBOL_OR_LOCANT = re.compile(r"(?<![a-z])[A-Z][a-z](?![a-z])|\d[-‐][a-z]{3}")


def mended(view: Retyping, rows: Rows, spans: list[TaggedSpan]) -> list[TaggedSpan]:
    """Mentions that then overlap become one, which has the first one's label and confidence."""
    words = view.analysis.words
    own = [span for span in spans if span.label == CHEMICAL_LABEL]
    others = [span for span in spans if span.label != CHEMICAL_LABEL]
    own = list(_notations(words.text, _trimmed(words, rows, own)))
    merged: list[TaggedSpan] = []
    every = [*others, *_formulas(view, own), *_names(words.text, own)]
    for span in sorted(every, key=lambda span: (span.start, -span.confidence)):
        if merged and span.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return merged


def _trimmed(words: Words, rows: Rows, spans: list[TaggedSpan]) -> Iterator[TaggedSpan]:
    """One name to a span, without a citation's number."""
    for span in spans:
        for start, end in separate_names(words.text, span.start, span.end):
            if words.text[end - 1].isdigit():
                end = _before_citation(words, rows, start, end)
            yield span._replace(start=start, end=end)


def _before_citation(words: Words, rows: Rows, start: int, end: int) -> int:
    """The lexicon tells `cisplatin12` from `cesium137`."""
    if name := before_number(words.text[start:end]):
        last = words.covering(start, start + len(name))[1] - 1
        known = rows[last, columns.FIRST_WORD_FEATURE :]
        is_symbol = name.isupper() and known[features.SYMBOL] & ANY_CHEMICAL
        is_name = is_symbol or known[features.CHEMICAL_NAME] or is_chemical_word(words.texts[last])
        if is_name and not is_in_mesh(rows[last + 1]):
            return start + len(name)
    return before_citation(words.text, start, end)


def _notations(text: str, spans: Iterable[TaggedSpan]) -> Iterator[TaggedSpan]:
    """A span takes in the notations that it touches, and sheds what is no chemistry beside them."""
    found = find_notations(text)
    starts, ends = [each.start for each in found], [each.end for each in found]
    for span in spans:
        touched = found[bisect_right(ends, span.start) : bisect_left(starts, span.end)]
        if not touched:
            yield span
            continue
        yield from (span._replace(start=each.start, end=each.end) for each in touched)
        edges = [span.start, *(edge for each in touched for edge in each[:2]), span.end]
        may_go_on = any(each.may_go_on or not each.is_sure for each in touched)
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            if start < end and (may_go_on or _has_chemistry(text[start:end])):
                # It reaches into its neighbours, and so becomes one with them.
                yield span._replace(start=max(start - 1, span.start), end=min(end + 1, span.end))


def _has_chemistry(text: str) -> bool:
    words = _LETTERS.findall(text)
    return bool(_SYMBOL_OR_LOCANT.search(text)) or any(map(is_chemical_word, words))


def _formulas(view: Retyping, spans: list[TaggedSpan]) -> Iterator[TaggedSpan]:
    spans = sorted(spans, key=lambda span: span.end)
    ends = [span.end for span in spans]
    certain = [(start, end) for start, end, formula in view.formulas if formula.is_certain]
    certain += [(start, end) for start, end, is_solid in view.element_runs if is_solid]
    for start, end in certain:
        index = bisect_right(ends, start)
        if index < len(spans) and spans[index].start < end:
            yield spans[index]._replace(start=start, end=end)


def _names(text: str, spans: list[TaggedSpan]) -> Iterator[TaggedSpan]:
    for span in spans:
        start, end = whole_name(text, span.start, span.end)
        end = max(index_tail(text, end), series_tail(text, start, end))
        if whole := _ANY_OXIDE.match(text, start) or _CODE.match(text, start):
            end = max(end, whole.end())
        start = min(series_head(text, start), stereo_head(text, start, end))
        yield span._replace(start=start, end=end)
