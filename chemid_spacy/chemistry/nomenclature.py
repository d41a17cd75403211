"""Where a systematic name begins and ends, given a part of it.

A name is words with glue between them: locants, descriptors, brackets and hyphens. Whether two
words belong together follows from their kinds and their glue.
"""

import re
from collections.abc import Iterator
from itertools import accumulate

from chemid_spacy.chemistry.morphemes import is_chemical_word, is_cut_parent, is_prefix, is_suffix
from chemid_spacy.chemistry.phrases import is_systematic

_DASHES = "-‐‑‒–−"
_DASH = f"[{_DASHES}]"
_PRIMES = "['′’″‴]*"
_STEREO = r"cis|trans|tert|sec|[Rr]ac\.?|rel|meso|endo|exo|syn|anti|sn|DL|dl|RS|SR"
_GREEK = "alpha|beta|gamma|delta|epsilon|omega|lambda|[αβγδεωλ]"
_LOCANT = (
    rf"(?:\d{{1,2}}{_PRIMES}(?:{_GREEK}|[a-h])?{_PRIMES}(?:RS|SR|[HRSEZ])?\*?|{_GREEK}|{_STEREO}"
    rf"|[NOSP]\d?{_PRIMES}|[DLREZdlnomp])"
)
_LOCANTS = rf"{_LOCANT}(?:,\s?{_LOCANT}){{0,16}}"
# `(2R,3S)`, `(±)`, `(1→4)` or `(1H)`; `[2,1-b]`, `[de]` or `[2.2.1]`.
_FUSION = rf"{_LOCANTS}{_DASH}\s?[a-k]{{1,2}}|[a-k](?:,?[a-k]){{0,2}}|\d\d?(?:\.\s?\d\d?){{1,3}}"
_DESCRIPTOR = rf"[(\[](?:{_FUSION}|{_LOCANTS}|[+±−-]|\+/[-−]|\d→\d)[)\]]"
# Typesetting leaves a space or a line break after a hyphen, and spaces beside brackets.
_HYPHEN = rf"(?: ?{_DASH}(?:[ \t]*\r?\n[ \t]*| )?)"
_PLACED = rf"(?:(?:{_DESCRIPTOR}|{_LOCANTS}(?: ?{_DESCRIPTOR})?){_HYPHEN})"
_GLUE = re.compile(rf"(?:{_PLACED}|{_HYPHEN}| ?{_DESCRIPTOR} ?| ?[(\[{{]|[)\]}}] ?){{1,12}}")
_LEADING = re.compile(rf"(?<![^\s(\[{{/])(?:{_PLACED}|[(\[{{]){{1,8}}\Z")
_WORD = re.compile(
    rf"(?<![A-Za-z])(?!(?:{_STEREO}|{_GREEK}|[a-h][HRS]|[a-k]{{2}}(?=\]))(?![A-Za-z]))[A-Za-z]{{2,}}"
)
_HAS_LOCANT = re.compile(rf"[\dNO]{_PRIMES}[a-hH]?{_DASH}|\d[\])]")
_SUBSTITUTED = re.compile(rf"\d{_PRIMES}{_DASH} ?[(\[]*[a-z]{{2}}")
_IN_WORDS = re.compile("[a-z]{3}")
_STEPS = dict.fromkeys("([{", 1) | dict.fromkeys(")]}", -1)
_LONGEST_GLUE, _LONGEST_WORD, _LONGEST_NAME, _SHORTEST_COMPOUNDED = 64, 64, 600, 16
_ENOUGH_WORDS = 3

# The words that follow a name after a space, and what they may follow.
_ALKYLS = r"(?:\S*yl\s){1,2}"
_AFTER_SPACE = [
    (re.compile(before), re.compile(rf"\s(?:{after})(?![^\W_]|{_DASH}[\d(]|\s\w+ase)"))
    for before, after in (
        (r"[a-z]{3}ic$", "acid|anhydride"),
        (r"ic\sacid$", rf"{_ALKYLS}ester|(?:[a-z]+yl)?(?:amide|anilide|hydrazide)|anhydride"),
        (r"(?:al|one|hyde)$", rf"oxime|[a-z]*(?:hydrazone|carbazone)|{_ALKYLS}(?:acetal|ketal)"),
        (r"yl$", r"(?:\S+yl\s)?(?:ether|ketone|sulfoxide|sulfone|(?:di)?sulfide|peroxide)"),
    )
]
_ALKYL_BEFORE = re.compile(
    rf"(?<![^\s(])(?:(?:tert|sec|[nt]){_DASH})?(?:di|tri|iso)?(?:meth|eth|prop|but|benz|all)yl\s\Z",
    re.IGNORECASE,
)
_LINE_BREAK = re.compile(r"(?<=[A-Za-z\d)])[.,;]?[ \t]*\r?\n\s*(?=\S)")
_BEGINS_WITH_LOCANT = re.compile(rf"[(\[]*(?:{_PLACED}|{_DESCRIPTOR})")
# `sodium` waits for its anion, and `6-phosphate` or `3-O-glucoside` for what carries it.
_UNFINISHED = re.compile(r"(?:yl|ylene|ium|ic|ous|zinc|copper|iron)$")
_DEPENDENT = re.compile(
    rf"{_PLACED}*[a-z]+(?:ate|oxide)s?$|\d{_PRIMES}{_DASH}O{_DASH}\S*ide$|\S+ ester$"
)


