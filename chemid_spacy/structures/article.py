"""Give each mention of an article its structure, and add the mentions of its compound labels."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import Any

from chemid_spacy.article.model import CHEMICAL, COMPOUND_LABEL, EXACT, FORM, Mention
from chemid_spacy.chemistry.label_uses import find_label_uses
from chemid_spacy.chemistry.labels import Name, find_label_definitions
from chemid_spacy.chemistry.symbols import ELEMENTS
from chemid_spacy.structures import structure as kinds
from chemid_spacy.structures.names import Names, is_systematic
from chemid_spacy.structures.spans import is_cut, wider_places
from chemid_spacy.structures.structure import Structure

STAGE = "structure"
# The user has chosen these links and spans.
_USERS_STAGES = ("vocabulary", "correction")
_AS_A_PART = re.compile(r" (?:rings?|moiet(?:y|ies)|scaffolds?|cores?|skeletons?|substituents?)\b")
_AFTER_A_SHIFT = re.compile(r"\d\.\d{1,3} ?\([^()]*\Z")
_ENDS_A_SPECTRUM = re.compile(r"[.;] ?[A-Z\[]|\n")
_MAX_SPECTRUM_LENGTH = 1500
_OPENS = re.compile(r",? ?[(\[]")
_CODE = re.compile(r"(?=.*[A-Z].*[A-Z\d])[\w-]+(?: [\d,]+[A-Z]?)?")
_NO_COMPOUND = (kinds.CLASS, kinds.SUBSTITUENT, kinds.SEVERAL, kinds.FRAGMENT)
_SAME_NAME = 0.97


@dataclass(frozen=True)
class Identified(Mention):
    """`full_name` is what a short form or a label stands for."""

    full_name: str | None = None
    stage: str | None = None
    structure: Structure = Structure(kinds.UNKNOWN)
    compound_label: str | None = None


def identify(
    text: str,
    mentions: Sequence[Identified],
    names: Names,
    bold: Collection[int] = (),
    mend_spans: bool = True,
) -> list[Identified]:
    """`mentions` are in order and apart, and so are those that come back."""
    whole = _with_whole_names(text, mentions, names)
    found = [_with_structure(text, m, names) for m in (whole if mend_spans else mentions)]
    if not mend_spans:
        intact, piece = {(m.start, m.end) for m in whole}, Structure(kinds.FRAGMENT)
        found = [m if (m.start, m.end) in intact else replace(m, structure=piece) for m in found]
    found = [_linked_by_structure(mention, names) for mention in _with_codes(text, found)]
    return _with_labels(text, found, names, bold, mend_spans)


def identify_name(
    name: str, link: dict[str, Any], names: Names
) -> tuple[dict[str, Any], Structure]:
    """A bare name's structure, and its result of `link_names` as the structure leaves it."""
    found = _linked_by_structure(_with_structure(name, _linked(0, len(name), link), names), names)
    said = {key: getattr(found, key) for key in ("name", "score", "match", "stage")}
    return link | said | {"ids": list(found.ids)}, found.structure


def _linked(start: int, end: int, link: dict[str, Any]) -> Identified:
    said = (link[key] for key in ("name", "score", "match"))
    return replace(Identified(start, end, CHEMICAL, tuple(link["ids"]), *said), stage=link["stage"])


def _with_whole_names(text: str, mentions: Sequence[Identified], names: Names) -> list[Identified]:
    """A mention gives way to a longer stretch that OPSIN reads as one compound."""
    ends = {mention.start: mention.end for mention in mentions}
    starts = {end: start for start, end in ends.items()}
    kept: list[Identified] = []
    for index, mention in enumerate(mentions):
        if kept and mention.start < kept[-1].end:
            continue
        for start, end in wider_places(text, (mention.start, mention.end), ends, starts):
            first = bisect_right(kept, start, key=lambda other: other.end)
            last = bisect_right(mentions, end - 1, index, key=lambda other: other.start)
            taken = [*kept[first:], *mentions[index:last]]
            is_free = all(m.label == CHEMICAL and m.stage not in _USERS_STAGES for m in taken)
            is_around = start <= taken[0].start and taken[-1].end <= end
            if is_free and is_around and _is_one_name(text[start:end], names):
                mention = _linked(start, end, names.link(text[start:end]))
                del kept[first:]
                break
        kept.append(mention)
    return kept


def _is_one_name(name: str, names: Names) -> bool:
    """OPSIN also reads two names side by side, as a mixture."""
    found = names.read(name)
    parts = set((found.smiles or "").split("."))
    if found.source == kinds.PARTS:
        return is_systematic(name)
    is_salt = len(parts) == 2 and all("+" in part or "-]" in part for part in parts)
    return bool(found.smiles) and (len(parts) == 1 or is_salt)


def _with_structure(text: str, mention: Identified, names: Names) -> Identified:
    if mention.stage not in _USERS_STAGES and is_cut(text, mention.start, mention.end):
        return replace(mention, structure=Structure(kinds.FRAGMENT))
    name = text[mention.start : mention.end]
    if mention.full_name and not (is_systematic(name) and names.read(name).inchikey):
        name = mention.full_name
    found = names.structure(name, mention.ids, mention.match)
    if found.source == kinds.SUBSTITUENT and text.startswith(" radical", mention.end):
        found = names.structure(f"{name} radical", mention.ids, mention.match)
    if found.inchikey and _is_a_part(text, mention):
        found = Structure(kinds.SUBSTITUENT)
    return replace(mention, structure=found)


