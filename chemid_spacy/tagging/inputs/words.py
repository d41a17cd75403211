"""Turn a text into the rows that the network reads, one for each word."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.lexicon.arrays import unpack_arrays
from chemid_spacy.lexicon.knowledge import Knowledge
from chemid_spacy.lexicon.medicines import GENERIC
from chemid_spacy.lexicon.usage import Usage
from chemid_spacy.tagging.inputs import columns, features
from chemid_spacy.tagging.inputs.company import Company
from chemid_spacy.tagging.inputs.features import N_PLACES, Rows, places_in
from chemid_spacy.tagging.inputs.pieces import Pieces
from chemid_spacy.tagging.inputs.retyping import Retyping
from chemid_spacy.text.analysis import Analysis
from chemid_spacy.text.spelling import fold_word
from chemid_spacy.text.terms import TERM, term_key
from chemid_spacy.text.words import NEW_PASSAGE, REMEMBERED_WORDS, Words, numbered, packed, unpacked

KNOWLEDGE, PIECES, VECTORS = "knowledge.npz", "pieces.json", "vectors.npz"
_USAGE, _COMPANY = "usage.npz", "company.npz"
# These are known well enough without their company.
_COMMONEST_TERMS = 300
_TERM_COLUMNS = [
    columns.TERM_NUMBER,
    columns.FAMILIARITY,
    columns.SENSE,
    columns.LABELLING,
    columns.TERM_SHAPE,
]
_SHAPES = str.maketrans(
    {chr(code): "X" for code in range(65, 91)}
    | {chr(code): "x" for code in range(97, 123)}
    | dict.fromkeys("0123456789", "0")
)
# An unknown word here may be a misspelt medicine.
_GIVEN = re.compile(
    r" (?:took|taking|prescribed|received|given|treated with|mg(?: of)?) ([a-z]{7,30})\b"
)
_AROUND_TERM = re.compile(f"({TERM.pattern})")
_BEYOND_THREE = re.compile(r"(.)\1*(?=\1{3})")


@dataclass(frozen=True)
class Encoding:
    """`rows` are by word. The network reads `inputs`, in which the words begin at `firsts`."""

    view: Retyping
    rows: Rows
    inputs: Rows
    firsts: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class WordEncoder:
    """With `pieces`, a word's row is repeated for each of its word pieces."""

    usage: Usage
    company: Company
    knowledge: Knowledge
    pieces: Pieces | None = None

    def to_files(self) -> dict[str, bytes]:
        tables = {_USAGE: self.usage.to_bytes(), _COMPANY: self.company.to_bytes()}
        pieces = {PIECES: self.pieces.tokenizer_json.encode()} if self.pieces else {}
        return tables | {KNOWLEDGE: self.knowledge.to_bytes()} | pieces

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "WordEncoder":
        return cls(
            Usage.from_bytes(files[_USAGE]),
            Company.from_bytes(files[_COMPANY]),
            Knowledge.from_bytes(files[KNOWLEDGE]),
            Pieces(files[PIECES].decode()) if PIECES in files else None,
        )

    @property
    def frame(self) -> Rows:
        """The rows that open and close a window."""
        rows = np.zeros((2, columns.N_COLUMNS), dtype=np.int32)
        rows[:, columns.PIECE] = self.pieces.frame if self.pieces else 0
        return rows

    def encode(self, text: str | Analysis) -> Encoding:
        view = Retyping(Analysis.of(text), self.usage.is_common)
        rows = self._word_rows(view)
        if not self.pieces:
            return Encoding(view, rows, rows, np.arange(len(rows)))
        ids, counts = self.pieces.of(view.analysis.words)
        inputs = rows.repeat(counts, axis=0)
        inputs[:, columns.PIECE] = ids
        return Encoding(view, rows, inputs, np.cumsum(counts) - counts)

    def _word_rows(self, view: Retyping) -> Rows:
        words = view.analysis.words
        rows = np.zeros((len(words), columns.N_COLUMNS), dtype=np.int32)
        if not len(words):
            return rows
        known, heads = features.word_features(words, view.analysis.definitions, self.knowledge)
        rows[:, columns.FIRST_WORD_FEATURE : columns.FAMILIARITY] = known
        rows[:, columns.WORD_NUMBER : columns.TERM_SHAPE] = words.rows(_word, self.usage)
        self._describe_terms(rows, words)
        is_whole_term = rows[:, columns.WORD_NUMBER] == rows[:, columns.TERM_NUMBER]
        rows[is_whole_term, columns.WORD_NUMBER] = 0
        rows[:, columns.BEGINS_PASSAGE] = words.gaps == NEW_PASSAGE
        rows[:, columns.MEDICINE] = self.knowledge.medicines.grades(words)
        for given in _GIVEN.finditer(words.text):
            row = rows[words.covering(*given.span(1))[0]]
            if not (row[columns.MEDICINE] or self.usage.terms[given[1]]):
                row[columns.MEDICINE] = GENERIC * self.knowledge.medicines.is_misspelt(given[1])
        for start, end, formula in view.formulas:
            kind = formula.is_certain + 2 * bool(formula.charge)
            _mark(rows[slice(*words.covering(start, end)), columns.IN_FORMULA], kind)
        for start, end, is_solid in view.element_runs:
            _mark(rows[slice(*words.covering(start, end)), columns.ELEMENT_RUN], is_solid)
        short = np.flatnonzero(heads >= 0)
        long_forms = rows[heads[short]]
        rows[short, columns.LONG_FORM_TERM] = long_forms[:, columns.TERM_NUMBER]
        rows[short, columns.LONG_FORM_FAMILIARITY] = long_forms[:, columns.FAMILIARITY]
        rows[short, columns.LONG_FORM_ENDING] = long_forms[:, columns.ENDING]
        rows[short, columns.LONG_FORM_RUN] = -(-long_forms[:, columns.ELEMENT_RUN] // N_PLACES)
        return rows

    def _describe_terms(self, rows: Rows, words: Words) -> None:
        parts = _AROUND_TERM.split(words.text)
        starts = np.cumsum(np.fromiter(map(len, parts), np.int64, len(parts)))[:-1:2]
        numbers, terms = numbered(parts[1::2])
        places: NDArray[np.int64] = starts.searchsorted(words.starts, "right") - 1
        described = unpacked([_term(term, self.usage) for term in numbers])
        rows[:, _TERM_COLUMNS] = described[terms[places]]
        known = described[:, 0]
        are_names = np.array([not term.isdigit() and term[0].isalnum() for term in numbers])
        are_names &= (known == 0) | (known > _COMMONEST_TERMS)
        rows[:, columns.COMPANY] = self.company.grades(known[terms], terms, are_names)[
            terms[places]
        ]
        counts = np.log2(np.bincount(terms)).clip(max=columns.N_COUNTS - 1)
        rows[:, columns.COUNT] = counts[terms[places]]
        rows[1:, columns.CONTINUES] = np.diff(places) == 0


def read_encoder(folder: Path) -> WordEncoder:
    """From what the workflow's `words` step wrote."""
    return WordEncoder.from_files({file.name: file.read_bytes() for file in folder.iterdir()})


def read_vectors(folder: Path) -> NDArray[np.float32]:
    return unpack_arrays((folder / VECTORS).read_bytes())["vectors"]


def _mark(column: Rows, kind: int) -> None:
    column[:] = 1 + kind * N_PLACES + places_in(len(column))


@lru_cache(maxsize=REMEMBERED_WORDS)
def _term(term: str, usage: Usage) -> bytes:
    shape = _BEYOND_THREE.sub("", term_key(term).translate(_SHAPES))
    return packed(
        *usage.look_up(term),
        usage.sense(term),
        usage.labelling(term),
        _hash(shape[:12], columns.TERM_SHAPE),
    )


@lru_cache(maxsize=REMEMBERED_WORDS)
def _word(word: str, usage: Usage) -> bytes:
    key = term_key(word)
    folded = fold_word(key)
    affixes = (folded[:3], folded[:5], key[-2:].lower(), folded[-3:], folded[-5:])
    return packed(
        usage.look_up(word)[0],
        _hash(folded, 0),
        *(_hash(affix, n) if len(affix) < len(folded) else 0 for n, affix in enumerate(affixes, 1)),
    )


def _hash(text: str, kind: int) -> int:
    return 1 + crc32(text.encode(errors="replace"), kind) % (columns.N_HASHES - 1)
