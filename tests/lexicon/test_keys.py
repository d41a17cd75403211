import pytest

from chemid_spacy.chemistry.symbols import formula_names
from chemid_spacy.lexicon.keys import are_siblings, tidy
from chemid_spacy.lexicon.names import Name, NameTable
from chemid_spacy.lexicon.vocabulary import Entry, Vocabulary


def matches(written, listed):
    return bool(NameTable.build([Name(listed, "X:1")]).matching(written))


@pytest.mark.parametrize(
    ("written", "listed"),
    [
        ("β‑carotene", "beta Carotene"),
        ("H₂O₂", "H2O2"),
        ("ﬂuoxetine", "Fluoxetine"),
        ("tetra\u00adhydro-\nfuran", "tetrahydrofuran"),
        ("fatty acid", "Acids, Fatty"),
        ("PCBs", "PCB"),
        ("dimethyl sulphoxide", "Dimethylsulfoxide"),
        ("2′-deoxyadenosine", "2'-deoxyadenosine"),
        ("SP 600125", "sp600125"),
    ],
)
def test_spellings_of_one_name_match(written, listed):
    assert matches(written, listed)


@pytest.mark.parametrize(
    ("written", "listed"),
    [
        ("CO", "Co"),
        ("No", "NO"),
        ("CoCl2", "COCl2"),
        ("NO2-", "NO2"),
        ("vitamin A", "Vitamin E"),
        ("2-chlorophenol", "4-chlorophenol"),
        ("1,2-dodecanediol", "12-dodecanediol"),
        ("2,4'-dichlorobiphenyl", "2,4-dichlorobiphenyl"),
        ("PBS", "PB"),
        ("Cs", "C"),
        ("--", "()"),
    ],
)
def test_different_chemicals_stay_apart(written, listed):
    assert not matches(written, listed)


def test_siblings_differ_only_in_a_mark():
    assert are_siblings("2-nitrotoluene", "4-Nitrotoluene")
    assert are_siblings("α-pinene", "beta-pinene")
    assert not are_siblings("nitrotoluene", "4-nitrotoluene")


def test_similar_names_come_nearest_first():
    table = NameTable.build(Name(n, n) for n in ("dopamine", "nocodazole", "ketoconazole"))
    assert [name.text for name in table.similar("nocodazol", 2)] == ["nocodazole", "ketoconazole"]


@pytest.mark.parametrize(
    ("formula", "name"),
    [
        ("Na2CO3", "sodium carbonate"),
        ("KH2PO4", "potassium phosphate"),
        ("(NH4)2SO4", "ammonium sulfate"),
        ("Ca(OH)2", "calcium hydroxide"),
        ("FeCl3", "ferric chloride"),
        ("FeSO4·7H2O", "ferrous sulfate"),
        ("TiO2", "titanium dioxide"),
        ("Zn2+", "zinc"),
        ("Cr(VI)", "chromium"),
        ("NO3-", "nitrate"),
        ("SO42-", "sulfate"),
        ("PS", None),
    ],
)
def test_formulas_are_spelled_out(formula, name):
    assert next(formula_names(formula), None) == name


def test_an_elements_molecule_loses_the_brackets_of_its_subscript():
    names = ["O(3)", "Cl(2)", "N(2)", "Cr(6)", "H(1)"]
    assert list(map(tidy, names)) == ["O3", "Cl2", "N2", "Cr(6)", "H(1)"]


def test_a_vocabulary_still_finds_a_molecule_as_it_is_typed():

    vocabulary = Vocabulary((Entry("O(3)", "X:1"),))
    assert list(vocabulary.find("Then O(3) rose.")) == [(5, 9)]
    assert vocabulary.kb_id(tidy("O(3)")) == "X:1"


def test_a_locant_is_not_the_first_letter_of_a_word():
    assert not matches("b-alanine", "Balanine")
    assert matches("nbutanol", "n-Butanol") and matches("X-Gluc", "XGluc")
