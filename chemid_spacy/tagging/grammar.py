"""Hold the network's spans to what the grammar of formulas and names allows."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from chemid_spacy.chemistry.formula_spans import FormulaSpan
from chemid_spacy.chemistry.formulas import Formula
from chemid_spacy.chemistry.look_alikes import is_look_alike, is_metal_lead
from chemid_spacy.chemistry.phrases import index_tail, series_head, series_tail
from chemid_spacy.tagging.bio import TaggedSpan
from chemid_spacy.text.analysis import Analysis

_LABEL = 0
# What a rule adds has this in place of the network's probability.
BY_RULE = -1.0
_LEAD = re.compile(r"[Ll]ead(?<![^\W_].{4})(?![^\W_])")
_AS_A_MATERIAL = re.compile(
    r"(?:[Gg]old|[Ss]ilver)(?=[ ‐-](?:[Nn]ano[a-z]{3,}|electrodes?|ions?|salts?|films?)\b)"
)
_ANY_OXIDE = re.compile(r"[NS]O(?:\(x\)|ₓ| x(?= [a-z]|[,.)]))")
_CODE = re.compile(r"[A-Z]{2,5}[-‐]\d{4,8}(?![\w.,]\d|\w)")
_PSEUDOHALIDES = ("SCN-", "OCN-", "CN-", "OCl-", "ClO-")
_NO_NOUN = re.compile(r" (?:[a-z]+ed|rose|fell|rises?|falls?)")
_PART_OF_PROTEIN = re.compile(
    r"\S{0,24}[\s‐-]+(?:\w+[ -])?(?:ATPase|exchanger|\w*transporter|\w*porter|channel|pump|synth)"
)


def grammatical(
    analysis: Analysis, spans: list[TaggedSpan], formulas: Iterable[FormulaSpan]
) -> list[TaggedSpan]:
    """Spans of the first label cover whole formulas and names, and no look-alikes."""
    text = analysis.text
    defined = {definition.short for definition in analysis.definitions}
    formulas = list(formulas)
    ions = {found.start: found.end for found in formulas if found.formula.charge}
    spans = [_without_verb(text, span, ions.get(span.start)) for span in spans]
    own = [span for span in spans if span.label == _LABEL]
    added = [*_formula_spans(text, own, formulas, defined), *_metal_spans(text)]
    for span in own:
        end = max(index_tail(text, span.end), series_tail(text, span.start, span.end))
        if whole := _ANY_OXIDE.match(text, span.start) or _CODE.match(text, span.start):
            end = max(end, whole.end())
        start = series_head(text, span.start)
        added += [span._replace(start=start, end=end)] if (start, end) != span[:2] else []
    kept = [s for s in spans if s.label != _LABEL or not is_look_alike(text, s.start, s.end)]
    return _merged(kept, added)


def _without_verb(text: str, span: TaggedSpan, ion_end: int | None) -> TaggedSpan:
    """The network may read on after an ion, as in `Mg2+ rose`."""
    if ion_end and span.label == _LABEL and _NO_NOUN.fullmatch(text, ion_end, span.end):
        return span._replace(end=ion_end)
    return span


def _formula_spans(
    text: str, spans: list[TaggedSpan], formulas: Iterable[FormulaSpan], defined: set[str]
) -> Iterator[TaggedSpan]:
    ends = [span.end for span in spans]
    for start, end, formula in formulas:
        if not formula.is_certain:
            continue
        index = bisect_left(ends, start + 1)
        if index < len(spans) and spans[index].start < end:
            yield spans[index]._replace(start=start, end=end)
        elif _is_unmistakable(formula) and text[start:end] not in defined:
            if not _PART_OF_PROTEIN.match(text, end):
                yield TaggedSpan(start, end, _LABEL, BY_RULE)


def _is_unmistakable(formula: Formula) -> bool:
    """A salt or oxide with a two-letter symbol, or an oxoanion. No gene or code looks like one."""
    has_count = any(count > 1 for _, count in formula.atoms)
    if formula.charge:
        is_oxoanion = formula.atoms[-1][0] == "O" and has_count
        return formula.charge < 0 and (is_oxoanion or formula.anhydrous in _PSEUDOHALIDES)
    ends_in_anion = bool({"O", "Cl", "Br", "F"} & {symbol for symbol, _ in formula.atoms[-2:]})
    return has_count and ends_in_anion and not formula.body.isupper()


def _metal_spans(text: str) -> Iterator[TaggedSpan]:
    """The training articles have the verb and the idioms far more often than these metals."""
    for word in _AS_A_MATERIAL.finditer(text):
        if not text[word.start() - 1 : word.start()].isalpha():
            yield TaggedSpan(*word.span(), _LABEL, BY_RULE)
    for word in _LEAD.finditer(text):
        if is_metal_lead(text, *word.span()):
            yield TaggedSpan(*word.span(), _LABEL, BY_RULE)


def _merged(spans: list[TaggedSpan], added: list[TaggedSpan]) -> list[TaggedSpan]:
    """Overlapping spans become one, which has the first one's label."""
    merged: list[TaggedSpan] = []
    for span in sorted([*spans, *added], key=lambda span: (span.start, -span.confidence)):
        if merged and span.start < merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return merged
