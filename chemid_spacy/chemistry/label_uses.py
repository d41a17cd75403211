"""Find the uses of an article's compound labels, and pass over figures, times and citations."""

import re
from collections.abc import Collection, Container, Iterator, Sequence
from typing import NamedTuple

from chemid_spacy.chemistry.labels import (
    COMPOUND,
    LABEL,
    SERIES,
    Definition,
    cites_by_number,
    looks_like_unit,
    spelled,
)

_DASH = "[-‐‑–—−]"
# `3a, 3c–e and 5`: a letter alone belongs to the number before it.
_RUN = re.compile(
    rf"(?<![\w.,:/′'±=<>~∼\-‐‑–—−]){LABEL}(?:(?:{_DASH}|,)[a-z](?![\w-])"
    rf"|(?:,? (?:and|or|to) |, | ?{_DASH} ?|[,/](?=\d+[a-z])|,(?=\d\d?[,)])){LABEL})*"
)
_ITEM = re.compile(rf"(?<!\w)(?:{LABEL}|[a-z]\b)")
_RANGE = re.compile(rf" ?{_DASH} ?| to ")
_PARTS = re.compile(r"(\d*)([a-z]?)")
_ANY_COMPOUND = re.compile(rf"{COMPOUND} \(?[\dA-Z]")
_CALLED_COMPOUND = re.compile(rf"\b{COMPOUND} \(?\Z")
_CALLED = re.compile(
    r"\b(?i:analog(?:ue)?|derivative|inhibitor|intermediate|product|ligand|metabolite|isomer"
    r"|precursor|chemical|prodrug|congener|substrate|adduct|structure)s? \(?\Z"
)
_OTHER_THING = re.compile(
    r"\b(?i:fig(?:ure)?s?\.?|supplements?|tables?|schemes?|charts?|eqs?\.?|equations?|refs?\.?"
    r"|sections?|entry|entries|panels?|lanes?|steps?|stages?|phases?|grades?|groups?|\w*types?"
    r"|methods?|first|second|third"
    r"|class|files?|videos?|examples?|days?|positions?|experiments?|exons?|[CH]) ?\(?\Z"
)
_TIME_BEFORE = re.compile(
    r"(?i:\b(?:for|after|within|at|every|during|about|over|last|first|another|additional|further"
    r"|approximately|until|ca\.) )\Z|[°℃]C?, \Z"
)
_TIME_AFTER = re.compile(r" (?:of|at|after|before|prior|later|post|incubation|treatment)\b")
_QUANTITY = re.compile(
    rf"[.,:/]\d|{_DASH}\w|\(\w*\){_DASH}"
    r"| ?(?:[%°×]|(?:[mμµnk]?(?:[gLlMm]|mol)|h|d|s|min|hours?|days?|weeks?|times|eq(?:uiv)?)\b)"
)
_ADJECTIVE = re.compile(r"-(?:[a-z]+ed|bound|like)\b")
# A number counts things before a noun. As a label it stands where a noun would.
_BEFORE_A_NOUN = re.compile(
    r"(?:\b(?i:of|for|than|as|with|from|besides|since|when|that|while|whereas|if|and|but|both|only|give|gave"
    r"|afford(?:ed)?|yield(?:ed)?|(?:however|thus|therefore|moreover|previously),)"
    r"|[a-z)][.;]|g\),) \Z"
)
_MEASURE_OF = re.compile(
    r"\b(?:total|ratio|factor|values?|pH|score|index|number|mean|average|maximum|minimum|range|out"
    r"|scale|charge|MOI|degrees?|size|order|power|threshold|level|age|consist\w*) of \Z"
)
_AFTER_A_NOUN = re.compile(
    r"[.,;] |[.:]?(?:\n|\Z)|\)| [(\[]"
    r"| (?:was|were|is|are|ha[sd]|have|can|could|m(?:ay|ight|ust)|d(?:id|oes)"
    r"|also|with|in|by|at|as|to be|against|show\w*|exhibit\w+|display\w+|demonstrat\w+|reveal\w+"
    r"|resembl\w+|indicat\w+|suggest\w+|gave|afforded|inhibit(?:s|ed)|possess\w+)\b"
)
_IN_BRACKETS = re.compile(r"(?:[^\W\d][\d-]*|\))(?<!\band)(?<!\bor) \(\Z")
_IN_SERIES = re.compile(rf"\b({SERIES}) (\d{{1,3}}[A-Za-z]?)\b(?![.,]\d)")
_MAX_RANGE = 100
_REACH = 24
# With this many definitions, the article is in the habit of numbering its compounds.
_HABIT = 4


class Use(NamedTuple):
    label: str
    start: int
    end: int


Run = Sequence[Use]


