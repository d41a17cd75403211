"""Gather what a whole article says for and against each candidate.

A saved judge reads these columns by position, so a new one goes at the end of `facts`.
"""

import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from chemid_spacy.lexicon.gazetteer import N_KINDS
from chemid_spacy.lexicon.likeness import N_GRADES
from chemid_spacy.lexicon.medicines import N_MEDICINE_GRADES
from chemid_spacy.lexicon.usage import chemical_share
from chemid_spacy.tagging import heads
from chemid_spacy.tagging.inputs import columns, features
from chemid_spacy.tagging.inputs.columns import FIRST_WORD_FEATURE
from chemid_spacy.tagging.inputs.company import N_COMPANIES
from chemid_spacy.tagging.inputs.features import FIRST, LAST, SINGLE, Rows
from chemid_spacy.tagging.inputs.windows import Floats
from chemid_spacy.tagging.judge.candidates import Candidates, Indexes, phrase_key
from chemid_spacy.text.abbreviations import Definition, singular
from chemid_spacy.text.words import GLUED

Column = NDArray[np.floating] | NDArray[np.integer] | NDArray[np.bool_]
_ABSENT = -1.0
_NUMBER = re.compile(r"\d+")
_JOINS_LIST = frozenset({",", "and", "or", "/", "(", "+"})
_HYPHENS = frozenset("-‐‑–")


def gather_evidence(
    candidates: Candidates, definitions: Iterable[Definition], rows: Rows, probabilities: Floats
) -> Floats:
    """A row for each candidate. `probabilities` are by word, head and tag."""
    names = candidates.names
    keys = list(map(phrase_key, names))
    phrases = _Groups(keys)
    chemical = probabilities[..., heads.CHEMICAL_TAGS].sum(axis=-1)
    other = probabilities[..., heads.OTHER_TAGS].sum(axis=-1)
    inside = np.append(probabilities[:, heads.NLM_CHEM, 2].astype(np.float64), 0.0)
    firsts, ends = candidates.firsts, candidates.ends

    begins = probabilities[firsts, heads.NLM_CHEM, 1]
    goes_on = _reduced(np.minimum, inside, firsts + 1, ends, 1)
    own = np.minimum.reduce([begins, goes_on, 1 - inside[ends]])
    # An occurrence inside a longer name says little about the phrase alone.
    freedom = 1.02 - np.maximum(inside[firsts], inside[ends])
    shared = phrases.mean(own, freedom)
    covered = _reduced(np.minimum, chemical[:, heads.NLM_CHEM], firsts, ends, 1)
    opinions = [
        _reduced(np.add, kind[:, head], firsts, ends, 0) / (ends - firsts)
        for head in (heads.CHEMDNER, heads.BC5CDR)
        for kind in (chemical, other)
    ]
    chances = [
        *(own, covered, begins, goes_on, inside[firsts], inside[ends], *opinions),
        *(shared, phrases.most(own), phrases.most(opinions[0])),
        *map(phrases.mean, (own, covered, candidates.are_tagged, *opinions)),
        *_long_forms(candidates, names, definitions, chemical[:, 0], other[:, heads.CHEMDNER]),
        _series(keys, phrases, shared),
        *_list_neighbours(candidates, phrases, shared),
    ]
    facts = [
        candidates.are_tagged,
        phrases.mean(_log_odds(own), freedom),
        np.log(phrases.sizes),
        *_rivals(candidates, phrases, shared),
        *_hyphens(candidates, phrases),
        *_spelling(candidates, names),
        *_listings(rows[firsts], rows[ends - 1], ends - firsts == 1),
        *_other_heads(probabilities, candidates, phrases),
        *(rows[firsts, columns.MEDICINE] == grade for grade in range(1, N_MEDICINE_GRADES)),
        rows[firsts, columns.ELEMENT_RUN] > 0,
        rows[firsts, columns.LONG_FORM_RUN] > 0,
        np.full(len(names), np.log(len(rows))),
    ]
    return np.array([*chances, *_log_odds(np.array(chances)), *facts], np.float32).T.copy()


