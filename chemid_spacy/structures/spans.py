"""Tell where a mention is only a piece of a name, and what the whole name may be."""

import re
from collections.abc import Iterator, Mapping

from chemid_spacy.structures.opsin import MAX_NAME_LENGTH

Place = tuple[int, int]

_HYPHEN = "[-‐‑–−]"
# What stands just before or after a mention that was cut out of a longer name.
_PIECE_BEFORE = re.compile(
    rf"(?:(?<![\w.])(?:\d\d?[a-zH]?|[DLNOSRomp]|[α-ω]|cis|trans|tert|sec)[′']*{_HYPHEN}\s?"
    rf"|[\w′'+±-][)\]}}]{_HYPHEN}?|(?:yl|oxy|oro|omo|odo|ino|tro|ano){_HYPHEN}?)\Z"
)
_PIECE_AFTER = re.compile(
    rf"{_HYPHEN}\s?(?:\d[\da-c,′']*H?|[NOS]|[α-ω]){_HYPHEN}|{_HYPHEN}?yl|{_HYPHEN}d\d"
    rf"|{_HYPHEN}?[(\[][^\s()\[\]]+[)\]]{_HYPHEN}?[a-z\d]"
)
_LOCANTS = re.compile(r"(?<![\w.])(?:\d\d?[′']*, ?)+\Z")
# Words of a name that may stand apart from the rest.
_WORD_BEFORE = re.compile(r"(?<!\S)\S+(?:yl|ylene|[a-z]ic acid)[)\]]?\s\Z")
_WORD_AFTER = re.compile(
    r"\s(?:\S*(?:yl|ylene)\s){0,3}(?:[\w,′']{1,9}-){0,3}[^\s,;/]{0,30}?"
    r"(?:ester|ether|ketone|oxime|azone|acetal|ketal|anhydride|[a-z]ide|lactone|lactam|acid)"
    r"(?![\w-])"
)
_SPACE = re.compile(r"[^\S\n]|\n(?!\n)")
_GLUED = re.compile(rf"(?:\S|(?<={_HYPHEN})\s(?!\n|(?:and|or|to)\b))*")
_CLOSERS = {")": "(", "]": "[", "}": "{"}
_MAX_WORDS = 3


def is_cut(text: str, start: int, end: int) -> bool:
    before = _PIECE_BEFORE.search(text, max(start - 8, 0), start)
    return bool(before or _PIECE_AFTER.match(text, end))


def wider_places(
    text: str, place: Place, ends: Mapping[int, int], starts: Mapping[int, int]
) -> list[Place]:
    """The longest first. `ends` has each mention's end by its start, and `starts` the reverse."""
    start, end = _whole_word(text, *place) if is_cut(text, *place) else place
    lefts, rights = [start], [end]
    if text[start].isdigit() and (locants := _LOCANTS.search(text, max(start - 20, 0), start)):
        lefts.append(locants.start())
    for _ in range(_MAX_WORDS):
        left, right = lefts[-1], rights[-1]
        if left - 1 in starts and _SPACE.fullmatch(text[left - 1]):
            lefts.append(_whole_word(text, starts[left - 1], left - 1)[0])
        elif text.endswith(("l ", "ene ", "acid ", ") ", "l\n"), 0, left):
            word = _WORD_BEFORE.search(text, max(left - 200, 0), left)
            lefts += [word.start()] if word else []
        if right + 1 in ends and _SPACE.fullmatch(text[right]):
            rights.append(_whole_word(text, right + 1, ends[right + 1])[1])
        elif word := _WORD_AFTER.match(text, right):
            rights += [word.end()] * ("\n\n" not in word[0])
        if (left, right) == (lefts[-1], rights[-1]):
            break
    places = {each for a in lefts for b in rights for each in _trimmed(text, a, b)} - {place}
    wider = (p for p in places if p[0] <= place[0] and place[1] <= p[1] <= p[0] + MAX_NAME_LENGTH)
    return sorted(wider, key=lambda each: (each[0] - each[1], each[0]))


def _whole_word(text: str, start: int, end: int) -> Place:
    before = text[max(start - MAX_NAME_LENGTH, 0) : start]
    glued = re.match(rf"(?:\S|\s(?={_HYPHEN}\S))*", before[::-1])
    after = _GLUED.match(text, end, end + MAX_NAME_LENGTH)
    return start - (glued.end() if glued else 0), after.end() if after else end


def _trimmed(text: str, start: int, end: int) -> Iterator[Place]:
    """Without the sentence's punctuation and brackets, and then without a label stuck to it."""
    while start < end:
        name = text[start:end]
        opened = {a: name.count(a) - name.count(b) for b, a in _CLOSERS.items()}
        if name[-1] in ".,;:\"”’'" or opened.get(_CLOSERS.get(name[-1], ""), 0) < 0:
            end -= 1
        elif name[0] in "\"“‘'" or opened.get(name[0], 0) > 0:
            start += 1
        elif name[0] == _CLOSERS.get(name[-1]) and _is_enclosed(name):
            start, end = start + 1, end - 1
        else:
            label = re.search(r"\(\d{1,3}[a-z]{0,2}\)\Z", name)
            yield start, start + label.start() if label else end
            return


def _is_enclosed(name: str) -> bool:
    depth = 0
    for character in name[:-1]:
        depth += (character == name[0]) - (character == name[-1])
        if not depth:
            return False
    return True
