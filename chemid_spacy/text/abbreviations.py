"""Find the abbreviations that an article defines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from chemid_spacy.text.spelling import plain

_MAX_SHORT = 20
_MAX_LONG = 200
# A systematic name beside the short form brings brackets of its own, often two deep.
_NESTED = r"[(\[](?:[^()\[\]]|[(\[][^()\[\]]{0,40}[)\]]){0,40}[)\]]"
_BRACKETED = re.compile(rf"(?<=\S)\s?[(\[]((?:[^()\[\]]|{_NESTED}){{1,160}})[)\]]")
_LIST_ENTRY = re.compile(
    r"(?:^|(?<=[;:.,(]\s)|(?<=\n)|(?<=\())([^\s;:=(]{2,20}?)(?:[,:]\s|\s?=\s?|\s[-–—]\s|\t)"
    r"(?=((?:[^;.:=\t\n,]|[,.](?=\S)){4,120}))"
)
_INNER_SEPARATOR = re.compile(r"[;,]\s")
_CITATION = re.compile(r"\s\[\d[\d,;\s–-]{0,40}\]|\s\([A-Z][^()]{2,120}\s(?:19|20)\d\d[a-z]?\)")
_INTRODUCTION = re.compile(
    r"^(?:(?:here(?:in)?after|also|or|i\.e\.|abbreviated|termed|called|named|known|denoted"
    r"|referred|to|as),?\s)+"
)
# `(3S,4R)` and `[3H]` follow a word without shortening it.
_LOCANTS = re.compile(r"(?:\d{1,3}[a-z]?['′]*[A-Z]\*?(?:, ?|$))+")
_CLAUSE_END = re.compile(r"[.;:,!?]\s|\n\s*\n")
_PART = re.compile(r"[^\W\d_]+")
_TOKEN = re.compile(r"[^\s/]+")
_FILLERS = frozenset(
    "a an and are as at by for from in is of on or that the to was were which with".split()
)


@dataclass(frozen=True)
class Definition:
    """A short form and the character range of its long form.

    A definition is not `aligned` when the letters do not match, as in `cisplatin (CDDP)`.
    Its long form is then only the word before the bracket, and may be no definition at all.
    """

    short: str
    short_start: int
    long_start: int
    long_end: int
    aligned: bool = True


def find_definitions(text: str) -> list[Definition]:
    """One definition for each short form: its first aligned one, or else its first."""
    found = [*_bracketed_definitions(text), *_listed_definitions(text)]
    best: dict[str, Definition] = {}
    for definition in sorted(found, key=lambda d: (not d.aligned, d.short_start)):
        best.setdefault(singular(definition.short), definition)
    return list(best.values())


def singular(short: str) -> str:
    """`PCBs` and `PCB` are one abbreviation; `Cys` and `Cy` are not."""
    return short[:-1] if len(short) > 2 and short[-1] == "s" and short[-2].isupper() else short


def abbreviates(short: str, long: str) -> float:
    """From 0, when the short form's letters are not in the name in order, to 1 for its initials."""
    letters, long = _letters(short), plain(long).lower()
    fit = _fit(letters, long) if len(long) > len(short) + 1 and len(letters) > 1 else None
    if fit is None:
        return 0.0
    return 1.0 if long.startswith("".join(letters)) else max(fit / len(letters), 0.1)


def _letters(short: str) -> list[str]:
    return [char for char in plain(singular(short)).lower() if "a" <= char <= "z"]


def _bracketed_definitions(text: str) -> Iterator[Definition]:
    citations = {citation.end(): citation.start() for citation in _CITATION.finditer(text)}
    for bracket in _BRACKETED.finditer(text):
        inner = _CITATION.split(bracket[1], maxsplit=1)[0]
        if "\n\n" in bracket[0] or not _PART.search(inner):
            continue
        end = citations.get(bracket.start(), bracket.start())
        clause = _CLAUSE_END.split(text[max(end - _MAX_LONG, 0) : end])[-1]
        is_spaced = bracket[0][0].isspace()
        if not clause.strip():
            continue
        parts = list(_inner_parts(inner, bracket.start(1)))
        for short, short_start in parts[:3]:
            if _is_short_form(short) and (is_spaced or is_acronym(short)):
                start = _long_form_start(short, clause)
                if start is not None:
                    yield Definition(short, short_start, end - len(clause) + start, end)
                    break
        else:
            if is_spaced:
                yield from _unusual_definitions(clause.split()[-1], end, parts)


