"""Tell which very substance a name or an id means, and how that stands to a concept."""

from typing import TYPE_CHECKING, NamedTuple

from chemid_spacy.article.model import BROADER, EXACT, FORM
from chemid_spacy.chemistry.compositions import Composition
from chemid_spacy.chemistry.formulas import read_formula
from chemid_spacy.lexicon.codes import MESH, SMILES, STRUCTURES, Code, readings
from chemid_spacy.lexicon.compounds import Compound, form_marks, is_other_form
from chemid_spacy.lexicon.facts import Fact
from chemid_spacy.lexicon.keys import strict_key

if TYPE_CHECKING:
    from chemid_spacy.lexicon.concepts import Lexicon

_MAX_ABBREVIATION = 5


class Holder(NamedTuple):
    """A concept that an id leads to, and whether the id is its own or that of what it lumps."""

    kb_id: str
    match: str


def holders(lexicon: "Lexicon", text: str, is_typed: bool) -> list[Holder] | None:
    codes = _codes(lexicon, text, is_typed)
    for code in codes:
        if found := _concepts_with(lexicon, code):
            return found
        if compound := _compound_with(lexicon, code):
            return [Holder(compound.kb_id, compound.match)] * (compound.kb_id in lexicon)
    return [] if any(code.is_sure for code in codes) else None


def facts_named(lexicon: "Lexicon", name: str, is_typed: bool) -> Fact | None:
    for code in _codes(lexicon, name, is_typed):
        if own := [each.kb_id for each in _concepts_with(lexicon, code) if each.match == EXACT]:
            return _facts_of(lexicon, own)
        if compound := _compound_with(lexicon, code):
            return compound.fact
    if compound := lexicon.compounds.named(name):
        is_concept = compound.match == EXACT and not compound.fact.formula
        return _facts_of(lexicon, [compound.kb_id]) if is_concept else compound.fact
    is_word = len(name) > 3 and name[1:].islower()
    # An abbreviation may mean anything, as `Val` does valsartan.
    listed = lexicon.curated_ids(name) if len(name) > _MAX_ABBREVIATION or is_word else []
    # `phenol` is listed for Phenols too, and `(+)-catechin` has the loose key of `catechin`.
    named = [i for i in listed if strict_key(lexicon.name_of(i) or "") == strict_key(name)]
    if own := named or [i for i in listed if match_of(lexicon, name, i) == EXACT]:
        return _facts_of(lexicon, own)
    substance = lexicon.substance(name)
    if substance and (name == substance.unii or form_marks(name) == form_marks(substance.name)):
        return Fact({"unii": [substance.unii]})
    return None


def match_of(lexicon: "Lexicon", name: str, concept_id: str) -> str | None:
    if (heading := lexicon.name_of(concept_id)) is None:
        return None
    if strict_key(name) == strict_key(heading):
        return EXACT
    compound = lexicon.compounds.named(name)
    if compound and compound.kb_id == concept_id:
        # A combination has no structure for its own product to match.
        is_product = compound.match == BROADER and lexicon.extras_of(concept_id).ingredients
        return EXACT if is_product else compound.match
    if (own := lexicon.composition_of(concept_id)) and (match := _formula_match(name, own)):
        return match
    if concept_id in lexicon.curated_ids(name):
        return FORM if is_other_form(name, heading) else EXACT
    return None


def _codes(lexicon: "Lexicon", text: str, is_typed: bool) -> list[Code]:
    return [c for c in readings(text, is_typed) if c.is_sure or not _is_name(lexicon, text, c)]


def _is_name(lexicon: "Lexicon", text: str, code: Code) -> bool:
    """`CO` is carbon monoxide before it is methanol's SMILES."""
    formula = read_formula(text) if code.registry == SMILES else None
    is_formula = formula and lexicon.with_composition(formula.hill, formula.charge)
    return bool(is_formula or lexicon.curated_ids(text))


def _concepts_with(lexicon: "Lexicon", code: Code) -> list[Holder]:
    if code.registry == MESH:
        return [Holder(code.value, EXACT)] * (code.value in lexicon)
    xrefs = {number: lexicon.facts[number].xrefs for number in lexicon.facts.with_code(code)}
    # MeSH has two records for some compounds. The one that other databases cite stands for both.
    if code.registry in STRUCTURES and xrefs:
        xrefs = dict([max(xrefs.items(), key=lambda pair: len(pair[1]))])
    return [
        Holder(lexicon.names.kb_ids[n], EXACT if code.value in own.get(code.registry, ()) else FORM)
        for n, own in xrefs.items()
    ]


def _compound_with(lexicon: "Lexicon", code: Code) -> Compound | None:
    """Any word of ten letters may be a UNII, which is no reason to index the compounds."""
    is_word = code.registry == "unii" and not code.is_sure and code.value.isalpha()
    return None if is_word or code.registry == MESH else lexicon.compounds.with_code(code)


def _facts_of(lexicon: "Lexicon", ids: list[str]) -> Fact | None:
    concept = lexicon.get(ids[0]) if len(ids) == 1 else None
    for key in concept.xrefs.get("inchikey", ()) if concept else ():
        concept = lexicon.get(lexicon.identified_by(key)[0])
    return Fact(concept.xrefs, concept.formula, concept.charge) if concept else None


def _formula_match(name: str, own: Composition) -> str | None:
    formula = read_formula(name)
    if formula and (formula.hill, formula.charge) == own:
        return FORM if formula.water or formula.oxidation else EXACT
    return FORM if formula and formula.is_certain and formula.fits(*own) else None
