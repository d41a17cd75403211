"""Link a name that the lexicon or the training articles hold, however it is spelled."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from typing import Any, TypeVar

from chemid_spacy.article.identifiers import NIL, parse_ids
from chemid_spacy.chemistry.phrases import ester_parts, members
from chemid_spacy.chemistry.symbols import salt_formula
from chemid_spacy.chemistry.variants import split_isotope, variants
from chemid_spacy.lexicon.concepts import CROSS_REFERENCED, UNCURATED, Lexicon
from chemid_spacy.lexicon.facts import DRUG_CLASS
from chemid_spacy.lexicon.foreign import ForeignNames
from chemid_spacy.lexicon.keys import MAX_NAME_LENGTH, is_plural, name_key, tidy
from chemid_spacy.lexicon.mesh import MeshRecord
from chemid_spacy.lexicon.names import NameTable, Source, SourcedName
from chemid_spacy.linking.composition import certain_formula, formula_attempts
from chemid_spacy.linking.options import (
    AGREED,
    ALIAS,
    ESTABLISHED,
    ISOMER,
    LABELLED,
    LISTED,
    PARTS,
    STEM,
    UNCURATED_NAME,
    VARIANT,
    WORD,
    Option,
    is_curated,
    merged,
)
from chemid_spacy.linking.slips import slip_options
from chemid_spacy.text.spelling import uninverted

_SAME_LETTERS, _SAME_KEY, _OTHER_NUMBER = 0.9, 0.7, 0.2
# Another database's synonym yields to what annotators saw the name used for.
_AGAINST_ALIAS = 0.3
_MAX_REMEMBERED = 20_000

T = TypeVar("T")


@dataclass(frozen=True)
class Dictionary:
    """`aliases` are the annotated mentions, weighted by the number of articles that use them.

    `stems` give the class of the drugs whose names end alike, as in `sartan`. `short_forms` are
    weighted by the number of unlabelled articles that define them so. `roots` give the class that
    a part of a systematic name points to, as `pyrimidin` does.
    """

    lexicon: Lexicon
    aliases: NameTable
    foreign: ForeignNames = field(default_factory=ForeignNames)
    stems: Mapping[str, str] = field(default_factory=dict)
    short_forms: NameTable = field(default_factory=lambda: NameTable.build([]))
    roots: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def usage(self) -> dict[str, float]:
        """How much the training articles use each id."""
        usage: dict[str, float] = defaultdict(float)
        for alias in self.aliases:
            usage[alias.kb_id] += alias.weight
        return dict(usage)

    @cached_property
    def _memory(self) -> dict[tuple[str, str], list[Any]]:
        return {}

    def remembered(self, search: Callable[[str], Iterable[T]], name: str) -> list[T]:
        """The results of a search that depends on this dictionary alone. Names recur often."""
        key = search.__name__, name
        if (results := self._memory.get(key)) is None:
            if len(self._memory) > _MAX_REMEMBERED:
                self._memory.clear()
            results = self._memory[key] = list(search(name))
        return results

    def options(self, name: str) -> list[Option]:
        """What the name may stand for, the best attested first."""
        return self.remembered(self._options, name) if len(name) <= MAX_NAME_LENGTH else []

    def _options(self, name: str) -> list[Option]:
        name = tidy(name)
        attempts = self._attempts(name)
        if formula := certain_formula(name):
            by_name = chain(islice(attempts, 1), self._attempts(formula.anhydrous))
            if salt_formula(name):
                # A product may have the salt's name as a synonym, so headings come first.
                by_name = chain([self._headed(name)], self._attempts(formula.anhydrous), by_name)
            attempts = formula_attempts(formula, self.lexicon, by_name)
        doubtful: list[Option] = []
        for options in filter(None, attempts):
            if is_curated(options) or options[0].match == ISOMER:
                return options
            doubtful = doubtful or options
        return doubtful

    def _headed(self, name: str) -> list[Option]:
        headings = ((o, self.lexicon.name_of(o.kb_id) or "") for o in self.spelled(name))
        return [option for option, heading in headings if name_key(heading) == name_key(name)]

    def slips(self, name: str) -> list[Option]:
        """What the name may be a misspelling of, unless it is known as something else."""
        return self.remembered(self._slips, name)

    def _slips(self, name: str) -> list[Option]:
        is_known = name in self.foreign or self.lexicon.substance(name) or self.options(name)
        # A ranker from before these tables has not learned what a slip is worth.
        return [] if is_known or not self.roots else slip_options(name, self.lexicon)

    def spelled(self, name: str) -> list[Option]:
        """The options for this very name, without variants."""
        weights: dict[str, float] = defaultdict(float)
        matches: dict[str, str] = {}
        for table, match in ((self.aliases, ALIAS), (self.lexicon.names, LISTED)):
            best: dict[str, float] = defaultdict(float)
            rows = [table.sourced(row) for row in table.matching_rows(name)]
            if match == LISTED and not weights:
                if all(row.weight == UNCURATED for row in rows):
                    match = UNCURATED_NAME
                elif all(row.weight == UNCURATED or self._is_word(row) for row in rows):
                    match = WORD
            for row in rows:
                weight = row.weight * _closeness(name, row.text)
                if match == LISTED and weights and row.weight <= CROSS_REFERENCED:
                    weight *= _AGAINST_ALIAS
                known = best[row.kb_id]
                best[row.kb_id] = known + weight if match == ALIAS else max(known, weight)
            for kb_id, weight in best.items():
                weights[kb_id] += weight
                matches[kb_id] = AGREED if kb_id in matches else match
        options = [Option(kb_id, weights[kb_id], matches[kb_id]) for kb_id in weights]
        if len(options) > 1:
            options = [o for o in options if not self._is_mere_member(name, o, options)]
        options = [o for o in options if not self._is_one_articles_class(name, o)]
        return sorted(options, key=lambda o: (-o.weight, -self.usage.get(o.kb_id, 0), o.kb_id))

    def _is_mere_member(self, name: str, option: Option, rivals: list[Option]) -> bool:
        """Annotators link `statins` to the one statin that their article is about."""
        classes = (self.lexicon.get(rival.kb_id) for rival in rivals if rival.match != ALIAS)
        return (
            option.match == ALIAS
            and self.is_compound(option.kb_id)
            and any(
                (is_plural(name) or self.lexicon.kind_of(broader.id) == DRUG_CLASS)
                and self.lexicon.is_under(option.kb_id, broader)
                for broader in filter(None, classes)
            )
        )

    def _is_one_articles_class(self, name: str, option: Option) -> bool:
        """One article's `organic acids` were all phosphates, which its words do not say."""
        words = name.split()
        is_vague = len(words) > 1 and is_plural(name) and all(map(self.foreign.is_word, words))
        if not (is_vague and option.match == ALIAS and option.weight < ESTABLISHED):
            return False
        concepts = filter(None, map(self.lexicon.get, parse_ids(option.kb_id)))
        listed = [name_key(each) for c in concepts for each in (c.name, *c.synonyms)]
        says_all = (all(name_key(word) in each for word in words) for each in listed)
        return bool(listed) and not any(says_all)

    def is_compound(self, concept_id: str) -> bool:
        """Whether it is one substance. The anions, such as Nitrates, stand for classes too."""
        composition = self.lexicon.composition_of(concept_id)
        return composition is not None and composition[1] >= 0

    def is_bare_protein(self, kb_id: str) -> bool:
        """Whether it is a protein that is no drug and that no annotator took for a chemical."""
        return self.remembered(self._is_bare_protein, kb_id)[0]

    def _is_bare_protein(self, kb_id: str) -> Iterator[bool]:
        concept = None if kb_id in self.usage else self.lexicon.get(kb_id)
        is_drug = not concept or concept.actions or self.lexicon.kind_of(kb_id)
        yield bool(concept and not is_drug and MeshRecord("", (), concept.tree_numbers).is_protein)

    def _is_word(self, row: SourcedName) -> bool:
        if row.source == Source.WORD:
            return row.text in self.foreign
        return is_brand(row) and self.foreign.is_word(row.text)

    def _attempts(self, name: str) -> Iterator[list[Option]]:
        own = self.spelled(name)
        if own and own[0].match == LISTED and own[0].weight <= CROSS_REFERENCED:
            # MeSH's Methylmercury Compounds outranks another database's synonym of one of them.
            own = self._headed(f"{name} compounds") or own
        yield own
        if ingredients := self.lexicon.ingredients_of(name):
            yield [Option(merged(*ingredients), 1.0, PARTS)]
        if name.isupper() and name.isalpha() and len(name) > 2:
            # `IRON` is iron, but only a concept's own name is read so: `MET` is not `Met`.
            title = name.title()
            found = [o for o in self.spelled(title) if self.lexicon.name_of(o.kb_id) == title]
            yield [option._replace(match=VARIANT) for option in found]
        for variant in variants(name):
            yield [
                option._replace(match=VARIANT) if is_curated([option]) else option
                for option in self.spelled(variant)
                if option.kb_id != NIL
            ]
        yield from self._by_other_acid_names(name)
        if name.endswith("s") and (kb_id := self.stems.get(name_key(name), "")) in self.lexicon:
            yield [] if name in self.foreign else [Option(kb_id, 1.0, STEM)]
        yield self._together(members(name), PARTS)
        yield self._together(filter(None, split_isotope(name) or ()), LABELLED)

    def _by_other_acid_names(self, name: str) -> Iterator[list[Option]]:
        """MeSH lists an ester under its acid's trivial name, as with `methyl linoleate`."""
        acid, alkyl = ester_parts(name) or ("", "")
        for option in self.options(acid)[:1] if acid else ():
            concept = self.lexicon.get(option.kb_id)
            for other in (concept.name, *concept.synonyms) if concept else ():
                if other.lower().endswith("ic acid"):
                    for ester in (f"{alkyl} {other[:-7]}ate", f"{other} {alkyl} ester"):
                        yield [found._replace(match=VARIANT) for found in self.spelled(ester)]

    def _together(self, names: Iterable[str], match: str) -> list[Option]:
        found = [self.options(name) for name in names]
        if not found or not all(is_curated(o) and parse_ids(o[0].kb_id) for o in found):
            return []
        return [Option(merged(*(options[0].kb_id for options in found)), 1.0, match)]


def is_brand(row: SourcedName) -> bool:
    """A supplementary concept's brands have no tag, but they alone have a capital."""
    is_tagged = row.source in (Source.MESH_BRAND, Source.UNII_BRAND, Source.WORD)
    return is_tagged or (row.kb_id.startswith("MESH:C") and row.text.istitle())


def _closeness(name: str, listed: str) -> float:
    """Number counts most, since `phenols` is a class and `phenol` one member of it."""
    if name.lower() == listed.lower():
        return 1.0 if name == listed else _SAME_LETTERS
    return _SAME_KEY if is_plural(name) == is_plural(uninverted(listed)) else _OTHER_NUMBER