def _unusual_definitions(word: str, end: int, parts: list[tuple[str, int]]) -> Iterator[Definition]:
    """`DMSO (dimethyl sulfoxide)`, `(dimethyl sulfoxide, DMSO)` and `cisplatin (CDDP)`."""
    inner, inner_start = parts[0]
    for short, short_start in [(word, end - len(word)), *parts[1:2]]:
        if is_acronym(short) and _long_form_start(short, inner) == 0:
            yield Definition(short, short_start, inner_start, inner_start + len(inner))
            return
    if is_acronym(inner) and " " not in inner and word[-1] not in ".,;:":
        yield Definition(inner, inner_start, end - len(word), end, aligned=False)


def _listed_definitions(text: str) -> Iterator[Definition]:
    """`DMSO, dimethyl sulfoxide; PBS: phosphate-buffered saline`."""
    for entry in _LIST_ENTRY.finditer(text):
        short, long = entry[1], entry[2].rstrip()
        if long.count(")") > long.count("("):
            long = long[: long.rindex(")")]
        if is_acronym(short) and _long_form_start(short, long, strict=True) == 0:
            yield Definition(short, entry.start(1), entry.start(2), entry.start(2) + len(long))


def _inner_parts(inner: str, start: int) -> Iterator[tuple[str, int]]:
    position = 0
    for part in _INNER_SEPARATOR.split(inner):
        core = _INTRODUCTION.sub("", part.strip()).strip("\"'‘’“” ")
        yield core, start + position + part.rfind(core)
        position += len(part) + 2


def _is_short_form(text: str) -> bool:
    letters = sum(char.isalpha() for char in text)
    return (
        letters > 0
        and 2 <= len(text) <= _MAX_SHORT
        and len(text.split()) <= 2
        and not _LOCANTS.fullmatch(text)
        and (not text.islower() or (2 <= letters <= 5 and " " not in text))
        and not any(char in "=<>%±" for char in text)
        and sum(map(text.count, "([")) == sum(map(text.count, ")]"))
    )


@lru_cache(maxsize=1 << 12)
def is_acronym(text: str) -> bool:
    capitals = sum(char.isupper() for char in text)
    return _is_short_form(text) and (
        capitals > 1 or (capitals == 1 and (len(text) <= 4 or any(c.isdigit() for c in text)))
    )


def _long_form_start(short: str, clause: str, strict: bool = False) -> int | None:
    """Where in the clause the long form begins: the start whose initials fit best."""
    letters, folded = _letters(short), plain(short).lower()
    tokens = list(_TOKEN.finditer(clause))[-min(len(letters) + 4, 2 * len(letters) + 1) :]
    best_start, best_fit = None, 0.0 if strict else -1.0
    for token in reversed(tokens if letters else []):
        long = plain(clause[token.start() :]).lower()
        if token[0].lower() in _FILLERS or len(long) < len(short) + 2:
            continue
        if folded in long and folded in (word.strip("()[]") for word in long.split()):
            break
        fit = _fit(letters, long)
        if fit is not None and fit > best_fit:
            best_start, best_fit = token.start(), fit
    if best_start is None:
        return None
    long = clause[best_start:]
    return best_start + (long[0] in "([" and long.count("(") > long.count(")"))


def _fit(letters: list[str], long: str) -> float | None:
    """Score initials that the short form uses against words that it skips."""
    first_token = long.split()[0] if long.strip() else ""
    begin = next((p.start() for p in _PART.finditer(first_token) if p[0][0] == letters[0]), None)
    if begin is None:
        return None
    remaining = iter(long[begin:])
    if not all(letter in remaining for letter in letters):
        return None
    initials = [part[0] for part in _PART.findall(long[begin:]) if part not in _FILLERS]
    used = _common_length(initials, letters)
    n_words = sum(word not in _FILLERS for word in long.split())
    return used - 1.1 * max(n_words - used, 0)


def _common_length(first: list[str], second: list[str]) -> int:
    """The length of the longest common subsequence."""
    row = [0] * (len(second) + 1)
    for item in first:
        previous = row[:]
        for i, other in enumerate(second):
            row[i + 1] = previous[i] + 1 if item == other else max(row[i], previous[i + 1])
    return row[-1]
