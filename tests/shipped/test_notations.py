import re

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
        ("1,2-dioleoyl-sn-glycero-3-phosphocholine", "1,2-oleoylphosphatidylcholine", "exact"),
        ("CeO2−δ", "ceric oxide", "form"),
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


# Braces mark the chemicals.
SENTENCES = [
    "Patients had {18F-FDG} PET/CT, {FDG}-PET or {99mTc-MDP} scintigraphy.",
    "Serum {SM 34:1;O2} rose, and so did {C14:0}, {C16:0} and {25(OH)D}.",
    "We dissolved {[Ru(bpy)3]Cl2} in {CD3CN} and coated {La 0.6 Sr 0.4 CoO 3−δ}.",
    "Tumours resist {cisplatin}12 and {curcumin}15–17 but not {imatinib}²³ or {Tween80}.",
    "It was washed with {NaHCO3}.12 The rats had {rapamycin}31 and {selenium}4,5 daily.",
    "Work by Lea Carine2 found good control9 in this region37 of {hydrogen}.2 It fell.",
    "The compounds are:\n{2-(4-chlorophenyl)-5-methyl-N-propylthiazole-4-carboxamide}\n"
    "{3-(2-fluorophenyl)-1-methylpyrazole-5-carboxylic acid}\n{4-bromo-2-nitroaniline}",
]


@pytest.mark.parametrize("source", SENTENCES)
def test_a_mention_has_its_notations_edges(shipped, show, source):
    assert show(shipped(re.sub("[{}]", "", source))) == source
