"""Join a record to each source of structures, for a vote from each."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from chemid_spacy.chemistry.compositions import element_counts
from chemid_spacy.chemistry.symbols import ELEMENTS
from chemid_spacy.lexicon.compounds import SALT_WORD
from chemid_spacy.lexicon.mesh import MeshRecord
from chemid_spacy.lexicon.names import Source
from chemid_spacy.lexicon.sources.drugbank import Drug
from chemid_spacy.lexicon.sources.pubchem import Compound, read_compounds
from chemid_spacy.lexicon.sources.unii import UniiSubstance, respelled
from chemid_spacy.training.knowledge_base import structure_table as table
from chemid_spacy.training.knowledge_base.headings import (
    is_class,
    is_distinctive,
    is_macromolecule,
    join_key,
)
from chemid_spacy.training.knowledge_base.inorganic import is_credible, stated_composition
from chemid_spacy.training.knowledge_base.stereo import isomer
from chemid_spacy.training.knowledge_base.structure_table import Structure
from chemid_spacy.training.knowledge_base.unii_join import SALT_OR_ESTER
from chemid_spacy.training.knowledge_base.verdicts import (
    NONMETALS,
    ONE_VALENCE,
    agreed,
    decide,
    is_salt,
    of_element,
)
from chemid_spacy.training.knowledge_base.votes import (
    DRUG_LIST_NAME,
    DRUGBANK,
    UNII_NAMES,
    WEIGHTS,
    Verdict,
    Vote,
)

_SYMBOLS = {name: symbol for symbol, name in ELEMENTS.items()}
_SYSTEMATIC_ENDING = re.compile(r"(?:yl|[ae]n(?:e|ol|al|one)|ide|ate)$|yl|oxy", re.IGNORECASE)
_NO_STEREO = "-UHFFFAOYSA-"
_HYDRATE = re.compile(r"hydrate", re.IGNORECASE)
# Meglumine, the largest of the usual counter-ions that hold nitrogen, has seven carbons.
_MAX_COUNTER_ION_CARBONS = 7
_STATED_VALENCE = re.compile(
    r"\([IVX]+\)|\(\d\+\)|(?:ous|ic) (?!acid)|\b(?:di|tri|tetra|pent)", re.I
)


class StructureSources:
    def __init__(self, tables: Path) -> None:
        found = table.read_structures(tables)
        self.parsed = found[table.OPSIN]
        self._lincs = {join_key(name): s for name, s in found[table.LINCS].items()}
        self._drugs = {join_key(name): s for name, s in found[table.DRUG_LIST].items()}
        self._anhydrous, self._bases = found[table.ANHYDROUS], found[table.BASE]
        drawn = [s for source in found.values() for s in source.values() if s.is_whole]
        self._drawn = {s.inchikey: s for s in drawn if s.smiles}
        self._drawn_flat = {_without_stereo(s.inchikey): s for s in drawn}
        self._by_key: dict[str, list[Compound]] = defaultdict(list)
        self._by_code: dict[str, Vote] = {}
        self._by_name: dict[str, list[Vote]] = defaultdict(list)
        self._by_synonym: dict[str, list[Vote]] = defaultdict(list)
        for compound in read_compounds(tables):
            if structure := found[table.PUBCHEM].get(compound.cas):
                row = Vote("", structure, compound)
                self._by_key[structure.inchikey].append(compound)
                self._by_code |= dict.fromkeys(filter(None, (compound.cid, compound.cas)), row)
                for place, name in enumerate(compound.names):
                    (self._by_name if place < 2 else self._by_synonym)[join_key(name)].append(row)

    def verdict(
        self,
        record: MeshRecord,
        substance: UniiSubstance | None,
        covered: Sequence[UniiSubstance],
        drug: Drug | None,
        xrefs: Mapping[str, list[str]],
        chebi_codes: Sequence[str],
    ) -> Verdict:
        """`substance` is the record's own, and `covered` are all that it lumps.

        `chebi_codes` are the CAS numbers and PubChem ids of the record's ChEBI entry.
        """
        if is_class(record):
            return Verdict(None, [])
        votes = [
            *self.by_drugbank(drug),
            *self._by_names(record, substance),
            *self._by_codes("MeSH CAS number", xrefs.get("cas", ())),
            *self._by_codes("PubChem's MeSH link", xrefs.get("pubchem", ())),
            *self._by_codes("ChEBI", chebi_codes),
            *self._by_parsing(record, substance),
        ]
        heading = record.names[0]
        if is_macromolecule(record) and not any(_may_be_protein(record, v) for v in votes):
            return Verdict(None, votes)
        if symbol := element_symbol(record):
            verdict = of_element(symbol, votes)
        else:
            votes = [self._as_named(heading, v) for v in votes if is_credible(heading, v.structure)]
            if stated := stated_composition(heading):
                votes.append(Vote("stated valence", stated))
            verdict = decide(heading, [*votes, *self._by_salts(heading, substance, covered)])
        return verdict._replace(compounds=self._compounds(verdict))

    def codes_of_forms(
        self, record: MeshRecord, substances: Sequence[UniiSubstance], verdict: Verdict
    ) -> Iterator[str]:
        """The CAS numbers and InChIKeys of a record's salts, hydrates and stereoisomers."""
        names = [*record.names, *(respelled(substance.display_name) for substance in substances)]
        rows = [row for name in names for row in self._by_name.get(join_key(name), ())]
        readings = (self.parsed.get(name.listed) for s in substances for name in s.names)
        forms = [*verdict.votes, *rows, *(Vote("", reading) for reading in readings if reading)]
        own = verdict.structure
        # A record whose configuration is in doubt still has a skeleton.
        same = [v for v in verdict.votes if own and v.structure.composition == own.composition]
        drawn = [own] if own and own.inchikey else [vote.structure for vote in isomer(same)]
        skeleton, parent = (drawn[0].skeleton, drawn[0].parent) if drawn else ("", "")
        # The largest part of an inorganic salt is an ion that many other salts have.
        is_organic = own is not None and element_counts(own.formula)["C"] > 3
        for _, structure, compound in forms:
            if own and structure.is_whole:
                if structure.skeleton == skeleton or (is_organic and structure.parent == parent):
                    yield from (structure.inchikey, *([compound.cas] if compound else []))

    def _compounds(self, verdict: Verdict) -> tuple[Compound, ...]:
        """A row that is drawn flat may be of any stereoisomer, so it must have the name."""
        if not (own := verdict.structure):
            return ()
        votes = sorted(verdict.votes, key=lambda vote: -WEIGHTS[vote.join])
        rows = [v for v in votes if v.structure.composition == own.composition]
        exact = [v.compound for v in rows if v.structure.inchikey == own.inchikey]
        listed = self._by_key.get(own.inchikey, []) if own.stereo else []
        named = [
            compound
            for join, structure, compound in rows
            if join == "PubChem name" and not own.inchikey and not structure.stereo
        ]
        return tuple(filter(None, (*exact, *listed * (len(listed) == 1), *named)))

    def rows(self) -> Iterator[tuple[Compound, Structure]]:
        """Those of PubChem's whose structures hold up."""
        return (
            (v.compound, v.structure)
            for c, v in self._by_code.items()
            if v.compound and c == v.compound.cas
        )

    def anhydrous(self, structure: Structure) -> Structure:
        return self._anhydrous.get(structure.smiles, structure)

    def parsed_substance(self, substance: UniiSubstance) -> Structure | None:
        """What most of its systematic names say."""
        return next((v.structure for v in self._parsed("", systematic_names(substance))), None)

    def _parsed(self, join: str, names: Sequence[str]) -> Iterator[Vote]:
        readings = (_reading(name, self.parsed[name]) for name in names if name in self.parsed)
        return agreed(join, [Vote("", reading) for reading in readings if reading])

    def _as_named(self, heading: str, vote: Vote) -> Vote:
        """UNII and the drug lists give a drug's name to the hydrate or salt that is sold."""
        structure = vote.structure
        if (
            vote.compound
            or vote.join == DRUGBANK
            or "heading" in vote.join
            or element_counts(structure.formula)["C"] < 4
        ):
            return vote
        if not _HYDRATE.search(heading):
            structure = self.anhydrous(structure)
        if vote.join == DRUG_LIST_NAME and not is_salt(heading):
            structure = self.base(structure) or structure
        return vote._replace(structure=structure)

    def base(self, salt: Structure) -> Structure | None:
        """None where the largest part may be the counter-ion, or one drug of several."""
        base, counts = self._bases.get(salt.smiles), element_counts(salt.formula)
        if not base or not counts.keys() <= NONMETALS | ONE_VALENCE:
            return None
        own = element_counts(base.formula)
        organic = {part for part in salt.smiles.split(".") if re.search("C(?![la])|c", part)}
        is_drug = own["N"] > 0 and own["C"] > _MAX_COUNTER_ION_CARBONS
        has_all_nitrogen = own["N"] > 0 and counts["N"] % own["N"] == 0
        return (
            base if own["C"] > 3 and (len(organic) == 1 or (is_drug and has_all_nitrogen)) else None
        )

    def _by_salts(
        self, heading: str, substance: UniiSubstance | None, covered: Sequence[UniiSubstance]
    ) -> Iterator[Vote]:
        """Often only the salts of a drug have systematic names, or rows in PubChem."""
        if not substance or is_salt(heading):
            return
        stem = f"{substance.display_name} "
        salts = [
            salt
            for salt in covered
            if salt.display_name.startswith(stem)
            and all(map(SALT_WORD.fullmatch, salt.display_name.removeprefix(stem).split()))
            and not SALT_OR_ESTER.search(salt.display_name.removeprefix(stem))
        ]
        names = sorted(name for salt in salts for name in systematic_names(salt))
        keys = [join_key(respelled(salt.display_name)) for salt in salts]
        for join, structures in (
            ("parsed UNII salts", [self.parsed[name] for name in names if name in self.parsed]),
            ("PubChem salts", [row.structure for k in keys for row in self._by_name.get(k, ())]),
        ):
            bases = list(filter(None, (self.base(salt) for salt in structures if salt.is_whole)))
            if len({base.skeleton for base in bases}) == 1:
                is_sure = len({base.inchikey for base in bases}) == 1
                yield Vote(join, bases[0] if is_sure else bases[0].skeleton_only())

    def by_drugbank(self, drug: Drug | None) -> Iterator[Vote]:
        """Its key gets a formula from any drawing of that skeleton, a SMILES only from its own."""
        key = drug.inchikey if drug else ""
        if key in self._drawn:
            yield Vote(DRUGBANK, self._drawn[key])
        elif other := self._drawn_flat.get(_without_stereo(key)):
            stereo = 0 if _NO_STEREO in key else max(other.stereo, 1)
            yield Vote(DRUGBANK, other._replace(inchikey=key, smiles="", stereo=stereo))

    def _by_codes(self, join: str, codes: Sequence[str]) -> Iterator[Vote]:
        return agreed(join, [self._by_code[code] for code in codes if code in self._by_code])

    def _by_names(self, record: MeshRecord, substance: UniiSubstance | None) -> Iterator[Vote]:
        """The heading, or else the name that UNII gives the same substance."""
        names = [record.names[0], *([respelled(substance.display_name)] if substance else [])]
        keys = [join_key(name) for name in names if is_distinctive(name) or name[1:].islower()]
        for join, rows in (("PubChem name", self._by_name), ("PubChem synonym", self._by_synonym)):
            yield from agreed(join, next((rows[key] for key in keys if key in rows), []))
        for join, listed in (("LINCS name", self._lincs), (DRUG_LIST_NAME, self._drugs)):
            yield from [Vote(join, listed[key]) for key in keys if key in listed][:1]

    def _by_parsing(self, record: MeshRecord, substance: UniiSubstance | None) -> Iterator[Vote]:
        heading, *terms = (term.text for term in record.all_terms if term.is_main)
        # OPSIN has a few trivial names wrong, or without their configuration.
        is_trivial = heading.isalpha() and not _SYSTEMATIC_ENDING.search(heading)
        for join, names in (
            ("parsed trivial heading" if is_trivial else "parsed heading", [heading]),
            ("parsed UNII names", systematic_names(substance) if substance else []),
            ("parsed MeSH terms", terms),
        ):
            yield from self._parsed(join, names)


