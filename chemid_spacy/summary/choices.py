"""What a summary counts. The command needs these before it loads spaCy."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from chemid_spacy.formats.sections import section_of

_GAP = r"[\s\-\u2010-\u2015]+"


class Grouping(StrEnum):
    CHEMICAL = "chemical"
    CLASS = "class"
    PAIR = "pair"
    COMPOUND = "compound"


PLURALS = {grouping: f"{grouping}s" for grouping in Grouping} | {Grouping.CLASS: "classes"}


@dataclass(frozen=True)
class Selection:
    """The mentions that count: those in one of the sections, and near one of the phrases.

    `where` are columns with a value that the paper must have. `drugs` keeps only medicines.
    """

    sections: tuple[str, ...] = ()
    near: tuple[str, ...] = ()
    where: tuple[tuple[str, str], ...] = ()
    drugs: bool = False

    @cached_property
    def section_types(self) -> set[str]:
        """`Discussion` stands for `DISCUSS`."""
        return {kind for name in self.sections for kind in (name.upper(), section_of(name)) if kind}

    @cached_property
    def phrases(self) -> re.Pattern[str]:
        """Whole words in any letter case, parted by spaces or hyphens. `*` ends a word's stem."""
        words = (map(re.escape, filter(None, re.split(_GAP, phrase))) for phrase in self.near)
        either = "|".join(_GAP.join(each) for each in words).replace(r"\*", r"\w*")
        return re.compile(rf"(?<!\w)(?:{either})(?!\w)", re.IGNORECASE)
