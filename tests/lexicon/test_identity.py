import pytest

from chemid_spacy.lexicon.concepts import Concept, Lexicon

METHANOL, MONOXIDE, SILDENAFIL = "MESH:D000432", "MESH:D002248", "MESH:D000068677"
XREFS = {
    "cas": ["67-56-1"],
    "chebi": ["CHEBI:17790"],
    "chembl": ["CHEMBL14688"],
    "drugbank": ["DB99999"],
    "inchikey": ["OKKJLVBELUTLKV-UHFFFAOYSA-N"],
    "pubchem": ["887"],
    "unii": ["Y4S76JWI15"],
}
SALT = Concept(
    SILDENAFIL, "Sildenafil Citrate", ("Viagra", "sildenafil"), xrefs={"smiles": ["CCN"]}
)
LEXICON = Lexicon.build(
    "",
    [
        Concept(METHANOL, "Methanol", xrefs={**XREFS, "smiles": ["CO"]}, formula="CH4O", charge=0),
        Concept(MONOXIDE, "Carbon Monoxide", formula="CO", charge=0),
        SALT,
    ],
)


@pytest.mark.parametrize(
    "code", [*(ids[0] for ids in XREFS.values()), METHANOL, "D000432", "chebi_17790", "CID 887"]
)
def test_every_id_leads_back(code):
    assert LEXICON.holders(code, is_typed=True) == [(METHANOL, "exact")]


def test_a_number_or_a_smiles_is_an_id_only_when_typed_alone():
    assert LEXICON.holders("887") is LEXICON.holders("CCN") is None
    assert LEXICON.identified_by("CCN") == [SILDENAFIL]


def test_a_formula_or_a_word_is_no_id_but_an_unknown_id_is_one():
    assert [LEXICON.holders(text, True) for text in ("CO", "acetamides", "")] == [None] * 3
    assert [LEXICON.holders(text) for text in ("50-78-2", "CHEBI:1", "MESH:D999999")] == [[]] * 3


def test_a_base_is_not_the_salt_that_heads_it():
    matches = [LEXICON.match_of(name, SILDENAFIL) for name in ("Viagra", "sildenafil", "aspirin")]
    assert matches == ["exact", "form", None]
    assert LEXICON.facts_named("sildenafil") is None
    assert LEXICON.facts_named("Viagra").xrefs == SALT.xrefs
