import pytest

from chemid_spacy.lexicon.concepts import Concept, Lexicon
from chemid_spacy.lexicon.facts import BIOLOGIC, REGIMEN, Extras
from chemid_spacy.lexicon.names import NameTable
from chemid_spacy.linking.dictionary import Dictionary
from chemid_spacy.linking.scopes import SCOPES, Scopes
from chemid_spacy.text.abbreviations import find_definitions

DRUGS = {"MESH:D1": "Cisplatin", "MESH:D2": "Methotrexate", "MESH:D3": "Cyclophosphamide"}
CONCEPTS = [
    *(Concept(*pair) for pair in DRUGS.items()),
    Concept("MESH:D4", "Insulin Aspart", ("aspart",)),
    Concept("MESH:D5", "Anesthetics", tree_numbers=("D27.505.696.277",)),
    Concept("MESH:D6", "Erythropoietin"),
    Concept("MESH:C1", "CHOP protocol"),
    Concept("MESH:C2", "CMF protocol"),
    Concept("MESH:C3", "CMF regimen"),
]
EXTRAS = {
    **dict.fromkeys(("MESH:D4", "MESH:D6"), Extras(kind=BIOLOGIC)),
    "MESH:C1": Extras(kind=REGIMEN),
    "MESH:C2": Extras(kind=REGIMEN, ingredients=("MESH:D1", "MESH:D2")),
    "MESH:C3": Extras(kind=REGIMEN, ingredients=("MESH:D3", "MESH:D2")),
}
LEXICON = Lexicon.build("", CONCEPTS, extras=EXTRAS)
WIDE = Scopes(SCOPES, Dictionary(LEXICON, NameTable.build([]), stems={"isone": "MESH:D5"}))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("As part of it, an esthetic result is one aim.", []),
        ("They had aspart and an anesthetic.", ["aspart", "anesthetic"]),
        ("Erythropoietin raised haemoglobin.", ["Erythropoietin"]),
        ("Serum erythropoietin fell, as erythropoietin often does.", []),
        pytest.param("Erythropoietin was a marker. " + "And so on. " * 500, [], id="full text"),
        ("They received erythropoietin; erythropoietin levels rose.", ["erythropoietin"] * 2),
        ("After six cycles of CHOP, CHOP was stopped.", ["CHOP"] * 2),
        ("Stress induced CHOP and CMF.", []),
    ],
)
def test_what_is_found(text, found):
    assert [text[start:end] for start, end, _ in WIDE.find(text, find_definitions(text))] == found


def test_the_drugs_in_the_article_tell_regimens_of_one_name_apart():
    text = "The CMF regimen has cyclophosphamide and methotrexate."
    assert WIDE.regimens(text) == {"CMF": ["CMF regimen"]}
    assert WIDE.regimens("The CMF regimen was given.") == {}
