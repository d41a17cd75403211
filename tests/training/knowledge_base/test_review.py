"""The substances beside the concepts, the ids, and the uses, each on a few rows written for it."""

from dataclasses import replace

import pytest

from chemid_spacy.lexicon.concepts import Concept, Lexicon
from chemid_spacy.lexicon.sources import indra
from chemid_spacy.training.knowledge_base.checks import faults
from chemid_spacy.training.knowledge_base.drug_names import ENGLISH_WORDS

FIRST, SECOND = "MESH:D000001", "MESH:D000002"
METFORMIN = "CN(C)C(=N)N=C(N)N"
TRH = "NC(=O)C1CCCN1C(=O)C(Cc1cnc[nH]1)NC(=O)C1CCC(=O)N1"


def ids(fact, registry):
    return fact.xrefs.get(registry)


def test_a_stereoisomer_has_its_own_facts(tables):
    tables.descriptor("Serine")
    tables.pubchem("5951", "56-45-1", "N[C@@H](CO)C(=O)O", "l-serine", "serine")
    tables.pubchem("71077", "312-84-5", "N[C@H](CO)C(=O)O", "d-serine")
    tables.rows[indra.CAS_NUMBERS].append(["D000001", "56-45-1"])
    tables.chebi.append({"id": "CHEBI:16523", "name": "D-serine"})
    tables.unii("1K77H2Z9B1", "SERINE, D-")
    lexicon = tables.lexicon()
    assert [lexicon.match_of(n, FIRST) for n in ("L-serine", "D-serine")] == ["exact", "form"]
    assert ids(lexicon.facts_named("L-serine"), "cas") == ["56-45-1"]
    own = lexicon.facts_named("D-Serine").xrefs
    assert own["inchikey"] == ["MTCFGRXMJLQNBG-UWTATZPHSA-N"]
    assert (own["chebi"], own["unii"]) == (["CHEBI:16523"], ["1K77H2Z9B1"])
    for (code,) in own.values():
        assert lexicon.holders(code, is_typed=True) == [(FIRST, "form")]
        assert lexicon.facts_named(code, is_typed=True).xrefs == own


def test_a_stereoisomer_that_is_drawn_flat_has_only_its_formula(tables):
    tables.descriptor("Serine")
    tables.pubchem("617", "312-84-5", "NC(CO)C(=O)O", "d-serine")
    assert tables.lexicon().facts_named("D-serine")[:2] == ({}, "C3H7NO3")


def test_salts_and_hydrates_are_forms_by_name_formula_and_number(tables):
    tables.descriptor("Metformin")
    tables.descriptor("Magnesium Sulfate")
    tables.pubchem("4091", "657-24-9", METFORMIN, "metformin")
    tables.pubchem("14219", "1115-70-4", f"{METFORMIN}.Cl", "metformin hydrochloride")
    salt = "[O-]S(=O)(=O)[O-].[Mg+2]"
    tables.pubchem("24083", "7487-88-9", salt, "magnesium sulfate")
    tables.pubchem("24843", "10034-99-8", "O." * 7 + salt, "epsomite")
    lexicon = tables.lexicon()
    assert lexicon.facts_named("metformin HCl").formula == "C4H12ClN5"
    assert ids(lexicon.facts_named("MgSO4·7H2O"), "cas") == ["10034-99-8"]
    assert lexicon.facts_named("MgSO4·6H2O") is None
    assert lexicon.holders("CAS 10034-99-8") == [(SECOND, "form")]
    assert lexicon.holders("7487-88-9") == [(SECOND, "exact")]


def test_another_compound_that_a_record_lumps_is_no_form(tables):
    tables.descriptor("Ethers")
    tables.rows[indra.SUPPLEMENTS].append(["C000001", "anisole", "phenetole", "D000001"])
    tables.pubchem("7519", "100-66-3", "COc1ccccc1", "anisole")
    tables.pubchem("7674", "103-73-1", "CCOc1ccccc1", "phenetole")
    lexicon = tables.lexicon()
    assert lexicon.match_of("phenetole", "MESH:C000001") == "broader"
    assert lexicon.facts_named("phenetole").formula == "C8H10O"


def test_a_protein_gets_nothing_of_a_small_molecule(tables):
    tables.descriptor("Transferrin", "D12.776.377")
    tables.descriptor("Protirelin", "D12.644.400|D12.776.631")
    tables.pubchem("32281", "24305-27-9", TRH, "protirelin", "transferrin")
    tables.rows[indra.PUBCHEM].append(["32281", "D000001"])
    lexicon = tables.lexicon()
    assert (lexicon.get(FIRST).formula, lexicon.get(FIRST).xrefs) == (None, {})
    assert lexicon.get(SECOND).formula == "C16H22N6O4"