class _Groups:
    """Each statistic gives every candidate the value of its group."""

    def __init__(self, keys: Iterable[str]) -> None:
        numbers: dict[str, int] = {}
        self.numbers = np.array([numbers.setdefault(key, len(numbers)) for key in keys])
        self.sizes = np.bincount(self.numbers)[self.numbers]

    def total(self, values: ArrayLike) -> Column:
        return np.bincount(self.numbers, values)[self.numbers]

    def mean(self, values: Column, weights: Column | None = None) -> Column:
        if weights is None:
            return self.total(values) / self.sizes
        return self.total(values * weights) / np.maximum(self.total(weights), 1e-6)

    def most(self, values: Column) -> Column:
        greatest = np.zeros(len(values))
        np.maximum.at(greatest, self.numbers, values)
        return greatest[self.numbers]


def _reduced(how: np.ufunc, values: Column, firsts: Indexes, ends: Indexes, empty: int) -> Column:
    edges = np.array([firsts, ends]).T.ravel()
    reduced = how.reduceat(np.concatenate([values, np.array([empty], np.float64)]), edges)
    return np.where(ends > firsts, reduced[::2], empty)


def _log_odds(chances: Column) -> Column:
    clipped = np.minimum(np.maximum(chances, 1e-4), 1 - 1e-4)
    return np.where(chances == _ABSENT, 0, np.log(clipped / (1 - clipped)))


def _other_heads(probabilities: Floats, candidates: Candidates, phrases: _Groups) -> list[Column]:
    """Whether the other guidelines have exactly this span, here and at the phrase's other uses."""
    firsts, ends, found = candidates.firsts, candidates.ends, []
    for head in (heads.CHEMDNER, heads.BC5CDR):
        inside = np.append(probabilities[:, head, 2].astype(np.float64), 0.0)
        goes_on = _reduced(np.minimum, inside, firsts + 1, ends, 1)
        exact = np.minimum.reduce([probabilities[firsts, head, 1], goes_on, 1 - inside[ends]])
        found += [_log_odds(exact), _log_odds(phrases.mean(exact))]
    return found


def _long_forms(
    candidates: Candidates,
    names: list[str],
    definitions: Iterable[Definition],
    chemical: Floats,
    gene: Floats,
) -> Floats:
    """What the network made of the words that a short form stands for."""
    meanings = {}
    for definition in definitions:
        first, end = candidates.words.covering(definition.long_start, definition.long_end)
        if len(words := chemical[first:end]):
            meaning = (definition.aligned, words[-1], words.mean(), words.max(), gene[end - 1])
            meanings[singular(definition.short)] = meaning
    return np.array([meanings.get(singular(name), (_ABSENT,) * 5) for name in names], "f").T


def _series(keys: list[str], phrases: _Groups, shared: Column) -> Column:
    """The other phrases that differ only in their numbers, as UBP141 and UBP512 do."""
    series = _Groups(_NUMBER.sub("0", key) for key in keys)
    others = np.round(series.total(1 / phrases.sizes)) - 1
    mean = (series.total(shared / phrases.sizes) - shared) / np.maximum(others, 1)
    return np.where(others > 0, mean, _ABSENT)


def _list_neighbours(candidates: Candidates, phrases: _Groups, shared: Column) -> list[Column]:
    """The items beside it in a list: here, and wherever else the phrase stands in one."""
    firsts, ends = candidates.firsts, candidates.ends
    joins = np.append(candidates.words.mapped(_JOINS_LIST.__contains__, bool), False)
    beginning, ending = np.zeros((2, len(joins) + 2))
    np.maximum.at(beginning, firsts, shared)
    np.maximum.at(ending, ends - 1, shared)
    # Two words join the items in `A, B, and C`.
    is_double = joins & np.roll(joins, -1)
    previous, following = firsts - 2 - is_double[firsts - 2], ends + 1 + is_double[ends]
    before = np.where(joins[firsts - 1], ending[previous], _ABSENT)
    here = np.maximum(before, np.where(joins[ends], beginning[following], _ABSENT))
    is_listed = here != _ABSENT
    return [here, np.where(phrases.total(is_listed), phrases.mean(here, is_listed), _ABSENT)]