def _is_a_part(text: str, mention: Identified) -> bool:
    """As in `the furan ring`, or among the atoms of an NMR signal: `4.28 (t, 2H, CH2O)`."""
    if _AS_A_PART.match(text, mention.end):
        return True
    spectrum = text.rfind("NMR", max(mention.start - _MAX_SPECTRUM_LENGTH, 0), mention.start)
    if spectrum < 0 or _ENDS_A_SPECTRUM.search(text, spectrum, mention.start):
        return False
    return bool(_AFTER_A_SHIFT.search(text, spectrum, mention.start))


def _with_codes(text: str, mentions: list[Identified]) -> list[Identified]:
    """A code that is set beside a systematic name, in brackets or before them, stands for it."""
    meanings: dict[str, Identified] = {}
    for one, other in zip(mentions, mentions[1:], strict=False):
        is_closed = text.startswith((")", "]", ";"), other.end)
        if is_closed and _OPENS.fullmatch(text, one.end, other.start):
            for code, name in ((one, other), (other, one)):
                short, long = text[code.start : code.end], text[name.start : name.end]
                is_open = code.structure.source == kinds.UNKNOWN
                is_part = code.full_name and code.full_name != long and code.full_name in long
                if name.structure.smiles and is_systematic(long) and (is_open or is_part):
                    meanings |= {short: name} if _CODE.fullmatch(short) else {}
    return [
        replace(m, structure=meant.structure, full_name=text[meant.start : meant.end])
        if meanings and (meant := meanings.get(text[m.start : m.end]))
        else m
        for m in mentions
    ]


def _linked_by_structure(mention: Identified, names: Names) -> Identified:
    """A form stays where NLM-Chem files it."""
    found = mention.structure
    is_open = mention.stage not in _USERS_STAGES and mention.match not in (EXACT, FORM)
    if not (is_open and found.inchikey and found.is_listed) or found.is_loose:
        return mention
    holders = names.concepts_of(found.inchikey)
    holders = [each for each in holders if each in mention.ids] or holders
    if len(holders) != 1 or not (concept := names.linker.concept(holders[0])):
        return mention
    match = EXACT if found.inchikey in concept.xrefs.get("inchikey", ()) else FORM
    return replace(
        mention, ids=(concept.id,), name=concept.name, score=1.0, match=match, stage=STAGE
    )


def _with_labels(
    text: str, mentions: list[Identified], names: Names, bold: Collection[int], may_retype: bool
) -> list[Identified]:
    named = [m for m in mentions if m.label == CHEMICAL and m.structure.source not in _NO_COMPOUND]
    named = [mention for mention in named if mention.structure.formula not in ELEMENTS]
    definitions = find_label_definitions(text, [_as_name(text, m, names) for m in named], bold)
    if not (uses := find_label_uses(text, definitions, bold, {m.end for m in mentions})):
        return mentions
    by_label = defaultdict(list)
    for definition in definitions:
        by_label[definition.label].append(named[definition.name])
    meanings = {label: _agreed(text, defined) for label, defined in by_label.items()}
    result = {mention.start: mention for mention in mentions}
    for definition in definitions:
        name = result[named[definition.name].start]
        if meanings[definition.label] and not name.compound_label:
            result[name.start] = replace(name, compound_label=definition.label)
    for label, start, end in uses:
        before = bisect_right(mentions, end - 1, key=lambda mention: mention.start) - 1
        tagged = mentions[before] if before >= 0 and mentions[before].end > start else None
        if tagged and ((tagged.start, tagged.end) != (start, end) or tagged.stage in _USERS_STAGES):
            continue
        if meant := meanings.get(label):
            use = replace(meant, full_name=meant.full_name or text[meant.start : meant.end])
        else:
            reason = kinds.AMBIGUOUS if label in meanings else kinds.UNKNOWN
            use = Identified(start, end, structure=Structure(reason))
        if tagged and not may_retype:
            result[start] = replace(tagged, structure=use.structure, compound_label=label)
        else:
            use = replace(use, start=start, end=end, label=COMPOUND_LABEL)
            result[start] = replace(use, compound_label=label)
    return [result[start] for start in sorted(result)]


def _as_name(text: str, mention: Identified, names: Names) -> Name:
    name = text[mention.start : mention.end]
    systematic = is_systematic(name) and mention.structure.source != kinds.FORMULA
    is_parent = not systematic and (len(name) < 4 or names.is_parent(name))
    return Name(mention.start, mention.end, systematic, is_parent)


def _agreed(text: str, defined: Sequence[Identified]) -> Identified | None:
    """The compound of a label, unless it is given to two.

    A trivial name that has no structure contradicts none that has: it may be new, or a class.
    """
    best = max(defined, key=lambda mention: bool(mention.structure.inchikey))
    name, key = text[best.start : best.end].casefold(), best.structure.inchikey
    for other in defined:
        spelling = text[other.start : other.end].casefold()
        if other.structure.inchikey:
            if other.structure.inchikey != key:
                return None
        elif is_systematic(spelling) or not key:
            is_same = spelling in name or name in spelling
            if not is_same and SequenceMatcher(None, name, spelling).ratio() < _SAME_NAME:
                return None
    return best
