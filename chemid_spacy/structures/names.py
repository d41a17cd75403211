"""Find the molecule that one name stands for. When in doubt there is none."""

import re
from collections.abc import Iterator
from functools import lru_cache
from string import digits
from typing import Any

from chemid_spacy.article.model import EXACT, FORM
from chemid_spacy.chemistry.formulas import Formula
from chemid_spacy.chemistry.symbols import ELEMENTS, formula_names
from chemid_spacy.chemistry.variants import split_isotope
from chemid_spacy.lexicon.keys import is_plural
from chemid_spacy.linking.composition import certain_formula
from chemid_spacy.structures import structure as kinds
from chemid_spacy.structures.molecules import (
    charge_of,
    checked,
    configured,
    deuterated,
    parsed,
    pattern,
)
from chemid_spacy.structures.opsin import MAX_NAME_LENGTH
from chemid_spacy.structures.salts import is_addition, may_be_salt, split_partner, with_partner
from chemid_spacy.structures.structure import Structure
from chemid_spacy.structures.systematic import POLYMER, read_systematic
from chemid_spacy.structures.typesetting import mended, spellings

_NAMES_REMEMBERED = 20_000
_MAX_PARTNERS = 3
_REGISTRIES = ("cas", "chebi", "pubchem", "drugbank", "unii", "chembl")
_LOCANT = re.compile(r"(?<![A-Za-z\d])(?:\d\d?[a-z]?|[NO])'*[-,][\w(\[{]|yl\)|\d[HRSEZ]\b")
# Polymers, and Glucans.
_POLYMERS = ("MESH:D011108", "MESH:D005936")
_ISOTOPE = re.compile(r"\[[23]H\d*\]")
_ONE_CENTRE = re.compile(r"(?:\(\d*([RS])\)|([RS]))-(?:\([+-]\)-)?(?!\(?\d*[RS]\)?-)(.+)")
_ATOM = re.compile(r"\d*[A-Z][a-z]?")
_GROUP = re.compile(r"\[[CNOS]H\d?\]")


def is_systematic(name: str) -> bool:
    return bool(_LOCANT.search(name))