def find_label_uses(
    text: str,
    definitions: Sequence[Definition],
    bold: Collection[int] = (),
    name_ends: Container[int] = (),
) -> list[Use]:
    """In order, with the definitions. `compound 5` or a bold `5a` is a label with no name too."""
    if not (definitions or bold or _ANY_COMPOUND.search(text)):
        return []
    runs = [*filter(None, (_items(text, run) for run in _RUN.finditer(text)))]
    known = _known_labels(text, runs, definitions, bold)
    uses = {each.start: Use(*each[:3]) for each in definitions}
    cites = bool(known) and cites_by_number(text, definitions, known)
    if len({each.label for each in definitions}) >= _HABIT and not cites:
        # `the enamine (25)` names no one compound, but 25 is a label all the same.
        bracketed = (run for run in runs if run[0].start - 2 in name_ends and _is_closed(text, run))
        called = (run for run in runs if _follows(_CALLED, text, run))
        known.update(u.label for run in (*bracketed, *called) for u in run if u.label.isdecimal())
    for run in runs:
        if not (labels := [use for use in run if use.label in known]):
            continue
        is_number = len(labels) == len(run) and all(use.label.isdecimal() for use in run)
        if _is_marked(text, run, labels, bold) or (
            is_number and _stands_as_noun(text, run, name_ends, cites)
        ):
            uses |= {use.start: use for use in labels}
    for match in _IN_SERIES.finditer(text) if any(" " in label for label in known) else ():
        if (label := spelled(match[2], match[1])) in known:
            uses.pop(match.start(2), None)
            uses[match.start()] = Use(label, *match.span())
    return [uses[start] for start in sorted(uses)]


def _items(text: str, run: re.Match[str]) -> list[Use]:
    """Without the quantities that end it, as in `compound 3a, 5 or 10 mg`."""
    items, number = [], ""
    for item in _ITEM.finditer(text, *run.span()):
        is_letter = item[0].islower() and item[0].isalpha()
        number = number if is_letter else "".join(filter(str.isdigit, item[0]))
        items.append(Use(spelled(number * is_letter + item[0]), *item.span()))
    if looks_like_unit(items[0].label) and text.startswith(", ", items[0].end):
        items = items[1:] if _follows(_TIME_BEFORE, text, items) else items
    if len(items) == 2 and text[items[0].end : items[1].start] == ", and ":
        return items[:1] if items[1].label.isdecimal() else items
    if _QUANTITY.match(text, run.end()) and not _ADJECTIVE.match(text, run.end()):
        del items[-1:]
        while items and items[-1].label.isdecimal():
            if len(items) == 1 and text[items[0].start - 1] + text[items[0].end] == " ,":
                break
            items.pop()
    return items


def _known_labels(
    text: str, runs: Sequence[Run], definitions: Sequence[Definition], bold: Collection[int]
) -> set[str]:
    known = {definition.label for definition in definitions}
    for run in runs:
        if _follows(_CALLED_COMPOUND, text, run):
            known.update(_members(text, run))
    for run in runs:
        if all(_is_lettered(use.label) for use in run) and not _follows(_OTHER_THING, text, run):
            is_called = known and _follows(_CALLED, text, run)
            if run[0].start in bold or is_called or any(use.label in known for use in run):
                known.update(_members(text, run))
    return known


def _members(text: str, run: Run) -> Iterator[str]:
    """Its labels, and those that lie within its ranges."""
    yield from (use.label for use in run)
    for first, last in zip(run, run[1:], strict=False):
        ends = _PARTS.fullmatch(first.label), _PARTS.fullmatch(last.label)
        if ends[0] and ends[1] and _RANGE.fullmatch(text, first.end, last.start):
            (low, a), (high, z) = ends[0].groups(), ends[1].groups()
            if a and z and low == high:
                yield from (low + chr(letter) for letter in range(ord(a), ord(z)))
            elif low and high and not (a or z) and int(high) - int(low) <= _MAX_RANGE:
                yield from map(str, range(int(low), int(high)))


def _is_marked(text: str, run: Run, labels: Run, bold: Collection[int]) -> bool:
    """By the word before it, by bold type or by its letters."""
    if _follows(_CALLED_COMPOUND, text, run) or _follows(_CALLED, text, run):
        return True
    if _follows(_OTHER_THING, text, run):
        return False
    lettered = [use.label for use in labels if any(map(str.isdigit, use.label))]
    lettered = [label for label in lettered if not label.isdecimal()]
    if run[0].start in bold or not all(map(looks_like_unit, lettered)):
        return True
    is_time = _follows(_TIME_BEFORE, text, run) or _TIME_AFTER.match(text, run[-1].end)
    return len(lettered) == len(run) and not is_time


def _stands_as_noun(text: str, run: Run, name_ends: Container[int], cites: bool) -> bool:
    start, end = run[0].start, run[-1].end
    if _is_closed(text, run):
        return not (cites or _follows(_OTHER_THING, text, run))
    if not _AFTER_A_NOUN.match(text, end) or _follows(_OTHER_THING, text, run):
        return False
    follows_name = start - 1 in name_ends and text[start - 1] == " "
    is_placed = _follows(_BEFORE_A_NOUN, text, run) and not _follows(_MEASURE_OF, text, run)
    return follows_name or is_placed


def _is_closed(text: str, run: Run) -> bool:
    return text.startswith(")", run[-1].end) and _follows(_IN_BRACKETS, text, run)


def _is_lettered(label: str) -> bool:
    return label[0].isdigit() and label[-1].islower() and not looks_like_unit(label)


def _follows(words: re.Pattern[str], text: str, run: Run) -> bool:
    return words.search(text, max(run[0].start - _REACH, 0), run[0].start) is not None