def element_symbol(record: MeshRecord) -> str | None:
    return _SYMBOLS.get(record.names[0].lower())


def _may_be_protein(record: MeshRecord, vote: Vote) -> bool:
    """Small molecules share synonyms with proteins, but MeSH also maps a few to their targets."""
    is_proven = not record.is_descriptor and vote.join in ("parsed heading", UNII_NAMES)
    return is_proven or not vote.structure.is_small


def _without_stereo(inchikey: str) -> str:
    """The skeleton, and the last letter, which counts protons."""
    return inchikey[:14] + inchikey[-1:]


def systematic_names(substance: UniiSubstance) -> list[str]:
    nicknames = (Source.UNII_BRAND, Source.UNII_CODE)
    return sorted({name.listed for name in substance.names if name.source not in nicknames})


def _reading(name: str, structure: Structure) -> Structure | None:
    """What is sure in OPSIN's reading: it guesses at valences and positions that a name omits."""
    elements = element_counts(structure.formula).keys()
    if elements - NONMETALS - ONE_VALENCE and not _STATED_VALENCE.search(name):
        return None
    # MeSH calls an acid by the name of its anion.
    if structure.charge < 0 and "C" in elements and not re.search(r"\bion\b|\d-\)", name, re.I):
        return None
    has_prefix = re.match(r"(?:di|tri)?(?:methyl|ethyl|chloro|bromo|hydroxy|amino|nitro)\w+$", name)
    return structure.composition_only() if has_prefix else structure
