"""Turn a text into the rows that the recurrent network reads, one for each word."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.chemistry.formula_spans import FormulaSpan, find_formulas
from chemid_spacy.lexicon.knowledge import Knowledge
from chemid_spacy.lexicon.usage import N_FAMILIARITIES, N_SENSES, Usage
from chemid_spacy.tagging import features
from chemid_spacy.tagging.company import Company
from chemid_spacy.tagging.encoding import (
    CONTINUES,
    FEATURE_SIZES,
    FIRST_WORD_FEATURE,
    KNOWLEDGE,
    Encoding,
)
from chemid_spacy.tagging.features import N_PLACES, Rows, places_in
from chemid_spacy.text.analysis import Analysis
from chemid_spacy.text.spelling import fold_word
from chemid_spacy.text.terms import TERM, term_key
from chemid_spacy.text.words import NEW_PASSAGE, Words, numbered

_N_COUNTS = 6
# A row begins as a word piece's does, with terms in place of pieces. More features follow.
TERM_NUMBER, LONG_FORM_TERM = range(2)
_FIRST_ADDED = FIRST_WORD_FEATURE + len(features.COLUMN_SIZES)
FAMILIARITY, SENSE, IN_FORMULA, LONG_FORM_FAMILIARITY, COUNT, BEGINS_PASSAGE, WORD_NUMBER = range(
    _FIRST_ADDED, _FIRST_ADDED + 7
)
SIZES = (*FEATURE_SIZES, N_FAMILIARITIES, N_SENSES, 1 + 4 * N_PLACES, N_FAMILIARITIES, _N_COUNTS, 2)
OFFSETS = np.cumsum([0, *SIZES[:-1]])
# Then come hashes: of the word, of five of its affixes, and of these two.
WHOLE_WORD = WORD_NUMBER + 1
TERM_SHAPE, LONG_FORM_ENDING = range(WHOLE_WORD + 6, WHOLE_WORD + 8)
# Only the judge reads these.
COMPANY, LABELLING, N_COLUMNS = range(LONG_FORM_ENDING + 1, LONG_FORM_ENDING + 4)
N_HASHES = 1 << 16

VECTOR_COLUMNS = [TERM_NUMBER, LONG_FORM_TERM, WORD_NUMBER]
FEATURE_COLUMNS = slice(CONTINUES, WORD_NUMBER)
HASH_COLUMNS = slice(WHOLE_WORD, COMPANY)

_USAGE, _COMPANY = "usage.npz", "company.npz"
# These are known well enough without their company.
_COMMONEST_TERMS = 300
_ENDING = WHOLE_WORD + 4
_SHAPES = str.maketrans(
    {chr(code): "X" for code in range(65, 91)}
    | {chr(code): "x" for code in range(97, 123)}
    | dict.fromkeys("0123456789", "0")
)
_AROUND_TERM = re.compile(f"({TERM.pattern})")
_LONG_RUN = re.compile(r"(.)\1{3,}")


class WordEncoder:
    # The rows that open and close a window.
    frame: Rows = np.zeros((2, N_COLUMNS), dtype=np.int32)

    def __init__(self, usage: Usage, company: Company, knowledge: Knowledge) -> None:
        self.usage = usage
        self.company = company
        self.knowledge = knowledge

    def to_files(self) -> dict[str, bytes]:
        tables = {_USAGE: self.usage.to_bytes(), _COMPANY: self.company.to_bytes()}
        return tables | {KNOWLEDGE: self.knowledge.to_bytes()}

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "WordEncoder":
        if _COMPANY not in files:
            raise ValueError(f"this tagger has no {_COMPANY}: start again from the shipped one")
        usage, company = Usage.from_bytes(files[_USAGE]), Company.from_bytes(files[_COMPANY])
        return cls(usage, company, Knowledge.from_bytes(files[KNOWLEDGE]))

    def encode(
        self, text: str | Analysis, formulas: Iterable[FormulaSpan] | None = None
    ) -> Encoding:
        """`formulas` are the text's, if they have been found already."""
        analysis = Analysis.of(text)
        words = analysis.words
        rows = np.zeros((len(words), N_COLUMNS), dtype=np.int32)
        if not len(words):
            return Encoding(words, rows, np.arange(0))
        known, heads = features.word_features(words, analysis.definitions, self.knowledge)
        rows[:, FIRST_WORD_FEATURE:_FIRST_ADDED] = known
        rows[:, WORD_NUMBER:TERM_SHAPE] = words.mapped(lambda w: _word(w, self.usage), np.int32)
        self._describe_terms(rows, words)
        rows[rows[:, WORD_NUMBER] == rows[:, TERM_NUMBER], WORD_NUMBER] = 0
        rows[:, BEGINS_PASSAGE] = words.gaps == NEW_PASSAGE
        for start, end, formula in find_formulas(analysis.text) if formulas is None else formulas:
            first, last = words.covering(start, end)
            kind = formula.is_certain + 2 * bool(formula.charge)
            rows[first:last, IN_FORMULA] = 1 + kind * N_PLACES + places_in(last - first)
        short = np.flatnonzero(heads >= 0)[:, None]
        rows[short, [LONG_FORM_TERM, LONG_FORM_FAMILIARITY, LONG_FORM_ENDING]] = rows[
            heads[short], [TERM_NUMBER, FAMILIARITY, _ENDING]
        ]
        return Encoding(words, rows, np.arange(len(words)))

    def is_one_piece(self, word: str) -> bool:
        """Whether it is a common word."""
        return self.usage.is_common(word)

    def spell(self, rows: Rows) -> tuple[list[str], list[int]]:
        """Rows keep no letters, so each word is written as the number of its term."""
        return list(map(str, rows[:, TERM_NUMBER].tolist())), list(range(len(rows)))

    def _describe_terms(self, rows: Rows, words: Words) -> None:
        parts = _AROUND_TERM.split(words.text)
        starts = np.cumsum(np.fromiter(map(len, parts), np.int64, len(parts)))[:-1:2]
        numbers, terms = numbered(parts[1::2])
        places: NDArray[np.int64] = starts.searchsorted(words.starts, "right") - 1
        described = np.array([_term(term, self.usage) for term in numbers])
        rows[:, [TERM_NUMBER, FAMILIARITY, SENSE, LABELLING, TERM_SHAPE]] = described[terms[places]]
        known = described[:, 0]
        are_names = np.array([not term.isdigit() and term[0].isalnum() for term in numbers])
        are_names &= (known == 0) | (known > _COMMONEST_TERMS)
        rows[:, COMPANY] = self.company.grades(known[terms], terms, are_names)[terms[places]]
        rows[:, COUNT] = np.log2(np.bincount(terms)).clip(max=_N_COUNTS - 1)[terms[places]]
        rows[1:, CONTINUES] = np.diff(places) == 0


@lru_cache(maxsize=1 << 13)
def _term(term: str, usage: Usage) -> tuple[int, ...]:
    shape = _LONG_RUN.sub(r"\1\1\1", term_key(term).translate(_SHAPES))
    return (
        *usage.look_up(term),
        usage.sense(term),
        usage.labelling(term),
        _hash(shape[:12], TERM_SHAPE),
    )


@lru_cache(maxsize=1 << 13)
def _word(word: str, usage: Usage) -> tuple[int, ...]:
    key = term_key(word)
    folded = fold_word(key)
    affixes = (folded[:3], folded[:5], key[-2:].lower(), folded[-3:], folded[-5:])
    return (
        usage.look_up(word)[0],
        _hash(folded, 0),
        *(_hash(affix, n) if len(affix) < len(folded) else 0 for n, affix in enumerate(affixes, 1)),
    )


def _hash(text: str, kind: int) -> int:
    return 1 + crc32(text.encode(errors="replace"), kind) % (N_HASHES - 1)
