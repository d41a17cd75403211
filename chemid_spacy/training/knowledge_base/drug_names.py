"""The names that UNII adds: brands, codes, official and systematic names, and products."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from chemid_spacy.lexicon.concepts import CROSS_REFERENCED
from chemid_spacy.lexicon.keys import name_key
from chemid_spacy.lexicon.names import Source, SourcedName, key_of
from chemid_spacy.lexicon.sources.unii import UniiName, UniiSubstance, respelled
from chemid_spacy.training.knowledge_base.headings import Headings, is_distinctive
from chemid_spacy.training.knowledge_base.ingredients import is_combination, named_ingredients
from chemid_spacy.training.knowledge_base.unii_join import UniiJoin

ENGLISH_WORDS = "english_words.txt"
_MAX_LENGTH = 150
_COMPONENT = re.compile(r"(.+?) COMPONENT (?!OF ).+|.+ COMPONENT OF (.+)")
# Entries of a catalogue, which no article uses as names.
_CATALOGUE = re.compile(
    r"\b(IMPURITY|RELATED COMPOUND|COMPONENT|UNSPECIFIED|REFERENCE|SUITABILITY|FEMA|INS NO|CCRIS"
    r"|EINECS|HSDB|BRN)\b|\(AS |^INS-|^J\d+\.\d+[A-Z]$"
)
_CATALOGUE_TAGS = ("LANGUAL", "WHO-IP LATIN", "HPUS")
_TRUST = (
    *(Source.UNII_OFFICIAL, Source.UNII_BRAND, Source.UNII_CODE),
    *(Source.UNII_COMMON, Source.UNII_SYSTEMATIC),
)
_NICKNAMES = (Source.MESH_BRAND, Source.UNII_BRAND, Source.UNII_COMMON, Source.UNII_CODE)


def usable_names(substance: UniiSubstance) -> Iterator[UniiName]:
    """The most trusted first. Abbreviations are left out: in capitals they could be anything."""
    for name in sorted(substance.names, key=lambda name: _TRUST.index(name.source)):
        is_word = name.listed.isalpha() and len(name.listed) > (
            2 if name.source in (Source.UNII_BRAND, Source.UNII_OFFICIAL) else 4
        )
        if (
            (is_distinctive(name.listed) or (is_word and name.source != Source.UNII_CODE))
            and len(name.listed) <= _MAX_LENGTH
            and name.tag not in _CATALOGUE_TAGS
            and not _CATALOGUE.search(name.listed)
        ):
            yield name


def unii_names(join: UniiJoin, taken: Container[str]) -> Iterator[SourcedName]:
    """Names whose keys are not `taken`. Only a brand or official name may have two meanings."""
    found: dict[str, dict[str, SourcedName]] = defaultdict(dict)
    for kb_id, substances in join.covered.items():
        for name in (name for substance in substances for name in usable_names(substance)):
            if (key := key_of(text := name.text)) not in taken:
                found[key].setdefault(
                    kb_id, SourcedName(text, kb_id, CROSS_REFERENCED, name.source)
                )
    # Such a name is another substance's own, whatever else it is also used for.
    elsewhere = {key_of(respelled(substance.display_name)) for substance in join.unjoined}
    for key, meanings in found.items():
        if key not in elsewhere:
            names = list(meanings.values())
            trusted = [name for name in names if name.source in _TRUST[:2]]
            yield from names if len(names) == 1 else trusted


def combination_products(
    join: UniiJoin, headings: Headings
) -> tuple[dict[str, list[str]], list[SourcedName]]:
    """The ingredients of each product, or its name for the concept where there is a single one."""
    parts: dict[str, set[str | None]] = defaultdict(set)
    owned = [(kb_id, s) for kb_id, substances in join.covered.items() for s in substances]
    for kb_id, substance in (*owned, *((None, s) for s in join.unjoined)):
        for name in substance.names:
            if component := _COMPONENT.fullmatch(name.listed):
                parts[respelled(component[1] or component[2], Source.UNII_BRAND)].add(kb_id)
    combinations = dict(_mesh_combinations(headings))
    wholes = {
        name.text: kb_id
        for kb_id, substance in owned
        if is_combination(headings.records[kb_id])
        for name in substance.names
        if name.source == Source.UNII_BRAND
    }
    products, names = {}, []
    for brand, ingredients in parts.items():
        known = sorted(filter(None, ingredients))
        # With an ingredient missing, the rest would pass for the whole.
        if len(known) < max(len(ingredients), 2) or len(brand) < 3 or headings.ranks(brand):
            continue
        if concept := wholes.get(brand) or combinations.get(frozenset(known)):
            names.append(SourcedName(brand, concept, CROSS_REFERENCED, Source.UNII_BRAND))
        else:
            products[brand] = known
    return products, names


def product_keys(join: UniiJoin) -> set[str]:
    """The keys of all combination products, even of those with ingredients missing."""
    substances = (*(s for covered in join.covered.values() for s in covered), *join.unjoined)
    components = (_COMPONENT.fullmatch(name.listed) for s in substances for name in s.names)
    return {key_of(component[1] or component[2]) for component in components if component}


def with_words_marked(names: Iterable[SourcedName], words: Container[str]) -> list[SourcedName]:
    """`words` are the keys of English words."""
    return [
        name._replace(source=Source.WORD)
        if name.source in _NICKNAMES and name.text.isalpha() and name_key(name.text) in words
        else name
        for name in names
    ]


def _mesh_combinations(headings: Headings) -> Iterator[tuple[frozenset[str], str]]:
    for kb_id, record in headings.records.items():
        for parts in named_ingredients(record, headings) if is_combination(record) else ():
            if len(set(parts)) > 1 and None not in parts:
                yield frozenset(filter(None, parts)), kb_id
