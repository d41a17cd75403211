"""How a name stands to its concept, and whose facts it gets."""

import copy

import pytest

from chemid_spacy.lexicon.keys import tidy


@pytest.fixture(scope="module")
def linker(shipped):
    return shipped.get_pipe("hybrid_linker")


def linked(linker, name):
    [link] = linker.link_names([name])
    return link, linker.own_facts(name, link["ids"], link["match"])


@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("Lipitor", "Atorvastatin"),
        ("GSH", "Glutathione"),
        ("NaCl", "Sodium Chloride"),
        ("L-serine", "Serine"),
        ("17β-estradiol", "Estradiol"),
        ("iron dextran", "Iron-Dextran Complex"),
        ("copper sulfate", "Copper Sulfate"),
        ("iron(III) oxide", "ferric oxide"),
        ("metotrexate", "Methotrexate"),
        ("total cholesterol", "Cholesterol"),
        ("flavonoids", "Flavonoids"),
        ("DB00331", "Metformin"),
        ("Amlodipine (calcium channel blocker)", "Amlodipine"),
    ],
)
def test_a_name_of_the_concept_itself_is_exact(linker, name, heading):
    [link] = linker.link_names([name])
    assert (link["name"], link["match"]) == (heading, "exact")


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("D-alanine", "C3H7NO2"),
        ("NaH2PO4", "H2NaO4P"),
        ("MgSO4·7H2O", "H14MgO11S"),
        ("Zn2+", "Zn"),
        ("morphine sulfate", None),
        ("pyruvate", None),
        ("guanidinium", None),
        ("alloisoleucine", None),
        ("β-endosulfan", None),
        ("NADH", None),
        ("Mg-ATP", None),
        ("[3H]thymidine", None),
    ],
)
def test_a_form_never_gets_its_headings_structure(linker, name, formula):
    link, facts = linked(linker, name)
    lent = {key for each in link["ids"] for key in linker.concept(each).xrefs.get("inchikey", ())}
    assert link["match"] == "form" and lent.isdisjoint(facts["inchikey"])
    assert formula is None or facts["formula"] == formula


@pytest.mark.parametrize("name", ["7-bromoquercetin", "ibuprofen K2", "vitamins A and E"])
def test_a_derivative_or_a_series_gets_no_facts(linker, name):
    link, facts = linked(linker, name)
    assert link["match"] in ("broader", None) and not any(facts.values())


@pytest.mark.parametrize("name", ["iron oxide", "mercury chloride", "polymyxin B1"])
def test_a_name_that_says_less_or_more_than_its_heading_is_not_exact(linker, name):
    link, facts = linked(linker, name)
    assert link["match"] == "broader" and not facts["inchikey"]


def test_a_class_of_mesh_outranks_a_loose_synonym_of_one_member(linker):
    link, facts = linked(linker, "methylmercury")
    assert link["name"] == "Methylmercury Compounds" and facts["formula"] != "C2H6Hg"


def test_a_salt_stays_a_form_in_a_users_vocabulary(linker, tmp_path):
    path = tmp_path / "names.csv"
    path.write_text("name,id\nmetformin hydrochloride,D008687\nmy pill,D008687\n")
    own = copy.copy(linker)
    own.add_vocabulary(path)
    links = own.link_names(["metformin hydrochloride", "my pill"])
    assert [link["match"] for link in links] == ["form", "exact"]
    assert not linker.linker.vocabulary


def test_an_atoms_symbol_is_not_its_gas(linker):
    _, facts = linked(linker, "Cl")
    assert (facts["formula"], facts["cas"]) == ("Cl", [])


def test_a_short_form_matches_as_its_long_form_does(shipped):
    doc = shipped("Rats drank metformin hydrochloride (MFH) or metformin. MFH tasted bitter.")
    assert (doc.ents[-1]._.full_name, doc.ents[-1]._.link_match) == (
        "metformin hydrochloride",
        "form",
    )
    assert [(each["count"], each["inexact"]) for each in doc._.chemicals] == [(4, 3)]


def test_a_run_of_primes_is_tidied_once_and_for_all():
    assert tidy("6‴-acetyl") == tidy(tidy("6‴-acetyl")) == "6'''-acetyl"


def test_one_articles_use_does_not_narrow_a_class(linker):
    assert linker.link_names(["organic acids"])[0]["name"] != "Organophosphates"


def test_a_listed_lipid_keeps_the_formula_of_its_shorthand(linker):
    assert linked(linker, "PC(16:0/18:1(6Z))")[1]["formula"] == "C42H82NO8P"
