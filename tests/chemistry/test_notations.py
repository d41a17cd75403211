import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chemid_spacy.chemistry.notations import find_notations, meanings
from chemid_spacy.text.spelling import plain

# Braces mark the notations.
TEXTS = [
    "Serum {PC 34:1}, {TG(54:3)}, {SM 34:1;O2} and {Cer(d18:1/16:0)} rose.",
    "Of {lysoPC a C18:0}; {PE O-16:0_20:4}, {16:0-18:1 PC} and {C16:0 ceramide}.",
    "Vesicles of PC:PE 20:1, of PS 10:1 and of PC 30:1 (w/w) ran in EtOAc/PE 20:1 at 18:00.",
    "Fat was {C14:0}, {C18:2n-6} ({22:6 ω-3}), {iso-C15:0} and {cis-9,trans-11 C18:2}.",
    "Mice had 16:8 hours of light, and Table C1:2 has a ratio of 18:1.",
    "{25(OH)D} became {1α,25-(OH)2D3}, unlike {25-OH vitamin D}, 25-OHC or 17-OHDA.",
    "{18F-FDG} PET/CT, {[18F]FDG}-PET, {FDG}-PET, {Tc-99m MDP} and {68Ga-PSMA-11} SPECT.",
    "Figure 11C MAPK, CD11C cells, 13C-NMR, 18F-PET and an 18F-labeled probe on ITO/PET.",
    "The bonds C11-C12 and N13-H13, F18-ETEC, Cu64-Zr36, (11C) DMSO and {F-18 FDG}.",
    "NMR ({CDCl3}, {DMSO-d6}, {(CD3)2SO}, {CD₃OD}, {[D8]THF}) but not CD3, CD28 or CHCl3.",
    "In {K4[Fe(CN)6]·3H2O}, {[Ru(bpy)3]2+}, {[Fe(CN)6]3−/4−} or {[BMIM][PF6]}.",
    "{cis-[PtCl2(NH3)2]}-treated cells, [{Co(TPP)2}] and {Pd(PPh3)4}.",
    "The rise of [Ca2+]i, [Fe(III)] and [MgCl2] in [NiFe]-hydrogenase [Co(2019)].",
    "{La0.6Sr0.4CoO3−δ}, {Ba0.5Sr0.5FeO3-d}, {La 0.6 Sr 0.4 CoO 3−δ}, {(La,Sr)MnO3} and {SiOx}.",
    "CaV1.2, KCa3.1, Six, Cox and NaHCO3.12 In all.",
]


@pytest.mark.parametrize("source", TEXTS)
def test_a_notation_is_found_whole_and_its_look_alikes_are_not(source):
    text = re.sub("[{}]", "", source)
    for start, end, *_ in reversed(find_notations(text)):
        text = f"{text[:start]}{{{text[start:end]}}}{text[end:]}"
    assert text == source


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("PC 34:1", "C42H82NO8P"),
        ("PC(16:0/18:1(9Z))", "C42H82NO8P"),
        ("PC ae C34:1", "C42H84NO7P"),
        ("PE(P-18:0/20:4)", "C43H78NO7P"),
        ("PC(16:0/0:0)", "C24H50NO7P"),
        ("PC 15:0_18:1(d7)", "C41H73D7NO8P"),
        ("TG(54:3)", "C57H104O6"),
        ("CL 72:8", "C81H142O17P2"),
        ("CE 18:2", "C45H76O2"),
        ("SM 34:1;O2", "C39H79N2O6P"),
        ("Cer(t18:0/24:0(2OH))", "C42H85NO5"),
        # These leave a chain unsaid.
        ("C16:0 ceramide", None),
        ("TG 16:0_18:1", None),
        ("3-OH-C14:0", "C14H28O3"),
        ("24,25(OH)2D3", "C27H44O3"),
        ("25(OH)D", None),
        ("(CD3)2SO", "C2D6OS"),
        ("[Ru(bpy)3]Cl2·6H2O", "C30H36Cl2N6O6Ru"),
        ("[Ru(L)3]Cl2", None),
        ("(La0.8Sr0.2)0.95MnO3", "La0.76MnO3Sr0.19"),
    ],
)
def test_a_notation_gives_its_formula(name, formula):
    assert {meaning.formula for meaning in meanings(name)} == {formula}


PIECES = (
    "PC SM lyso C 18:1 0:0 99:9 n-6 ;O2 / ( ) [ ] Fe K3 CN 6 3- + 18F - FDG D d6 OH 25 La 0.6 x"
)


@given(st.lists(st.sampled_from([*PIECES.split(), " ", "−", "₃", ","]), max_size=9))
def test_any_jumble_of_their_parts_is_read_or_passed_over(pieces):
    text = "".join(pieces)
    for start, end, *_ in find_notations(text):
        assert text[start:end] == text[start:end].strip() != ""
        assert all(meaning.match for meaning in meanings(plain(text[start:end])))
