"""What each notation gives, and the pieces of pattern that they share."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from chemid_spacy.chemistry.compositions import Composition
from chemid_spacy.chemistry.symbols import ELEMENTS

DASH = "[-‐‑‒–−]"
SPACE = "[ \xa0\u2009\u200a\u202f]"
BEGINS, ENDS = r"(?<![^\W_])", r"(?![^\W_])"
SYMBOL = "(?:{})".format("|".join(sorted(ELEMENTS, key=len, reverse=True)))
_MAX_REACH = 60


class Written(NamedTuple):
    """Where a notation stands. Unless it `is_sure`, it only widens a mention that was tagged.

    One that `may_go_on` can be a part of any longer mention, as a solid is of a composite.
    """

    start: int
    end: int
    is_sure: bool = True
    may_go_on: bool = False


class Meaning(NamedTuple):
    """The concepts that have these `names`, or the one that has this `composition`.

    `formula` and `charge` are those of what was written. A concept whose heading shows the
    `isotope` is the very substance, whatever `match` says.
    """

    names: tuple[str, ...]
    match: str
    formula: str | None = None
    charge: int = 0
    isotope: str | None = None
    composition: Composition | None = None


def table(entries: str) -> dict[str, str]:
    """`key value; key value`, where keys that share a value are joined by `|`."""
    pairs = (entry.split() for entry in entries.split(";"))
    return {key: " ".join(value) for keys, *value in pairs for key in keys.split("|")}


def around(sign: re.Pattern[str], whole: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    """The matches of `whole` that hold a `sign`, which is far cheaper to search a text for."""
    reached = 0
    for at in (found.start() for found in sign.finditer(text)):
        if at >= reached:
            start, end = max(at - _MAX_REACH, reached), at + 3 * _MAX_REACH
            for found in whole.finditer(text, start, end):
                if found.start() > at:
                    break
                if at < found.end() and found.end() < end:
                    reached = found.end()
                    yield found
                    break
