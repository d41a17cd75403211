"""Decide which senses there are, which uses surely show one, and which names are ambiguous."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

from chemid_spacy.article.identifiers import NIL, parse_ids
from chemid_spacy.chemistry.symbols import ELEMENTS
from chemid_spacy.lexicon.gazetteer import ANY_CHEMICAL, PROTEIN
from chemid_spacy.lexicon.keys import name_key
from chemid_spacy.lexicon.knowledge import Knowledge
from chemid_spacy.lexicon.mesh import MeshRecord
from chemid_spacy.lexicon.senses import (
    GENERAL_IDS,
    NO_CHEMICAL,
    OTHER_SYMBOL,
    SOME_CHEMICAL,
    is_short_form,
    other_sense,
    sense_key,
)
from chemid_spacy.lexicon.usage import Usage
from chemid_spacy.linking.composition import certain_formula
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.linking.options import is_curated
from chemid_spacy.text.abbreviations import is_acronym
from chemid_spacy.text.words import word_texts
from chemid_spacy.training.senses.uses import ANY_WORD, DEFINED, LISTED, Name
from chemid_spacy.training.tagger.look_alikes import ending_kinds, looks_chemical

UNSURE = -1
# As if so many articles had defined the name so.
_LISTED, _UNCURATED, _CLIPPED, _SOME_CHEMICAL, _OTHER = 1.0, 0.3, 0.15, 0.2, 0.5
_MIN_MARKS, _OFTEN_LABELLED = 4, 4
_CLIPPED_LETTERS, _MIN_CLIPPED_ARTICLES = 3, 2


class Inventory:
    """`labels` are by article and name: a sense's number, or UNSURE for an ambiguous name."""

    def __init__(
        self,
        articles: Iterable[list[Name]],
        dictionary: Dictionary,
        knowledge: Knowledge,
        usage: Usage,
    ) -> None:
        self._dictionary, self._knowledge, self._usage = dictionary, knowledge, usage
        self.kb_ids = list(GENERAL_IDS)
        self._spellings: list[Counter[str]] = [Counter() for _ in GENERAL_IDS]
        self._numbers: dict[str, int] = {}
        self._long_sense, self.label = cache(self._sense_of_long), cache(self._label_of)
        self._defined: dict[str, Counter[int]] = defaultdict(Counter)
        articles = list(articles)
        for name in (name for names in articles for name in names if name.kind == DEFINED):
            self._defined[sense_key(name.text)][self._long_sense(name.long)] += 1
        self._marks = Counter((sense_key(n.text), n.is_chemical) for each in articles for n in each)
        self.labels = [list(map(self.label, names)) for names in articles]
        ambiguous = {key: key for key in self._defined}
        for names, labels in zip(articles, self.labels, strict=True):
            for name, label in zip(names, labels, strict=True):
                if label == UNSURE:
                    ambiguous.setdefault(sense_key(name.text), name.text)
                if label >= len(GENERAL_IDS):
                    self._spellings[label][name.long or name.text] += 1
        self.words = {key for key in ambiguous if key.isalpha() and not is_short_form(key)}
        self._children: dict[str, list[int]] = defaultdict(list)
        for sense, kb_id in enumerate(self.kb_ids):
            for parent in dictionary.lexicon.parents_of(kb_id):
                self._children[parent].append(sense)
        clipped = self._clipped_names()
        ambiguous = {key: key for key in clipped} | ambiguous
        counts = {
            key: self._counts(text, clipped[key])
            for key, text in ambiguous.items()
            if is_short_form(key) and not self._is_unmistakable(text)
        }
        self.counts = {key: each for key, each in counts.items() if self._is_worth_keeping(each)}

    def add(self, key: str, kb_id: str) -> int:
        if key not in self._numbers:
            self._numbers[key] = len(self.kb_ids)
            self.kb_ids.append(kb_id)
            self._spellings.append(Counter())
        return self._numbers[key]

    def described(self, sense: int) -> list[str]:
        """Words that say what the sense is. `lead` or `amaranth` would say what else it is."""
        for spelling, _ in self._spellings[sense].most_common():
            if not self._is_word(spelling):
                return word_texts(spelling)
        lexicon, ids = self._dictionary.lexicon, parse_ids(self.kb_ids[sense] or NIL)
        kin = [*(parent for each in ids for parent in lexicon.parents_of(each)), *ids]
        words = word_texts(" ".join(lexicon.name_of(each) or "" for each in kin))
        return [word for word in words if not self._is_word(word)]

    def _is_word(self, name: str) -> bool:
        return (key := sense_key(name)) in self.words and key.islower()

    def _concept(self, name: str) -> str | None:
        options = self._dictionary.options(name)
        is_chemical = is_curated(options) and not self._is_protein(options[0].kb_id)
        return options[0].kb_id if is_chemical and "," not in options[0].kb_id else None

    def _is_protein(self, kb_id: str) -> bool:
        concept = self._dictionary.lexicon.get(kb_id)
        is_filed_so = concept and MeshRecord("", (), concept.tree_numbers).is_protein
        return bool(is_filed_so) and not self._dictionary.is_compound(kb_id)

    def _sense_of_long(self, long: str) -> int:
        if kb_id := self._concept(long):
            return self.add(kb_id, kb_id)
        kinds = ending_kinds(long, self._knowledge.names)
        is_chemical = kinds & ANY_CHEMICAL or looks_chemical(long.split()[-1], self._knowledge)
        return self.add(name_key(long), NIL if is_chemical and not kinds & PROTEIN else NO_CHEMICAL)

    def _label_of(self, name: Name) -> int:
        kind, text, long, is_chemical = name
        if kind == DEFINED:
            return self._long_sense(long)
        if kind == ANY_WORD:
            return other_sense(text)
        if self._is_unmistakable(text) and (kb_id := self._concept(text)):
            return self.add(kb_id, kb_id)
        is_defined_so = any(self.kb_ids[n] for n in self._defined.get(sense_key(text), ()))
        if kind == LISTED or is_defined_so or self._dictionary.options(text):
            kb_id = self._concept(text) if is_chemical and not is_short_form(text) else None
            return self.add(kb_id, kb_id) if kb_id else UNSURE
        return SOME_CHEMICAL if is_chemical else other_sense(text)

    def kin_of(self, word: str) -> list[int]:
        """The senses of the word's concept and its siblings, unless it is always the chemical.

        The odd uses of `water`, as in `water potential`, would be taken for a namesake.
        """
        is_marked = self._marks[word, True] > max(self._marks[word, False], _MIN_MARKS)
        is_labelled = word.islower() and self._usage.labelling(word) >= _OFTEN_LABELLED
        if is_marked or is_labelled or not (kb_id := self._concept(word)):
            return []
        parents = self._dictionary.lexicon.parents_of(kb_id)
        return [sense for parent in parents for sense in self._children[parent]]

    def _is_unmistakable(self, text: str) -> bool:
        if text in ELEMENTS and len(text) > 1:
            return not self._usage.is_common(text.lower())
        if is_acronym(text):
            heading = self._dictionary.lexicon.name_of(self._concept(text) or NIL)
            return certain_formula(text) is not None or (heading == text and len(text) > 3)
        return not text.isalpha() or (len(text) > 5 and looks_chemical(text, self._knowledge))

    def _clipped_names(self) -> dict[str, list[int]]:
        """Tables shorten `gentamicin` to `GEN` without a word, in any field."""
        clipped = defaultdict(list)
        for sense, spellings in enumerate(self._spellings):
            if parse_ids(self.kb_ids[sense] or NIL) and spellings.total() >= _MIN_CLIPPED_ARTICLES:
                name = spellings.most_common(1)[0][0]
                if name.isalpha() and self._dictionary.lexicon.actions_of(self.kb_ids[sense]):
                    clipped[name[:_CLIPPED_LETTERS].upper()].append(sense)
        return clipped

    def _counts(self, name: str, clipped: list[int]) -> dict[int, float]:
        """A sense that one article alone defines hints at others that none here does."""
        defined = self._defined.get(sense_key(name), Counter())
        counts: dict[int, float] = defaultdict(float, defined)
        options = self._dictionary.options(name)
        for option in options:
            if len(parse_ids(option.kb_id)) == 1 and not self._is_protein(option.kb_id):
                weight = _LISTED if is_curated([option]) else _UNCURATED
                counts[self.add(option.kb_id, option.kb_id)] += weight / len(options)
        for sense in clipped:
            counts[sense] += _CLIPPED
        unseen = 1 + sum(count == 1 for count in defined.values())
        counts[SOME_CHEMICAL], counts[OTHER_SYMBOL] = _SOME_CHEMICAL * unseen, _OTHER * unseen
        return dict(counts)

    def _is_worth_keeping(self, counts: dict[int, float]) -> bool:
        """The tagger has other means to refuse a short form that is never a chemical."""
        return any(self.kb_ids[sense] for sense in counts if sense != SOME_CHEMICAL)
