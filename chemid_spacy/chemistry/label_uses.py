"""Find the uses of an article's compound labels, and pass over figures, times and citations."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from chemid_spacy.chemistry.labels import (
    COMPOUND,
    LABEL,
    SERIES,
    Definition,
    looks_like_unit,
    spelled,
)

_DASH = "[-‐‑–—−]"
# `3a, 3c–e and 5`: a letter alone belongs to the number before it.
_RUN = re.compile(
    rf"(?<![\w.,:/′'±=<>~\-‐‑–—−]){LABEL}"
    rf"(?:(?:{_DASH}|,)[a-z](?![\w-])"
    rf"|(?:,? (?:and|or|to) |, | ?{_DASH} ?|[,/](?=\d+[a-z])){LABEL})*"
)
_ITEM = re.compile(rf"(?<!\w)(?:{LABEL}|[a-z]\b)")
_RANGE = re.compile(rf" ?{_DASH} ?| to ")
_PARTS = re.compile(r"(\d*)([a-z]?)")
_CALLED_COMPOUND = re.compile(rf"\b{COMPOUND} \(?\Z")
_ANY_COMPOUND = re.compile(rf"{COMPOUND} \(?[\dA-Z]")
_CALLED = re.compile(
    r"\b(?i:analog(?:ue)?|derivative|inhibitor|intermediate|product|ligand|metabolite|isomer"
    r"|precursor|conjugate|prodrug|congener|substrate|adduct)s? \(?\Z"
    r"|\b(?:spectr(?:um|a)|structures?|configurations?|formula|NMR data|those|synthesis) of \Z"
)
_OTHER_THING = re.compile(
    r"\b(?i:fig(?:ure)?s?\.?|supplements?|tables?|schemes?|charts?|eqs?\.?|equations?|refs?\.?"
    r"|sections?|entry|entries|panels?|lanes?|steps?|stages?|phases?|grades?|groups?|\w*types?"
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
_IN_SERIES = re.compile(rf"\b({SERIES}) (\d{{1,3}}[A-Za-z]?)\b(?![.,]\d)")
_MAX_RANGE = 100


class Use(NamedTuple):
    label: str
    start: int
    end: int


def find_label_uses(
    text: str, definitions: Sequence[Definition], bold: Collection[int] = ()
) -> list[Use]:
    """In order, with the definitions. `compound 5` or a bold `5a` is a label with no name too."""
    if not (definitions or bold or _ANY_COMPOUND.search(text)):
        return []
    runs = [*filter(None, (_items(text, run) for run in _RUN.finditer(text)))]
    known = {definition.label for definition in definitions}
    for run in runs:
        if _follows(_CALLED_COMPOUND, text, run):
            known.update(_members(text, run))
    for run in runs:
        is_plain = all(map(_is_lettered, (use.label for use in run)))
        is_called = known and (_follows(_CALLED, text, run) or any(u.label in known for u in run))
        if is_plain and (run[0].start in bold or is_called) and not _follows(_OTHER_THING, text, run):
            known.update(_members(text, run))
    uses = {each.start: Use(*each[:3]) for each in definitions}
    for run in runs:
        if any(use.label in known for use in run) and _is_of_compounds(text, run, known, bold):
            uses |= {use.start: use for use in run if use.label in known}
    for match in _IN_SERIES.finditer(text) if any(" " in label for label in known) else ():
        if (label := spelled(match[2], match[1])) in known:
            uses.pop(match.start(2), None)
            uses[match.start()] = Use(label, *match.span())
    return [uses[start] for start in sorted(uses)]


def _items(text: str, run: re.Match[str]) -> list[Use]:
    """Without a last one that is a quantity, as in `compound 3a, 5 mg`."""
    items, number = [], ""
    for item in _ITEM.finditer(text, *run.span()):
        is_letter = item[0].islower() and item[0].isalpha()
        number = number if is_letter else "".join(filter(str.isdigit, item[0]))
        items.append(Use(spelled(number * is_letter + item[0]), *item.span()))
    if _QUANTITY.match(text, run.end()) and not _ADJECTIVE.match(text, run.end()):
        del items[-1:]
    return items


def _members(text: str, run: Sequence[Use]) -> Iterator[str]:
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


def _is_of_compounds(
    text: str, run: Sequence[Use], known: Collection[str], bold: Collection[int]
) -> bool:
    if _follows(_CALLED_COMPOUND, text, run) or _follows(_CALLED, text, run):
        return True
    if _follows(_OTHER_THING, text, run):
        return False
    lettered = [use.label for use in run if use.label in known and not use.label.isdecimal()]
    lettered = [label for label in lettered if any(map(str.isdigit, label))]
    if run[0].start in bold or not all(map(looks_like_unit, lettered)):
        return True
    is_time = _follows(_TIME_BEFORE, text, run) or _TIME_AFTER.match(text, run[-1].end)
    return len(lettered) == len(run) and not is_time


def _is_lettered(label: str) -> bool:
    return label[0].isdigit() and label[-1].islower() and not looks_like_unit(label)


def _follows(words: re.Pattern[str], text: str, run: Sequence[Use]) -> bool:
    return words.search(text, max(run[0].start - 24, 0), run[0].start) is not None
