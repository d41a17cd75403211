import pytest

from chemid_spacy.linking.notations import notation_link


@pytest.mark.parametrize(
    ("name", "headings", "match"),
    [
        ("PC(36:4)", "Phosphatidylcholines", "broader"),
        ("PC(16:0/0:0)", "Lysophosphatidylcholines", "broader"),
        ("C16:0", "Palmitic Acid", "exact"),
        ("C18:3 n−6", "gamma-Linolenic Acid", "exact"),
        ("18:2(9Z,12Z)", "Linoleic Acid", "exact"),
        ("C18:1n9t", "elaidic acid", "exact"),
        ("C18:1", "Oleic Acids", "broader"),
        ("C20:3", "Fatty Acids, Unsaturated", "broader"),
        ("iso-C16:0", "Fatty Acids", "broader"),
        ("25(OH)D₃", "Calcifediol", "exact"),
        ("3-epi-25(OH)D3", "Calcifediol", "form"),
        ("F-18 FDG", "Fluorodeoxyglucose F18", "exact"),
        ("99mTc-DTPA", "Technetium Tc 99m Pentetate", "exact"),
        ("[11C]raclopride", "Raclopride", "form"),
        ("CD3OD", "Methanol", "form"),
        ("THF-d8", "tetrahydrofuran", "form"),
        ("b-alanine", "beta-Alanine", "exact"),
        ("K4[Fe(CN)6]·3H2O", "potassium ferrocyanide", "form"),
        ("trans-[PtCl2(NH3)2]", "transplatin", "exact"),
        ("[PtCl2(NH3)2]Cl", "Platinum; Coordination Complexes", "broader"),
        ("[Os(bpy)2Cl]+", "Osmium; 2,2'-Dipyridyl; Coordination Complexes", "broader"),
    ],
)
def test_a_notation_links(shipped, name, headings, match):
    dictionary = shipped.get_pipe("hybrid_linker").linker.dictionary
    link = notation_link(name, dictionary)
    assert set(map(dictionary.lexicon.name_of, link.kb_id.split(","))) == {*headings.split("; ")}
    assert link.match == match


@pytest.mark.parametrize("name", ["aspirin", "d-limonene", "chlorophyll a", "CD3", "18:1", ""])
def test_other_names_are_left_to_the_linker(shipped, name):
    assert notation_link(name, shipped.get_pipe("hybrid_linker").linker.dictionary) is None
