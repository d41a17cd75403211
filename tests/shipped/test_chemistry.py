"""The shipped pipeline on chemistry as users write it. The sentences are model-labelled."""

import math

import pytest
import spacy

from chemid_spacy.linking.composition import agreement, certain_formula
from chemid_spacy.pipes.hybrid_linker import HybridLinker


@pytest.fixture(scope="module")
def linker(shipped):
    return shipped.get_pipe("hybrid_linker")


def named(doc):
    return {entity.text: entity._.chem_name for entity in doc.ents}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Soil NO2− fell after the rain.", {"NO2−": "Nitrites"}),
        ("The lake held SO4 2- in excess.", {"SO4 2-": "Sulfates"}),
        ("Cytosolic Mg 2+ rose at once.", {"Mg 2+": "Magnesium"}),
        ("Traffic adds NO(x) to the air.", {"NO(x)": "Nitrogen Oxides"}),
        (
            "Crestor and Zocor did equally well.",
            {"Crestor": "Rosuvastatin Calcium", "Zocor": "Simvastatin"},
        ),
        (
            "Few of them were on statins.",
            {"statins": "Hydroxymethylglutaryl-CoA Reductase Inhibitors"},
        ),
        ("Cells received erastin (MedChemExpress) overnight.", {"erastin": "erastin"}),
        ("She took lamotrigene for epilepsy.", {"lamotrigene": "Lamotrigine"}),
        ("Mice had SO2-induced cough.", {"SO2": "Sulfur Dioxide"}),
        ("We added ZnSO4·7H2O to the broth.", {"ZnSO4·7H2O": "Zinc Sulfate"}),
        ("Hourly NO(2) was recorded.", {"NO(2)": "Nitrogen Dioxide"}),
        ("The support was Al 2 O 3 throughout.", {"Al 2 O 3": "Aluminum Oxide"}),
        ("NMR: δ 6.90 (d, 2H), 2.31 (s, 3H).", {}),
        (
            "He was switched from Coumadin to Xarelto.",
            {"Coumadin": "Warfarin", "Xarelto": "Rivaroxaban"},
        ),
        (
            "The main peak was Propanoic acid, ethyl ester at 3 min.",
            {"Propanoic acid, ethyl ester": "ethyl propionate"},
        ),
        ("ZINC STATUS OF PREGNANT WOMEN", {"ZINC": "Zinc"}),
        ("NO BENEFIT FROM LATE REVASCULARISATION", {}),
        ("Cells received picrotoxin (Abcam) overnight.", {"picrotoxin": "Picrotoxin"}),
        ("Growth was read with a CCK-8 kit.", {}),
        ("Blood lead levels may lead to anaemia.", {"lead": "Lead"}),
        ("Serum &beta;-carotene was low.", {"&beta;-carotene": "beta Carotene"}),
        ("They took vitamins C and E daily.", {"vitamins C and E": "Ascorbic Acid; Vitamin E"}),
    ],
)
def test_sentences(shipped, text, expected):
    assert named(shipped(text)) == expected


@pytest.mark.parametrize(
    ("name", "concept"),
    [
        ("IRON", "Iron"),
        ("Cu2O", "cuprous oxide"),
        ("CaCl2·2H2O", "Calcium Chloride"),
        ("50-78-2", "Aspirin"),
        ("RYYVLZVUVIJVGH-UHFFFAOYSA-N", "Caffeine"),
        ("R16CO5Y76E", "Aspirin"),
        ("Zoloft", "Sertraline"),
        ("amoxicilin", "Amoxicillin"),
        ("lopinavir/ritonavir", "lopinavir-ritonavir drug combination"),
        ("Na", "Sodium"),
        ("Ni", "Nickel"),
        ("iron(III) oxide", "ferric oxide"),
        ("NO3−-N", "Nitrates"),
        ("potassium dihydrogen phosphate", "potassium phosphate"),
        ("152459-95-5", "Imatinib Mesylate"),
        ("NO", "Nitric Oxide"),
        ("beta blockers", "Adrenergic beta-Antagonists"),
        ("Ambien", "Zolpidem"),
        ("MnSO4", "manganese sulfate"),
        ("Fe3O4", "Ferrosoferric Oxide"),
        ("Na3VO4", "Vanadates"),
        ("K-gluconate", "gluconic acid"),
        ("SR 48,968", "SR 48968"),
        ("levodopa/carbidopa", "carbidopa, levodopa drug combination"),
        ("9,12-Octadecadienoic acid (Z,Z)-, methyl ester", "methyl linoleate"),
    ],
)
def test_names(linker, name, concept):
    assert linker.link_names([name])[0]["name"] == concept


@pytest.mark.parametrize(
    "name",
    [
        *(
            "N/A",
            "NA",
            "n.d.",
            "-",
            "",
            None,
            math.nan,
            "control",
            "placebo",
            "unknown",
            "not applicable",
        ),
        *("tablet", "5", "tin(II) oxide", "prednisolne"),
        *("hepatitis", "breast cancer", "BRCA1", "TP53", "EGFR", "C6H12O6", "12345-67-8"),
    ],
)
def test_what_names_no_one_chemical_has_no_link_and_no_high_score(linker, name):
    (result,) = linker.link_names([name])
    assert result["ids"] == [] and result["score"] <= 0.5


