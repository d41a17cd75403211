import gzip
import json

import pytest
import spacy

from chemid_spacy.pipes.lexicons import rebuild_lexicon

TABLE = "name\tid\tpreferred_name\nXK-12\tLAB:12\tZorbinib\naspirin\tLAB:1\n(+)-blue zorbol\tLAB:2"


@pytest.fixture
def table(tmp_path):
    (tmp_path / "names.tsv").write_text(TABLE)
    return tmp_path / "names.tsv"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("XK-12, XK12 and xk‑12-fed rats", "{XK-12}, {XK12} and {xk‑12}-fed rats"),
        ("XK-123, AXK-12, XK (12 mg), XK. 12", "XK-123, AXK-12, XK (12 mg), XK. 12"),
        ("some (+)-blue {zorbol}", "some {(+)-blue zorbol}"),
        ("{aspirin lysine}", "{aspirin lysine}"),
        ("blue zorbol (BZ) and BZ", "{blue zorbol} ({BZ}) and {BZ}"),
    ],
)
def test_own_names_are_found(linker, table, marked, show, before, after):
    linker.add_vocabulary(table)
    assert show(linker(marked(before))) == after


def test_own_names_win(linker, table, marked):
    linker.add_vocabulary(table)
    found = [
        (e.kb_id_, e._.chem_name, e._.link_stage) for e in linker(marked("{Aspirin}, XK-12")).ents
    ]
    assert found == [("LAB:1", "aspirin", "vocabulary"), ("LAB:12", "Zorbinib", "vocabulary")]
    assert linker.concept("LAB:12").synonyms == ("XK-12",)


def test_a_name_with_several_ids_keeps_its_preferred_name(linker, tmp_path):
    (tmp_path / "mix.csv").write_text("name,id,preferred_name\nmix7,D001241|LAB:9,Zorbamix\n")
    linker.add_vocabulary(tmp_path / "mix.csv")
    assert linker.link_names(["mix7"])[0]["name"] == "Zorbamix"


def test_the_block_list_removes_whole_mentions_only(linker, marked, show, tmp_path):
    (tmp_path / "block.txt").write_text("lead\nCO\n")
    linker.add_block_list(tmp_path / "block.txt")
    assert (
        show(linker(marked("{Lead}, {lead oxide}, {CO}, {Co}"))) == "Lead, {lead oxide}, CO, {Co}"
    )


@pytest.fixture
def nlp(linker):
    nlp = spacy.blank("en")
    nlp.add_pipe("hybrid_linker").linker = linker.linker
    return nlp


def test_own_names_are_saved_with_the_pipeline(nlp, table, tmp_path):
    nlp.get_pipe("hybrid_linker").add_vocabulary(table)
    nlp.to_disk(tmp_path / "saved")
    table.unlink()
    assert [e.kb_id_ for e in spacy.load(tmp_path / "saved")("Try XK-12.").ents] == ["LAB:12"]


DESCRIPTORS = """<?xml version="1.0"?>
<!DOCTYPE DescriptorRecordSet SYSTEM "missing.dtd">
<DescriptorRecordSet>
<DescriptorRecord><DescriptorUI>D900001</DescriptorUI>
<DescriptorName><String>Curcumin</String></DescriptorName>
<TreeNumberList><TreeNumber>D02.900</TreeNumber></TreeNumberList></DescriptorRecord>
<DescriptorRecord><DescriptorUI>D900002</DescriptorUI>
<DescriptorName><String>Elbow</String></DescriptorName>
<TreeNumberList><TreeNumber>A01.900</TreeNumber></TreeNumberList></DescriptorRecord>
</DescriptorRecordSet>"""
SUPPLEMENTS = """<SupplementalRecordSet><SupplementalRecord>
<SupplementalRecordUI>C900003</SupplementalRecordUI>
<SupplementalRecordName><String>zorbinib</String></SupplementalRecordName>
<HeadingMappedToList><HeadingMappedTo><DescriptorReferredTo><DescriptorUI>*D900001</DescriptorUI>
</DescriptorReferredTo></HeadingMappedTo></HeadingMappedToList>
<ConceptList><Concept><TermList><Term><String>XK-12</String></Term></TermList></Concept></ConceptList>
</SupplementalRecord></SupplementalRecordSet>"""
CTD = """# Fields:
# ChemicalName\tChemicalID\tCasRN\tParentIDs\tTreeNumbers\tMESHSynonyms
#
Curcumin\tMESH:D900001\t\t\tD02.900\t
zorbinib\tMESH:C900003\t11-22-3\tMESH:D900001\tD02.900/C900003\tXK-12|"zorb
"""
KB = "\n".join(
    json.dumps({"concept_id": i, "canonical_name": name, "aliases": aliases, "types": [kind]})
    for i, name, aliases, kind in [
        ("D900001", "Curcumin", [], "T109"),
        ("C900003", "zorbinib", ["XK-12"], "T121"),
        ("D900002", "Elbow", [], "T029"),
    ]
)


@pytest.mark.parametrize(
    "files",
    [{"desc.xml": DESCRIPTORS, "supp.xml.gz": SUPPLEMENTS}, {"CTD.tsv.gz": CTD}, {"kb.jsonl": KB}],
)
def test_rebuilding_the_lexicon(nlp, tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).write_bytes(
            gzip.compress(text.encode()) if ".gz" in name else text.encode()
        )
    rebuild_lexicon(nlp, [tmp_path / name for name in files])
    nlp.to_disk(tmp_path / "saved")
    nlp = spacy.load(tmp_path / "saved")
    results = nlp.get_pipe("hybrid_linker").link_names(["XK12", "curcumin", "aspirin"])
    assert [result["ids"] for result in results] == [["MESH:C900003"], ["MESH:D900001"], []]
    assert nlp.meta["vocabulary"].items() >= {"source": ", ".join(files), "concepts": 2}.items()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("desc.xml", DESCRIPTORS[:300], "desc.xml: .*line"),
        ("other.xml", "<article/>", "other.xml: it holds no concepts"),
        ("CTD.csv", "zorbinib,MESH:C900003\n", "CTD.csv: line 1: no `# Fields:` header"),
        ("kb.jsonl", KB + '\n{"name": "x"}', "kb.jsonl: line 4: expected concept_id"),
    ],
)
def test_a_bad_release_is_named_and_changes_nothing(nlp, tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match=message):
        rebuild_lexicon(nlp, [tmp_path / name])
    assert nlp.get_pipe("hybrid_linker").concept("D001241").name == "Aspirin"