def test_a_number_stays_with_the_concept_that_chebi_gives_it(tables):
    for number, name, cas in (("34696", "dieldrin", "60-57-1"), ("81526", "endrin", "72-20-8")):
        mesh_id = tables.descriptor(name.title())
        tables.chebi.append({"id": f"CHEBI:{number}", "name": name})
        tables.rows[indra.CHEBI_TABLES[0]].append([cas, number])
        tables.rows[indra.CAS_NUMBERS].append([mesh_id, "72-20-8"])
    lexicon = tables.lexicon()
    assert lexicon.identified_by("72-20-8") == [SECOND]
    assert "72-20-8" not in lexicon.get(FIRST).xrefs.get("cas", ())


def test_noisy_synonyms_are_left_out(tables):
    tables.descriptor("Fenvalerate")
    tables.descriptor("Pyridine")
    tables.rows[ENGLISH_WORDS].append(["triangle"])
    tables.unii("U1", "FENVALERATE", ("PYRIDIN", "sys"), ("SUMICIDIN", "cn"))
    tables.pubchem("1049", "110-86-1", "c1ccncc1", "pyridine", "triangle", "azabenzene")
    names = tables.lexicon().names
    found = [n for n in ("pyridin", "sumicidin", "triangle", "azabenzene") if names.matching(n)]
    assert found == ["sumicidin", "azabenzene"]


def test_a_drug_without_an_action_is_classed_by_chebi_or_by_its_stem(tables):
    action = tables.descriptor("Antihypertensive Agents", "D27.505.954.411")
    for start in ("Alpha", "Beta", "Gamma", "Delta", "Zeta"):
        tables.drug(f"{start}sartan", action=action)
    drugs = [f"MESH:{tables.drug(name)}" for name in ("Zorbisartan", "Zorbazine", "Zorbone")]
    tables.chebi.append({"id": "CHEBI:1", "name": "antihypertensive drug"})
    tables.chebi.append({"id": "CHEBI:2", "name": "odd drug", "relations": {"is_a": ["CHEBI:1"]}})
    roles = {"has_role": ["CHEBI:2"]}
    tables.chebi.append({"id": "CHEBI:3", "name": "zorbazine", "relations": roles})
    lexicon = tables.lexicon()
    classed = [(c.actions, c.action_source) for c in map(lexicon.get, (SECOND, *drugs))]
    sources = ("MeSH", "INN stem", "ChEBI")
    assert classed == [*(((FIRST,), source) for source in sources), ((), None)]


def test_a_metabolite_or_an_excipient_is_no_medicine(tables):
    tables.drug("Zorbazine")
    tables.drug("Zorbine")
    tables.drug("Zorbitol", tags=("INN", "II"))
    tables.descriptor("Zorbene")
    tables.chebi.append({"id": "CHEBI:1", "name": "human metabolite"})
    tables.chebi.append(
        {"id": "CHEBI:2", "name": "zorbine", "relations": {"has_role": ["CHEBI:1"]}}
    )
    lexicon = tables.lexicon()
    assert [lexicon.get(i).is_medicine for i in lexicon.names.kb_ids] == [True, False, False, False]


def test_a_regimen_counts_for_its_drugs_and_says_if_one_is_missing(tables):
    action = tables.descriptor("Antineoplastic Agents", "D27.505.954.248")
    fluorouracil = tables.drug("Fluorouracil", action=action)
    parent = tables.descriptor("Camptothecin", "D03.132")
    irinotecan = tables.drug("Irinotecan", "D03.132.100", action)
    tables.drug("Topotecan", "D03.132.200", action)
    regimens = tables.descriptor("Chemotherapy Protocols", "E02.183", 971)
    for mesh_id, name in (("C000001", "FOLFIRI protocol"), ("C000002", "FUXQ protocol")):
        mapped = f"{regimens},{fluorouracil},{parent}"
        tables.rows[indra.SUPPLEMENTS].append([mesh_id, name, "", mapped])
    lexicon = tables.lexicon()
    whole, lacking = lexicon.get("MESH:C000001"), lexicon.get("MESH:C000002")
    assert whole.ingredients == (SECOND, f"MESH:{irinotecan}") and not whole.lacks_ingredients
    assert lacking.ingredients == (SECOND,) and lacking.lacks_ingredients
    assert lexicon.curated_ids("FOLFIRI") == [whole.id] and lexicon.kind_of(whole.id) == "regimen"
    assert lexicon.classes_of(whole.id) == [FIRST] and lexicon.is_under(
        whole.id, lexicon.get(FIRST)
    )


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"xrefs": {"cas": ["50-78-2"]}}, "cas 50-78-2 is on Aspirin and Other"),
        ({"xrefs": {"cas": ["50-78-3"]}}, "fails its check digit"),
        ({"xrefs": {"chembl": ["25"]}}, "would not be read back"),
        ({"tree_numbers": ("D12.776.1",), "formula": "C9H8O4"}, "a small molecule's formula"),
        ({"name": "Oxygen"}, "not CHEBI:15379"),
    ],
)
def test_the_checks_catch_a_bad_lexicon(change, fault):
    aspirin, other = Concept(FIRST, "Aspirin", xrefs={"cas": ["50-78-2"]}), Concept(SECOND, "Other")
    assert not list(faults(Lexicon.build("", [aspirin, other])))
    (found,) = faults(Lexicon.build("", [aspirin, replace(other, **change)]))
    assert fault in found