@pytest.mark.parametrize("name", ["sartans", "gliflozins", "statins", "dopamine blockers"])
def test_a_class_never_links_to_a_member(linker, name):
    ids = linker.link_names([name])[0]["ids"]
    assert not any(linker.concept(concept).formula for concept in ids)
    assert ids or " " in name


def test_the_article_settles_isomers(linker, marked):
    assert named(linker(marked("{Glucose} is {C6H12O6}.")))["C6H12O6"] == "Glucose"
    assert named(linker(marked("{Glucose} and {fructose} are {C6H12O6}.")))["C6H12O6"] is None


def test_no_formula_links_to_a_concept_of_another_composition(linker):
    metals = "Li Na K Mg Ca Ba Cr Mn Fe Co Ni Cu Zn Ag Sn Hg Pb".split()
    tails = "O 2O O2 2O3 Cl Cl2 Cl3 S S2 SO3 SO4 2SO4 NO2 NO3 ClO3 ClO4 CO3 2+ 3+".split()
    names = [metal + tail for metal in metals for tail in tails if certain_formula(metal + tail)]
    lexicon = linker.linker.dictionary.lexicon
    verdicts = [
        agreement(certain_formula(result["text"]), ",".join(result["ids"]), lexicon)
        for result in linker.link_names(names)
    ]
    assert False not in verdicts and verdicts.count(True) > 80


def test_a_substance_that_mesh_lacks_has_a_name_and_a_unii(linker, marked):
    substances = linker.linker.dictionary.lexicon.substances
    drugs = (row[:2] for row in substances if row[0].endswith("tinib") and row[0].isalpha())
    name, unii = next(drugs)
    (entity,) = linker(marked(f"{{{name}}}")).ents
    assert (entity.kb_id_, entity._.chem_name, entity._.unii) == ("NIL", name, unii)
    assert linker.link_names([unii])[0]["name"] == name


def test_a_concept_has_its_structure_and_actions(linker):
    amoxicillin = linker.concept("D000658")
    assert amoxicillin.formula == "C16H19N3O5S"
    assert amoxicillin.xrefs["inchikey"][0].startswith("LSQZJLSUYDQPKJ")
    assert linker.is_under(amoxicillin.id, "Anti-Bacterial Agents")
    assert not linker.is_under(amoxicillin.id, "Antiviral Agents")


@pytest.mark.parametrize(("labels", "kb_id"), [(None, "NIL"), (["DRUG"], "")])
def test_other_labels(shipped, labels, kb_id):
    nlp = spacy.blank("en")
    patterns = {"DISEASE": "hepatitis", "DRUG": "isoniazid"}.items()
    nlp.add_pipe("entity_ruler").add_patterns([{"label": k, "pattern": v} for k, v in patterns])
    component = nlp.add_pipe("hybrid_linker", config={"labels": labels})
    component.linker = shipped.get_pipe("hybrid_linker").linker
    assert [e.kb_id_ for e in nlp("No hepatitis after isoniazid.").ents] == [kb_id, "MESH:D007538"]


def test_chemicals_beside_other_entities_are_linked_in_a_span_group(shipped):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": "Warfarin"}])
    nlp.add_pipe("chem_ner", config={"spans_key": "chemicals"})
    nlp.add_pipe("hybrid_linker", config={"spans_key": "chemicals", "labels": ["CHEMICAL"]})
    doc = nlp("Warfarin was stopped in these patients.")
    assert [(e.label_, e.kb_id_) for e in doc.ents] == [("ORG", "")]
    assert [span.kb_id_ for span in doc.spans["chemicals"]] == ["MESH:D014859"]


def test_wider_scopes_have_their_own_labels(shipped, linker):
    text = "Rituximab, Humira, aspirin and proton pump inhibitors (PPIs) were allowed. PPIs helped."
    wide = HybridLinker.holding(linker.linker)
    wide.also = ["biologics", "drug-classes"]
    with shipped.select_pipes(disable="hybrid_linker"):
        doc = wide(shipped(text))
    assert [(e.text, e.label_, e._.chem_name) for e in doc.ents] == [
        ("Rituximab", "BIOLOGIC", "Rituximab"),
        ("Humira", "BIOLOGIC", "Adalimumab"),
        ("aspirin", "CHEMICAL", "Aspirin"),
        ("proton pump inhibitors", "DRUG_CLASS", "Proton Pump Inhibitors"),
        *[("PPIs", "DRUG_CLASS", "Proton Pump Inhibitors")] * 2,
    ]
    assert {e.label_ for e in shipped(text).ents} == {"CHEMICAL"}
    with pytest.raises(ValueError, match="biologics and drug-classes, not 'genes'"):
        wide.also = ["genes"]
