"""Join UNII's substances to MeSH's records, by registry number or else by name."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from chemid_spacy.chemistry.symbols import ELEMENTS
from chemid_spacy.lexicon.compounds import SALT_WORD, SALTS_OR_ESTERS
from chemid_spacy.lexicon.mesh import MeshRecord
from chemid_spacy.lexicon.names import Source
from chemid_spacy.lexicon.sources.unii import UniiSubstance, respelled
from chemid_spacy.training.knowledge_base.headings import (
    HEADING,
    MAIN_TERM,
    OTHER_TERM,
    Headings,
    is_class,
    is_distinctive,
    is_macromolecule,
    sole_best,
)
from chemid_spacy.training.knowledge_base.structure_table import Structure

_ESTER_TREES = ("D04.210.500", "D13.570")
SALT_OR_ESTER = re.compile("|".join(SALTS_OR_ESTERS), re.I)
_METAL = re.compile(r"(?:sodium|potassium|calcium|magnesium)$")
_LAST_SALT_WORD = re.compile(rf"(.+?),? ({SALT_WORD.pattern})", re.I)
# How sure a join is. From `_SAME` up, the substance is the record's preferred concept.
_REGISTERED, _SAME_HEADING, _SAME, _SYNONYM = 100, 30, 20, 10


class UniiJoin(NamedTuple):
    """By MeSH id: the substance that a record is, and all those that it covers."""

    own: dict[str, UniiSubstance]
    covered: dict[str, list[UniiSubstance]]
    unjoined: list[UniiSubstance]


def join_unii(
    substances: Sequence[UniiSubstance], headings: Headings, parsed: Mapping[str, Structure]
) -> UniiJoin:
    """`parsed` holds the structures of systematic names, which can refute a shared synonym."""
    registered = {
        code: (kb_id, _REGISTERED if code in record.codes else _SYNONYM)
        for kb_id, record in headings.records.items()
        for code in (*record.related_codes, *record.codes)
    }
    official = {n.listed for s in substances for n in s.names if n.source == Source.UNII_OFFICIAL}
    official -= {name.upper() for name in ELEMENTS.values()}
    scores: dict[str, dict[str, int]] = defaultdict(dict)
    join = UniiJoin({}, defaultdict(list), [])
    for substance in substances:
        match = (
            registered.get(substance.unii)
            or _by_main_name(substance, headings)
            or _as_salt(substance, headings, official)
            or _by_synonym(substance, headings, parsed)
        )
        if match and not _is_too_small(substance, headings.records[match[0]], parsed):
            join.covered[match[0]].append(substance)
            scores[match[0]][substance.unii] = match[1]
        else:
            join.unjoined.append(substance)
    for kb_id, covered in join.covered.items():
        covered.sort(key=lambda substance: -scores[kb_id][substance.unii])
        if sole_best(scores[kb_id]) and scores[kb_id][covered[0].unii] >= _SAME:
            join.own[kb_id] = covered[0]
    return join._replace(covered=dict(join.covered))


def _is_too_small(
    substance: UniiSubstance, record: MeshRecord, parsed: Mapping[str, Structure]
) -> bool:
    """Tuberin is a protein, and also a formamide."""
    drawn = (parsed[name.listed] for name in substance.names if name.listed in parsed)
    return record.is_descriptor and is_macromolecule(record) and any(s.is_small for s in drawn)


def _main_names(substance: UniiSubstance) -> Iterator[str]:
    yield respelled(substance.display_name)
    yield from (name.text for name in substance.names if name.source == Source.UNII_OFFICIAL)


def _by_main_name(substance: UniiSubstance, headings: Headings) -> tuple[str, int] | None:
    levels = {HEADING: _SAME_HEADING, MAIN_TERM: _SAME, OTHER_TERM: _SYNONYM}
    scores: dict[str, int] = {}
    for place, name in enumerate(_main_names(substance)):
        for kb_id, rank in headings.ranks(name).items():
            if rank == HEADING or len(name) > 4:
                scores[kb_id] = max(scores.get(kb_id, 0), levels[rank] + (place == 0))
    best = sole_best(scores)
    return (best, scores[best]) if best else None


def _as_salt(
    substance: UniiSubstance, headings: Headings, official: set[str]
) -> tuple[str, int] | None:
    """MeSH lumps a drug's salts and hydrates with it, whether or not it lists them."""
    name, may_be_ester, has_metal = substance.display_name, False, False
    while salt := _LAST_SALT_WORD.fullmatch(name):
        name, word = salt[1], salt[2].lower()
        may_be_ester |= word.endswith(SALTS_OR_ESTERS)
        has_metal |= bool(_METAL.search(word))
        # A drug's sodium phosphate is the salt of its ester.
        if may_be_ester and has_metal:
            return None
        is_hydrate = (
            name == substance.display_name.rpartition(" ")[0].rstrip(",") and "hydr" in word
        )
        is_hydrate &= word.endswith(("hydrate", "anhydrous"))
        if (name in official or is_hydrate) and (kb_id := headings.meaning(respelled(name))):
            record = headings.records[kb_id]
            if is_class(record) or (may_be_ester and record.is_under(_ESTER_TREES)):
                return None
            return kb_id, _SAME if word == "anhydrous" and is_hydrate else _SYNONYM
    return None


def _by_synonym(
    substance: UniiSubstance, headings: Headings, parsed: Mapping[str, Structure]
) -> tuple[str, int] | None:
    scores: dict[str, int] = defaultdict(int)
    is_same: dict[str, bool] = defaultdict(bool)
    names = {n.text: n for n in substance.names if "IMPURITY" not in n.tag}
    for text, name in names.items():
        for kb_id, rank in headings.ranks(text).items() if is_distinctive(text) else ():
            # A brand or a trivial synonym may belong to a product that holds the substance.
            if name.source != Source.UNII_BRAND or rank == HEADING:
                scores[kb_id] += rank
                is_same[kb_id] |= rank == HEADING and name.source != Source.UNII_BRAND
    best = sole_best(scores)
    if not best or is_class(record := headings.records[best]):
        return None
    ours = {parsed[name.listed].parent for name in substance.names if name.listed in parsed} - {""}
    theirs = {parsed[name].parent for name in record.names if name in parsed} - {""}
    if ours and (theirs or is_macromolecule(record)) and not ours & theirs:
        return None
    return best, _SAME if is_same[best] else _SYNONYM
