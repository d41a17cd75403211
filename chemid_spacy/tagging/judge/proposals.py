"""The spans that a grammar or the lexicon speaks for, with the log-odds that this adds."""

import re
from collections.abc import Iterator
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.chemistry.citations import is_cited
from chemid_spacy.chemistry.formulas import Formula
from chemid_spacy.chemistry.look_alikes import is_beside
from chemid_spacy.chemistry.morphemes import is_chemical_word
from chemid_spacy.chemistry.nomenclature import is_unmistakable
from chemid_spacy.chemistry.notations import find_notations
from chemid_spacy.chemistry.notations.solids import is_doped, short_forms
from chemid_spacy.chemistry.phrases import is_systematic
from chemid_spacy.lexicon.gazetteer import DESCRIPTOR_CHEMICAL, SUPPLEMENT_CHEMICAL
from chemid_spacy.lexicon.medicines import AMBIGUOUS, BRAND, CODE, GENERIC, STEM
from chemid_spacy.tagging.inputs import columns, features
from chemid_spacy.tagging.inputs.features import FIRST, LAST, SINGLE, Rows
from chemid_spacy.tagging.inputs.retyping import Retyping
from chemid_spacy.tagging.inputs.windows import Floats
from chemid_spacy.tagging.judge.candidates import Candidates, Indexes
from chemid_spacy.text.words import GLUED, Words, word_texts

Place = tuple[int, int]
# No opinion of the judge's outweighs the first. It can refuse the others.
CERTAIN, STRONG, WEAK = 9.0, 4.0, 2.0
_BY_GRADE = {AMBIGUOUS: 0.0, CODE: WEAK, BRAND: WEAK, GENERIC: WEAK, STEM: CERTAIN}
_LIKELY, _PROTEIN = 0.3, 0.5
_PSEUDOHALIDES = ("SCN-", "OCN-", "CN-", "OCl-", "ClO-")
# @ stands for the name.
_DOSED = re.compile(
    r"@ ?[®™]|@,? \(?\d[\d.]* ?(?:mg|[µμ]g|mcg)\b|@ (?:tablets?|capsules?|injections?|overdose)"
    r"|(?:\d ?mg(?: of)?|doses? of|prescribed|took|taking|taken|treated with|switched to)"
    r" @"
)


def proposals(view: Retyping, rows: Rows, genes: Floats) -> dict[Place, float]:
    """Each is for one place alone. Of two for the same span, the stronger counts.

    `genes` has each word's chance to be in the name of a gene or a protein.
    """
    text = view.analysis.text
    found = [
        *_formulas(view, genes),
        *_solids(view),
        *_cited_names(view.analysis.words, rows),
        *((written[:2], CERTAIN) for written in find_notations(text) if written.is_sure),
        *_medicines(view.analysis.words, rows),
    ]
    return dict(sorted(found, key=lambda each: each[1]))


def systematic_names(candidates: Candidates) -> dict[Place, float]:
    """The judge has seen few long names, and would drop one whole for a doubt about its edges."""
    tagged = compress(zip(candidates.places, candidates.names, strict=True), candidates.are_tagged)
    return {
        place: CERTAIN if is_unmistakable(name) else STRONG
        for place, name in tagged
        if is_systematic(name)
    }


def listed_names(words: Words, rows: Rows, chances: Floats) -> Iterator[Place]:
    """The lexicon's names among words that the network takes for chemicals, however it parts them.

    They gain nothing, but the judge can choose them when it refuses a span that joins several.
    """
    firsts, lasts = _listed(rows)
    are_likely = np.minimum(chances[firsts], chances[lasts]) > _LIKELY
    for first, last in zip(firsts[are_likely].tolist(), lasts[are_likely].tolist(), strict=True):
        if words.gaps[first] != GLUED and not (last + 1 < len(words) and _goes_on(words, last + 1)):
            yield words.starts.item(first), words.ends.item(last)


def _listed(rows: Rows) -> tuple[Indexes, Indexes]:
    """The first and last words of the lexicon's names."""
    places = rows[:, columns.FIRST_WORD_FEATURE + features.CHEMICAL_NAME] - 1
    is_single = places == SINGLE
    firsts, lasts = (np.flatnonzero(is_single | (places == edge)) for edge in (FIRST, LAST))
    return firsts, lasts