def _rivals(candidates: Candidates, phrases: _Groups, shared: Column) -> Floats:
    """Of the best longer and shorter candidates that overlap: the chance, and how much commoner."""
    firsts, ends = candidates.firsts.tolist(), candidates.ends.tolist()
    chances, counts = shared.tolist(), np.log(phrases.sizes).tolist()
    longer, shorter = ([(_ABSENT, 0.0)] * len(firsts) for _ in range(2))
    for one, reach in enumerate(candidates.firsts.searchsorted(candidates.ends).tolist()):
        for two in range(one + 1, reach):
            is_shorter = ends[one] - firsts[one] < ends[two] - firsts[two]
            short, long = (one, two) if is_shorter else (two, one)
            longer[short] = max(longer[short], (chances[long], counts[long] - counts[short]))
            shorter[long] = max(shorter[long], (chances[short], counts[short] - counts[long]))
    return np.column_stack([longer, shorter]).T


def _hyphens(candidates: Candidates, phrases: _Groups) -> list[Column]:
    """A phrase that always has a hyphen beside it is a part of a name."""
    words, firsts, ends = candidates.words, candidates.firsts, candidates.ends
    is_glued = np.append(words.gaps == GLUED, False)
    is_hyphen = np.append(words.mapped(_HYPHENS.__contains__, bool), False)
    sides = [is_glued[firsts] & is_hyphen[firsts - 1], is_glued[ends] & is_hyphen[ends]]
    return [*sides, *map(phrases.mean, sides)]


def _spelling(candidates: Candidates, names: list[str]) -> list[Column]:
    counted = {n: (len(n), sum(map(str.isupper, n)), sum(map(str.isdigit, n))) for n in set(names)}
    lengths, capitals, digits = np.array([counted[name] for name in names]).T
    n_words = candidates.ends - candidates.firsts
    return [np.log(lengths), np.log(n_words), capitals / lengths, digits / lengths]


def _company(grades: Column) -> Column:
    """A term too common to have a grade counts for neither side."""
    return np.where(grades > 0, grades, N_COMPANIES // 2)


def _listings(first: Rows, last: Rows, is_one_word: NDArray[np.bool_]) -> list[Column]:
    """What the lexicon and other articles say of its first and last words."""
    opening, closing = first[:, FIRST_WORD_FEATURE:], last[:, FIRST_WORD_FEATURE:]

    def is_whole(first_place: Column, last_place: Column) -> Column:
        is_single = is_one_word & (first_place == SINGLE)
        return is_single | ((first_place == FIRST) & (last_place == LAST))

    def place(rows: Rows, column: int) -> Column:
        return np.where(rows[:, column] > 0, rows[:, column] // N_KINDS, -1)

    tables, chemical = (features.NAME, features.SYMBOL), features.CHEMICAL_NAME
    kinds = closing[:, [*tables, features.LONG_FORM_NAME]].T
    return [
        *((each >> bit) & 1 for each in kinds for bit in range(N_KINDS.bit_length() - 1)),
        *(is_whole(place(opening, table), place(closing, table)) for table in tables),
        is_whole(opening[:, chemical] - 1, closing[:, chemical] - 1),
        *(closing[:, [features.LIKENESS, features.LONG_FORM_LIKENESS]].T / N_GRADES),
        last[:, columns.IN_FORMULA] > 0,
        first[:, columns.TERM_NUMBER] == 0,
        first[:, columns.SENSE] > 0,
        chemical_share(first[:, columns.SENSE]),
        *(_company(each[:, columns.COMPANY]) for each in (first, last)),
        *(each[:, columns.LABELLING] for each in (first, last)),
        np.minimum(first[:, columns.LABELLING], last[:, columns.LABELLING]) > 0,
    ]
