import csv
import io
import json
import shlex
from contextlib import nullcontext

import pytest
from spacy.tokens import DocBin
from typer.testing import CliRunner

import chemid_spacy
from chemid_spacy.batch.pipeline import Pipeline
from chemid_spacy.cli.main import app
from chemid_spacy.structures import extra as installation
from chemid_spacy.summary import facts

TEXT = (
    "We made 2-(4-chlorophenyl)-5-methylthiazole (3a) in ethanol (EtOH). "
    "Compound 3a beat the flavonoids."
)
NOTE = "x\n\n$$$$\n>  <inchikey>\nforged"


@pytest.fixture
def chemid(shipped, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Pipeline, "load", lambda self: shipped)
    # A run keeps its memory zone open, and zones on one pipeline must not overlap.
    monkeypatch.setattr(shipped, "memory_zone", nullcontext)
    record = {"id": "$$$$", "text": TEXT, "a<b>": NOTE, "patient": "Ann", "year": 2020}
    (tmp_path / "a.jsonl").write_text(json.dumps(record))
    return lambda line: CliRunner().invoke(app, shlex.split(line), catch_exceptions=False)


def rows(result, *columns):
    table = csv.DictReader(result.stdout.splitlines(), delimiter="\t")
    return [tuple(row[column] for column in columns) for row in table]


def molecules(result):
    from rdkit import Chem

    return list(Chem.ForwardSDMolSupplier(io.BytesIO(result.stdout_bytes)))


def test_a_row_for_each_structure(extra, chemid, shipped):
    columns = "label", "names", "count", "label_count", "listed", "formula", "cas"
    assert rows(chemid("tag a.jsonl --by compound --with cas,formula"), *columns) == [
        ("3a", "2-(4-chlorophenyl)-5-methylthiazole", "3", "2", "False", "C10H8ClNS", ""),
        ("", "ethanol|EtOH", "2", "0", "True", "C2H6O", "64-17-5"),
    ]
    assert "chem_structures" not in shipped.pipe_names


def test_rdkit_reads_the_sdf_back_and_text_stays_in_its_property(extra, chemid):
    from rdkit import Chem

    new, ethanol = molecules(chemid("tag a.jsonl --to sdf --keep a<b>"))
    assert new.GetProp("label") == "3a" and ethanol.GetProp("ids") == "MESH:D000431"
    assert all(Chem.MolToInchiKey(m) == m.GetProp("inchikey") for m in (new, ethanol))
    assert new.GetProp("a_b_") == "x $ $ $ $ > <inchikey> forged"


def test_link_gives_structures_and_sdf(extra, chemid):
    found = molecules(chemid("link 2-bromo-5-nitrofuran flavonoids --to sdf"))
    assert [(m.GetNumAtoms(), m.GetProp("structure_source")) for m in found] == [
        (9, "opsin"),
        (0, "none: class"),
    ]
    assert rows(chemid("link aspirin ethanol --substructure C(=O)[OH]"), "text") == [("aspirin",)]


def test_substructure_keeps_names_and_their_labels(extra, chemid):
    for pattern in ("c1cscn1", "C1=CC=CC=C1"):
        kept = rows(chemid(f"tag a.jsonl --substructure {pattern}"), "type")
        assert kept == [("CHEMICAL",), ("COMPOUND_LABEL",), ("COMPOUND_LABEL",)]
    for pattern in ("c1cc(", "C junk", ""):
        result = chemid(f"tag a.jsonl --substructure '{pattern}'")
        assert result.exit_code == 2 and "is not a SMARTS pattern" in result.stderr


def test_stored_results_get_the_same_structures(extra, chemid, shipped):
    keys = "inchikey,smiles,formula,label,listed,structure_source"
    plain, full = (chemid(f"tag a.jsonl --to jsonl {more}") for more in ("", f"--with {keys}"))
    later = facts.Facts(shipped.get_pipe("hybrid_linker")).with_structures(json.loads(plain.stdout))
    assert later == json.loads(full.stdout)


def test_parquet_holds_the_structure_keys(extra, chemid):
    parquet = pytest.importorskip("pyarrow.parquet")
    options = "--with match,label,listed,charge,structure_source"
    chemid(f"tag a.jsonl -o a.parquet {options}")
    [row] = parquet.read_table("a.parquet").to_pylist()
    assert (
        row["mentions"]
        == json.loads(chemid(f"tag a.jsonl --to jsonl {options}").stdout)["mentions"]
    )
    assert [row["mentions"][1][key] for key in ("label", "listed", "charge")] == ["3a", False, 0]


def test_without_the_extra(chemid, monkeypatch):
    for module in (installation, facts):
        monkeypatch.setattr(module, "is_installed", lambda: False)
    result = chemid("tag a.jsonl --with smiles,inchikey")
    assert rows(result, "smiles")[:2] == [("",), ("CCO",)]
    assert result.stderr.count("en_chemid[structures]") == 1
    for line in ("tag a.jsonl -o a.sdf", "tag a.jsonl --by compound", "link x --substructure C"):
        result = chemid(line)
        assert result.exit_code == 2 and 'pip install "en_chemid[structures]"' in result.stderr


def test_bioc_and_pubtator_carry_the_name_match_and_facts(chemid):
    document = json.loads(chemid("tag a.jsonl --to bioc-json --with cas").stdout)["documents"][0]
    annotations = {a["text"]: a for each in document["passages"] for a in each["annotations"]}
    assert annotations["ethanol"]["infons"] == {
        **{"type": "Chemical", "identifier": "MESH:D000431"},
        **{"name": "Ethanol", "match": "exact", "cas": "64-17-5"},
    }
    plain, full = (chemid(f"tag a.jsonl --to pubtator {more}") for more in ("", "--with cas"))
    assert "\tethanol\tChemical\tMESH:D000431\n" in plain.stdout
    assert "\tMESH:D000431\tname=Ethanol\tmatch=exact\tcas=64-17-5\n" in full.stdout


def test_a_doc_bin_holds_only_the_columns_that_were_asked_for(chemid, shipped):
    def meta(options):
        chemid(f"tag a.jsonl -o a.spacy {options}")
        return next(DocBin().from_disk("a.spacy").get_docs(shipped.vocab))._.meta

    assert meta("") == {"year": 2020}
    assert meta("--keep patient") == {"year": 2020, "patient": "Ann"}


def test_write_takes_an_open_file(shipped):
    doc = shipped("Rats drank D-serine and serine.")
    doc._.meta = {"patient": "Ann"}
    chemid_spacy.write([doc], text := io.StringIO(), format="csv", by="chemical")
    [row] = csv.DictReader(text.getvalue().splitlines())
    assert (row["article"], row["count"], row["inexact"]) == ("1", "2", "1")
    chemid_spacy.write([doc], binary := io.BytesIO(), format="jsonl", with_=["match"], nlp=shipped)
    assert [m["match"] for m in json.loads(binary.getvalue())["mentions"]] == ["form", "exact"]
    chemid_spacy.write([doc], io.BytesIO(), format="spacy")
    assert doc._.meta == {"patient": "Ann"}
    with pytest.raises(chemid_spacy.InputError, match="binary"):
        chemid_spacy.write([doc], io.StringIO(), format="xlsx")
    with pytest.raises(chemid_spacy.InputError, match="structures"):
        chemid_spacy.write([doc], io.StringIO(), format="sdf")