class Names:
    """`linker` is a `hybrid_linker`."""

    def __init__(self, linker: Any) -> None:
        self.linker = linker
        self.structure = lru_cache(_NAMES_REMEMBERED)(self._structure)
        self.read = lru_cache(_NAMES_REMEMBERED)(self._read)
        self.is_parent = lru_cache(_NAMES_REMEMBERED)(self._is_parent)

    def concepts_of(self, inchikey: str) -> list[str]:
        return list(self.linker.linker.dictionary.lexicon.identified_by(inchikey))

    def link(self, name: str) -> dict[str, Any]:
        [link] = self.linker.link_names([name])
        return dict(link)

    def _structure(self, name: str, ids: tuple[str, ...], match: str | None) -> Structure:
        known = self.linker.own_facts(name, ids, match)
        found = self._find(mended(name), ids, match, known)
        if found.source in (kinds.CLASS, kinds.SUBSTITUENT):
            return found
        if not found.inchikey:
            return found._replace(formula=found.formula or known["formula"])
        is_listed = found.source == kinds.LEXICON or any(known[key] for key in _REGISTRIES)
        is_listed |= match == EXACT or (match == FORM and found.source == kinds.FORMULA)
        return found._replace(is_listed=is_listed or bool(self.concepts_of(found.inchikey)))

    def _find(
        self, name: str, ids: tuple[str, ...], match: str | None, known: dict[str, Any]
    ) -> Structure:
        formula = certain_formula(name)
        if formula and _has_isomers(formula):
            return Structure(kinds.ISOMERS)
        if is_plural(name) and not formula and not self._is_own_name(name, ids):
            return Structure(kinds.CLASS)
        if name == known["formula"] and name in ELEMENTS and not known["inchikey"] and ids:
            return Structure(kinds.SUBSTITUENT)
        if len(known["inchikey"]) == 1 and (listed := self._listed(name, known)):
            return listed
        if formula and not formula.water and (found := _of_formula(formula)):
            return Structure(kinds.SUBSTITUENT) if _is_group(name, found.smiles) else found
        # A listed name may look like a systematic one and mean something else.
        is_trivial = match == EXACT and not is_systematic(name) and not self._is_class(ids)
        found = self.read(name)
        if found.smiles and _lacks_its_isotope(name, len(ids), found.smiles):
            return Structure(kinds.AMBIGUOUS)
        if found.source != kinds.UNKNOWN and not (is_trivial and found.source == kinds.OPSIN):
            return found
        if isomer := self._isomer(name) or self._deuterated(ids, known["formula"]):
            return isomer
        if (formula or known["formula"]) and match not in (EXACT, FORM):
            return Structure(kinds.ISOMERS)
        if self._is_polymer(ids) and (match == EXACT or POLYMER.search(name)):
            return Structure(kinds.POLYMER)
        if len(ids) > 1:
            return Structure(kinds.SEVERAL)
        is_class = match == EXACT and self._is_class(ids)
        return Structure(kinds.CLASS if is_class else kinds.UNKNOWN)

    def _listed(self, name: str, known: dict[str, Any]) -> Structure | None:
        """MeSH lists a drug's salts among its names, and `methyl` among the radical's."""
        [key], smiles = known["inchikey"], next(iter(known["smiles"]), None)
        if smiles is None:
            readings = filter(None, (self.read(name), self._isomer(name)))
            smiles = next((each.smiles for each in readings if each.inchikey == key), None)
        if name.endswith("silane") and _lacks_hydrogens(smiles):
            return None
        partner = split_partner(name)
        if partner and "." not in (smiles or ".") and self._of_part(partner.rest).inchikey == key:
            return None
        if _ATOM.fullmatch(name) and known["formula"] == f"{name.lstrip(digits)}2":
            # `Cl` is not Cl2.
            return Structure(kinds.SUBSTITUENT)
        if _is_group(name, smiles):
            return Structure(kinds.SUBSTITUENT)
        return Structure(kinds.LEXICON, smiles, key, known["formula"])

    def _read(self, name: str) -> Structure:
        """By its parts or by OPSIN, whatever the lexicon says of the whole."""
        is_name = len(name) <= MAX_NAME_LENGTH
        readings = map(self._read_as_spelled, spellings(mended(name)) if is_name else ())
        return next((s for s in readings if s.source != kinds.UNKNOWN), Structure(kinds.UNKNOWN))

    def _read_as_spelled(self, name: str) -> Structure:
        if not (partner := split_partner(name)) or _partners(name) > _MAX_PARTNERS:
            return read_systematic(name)
        whole = Structure(kinds.UNKNOWN) if is_addition(partner) else read_systematic(name)
        if whole.smiles and not may_be_salt(whole.smiles, partner):
            return whole
        if not (rest := self._of_part(partner.rest)).smiles:
            return whole
        smiles = with_partner(rest.smiles, partner, is_systematic(partner.rest))
        found = checked(smiles, kinds.PARTS) if smiles else Structure(kinds.AMBIGUOUS)
        return found._replace(is_loose=rest.is_loose)

    def _of_part(self, name: str) -> Structure:
        link = self.link(name)
        return self.structure(name, tuple(link["ids"]), link["match"])

    def _isomer(self, name: str) -> Structure | None:
        """`(S)-ibuprofen`, whose stem only the lexicon knows."""
        if prefixed := _ONE_CENTRE.fullmatch(name):
            stem = self._of_part(prefixed[3]).smiles
            if smiles := stem and configured(stem, prefixed[1] or prefixed[2]):
                return checked(smiles, kinds.PARTS)
        return None

    def _deuterated(self, ids: tuple[str, ...], formula: str | None) -> Structure | None:
        """`CDCl3` or `DMSO-d6`, in which every hydrogen is heavy."""
        is_heavy = "D" in (formula or "")
        for concept in filter(None, map(self.linker.concept, ids if is_heavy else ())):
            for smiles in concept.xrefs.get("smiles", ()):
                if (found := checked(deuterated(smiles), kinds.FORMULA)).formula == formula:
                    return found
        return None

    def _is_parent(self, name: str) -> bool:
        """Whether MeSH has a class that goes by its plural, as with `chalcone` or `pyrazole`."""
        rows = self.linker.linker.dictionary.lexicon.names.matching(f"{name}s")
        plural = f"{name}s".casefold()
        return any(self.linker.concept(row.kb_id).name.casefold() == plural for row in rows)

    def _is_own_name(self, name: str, ids: tuple[str, ...]) -> bool:
        """`chlorpyrifos` is one compound's name, and `camptothecins` is not."""
        concepts = filter(None, map(self.linker.concept, ids))
        names = {each.casefold() for c in concepts for each in (c.name, *c.synonyms)}
        return name.casefold() in names and name[:-1].casefold() not in names

    def _is_polymer(self, ids: tuple[str, ...]) -> bool:
        classes = filter(self.linker.concept, _POLYMERS)
        return any(self.linker.is_under(one, broader) for broader in classes for one in ids)

    def _is_class(self, ids: tuple[str, ...]) -> bool:
        concepts = filter(None, map(self.linker.concept, ids))
        return any(is_plural(concept.name.partition(",")[0]) for concept in concepts)