def _cited_names(words: Words, rows: Rows) -> Iterator[tuple[Place, float]]:
    """With a citation's number glued to it, a name looks like a gene's to the network."""
    firsts, lasts = _listed(rows)
    is_numbered = np.append(words.mapped(str.isdigit, bool) & (words.gaps == GLUED), False)
    lasts -= is_numbered[lasts] & (lasts > firsts) & ~is_in_mesh(rows[lasts])
    for first, last in np.column_stack([firsts, lasts])[is_numbered[lasts + 1]].tolist():
        start, end = words.starts.item(first), words.ends.item(last)
        # ChEBI also lists ordinary words, such as `control` and `region`.
        is_chemical = is_in_mesh(rows[last]) or is_chemical_word(words.texts[last])
        if is_chemical and is_cited(words.text, start, end) and not words.is_mid_word(start):
            yield (start, end), STRONG


def is_in_mesh(rows: Rows) -> NDArray[np.bool_]:
    """ChEBI's names end in charges, so that it seems to list `metformin1` and `selenium4`."""
    kinds = rows[..., columns.FIRST_WORD_FEATURE + features.NAME]
    return kinds & (DESCRIPTOR_CHEMICAL | SUPPLEMENT_CHEMICAL) > 0


def _goes_on(words: Words, word: int) -> bool:
    return words.gaps[word] == GLUED and words.texts[word] not in ".,;:)"


def _formulas(view: Retyping, genes: Floats) -> Iterator[tuple[Place, float]]:
    text = view.analysis.text
    defined = {definition.short for definition in view.analysis.definitions}
    for start, end, formula in view.formulas:
        if formula.is_certain and _is_unmistakable(formula) and text[start:end] not in defined:
            # The network may take any odd formula for a gene, but not the word after it too.
            after = view.analysis.words.covering(start, end)[1]
            if after == len(genes) or genes[after - 1 : after + 1].min() < _PROTEIN:
                yield (start, end), CERTAIN


def _is_unmistakable(formula: Formula) -> bool:
    """A salt or oxide with a two-letter symbol, or an oxoanion. No gene or code looks like one."""
    has_count = any(count > 1 for _, count in formula.atoms)
    if formula.charge:
        is_oxoanion = formula.atoms[-1][0] == "O" and has_count
        return formula.charge < 0 and (is_oxoanion or formula.anhydrous in _PSEUDOHALIDES)
    ends_in_anion = bool({"O", "Cl", "Br", "F"} & {symbol for symbol, _ in formula.atoms[-2:]})
    return has_count and ends_in_anion and not formula.body.isupper()


def _solids(view: Retyping) -> Iterator[tuple[Place, float]]:
    """Formulas such as `LiMn1.5Ni0.5O4`, and the short forms that the article gives them."""
    words = view.analysis.words
    solids = {end: start for start, end, is_solid in view.element_runs if is_solid}
    yield from (((start, end), CERTAIN) for end, start in solids.items())
    text = words.text
    shorts = {short for end, start in solids.items() for short in short_forms(text[start:end])}
    for each in view.analysis.definitions:
        if each.long_end in solids or is_doped(text[each.long_start : each.long_end]):
            shorts.add(each.short)
    for first, phrase in words.find(tuple(word_texts(short)) for short in shorts):
        # Its amounts may be glued to it, as in `8YSZ` and `LSCF6428`.
        end = first + len(phrase)
        first -= bool(words.gaps[first] == GLUED and words.texts[first - 1].isdigit())
        end += bool(end < len(words) and words.gaps[end] == GLUED and words.texts[end].isdigit())
        if place := _whole(words, first, end):
            yield place, STRONG


def _medicines(words: Words, rows: Rows) -> Iterator[tuple[Place, float]]:
    if not len(rows):
        return
    grades = rows[:, columns.MEDICINE]
    # A name goes on over a hyphen, or from a code's letters to its digits.
    goes_on = (words.gaps == GLUED) | words.mapped(str.isdigit, bool)
    goes_on &= np.diff(grades, prepend=-1) == 0
    starts = np.flatnonzero(~goes_on)
    ends = np.append(starts[1:], len(words))
    for first, end in np.column_stack([starts, ends])[grades[starts] > 0].tolist():
        grade, place = grades.item(first), _whole(words, first, end)
        # The table ignores case, but `at 101` is not the code `AT-101`.
        is_prose = end - first > 1 and words.texts[first].islower()
        if place and not is_prose:
            if weight := _BY_GRADE[grade] + STRONG * is_dosed(words.text, place):
                yield place, weight


def is_dosed(text: str, place: Place) -> bool:
    return is_beside(_DOSED, text, *place)


def _whole(words: Words, first: int, end: int) -> Place | None:
    place = words.starts.item(first), words.ends.item(end - 1)
    return None if any(map(words.is_mid_word, place)) else place
