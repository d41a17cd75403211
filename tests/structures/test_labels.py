"""`<3a>` marks each label that must be found, and `{…}` a name."""

import re

import pytest

from chemid_spacy.pipes.extensions import MARKS_KEY

CHLORO, BROMO = "{2-chloro-5-nitrofuran}", "{2-bromo-5-nitrofuran}"
FORMULAS = {"C4H2ClNO3": "Cl", "C4H2BrNO3": "Br", "C15H10O7": "quercetin", None: "-"}


@pytest.mark.parametrize(
    ("source", "meanings"),
    [
        (f"{CHLORO} (<3a>) and {BROMO} (<3b>, 85%). <3b> beat <3a>.", "Cl Br Br Cl"),
        (f"{CHLORO} (<3a>). See Figure 3a, Figs. 2a and 3a, Table 3a and C-3a.", "Cl"),
        (f"{CHLORO} (<8a>), {BROMO} (<8h>). For 8h, <8a> and <8h> took 8 h.", "Cl Br Cl Br"),
        (f"Compound <7>: {CHLORO}\n\n7 mg of <7> was given to 7 rats [7].", "Cl Cl"),
        (f"<EXAMPLE 12>\n\nSynthesis of {BROMO}\n\nAs in <Example 12>, not 12.", "Br Br"),
        (f"Compounds <3a>–<c> were made: {CHLORO} (<3a>). <3b> was red.", "Cl - Cl -"),
        ("Compound <1> was identified as {quercetin}; <1> was active.", "quercetin quercetin"),
        (f"{CHLORO} (<1>) and {BROMO} (<2>) (<1>,<2>); m/z 119 (2), a ratio of 2.", "Cl Br Cl Br"),
        (f"{CHLORO} (<5>) and later {BROMO} (<5>). Compound <5> was red.", "- - -"),
        (f"{BROMO} (<3o>) beat {{pyrazole}} (<3o>) and the {{chalcone}} (4a).", "Br Br"),
        ("{Curcumin} (12) is yellow (13), {aspirin} (14) is not (15, 16) (17).", ""),
        ("{Curcumin} [1] and {aspirin} [2]; {ethanol} (2h) and {NaCl} (5g).", ""),
        ("They got compounds (200 and 100 mg) or compound 48/80.", ""),
    ],
)
def test_labels_lead_to_their_compounds(identified, source, meanings):
    doc = identified(re.sub("[<>]", "", source))
    labels = [entity for entity in doc.ents if entity.label_ == "COMPOUND_LABEL"]
    text = doc.text
    for entity in reversed(labels):
        text = f"{text[: entity.start_char]}<{entity.text}>{text[entity.end_char :]}"
    assert text == re.sub("[{}]", "", source)
    assert [FORMULAS[entity._.formula] for entity in labels] == meanings.split()


def test_bold_type_marks_a_label(extra, shipped, marked):
    from chemid_spacy.pipes.structures import ChemStructures

    doc = marked("{Quercetin} 4 was red; heating 4 slowly took 4 tries.", shipped)
    doc.user_data[MARKS_KEY] = [[10, 11, "bold"], [29, 30, "bold"]]
    component = ChemStructures(shipped)
    # A second pass changes nothing.
    doc = component(component(shipped.get_pipe("hybrid_linker")(doc)))
    found = [(e.start_char, e.kb_id_, e._.compound_label) for e in doc.ents]
    assert found == [(start, "MESH:D011794", "4") for start in (0, 10, 29)]
    assert [chemical["count"] for chemical in doc._.chemicals] == [1]