def _partners(name: str) -> int:
    count = 0
    while count <= _MAX_PARTNERS and (partner := split_partner(name)):
        name, count = partner.rest, count + 1
    return count


def _is_group(name: str, smiles: str | None) -> bool:
    """`methyl` and `OH` are radicals only if the text says so."""
    is_bare = name.lower().endswith("yl") or (name.isalnum() and name.isupper())
    return is_bare and bool(_GROUP.fullmatch(smiles or ""))


def _lacks_hydrogens(smiles: str | None) -> bool:
    """PubChem's tables draw a silane's silicon without them."""
    molecule = parsed(smiles) if smiles else None
    return molecule is not None and molecule.HasSubstructMatch(pattern("[Si;v1,v2,v3]"))


def _lacks_its_isotope(name: str, concepts: int, smiles: str) -> bool:
    """OPSIN takes the label of `[3H]thymidine` for an indicated hydrogen."""
    is_labelled = _ISOTOPE.search(name) or (concepts > 1 and split_isotope(name))
    return bool(is_labelled) and not re.search(r"\[\d", smiles)


def _has_isomers(formula: Formula) -> bool:
    """`C2H6O` has, but `C2H5OH` shows its structure."""
    counts = formula.counts
    is_molecular = formula.atoms[0][0] == "C" and counts["H"] and len(formula.atoms) == len(counts)
    return bool(is_molecular) and counts["C"] + (len(counts) > 2) > 2


def _of_formula(formula: Formula) -> Structure | None:
    """A name of the formula, which counts only if its structure has just these atoms."""
    if formula.oxidation:
        return None
    if formula.counts.total() == 1 and formula.charge:
        return checked(f"[{formula.hill}{formula.charge:+}]", kinds.FORMULA)
    composition = formula.hill, formula.charge
    for name in _names_of(formula):
        found = read_systematic(name)._replace(source=kinds.FORMULA)
        if found.smiles and (found.formula, charge_of(found.smiles)) == composition:
            return found
    return None


def _names_of(formula: Formula) -> Iterator[str]:
    for name in formula_names(formula.anhydrous):
        yield name
        cation, _, anion = name.rpartition(" ")
        if formula.counts["H"]:
            yield from (f"{cation} {acid} {anion}" for acid in ("hydrogen", "dihydrogen"))
