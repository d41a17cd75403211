"""Show the network a text as its training articles would have typed it."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from chemid_spacy.chemistry.element_runs import find_element_runs
from chemid_spacy.chemistry.formula_spans import FormulaSpan, find_formulas
from chemid_spacy.tagging.bio import TaggedSpan
from chemid_spacy.text.analysis import Analysis
from chemid_spacy.text.spelling import MARKUP, without_markup
from chemid_spacy.text.words import Words

_LOOSE = re.compile(r"[\s_^]|\([\d+·•.*−-]")
_CAPITALS = re.compile(r"[A-Z](?<![^\W_].)[A-Z]+(?:[,:]?[ -](?:[A-Z]+|\d+)(?![^\W_]))+")
_WORD = re.compile("[A-Z]+")
_SMALL_WORDS = frozenset(
    "A AN AND ARE AS AT BE BUT BY CAN FOR HE IN IS IT ITS NO NOT OF ON OR THE TIN TO WAS".split()
)
# Retyping costs a second reading of the article, which these headings do not repay.
_USUAL_HEADINGS = frozenset(
    """ANALYSIS AUTHOR AVAILABILITY BACKGROUND CONCLUSION CONCLUSIONS CONFLICT CONFLICTS
    CONTRIBUTIONS DATA DESIGN DISCUSSION EXPERIMENTAL FIGURES INFORMATION INTEREST MATERIAL
    MATERIALS METHODS PATIENTS PROCEDURES RESULTS SECTION STATEMENT STATISTICAL STUDY
    SUPPLEMENTARY SUPPORTING TABLES""".split()
)
_LONGEST_ACRONYM = 5


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class Retyping:
    """`analysis`, `formulas` and `element_runs` are those of the retyped text."""

    def __init__(self, analysis: Analysis, is_word: Callable[[str], bool]) -> None:
        self.analysis, self._steps = analysis, list[_Edited]()
        self._edit(_markup_edits(self.analysis.text))
        self._edit(_heading_edits(self.analysis.text, is_word))
        self.formulas = list(find_formulas(self.analysis.text))
        if self._edit(_formula_edits(self.analysis.text, self.formulas)):
            self.formulas = list(find_formulas(self.analysis.text))
        self.element_runs = list(find_element_runs(self.analysis.text))

    def original(self, start: int, end: int) -> tuple[int, int]:
        """A range of the retyped text, in the text as it was typed."""
        for step in reversed(self._steps):
            start, end = step.original(start, end)
        return start, end

    def typed_words(self) -> Words:
        """The retyped text's words, with their places in the text as it was typed."""
        words = self.analysis.words
        if not self._steps:
            return words
        places = map(self.original, words.starts.tolist(), words.ends.tolist())
        starts, ends = np.array(list(places), np.int64).reshape(-1, 2).T.copy()
        return replace(words, starts=starts, ends=ends)

    def placed(self, spans: Iterable[TaggedSpan]) -> Iterator[TaggedSpan]:
        """The spans in the text as it was typed. Of two inside one edit, the first takes it."""
        reached = 0
        for span in spans:
            start, end = self.original(span.start, span.end)
            if start >= reached:
                reached = end
                yield span._replace(start=start, end=end)

    def _edit(self, edits: Iterable[Edit]) -> bool:
        if edits := list(edits):
            self._steps.append(_Edited(self.analysis.text, edits))
            self.analysis = Analysis(self._steps[-1].text)
        return bool(edits)


class _Edited:
    """A text after edits that do not overlap, and the way back to its own offsets."""

    def __init__(self, original: str, edits: Iterable[Edit]) -> None:
        self._edits, self._starts, self._ends = sorted(edits), list[int](), list[int]()
        parts, position, length = [], 0, 0
        for start, end, text in self._edits:
            parts += [original[position:start], text]
            self._starts.append(length + start - position)
            position, length = end, self._starts[-1] + len(text)
            self._ends.append(length)
        self.text = "".join([*parts, original[position:]])

    def original(self, start: int, end: int) -> tuple[int, int]:
        """A span that touches an edit takes in all of it."""
        first, last = bisect_right(self._starts, start) - 1, bisect_left(self._starts, end) - 1
        if first >= 0:
            past = start - self._ends[first]
            start = self._edits[first].start if past < 0 else self._edits[first].end + past
        if last >= 0:
            end = self._edits[last].end + max(end - self._ends[last], 0)
        return start, end


def _markup_edits(text: str) -> Iterator[Edit]:
    """`&alpha;` and `<sub>2</sub>`, left over from HTML."""
    for found in MARKUP.finditer(text) if "&" in text or "<" in text else ():
        if (letters := without_markup(found[0])) != found[0]:
            yield Edit(*found.span(), letters)


def _formula_edits(text: str, formulas: Iterable[FormulaSpan]) -> Iterator[Edit]:
    """`SO(2)` and `Fe 2 O 3`."""
    for start, end, formula in formulas:
        is_credible = formula.is_certain or len(formula.atoms) == 1
        if is_credible and _LOOSE.search(text, start, end):
            yield Edit(start, end, formula.anhydrous)


def _heading_edits(text: str, is_word: Callable[[str], bool]) -> Iterator[Edit]:
    """Words in capitals lose them, but not what the rest of the text writes in capitals too."""
    runs = [run for run in _CAPITALS.finditer(text) if _is_prose(_WORD.findall(run[0]), is_word)]
    if not runs:
        return
    acronyms = set(_WORD.findall(_Edited(text, (Edit(*run.span(), " ") for run in runs)).text))
    for run in runs:
        for found in _WORD.finditer(text, *run.span()):
            word = found[0]
            is_plain = word in _SMALL_WORDS or _is_long_word(word, is_word)
            if is_plain and len(word) > 1 and word not in acronyms:
                yield Edit(
                    *found.span(), word.lower() if found.start() > run.start() else word.title()
                )


def _is_prose(words: list[str], is_word: Callable[[str], bool]) -> bool:
    long_words = [word for word in words if _is_long_word(word, is_word)]
    return len(words) > 1 and not _USUAL_HEADINGS.issuperset(long_words)


def _is_long_word(word: str, is_word: Callable[[str], bool]) -> bool:
    return len(word) > _LONGEST_ACRONYM or (len(word) > 3 and is_word(word.lower()))
