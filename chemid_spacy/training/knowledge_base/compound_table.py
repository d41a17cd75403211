"""Choose the substances that the lexicon keeps beside its concepts, and their names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from chemid_spacy.article.model import EXACT, FORM
from chemid_spacy.chemistry.compositions import element_counts
from chemid_spacy.lexicon.compounds import Compound, Compounds, is_other_form
from chemid_spacy.lexicon.facts import Fact, composition_key
from chemid_spacy.text.spelling import uninverted
from chemid_spacy.training.knowledge_base.filing import Filed
from chemid_spacy.training.knowledge_base.headings import (
    Headings,
    is_class,
    is_distinctive,
    join_key,
)
from chemid_spacy.training.knowledge_base.species import Species
from chemid_spacy.training.knowledge_base.verdicts import NONMETALS

# Articles hardly write longer names, and a parser reads those that they do.
_MAX_LENGTH, _MAX_UNDRAWN_LENGTH = 60, 32
# With more, a formula has isomers.
_MAX_SALT_CARBONS = 2
_CODE = re.compile(r"[A-Z]{2,5}-\d\d")
_MAIN_NAME, _SYNONYM = 0, 1


def compound_table(filed: Mapping[Species, Filed], headings: Headings) -> Compounds:
    claims: dict[str, list[tuple[int, Species]]] = defaultdict(list)
    for species, place in filed.items():
        if _is_kept(species, place):
            for rank, key in _keys(species, place, headings):
                claims[key].append((rank, species))
    own_terms = _own_terms(headings)
    keys: dict[Species, list[str]] = defaultdict(list)
    for key, claimants in claims.items():
        if (meant := _meant(claimants, filed)) and key not in own_terms:
            keys[meant].append(key)
    rows: dict[Species | str, tuple[list[str], Compound]] = {}
    for species, place in filed.items():
        names_class = place.match == EXACT and is_class(headings.records[place.kb_id])
        # Nitrates stands for one ion, but what PubChem draws for xylene is a mere example.
        is_ion = species.structure and species.structure.charge
        if place.match != EXACT or (names_class and is_ion):
            if species in keys or (place.kb_id and species.ids):
                rows[species] = keys[species], Compound(species.fact, *place)
        elif telling := _telling_keys(species, place.kb_id, keys[species], headings):
            rows.setdefault(place.kb_id, ([], Compound(Fact({}), *place)))[0].extend(telling)
    for key, (kb_id, is_marked) in own_terms.items():
        if is_marked:
            rows.setdefault(kb_id, ([], Compound(Fact({}), kb_id, EXACT)))[0].append(key)
    return Compounds.of(rows.values())


def _is_kept(species: Species, place: Filed) -> bool:
    """What only UNII lists is among the lexicon's `substances`."""
    if place.kb_id or species.structure:
        return True
    return "chebi" in species.ids and min(map(len, species.names)) <= _MAX_UNDRAWN_LENGTH


def _keys(species: Species, place: Filed, headings: Headings) -> Iterator[tuple[int, str]]:
    structure = species.structure
    is_salt = structure and structure.parts > 1 and element_counts(structure.formula)["C"] > 3
    names_class = place.match == EXACT and is_class(headings.records[place.kb_id])
    synonyms = [] if names_class else species.synonyms
    for rank, names in ((_MAIN_NAME, species.names), (_SYNONYM, synonyms)):
        for name in names:
            # One word for a drug's salt is a brand, which stands for the drug.
            is_brand = is_salt and place.match == FORM and name.isalpha()
            if len(name) <= _MAX_LENGTH and not is_brand:
                if is_distinctive(name) or _is_short_name(name, rank):
                    yield rank, join_key(name)
    if structure:
        counts = element_counts(structure.formula)
        is_mineral = counts["C"] <= _MAX_SALT_CARBONS and counts.keys() - NONMETALS
        if (is_mineral or counts["C"] < 2) and not _is_labelled(structure.smiles):
            yield _MAIN_NAME, composition_key(*structure.composition)


def _is_short_name(name: str, rank: int) -> bool:
    """A word or a code such as SN-38, but no abbreviation."""
    is_word = rank == _MAIN_NAME and len(name) > 4 and name.islower() and name.isalpha()
    return is_word or _CODE.fullmatch(name) is not None


def _is_labelled(smiles: str) -> bool:
    return any(atom[:1].isdigit() for atom in smiles.split("[")[1:])


def _meant(claimants: list[tuple[int, Species]], filed: Mapping[Species, Filed]) -> Species | None:
    """A main name outranks a synonym, and a concept's own substance outranks another."""
    best = min(rank for rank, _ in claimants)
    rivals = list(dict.fromkeys(species for rank, species in claimants if rank == best))
    rivals = [species for species in rivals if filed[species].match == EXACT] or rivals
    drawn = {species.structure.skeleton for species in rivals if species.structure}
    are_exact = {filed[species] for species in rivals} == {(filed[rivals[0]].kb_id, EXACT)}
    are_alike = len(drawn) < 2 and len({species.inchikey for species in rivals} - {""}) < 2
    # Databases draw one mineral salt in several ways.
    compositions = {species.structure and species.structure.composition for species in rivals}
    formula, _ = compositions.pop() or ("C", 0)
    are_alike |= not compositions and "C" not in element_counts(formula)
    if len(rivals) == 1 or are_exact or (best == _MAIN_NAME and are_alike):
        return max(rivals, key=lambda species: len(species.fact.xrefs))
    return None


def _own_terms(headings: Headings) -> dict[str, tuple[str, bool]]:
    """The keys that MeSH gives a record's own substance, and whether each looks like a form's.

    The tables do not tell a supplementary concept's own terms from those that it lumps.
    """
    own = (
        (is_other_form(uninverted(term.text), record.names[0]), join_key(term.text), kb_id)
        for kb_id, record in headings.records.items()
        if record.is_descriptor and not is_class(record)
        for term in record.terms
        if term.is_main
    )
    terms = {key: (kb_id, is_marked) for is_marked, key, kb_id in sorted(own)}
    return terms | {join_key(r.names[0]): (i, False) for i, r in headings.records.items()}


def _telling_keys(species: Species, kb_id: str, keys: list[str], headings: Headings) -> list[str]:
    """A listed name needs no row to be its concept's own, unless it looks like a form's."""
    heading = headings.records[kb_id].names[0]
    plain = {
        join_key(name)
        for name in (*species.names, *species.synonyms)
        if name in species.synonyms or headings.ranks(name)
        if not is_other_form(uninverted(name), heading)
    }
    return [key for key in keys if key not in plain]
