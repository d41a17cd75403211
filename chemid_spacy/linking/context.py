"""What an article says about its own names: definitions, appositions, counts and places."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from chemid_spacy.chemistry.formulas import Formula
from chemid_spacy.lexicon.keys import tidy
from chemid_spacy.linking.composition import certain_formula
from chemid_spacy.text.abbreviations import Definition, abbreviates, is_acronym, singular
from chemid_spacy.text.analysis import Analysis
from chemid_spacy.text.spelling import fold_letters

_OPENS_BRACKET = re.compile(r"[®™]?\s*[(\[]\s*")
_REAL_WORD = re.compile(r"[^\W\d]{3}")
_ASIDE = re.compile(r"\s\([^()]+\),?\s")
_MARK = re.compile(r"\d{2,}|[α-ω]")
_SHORT_FORM_PART = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Context:
    """All keys and values are tidied names. `long_forms` has the fullest form first.

    The `unvouched` names may be anything, since no chemical tagger or annotator chose them.
    """

    counts: Counter[str]
    long_forms: dict[str, list[str]] = field(default_factory=dict)
    appositions: dict[str, list[str]] = field(default_factory=dict)
    unvouched: frozenset[str] = frozenset()
    analysis: Analysis | None = None
    places: dict[str, list[tuple[int, int]]] = field(default_factory=dict)

    @classmethod
    def of_name(cls, name: str) -> "Context":
        """A name from a user's list, with no article."""
        return cls(Counter([tidy(name)]), unvouched=frozenset([tidy(name)]))

    @classmethod
    def of_article(
        cls,
        text: str | Analysis,
        spans: Sequence[tuple[int, int]],
        definitions: Iterable[Definition],
    ) -> "Context":
        analysis, spans = Analysis.of(text), sorted(spans)
        text, places = analysis.text, defaultdict(list)
        names = [tidy(text[start:end]) for start, end in spans]
        for name, span in zip(names, spans, strict=True):
            places[name].append(span)
        appositions = defaultdict(list)
        long_forms: dict[str, list[str]] = {}
        for i in range(len(spans) - 1):
            if _OPENS_BRACKET.fullmatch(text, spans[i][1], spans[i + 1][0]):
                appositions[names[i]].append(names[i + 1])
                appositions[names[i + 1]].append(names[i])
        for definition in definitions:
            if forms := _long_forms(text, spans, definition):
                long_forms.setdefault(singular(tidy(definition.short)), forms)
        # Two mentions side by side may define a short form where the text's first try failed.
        for short, others in appositions.items():
            fitting = [o for o in others if is_acronym(short) and _spells_out(short, o)]
            if fitting and singular(short) not in long_forms:
                long_forms[singular(short)] = fitting[:1]
        return cls(
            Counter(names), long_forms, dict(appositions), frozenset(), analysis, dict(places)
        )

    def meanings(self, name: str) -> list[str]:
        """The name's long forms, or the name with the short forms inside it spelled out."""
        long_forms = self.long_forms.get(singular(name), [])
        forms = (each for form in long_forms or [name] for each in (form, self._expand(form)))
        return [form for form in dict.fromkeys(forms) if form != name]

    def fullest(self, name: str) -> str:
        """The last of its meanings, or else the name."""
        return [name, *self.meanings(name)][-1]

    def defines(self, name: str) -> bool:
        return singular(name) in self.long_forms

    def formula(self, name: str) -> Formula | None:
        """The formula that the name is. An article may define `CO2` or `NO2` as something else."""
        formula = certain_formula(name)
        may_be_short_form = formula and name.isupper() and not (formula.charge or formula.water)
        return None if may_be_short_form and self.defines(name) else formula

    def _expand(self, name: str) -> str:
        return _SHORT_FORM_PART.sub(
            lambda part: self.long_forms.get(singular(part[0]), [part[0]])[-1], name
        )


def _long_forms(text: str, spans: list[tuple[int, int]], definition: Definition) -> list[str]:
    """The mention that ends the definition, if it fits, and the words that the detector chose."""
    short, long = definition.short, text[definition.long_start : definition.long_end]
    is_circular = long.endswith(f"-{short}")
    if not definition.aligned or is_circular or not _REAL_WORD.search(long):
        return []
    index = bisect_left(spans, definition.long_end, key=lambda span: span[1])
    if index == len(spans) or spans[index][1] != definition.long_end:
        has_mention = index > 0 and spans[index - 1][1] > definition.long_start
        is_credible = _keeps_marks(short, long) and (has_mention or short.isalnum())
        return [tidy(long)] if is_credible else []
    mention = text[slice(*spans[index])]
    if len(mention) >= len(long):
        return [tidy(mention), tidy(long)]
    if _ASIDE.search(long[: -len(mention)]):
        return [tidy(mention)]
    return [tidy(long), tidy(mention)] if _spells_out(short, mention) else [tidy(long)]


def _spells_out(short: str, long: str) -> bool:
    return not is_acronym(long) and abbreviates(short, long) > 0 and _keeps_marks(short, long)


def _keeps_marks(short: str, long: str) -> bool:
    """`SN-38` is not short for its supplier, whatever the supplier's initials."""
    folded = fold_letters(long)
    return all(fold_letters(mark) in folded for mark in _MARK.findall(short))
