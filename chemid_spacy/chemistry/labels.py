"""Find where an article gives a compound a label: `name (3a)`, `Compound 7: name`, `Example 12`."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from chemid_spacy.article.model import PASSAGE_BREAK

# `3a`, `12'`, `A1` or `IVb`.
LABEL = (
    r"(?:[1-9]\d{0,2}[a-z]{0,2}['′’]?|[A-Z][1-9]\d?[a-z]?"
    r"|(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})[a-e]?)(?![\w′’'])"
)
COMPOUND = r"(?:[Cc]ompounds?|COMPOUNDS?|[Cc]o?mpds?\.?|[Cc]pds?\.?)(?: [Nn]os?\.)?"
# Patents number each of these on its own.
SERIES = r"(?i:(?:(?:reference|comparative|preparation) )?example|intermediate|preparation)"
# `3h` may be three hours, and `5g` five grams.
_UNIT = re.compile(r"\d+(?:[dghlmswxy]|[mnu][glms]|cm|kg|hr|wk|mo|yr|st|nd|rd|th)")
_BRACKETED = re.compile(
    rf"(?:;(?= \(\w+\)\n))? ?(?:\(|\[(?!\d+[\],;]))(?P<named>{COMPOUND} ?)?(?P<label>{LABEL})"
    r"(?:[)\]]|[,;] (?:[\d.]+ ?(?:%|[mμµk]?g\b|[mμµ]?mol)|Fig|Scheme|Table|[A-Z][\w-]*\)))"
)
_BESIDE = re.compile(rf",? (?P<named>{COMPOUND} )?(?P<label>{LABEL})(?![-–,.:/]\w| ?%)")
_MAKING = r"(?i:(?:general procedure for )?(?:the )?(?:synthesis|preparation) of )"
_HEADING = re.compile(rf"(?:(?:\d+(?:\.\d+)*\.?|[A-Za-z]\.) )?{_MAKING}?")
_LEADING = re.compile(
    rf"(?:(?P<series>(?<![^\n]){SERIES} (?:No\. ?)?)|(?P<named>\b{COMPOUND} )|(?<![^\s(]))"
    rf"(?P<label>(?:\d{{1,3}}[A-Z]\b|{LABEL}))"
    rf"(?P<link>(?:[:.,]|\s[-–—=]|[–—])?\s+{_MAKING}?|\s[(\[]|[–—])\Z"
)
_IDENTIFIED = re.compile(
    rf"(?P<named>\b{COMPOUND} |\bstructure of )(?P<label>{LABEL})[^.;\d]{{0,40}} (?:was|is) "
    r"(?:\w+ ){0,2}(?:identified|determined|elucidated|characteri[sz]ed|established|assigned"
    r"|deduced|confirmed|named)(?: as| to be)? \Z"
)
_PARENTHESISED = re.compile(r"\(\d{1,3}(?:[,–-] ?\d{1,3})*\)")
_OTHER_CITATION = re.compile(r" \[\d[\d,–-]*\][ .,]|et al\.,? \(?(?:19|20)\d\d")
_ENDS_HEADING = re.compile(r"[.:]?[^\S\n]*(?:\n|\Z)|[.:] ")
_CLOSES = re.compile(r"[)\],.;:]| [(\[]|[^\S\n]*(?:\n|\Z)")
_ONE_OF = re.compile(r"\b(?i:an?|one|the|this|new|known|corresponding) \Z")
_REACH, _MANY = 120, 8


class Name(NamedTuple):
    """A parent, such as `chalcone`, may be the name of a whole series."""

    start: int
    end: int
    is_systematic: bool
    is_parent: bool = False


class Definition(NamedTuple):
    """`name` is an index among the names. `is_sure` needs no word from the rest of the article."""

    label: str
    start: int
    end: int
    name: int
    is_sure: bool


def looks_like_unit(label: str) -> bool:
    return _UNIT.fullmatch(label) is not None


def spelled(label: str, series: str | None = None) -> str:
    """One spelling for each label: `3a'`, `Example 12`."""
    label = re.sub("[′’]", "'", label)
    return f"{series.removesuffix('No.').strip().capitalize()} {label}" if series else label


def find_label_definitions(
    text: str, names: Sequence[Name], bold: Container[int] = ()
) -> list[Definition]:
    """`bold` has the places where bold type starts."""
    found = [each for n, name in enumerate(names) for each in _around(text, name, n, bold)]
    if not found:
        return []
    labels = {each.label for each in found}
    cites = cites_by_number(text, found, labels)
    numbers = sum(map(str.isdecimal, labels))
    named = {each.label for each in found if not names[each.name].is_parent}
    series = {_number(label) for label in labels if label[-1].islower() and not _UNIT.match(label)}
    called = set(re.findall(rf"{COMPOUND} \(?({LABEL})", text))

    def holds(found: Definition) -> bool:
        label, name = found.label, names[found.name]
        has_neighbour = label.isdecimal() and bool({str(int(label) + n) for n in (-1, 1)} & labels)
        if name.is_parent:
            is_one_of = _ONE_OF.search(text, max(name.start - 16, 0), name.start)
            if is_one_of or label in named or not has_neighbour:
                return False
        if found.is_sure:
            return True
        if label.isdecimal():
            if cites:
                return name.is_systematic and label in called
            return has_neighbour or label in called or name.is_systematic or numbers >= _MANY
        if label[0].isalpha():
            has_sibling = any(other != label and other[0] == label[0] for other in labels)
            return (name.is_systematic and has_sibling) or label in called
        return not looks_like_unit(label) or _number(label) in series or label in called

    found = [*filter(holds, found)]
    # `sclerotiorin (30)` after `sclerotiorin (21)` is a derivative of it.
    first: dict[str, str] = {}
    found = [
        each
        for each in found
        if (name := names[each.name]).is_systematic
        or first.setdefault(text[name.start : name.end].casefold(), each.label) == each.label
    ]
    # A table may set a product's label beside the name of what it was made from.
    in_text = {each.label for each in found if not _is_in_cells(text, each, names)}
    return [d for d in found if d.label not in in_text or not _is_in_cells(text, d, names)]


def _is_in_cells(text: str, found: Definition, names: Sequence[Name]) -> bool:
    is_alone = text[found.start - 1 : found.start] == "\n" and " " not in found.label
    return is_alone and text[found.end : names[found.name].start] == PASSAGE_BREAK


def _around(text: str, name: Name, index: int, bold: Container[int]) -> Iterator[Definition]:
    reach = max(name.start - _REACH, 0)
    line = text.rfind("\n", reach, name.start) + 1
    is_heading = (line or not reach) and _HEADING.fullmatch(text, line, name.start)
    if after := _BRACKETED.match(text, name.end):
        is_titled = is_heading and name.is_systematic and _ENDS_HEADING.match(text, after.end())
        is_sure = bool(after["named"] or is_titled) or after.start("label") in bold
        yield Definition(spelled(after["label"]), *after.span("label"), index, is_sure)
    elif after := _BESIDE.match(text, name.end):
        # In running text, `the 2-aminothiazole 3a` is one of several 2-aminothiazoles.
        is_titled = is_heading and name.is_systematic and _CLOSES.match(text, after.end())
        is_marked = after.start("label") in bold and not after[0].startswith(",")
        is_whole = text.count("-", name.start, name.end) > 2 and after[0][0] == " "
        is_lettered = after["label"][-1].islower()
        if is_titled or (is_marked and not name.is_systematic) or (is_whole and is_marked):
            yield Definition(spelled(after["label"]), *after.span("label"), index, True)
        elif is_whole and is_lettered and not after["named"]:
            yield Definition(spelled(after["label"]), *after.span("label"), index, False)
    if leading := _leading(text, name, reach, bold):
        yield Definition(*leading, index, True)


def _leading(
    text: str, name: Name, reach: int, bold: Container[int]
) -> tuple[str, int, int] | None:
    """A label that comes before its name."""
    before = text[reach : name.start]
    if not any(map(str.isdigit, before[-40:])) and "ompound" not in before and " of " not in before:
        return None
    if match := _IDENTIFIED.search(text, reach, name.start):
        return spelled(match["label"]), *match.span("label")
    if not (match := _LEADING.search(text, reach, name.start)) or not _CLOSES.match(text, name.end):
        return None
    label, link = match["label"], match["link"]
    if match["series"]:
        is_whole = _ENDS_HEADING.match(text, name.end) or _BRACKETED.match(text, name.end)
        place = match.start(), match.end("label")
        return (spelled(label, match["series"].strip()), *place) if is_whole else None
    is_line = match.start() == 0 or text[match.start() - 1] == "\n"
    is_lettered = label[-1].islower() and (is_line or not looks_like_unit(label))
    is_lettered |= label[0].isalpha() and label[-1].isdigit() and is_line and name.is_systematic
    if link[-1] in "([":
        is_tied = text[name.end : name.end + 1] in ")]"
    elif link[0] == "," or not (is_line or link.strip() in (":", "=")):
        # `compound 7, aspirin, and…` is a list.
        is_tied = name.is_systematic and link == ", " and bool(match["named"])
    else:
        is_tied = bool(link.strip()) or "\n" in link or name.is_systematic
    is_label = match["named"] or is_lettered or match.start("label") in bold
    return (spelled(label), *match.span("label")) if is_tied and is_label else None


def cites_by_number(text: str, found: Sequence[Definition], labels: set[str]) -> bool:
    """Whether it cites in no other way, and most such numbers follow other words than names."""
    if len(_OTHER_CITATION.findall(text)) >= _MANY:
        return False
    starts = sorted(each.start for each in found)
    ours = others = 0
    for match in _PARENTHESISED.finditer(text):
        at = bisect_left(starts, match.start())
        if at < len(starts) and starts[at] < match.end():
            ours += 1
        elif not labels.issuperset(re.findall(r"\d+", match[0])):
            others += 1
    return others > ours


def _number(label: str) -> str:
    return label.rstrip("abcdefghijklmnopqrstuvwxyz'")