def whole_name(text: str, start: int, end: int) -> tuple[int, int]:
    """The widest name with balanced brackets that holds this range."""
    if not _IN_WORDS.search(text, start, end):
        return start, end
    best = _closed(text, start, end) or (start, end)
    while end - start < _LONGEST_NAME:
        wider = _earlier_start(text, start, end), _later_end(text, start, end)
        if wider == (start, end):
            break
        start, end = wider
        best = _closed(text, start, end) or best
    return _with_class_words(text, *best)


def separate_names(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The names of a list that has one to a line. A name may also be wrapped over two lines."""
    for gap in _LINE_BREAK.finditer(text, start, end):
        before, after = text[start : gap.start()], text[gap.end() : end].partition("\n")[0].strip()
        is_new = _BEGINS_WITH_LOCANT.match(after) or all(map(is_systematic, (before, after)))
        if is_new and before.isdigit():
            # The number of a table's row.
            start = gap.end()
        elif is_new and _is_finished(before) and not _DEPENDENT.match(after):
            yield start, gap.start()
            start = gap.end()
    yield start, end


def is_unmistakable(name: str) -> bool:
    """Whether it has a locant and so many words of nomenclature that it can be nothing else."""
    words = _WORD.findall(name) if is_systematic(name) else []
    known = sum(map(_is_part, words))
    is_whole = name[-1] not in _DASHES and not name.endswith("ase")
    return is_whole and known >= _ENOUGH_WORDS and 4 * known >= 3 * len(words)


def _is_finished(name: str) -> bool:
    words = _WORD.findall(name)
    is_open = not words or is_prefix(words[-1]) or _UNFINISHED.search(name)
    return not is_open and not _depth(name)


def _is_part(word: str) -> bool:
    return is_chemical_word(word) or is_cut_parent(word) or is_suffix(word)


def _later_end(text: str, start: int, end: int) -> int:
    """Past the next word, if that belongs to the name."""
    if text[end : end + 1] in ",.;" or (text[end] == " " and text[end + 1 : end + 2].isalpha()):
        return end
    word = _WORD.search(text, end, end + _LONGEST_GLUE + _LONGEST_WORD)
    if word and _is_part(word[0]) and (own := _last_word(text, start, end)):
        return word.end() if _binds(own, word, text[start : word.start()]) else end
    return end


def _earlier_start(text: str, start: int, end: int) -> int:
    """At the word before, if that belongs to the name."""
    if start < 2 or (text[start - 1].isspace() and text[start - 2].isalpha()):
        return start
    word = _last_word(text, 0, start)
    if word and _is_part(word[0]) and (own := _WORD.search(text, start, end)):
        return word.start() if _binds(word, own, text[word.end() : end]) else start
    return start


def _last_word(text: str, start: int, end: int) -> re.Match[str] | None:
    # Most words are near, and a search from far back costs more.
    for reach in (_LONGEST_WORD // 3, _LONGEST_WORD + _LONGEST_GLUE):
        if words := list(_WORD.finditer(text, max(start, end - reach), end)):
            return words[-1]
    return None


def _binds(first: re.Match[str], second: re.Match[str], known: str) -> bool:
    """`known` is the name so far, with the glue between the two words."""
    glue = first.string[first.end() : second.start()]
    if len(glue) > _LONGEST_GLUE or not _GLUE.fullmatch(glue):
        return False
    is_open = is_prefix(first[0])
    if re.search(rf"(?<![,{_DASHES}]) ", glue):
        # The space may be the sentence's, so the name must be one that cannot end here.
        is_aside = _depth(glue) > 0 and not first.string[first.start() - 1 : first.start()].strip()
        return is_open and not is_aside and _SUBSTITUTED.search(known) is not None
    if _HAS_LOCANT.search(glue):
        return True
    # So may a hyphen, as in `phenoxyl-hydrogen bond`.
    is_nested = glue[0] in ")]}" or _HAS_LOCANT.search(known) or _depth(known)
    return is_open and bool(is_nested) and not is_suffix(second[0])


def _closed(text: str, start: int, end: int) -> tuple[int, int] | None:
    """With its first locants and its own brackets; None if those do not pair up."""
    # Before a short name they may be a count or a word, as in `43-amino acid` and `anti-cocaine`.
    first = text[start:end].partition(" ")[0]
    if len(first) >= _SHORTEST_COMPOUNDED or _HAS_LOCANT.search(text, start, end):
        leading = _LEADING.search(text, max(start - _LONGEST_GLUE, 0), start)
        start = leading.start() if leading else start
    # A bracket that stays open, or a round one around the whole, is the sentence's.
    while end - start > 2 and _STEPS.get(text[start]) == 1:
        *inner, last = _depths(text[start:end])
        if 0 in inner or not (last or text[start] == "("):
            break
        start, end = start + 1, end - (not last)
    while _depth(text[start:end]) > 0 and _STEPS.get(text[end : end + 1]) == -1:
        end += 1
    return (start, end) if not _depth(text[start:end]) else None


def _depths(name: str) -> list[int]:
    return list(accumulate(_STEPS.get(char, 0) for char in name))


def _depth(name: str) -> int:
    return sum(step * name.count(bracket) for bracket, step in _STEPS.items())


def _with_class_words(text: str, start: int, end: int) -> tuple[int, int]:
    """With `acid`, `oxime` or `methyl ester` after it, and an ester's alkyl before it."""
    for before, after in _AFTER_SPACE:
        if (word := after.match(text, end)) and before.search(text, start, end):
            end = word.end()
    if text.endswith("ate", start, end):
        alkyl = _ALKYL_BEFORE.search(text, max(start - _LONGEST_WORD // 3, 0), start)
        return alkyl.start() if alkyl else start, end
    return start, end
