"""A chemical's name or symbol, where it means something else. Braces mark the chemicals."""

import re
import tracemalloc

import pytest

CASES = [
    "{Arsenic} ({As}) was found in rice. As shown in Table 1, {As} rose. As a rule, it was high.",
    "We measured {arsenic} ({As}) in wells. {As} concentrations rose. {As} was high in two.",
    "Films of {indium} ({In}) were grown. In this study, {In} was doped. In 2019, it was not.",
    "{Beryllium} ({Be}) is toxic. Be careful with it. {Be} was found in the dust.",
    "{Nitric oxide} ({NO}) binds the protein of SEQ ID NO: 4. {NO} release then falls.",
    "{Carbon monoxide} ({CO}) was measured in Denver, CO. In winter, {CO} rose.",
    "{Cholic acid} ({CA}) was read with a kit (Acme, San Diego, CA, USA). {CA} levels rose.",
    "{Phosphatidylcholine} ({PC}) was added to PC-3 cells. {PC} uptake rose.",
    "Allegra Smith and Yasmin Khan wrote the paper.",
    "She took {Allegra} for hay fever.",
    "{Allegra} Tablets were recalled.",
    "Dopamine D2 receptor expression rose.",
    "Patients with DCM had a lower ejection fraction. DCM was familial in six.",
    "The residue was dissolved in {DCM} and washed with {water}.",
    "All 40 underwent TACE. TACE improved survival. After TACE, patients received {sorafenib}.",
    "We treated 20 patients with {MTX} for a year.",
    "Take {lisinopril} 10 mg QD.",
    "The SDS score was recorded at each visit.",
    "{Gold} nanoparticles were synthesized.",
    "Rats were exposed to {lead acetate} for 4 weeks.",
    "Cells made {S-adenosylmethionine} ({AdoMet}) and {phosphatidylinositol} ({PtdIns}).",
    "Samples were taken at 101 min.",
    "We gave {Tylenol} Sinus to them.",
    "Marigold nanoemulsions were stable.",
    "A man of 54 came in. He denied any pain. His condition improved.",
    "He had taken {ibuprofen}. He was treated with {cisplatin}.",
    "We gave {salinomycin} ({Sal}). The {Sal} group lost weight, and {Sal} was then withdrawn.",
    "The loop has a conserved {His} near its end.",
    "Soil held {lead}, {cadmium} and {zinc}, which may lead to harm.",
    "The lead author replaced the pacing lead.",
    "Trials are the gold standard of evidence.",
    "Farmers grow amaranth for its seeds.",
]


@pytest.mark.parametrize("source", CASES)
def test_only_the_chemical_sense_is_tagged(shipped, show, source):
    assert show(shipped(re.sub("[{}]", "", source))) == source


@pytest.mark.parametrize(
    ("text", "short", "name"),
    [
        ("Strains resisted AMP, meropenem and colistin in the disc test.", "AMP", "Ampicillin"),
        ("The kinase turns AMP and ATP into ADP.", "AMP", "Adenosine Monophosphate"),
        ("Salmon oil is rich in EPA and DHA.", "DHA", "Docosahexaenoic Acids"),
        ("Adults with malaria took DHA and piperaquine.", "DHA", "artenimol"),
    ],
)
def test_an_undefined_short_form_takes_its_sense_from_its_neighbours(shipped, text, short, name):
    assert [e._.chem_name for e in shipped(text).ents if e.text == short] == [name]


def test_a_short_forms_many_uses_take_memory_in_proportion(shipped):
    tagger = shipped.get_pipe("chem_ner")
    reading = tagger.read("We saw glucose, AMP and ADP. " * 2000)
    tracemalloc.start()
    spans = reading.spans(tagger.judge)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(spans) >= 4000 and peak < 150e6
