import pytest


def canonical(smiles):
    from rdkit import Chem

    return Chem.MolToInchiKey(Chem.MolFromSmiles(smiles))


@pytest.mark.parametrize(
    ("name", "smiles"),
    [
        ("methyleugenol", "C=CCc1ccc(OC)c(OC)c1"),
        ("2-bromo-5-nitrofuran", "Brc1ccc(o1)[N+](=O)[O-]"),
        ("D-valine", "CC(C)[C@@H](N)C(=O)O"),
        ("(R)-warfarin", "CC(=O)C[C@H](c1ccccc1)c1c(O)c2ccccc2oc1=O"),
        ("2, 4‐dibromo-\n5-fluoro–aniline", "Nc1cc(F)c(Br)cc1Br"),
        ("N,N′-bis(2-fluoro-\nethyl)ur-ea", "FCCNC(=O)NCCF"),
        ("tert.butyl 3-(2-furyl)propanoate", "CC(C)(C)OC(=O)CCc1ccco1"),
        ("(5-methyl-4-isoxazole)(phenyl)methanone", "Cc1oncc1C(=O)c1ccccc1"),
        ("trans-2-fluorocyclooctanol", "OC1CCCCCCC1F"),
        ("propranolol HBr", "CC(C)NCC(O)COc1cccc2ccccc12.Br"),
        ("ketoprofen calcium", "CC(C(=O)[O-])c1cccc(C(=O)c2ccccc2)c1." * 2 + "[Ca+2]"),
        ("caffeine hemihydrate", "Cn1cnc2c1c(=O)n(C)c(=O)n2C." * 2 + "O"),
        ("3-(2-furyl)aniline dihydrochloride", "Nc1cccc(c1)-c1ccco1.Cl.Cl"),
        ("NaH2PO4", "[Na+].OP(=O)(O)[O-]"),
        ("MgCl2·6H2O", "[Mg+2].[Cl-].[Cl-]" + ".O" * 6),
        ("CdCl2·2.5H2O", "[Cd+2].[Cl-].[Cl-]." * 2 + "O.O.O.O.O"),
        ("triisopropylsilane", "CC(C)[SiH](C(C)C)C(C)C"),
        ("Fe3+", "[Fe+3]"),
        ("CDCl3", "[2H]C(Cl)(Cl)Cl"),
    ],
)
def test_a_name_gets_its_own_structure(identified, name, smiles):
    [entity] = identified(f"We used {{{name}}} here.").ents
    assert entity._.inchikey == canonical(smiles) == canonical(entity._.smiles)


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("{flavonoids}", "class"),
        ("{camptothecins}", "class"),
        ("{4-fluorophenyl}", "substituent"),
        ("{methyl}", "substituent"),
        ("{furan} ring", "substituent"),
        ("1H NMR: δ 4.28 (t, J = 5.1 Hz, 2H, {CH2O})", "substituent"),
        ("13C NMR: δ 103.4 (d, Cc), 69.78 ({CH2O})", "substituent"),
        ("{caffeine·0.3H2O}", "ambiguous"),
        ("{morphine hemİhydrate}", "unknown"),
        ("{methylmercury}", "ambiguous"),
        ("{(+)-morphine}", "ambiguous"),
        ("{polystyrene}", "polymer"),
        ("{fluoronitroanisole}", "ambiguous"),
        ("{furopyridazine}", "ambiguous"),
        ("{(+)-2-fluorocyclooctanone}", "ambiguous"),
        ("{ketoprofen hydrate}", "ambiguous"),
        ("{2-(piperazin-1-yl)ethanamine citrate}", "ambiguous"),
        ("{[3H]2-bromofuran}", "unknown ambiguous"),
        ("{furan-quinoline}", "several"),
        ("{C9H13N}", "isomers"),
        ("4-{aspirin}", "fragment"),
        ("{3-fluoroaspirin}", "unknown"),
    ],
)
def test_nothing_is_guessed(identified, source, reason):
    [entity] = identified(f"We used the {source} here.").ents
    assert (entity._.smiles, entity._.inchikey) == (None, None)
    assert entity._.structure_source.removeprefix("none: ") in reason.split()


def test_a_formula_keeps_its_composition(identified):
    found = [(e._.formula, e._.smiles) for e in identified("{C9H13N} and {PC 34:1} rose.").ents]
    assert found == [("C9H13N", None), ("C42H82NO8P", None)]


def test_a_structure_links_its_name(identified):
    known, new = identified("{2-(acetyloxy)benzene-1-carboxylic acid}, {2-iodo-3-nitrofuran}").ents
    assert (known.kb_id_, known._.link_match, known._.is_listed) == ("MESH:D001241", "exact", True)
    assert known.doc._.chemicals[0]["name"] == "Aspirin"
    assert new._.is_listed is False and new._.link_match != "exact"


def test_a_short_form_or_code_has_the_structure_of_its_name(identified):
    doc = identified(
        "{2-bromo-5-nitrofuran} ({BNF}), {QX-77} ({2-iodo-3-nitrofuran}): {BNF}, {QX-77}"
    )
    assert [entity._.formula for entity in doc.ents[-2:]] == ["C4H2BrNO3", "C4H2INO3"]


def test_a_cut_name_is_made_whole_unless_spans_must_stay(identified, show):
    source = "Ethyl {2-iodobenzoate}, 3-{bromofuran}, {methanol} {acetic acid}."
    whole = "{Ethyl 2-iodobenzoate}, {3-bromofuran}, {methanol} {acetic acid}."
    assert show(doc := identified(source)) == whole
    assert [entity._.formula for entity in doc.ents[:2]] == ["C9H9IO2", "C4H3BrO"]
    assert show(doc := identified(source, mend_spans=False)) == source
    assert [entity._.structure_source for entity in doc.ents[:2]] == ["none: fragment"] * 2


def test_another_components_entity_stays(identified, shipped, marked):
    from chemid_spacy.pipes.structures import ChemStructures

    doc = marked("{2-Iodo-3-nitrofuran} (3a) was made. Ethyl {2-iodobenzoate} and 3a.", shipped)
    foreign = [doc.char_span(at, at + n, "OTHER") for at, n in ((35, 5), (len(doc.text) - 3, 2))]
    doc.ents = [*doc.ents, *foreign]
    found = [(e.text, e.label_[:5]) for e in ChemStructures(shipped)(doc).ents[1:]]
    assert found == [
        ("3a", "COMPO"),
        ("Ethyl", "OTHER"),
        ("2-iodobenzoate", "CHEMI"),
        ("3a", "OTHER"),
    ]


def test_a_drawing_is_small_and_whole(extra):
    from chemid_spacy.structures.drawing import draw

    drawing = draw("C[C@H](N)C(=O)[O-].[Na+]")
    assert sorted("".join(each[1] for each in drawing["letters"])) == sorted("NH2OO-Na+")
    assert drawing["lines"].count("l") >= 5 and len(str(drawing)) < 600
    assert draw("not a molecule") is None and draw("C" * 300) is None
