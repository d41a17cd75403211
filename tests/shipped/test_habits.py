"""What spaCy users expect of any pipeline, checked on the shipped one."""

import json
import os
import shutil
import subprocess
import sys
import zlib

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

TEXTS = [
    "Rats received curcumin (CUR) in 0.9% NaCl. CUR lowered the Gly104Cys signal.",
    "",
    "Fluoxitine and dopamine were dissolved in DMSO.\n\nNothing else was added. " * 30,
    " \n ",
    "No drug was given.",
]
# The script's last line prints the entities of `docs`.
SCRIPT = f"""
import json, sys, spacy
TEXTS = {TEXTS!r}
if __name__ == "__main__":
    BODY
    print(json.dumps([[[e.start_char, e.end_char, e.kb_id_, e._.chem_name, e._.chem_confidence,
                        e._.link_score, e._.link_stage] for e in doc.ents] for doc in docs]))
"""


def entities(docs):
    fields = ("chem_name", "chem_confidence", "link_score", "link_stage")
    return [
        [[e.start_char, e.end_char, e.kb_id_, *map(e._.get, fields)] for e in d.ents] for d in docs
    ]


@pytest.fixture(scope="module")
def expected(shipped):
    found = entities(map(shipped, TEXTS))
    assert [bool(doc) for doc in found] == [True, False, True, False, False]
    return found


@pytest.fixture
def fresh(tmp_path):
    """Run statements in a new process, which must print nothing else."""

    def run(*statements, **environment):
        script = tmp_path / "script.py"
        script.write_text(SCRIPT.replace("BODY", "\n    ".join(statements)), encoding="utf-8")
        options = {"cwd": tmp_path, "env": os.environ | environment, "timeout": 300}
        result = subprocess.run([sys.executable, script], capture_output=True, text=True, **options)
        assert (result.returncode, result.stderr) == (0, "")
        return json.loads(result.stdout)

    return run


@pytest.mark.parametrize("batch_size", [1, 2, 1000])
def test_batch_size_changes_nothing(shipped, expected, batch_size):
    assert entities(shipped.pipe(TEXTS, batch_size=batch_size)) == expected


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_two_processes_agree_with_one(fresh, expected, method):
    assert expected == fresh(
        f"import multiprocessing; multiprocessing.set_start_method({method!r})",
        "nlp = spacy.load('en_chemid'); nlp(TEXTS[0])",
        "docs = list(nlp.pipe(TEXTS, n_process=2, batch_size=1))",
    )


@pytest.mark.parametrize("seed", ["1", "2"])
def test_loads_offline_and_silently_under_any_hash_seed(fresh, expected, seed):
    assert expected == fresh(
        "network = ('socket.connect', 'socket.getaddrinfo')",
        "sys.addaudithook(lambda event, _: event in network and sys.stderr.write(event))",
        "docs = spacy.load('en_chemid').pipe(TEXTS)",
        PYTHONHASHSEED=seed,
    )


def test_onnx_runtime_loads_with_its_telemetry_off(fresh, expected, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    assert expected == fresh(
        "import os",
        "is_import = lambda event, args: event == 'import' and args[0] == 'onnxruntime'",
        "sys.addaudithook(lambda *call: is_import(*call) and os.environ['ORT_DISABLE_TELEMETRY'])",
        "docs = spacy.load('en_chemid').pipe(TEXTS)",
    )


def test_a_docbin_opens_in_a_fresh_process(shipped, fresh, expected, tmp_path):
    DocBin(docs=shipped.pipe(TEXTS), store_user_data=True).to_disk(tmp_path / "docs.spacy")
    assert expected == fresh(
        "vocab = spacy.blank('en').vocab",
        "docs = list(spacy.tokens.DocBin().from_disk('docs.spacy').get_docs(vocab))",
        "assert docs[0]._.chemicals[0]['name'] == 'Curcumin'",
    )


@pytest.fixture(scope="module")
def saved(shipped, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    shipped.to_disk(folder)
    return folder


def test_a_saved_pipeline_opens_in_a_fresh_process(saved, fresh, expected):
    assert fresh(f"docs = spacy.load({str(saved)!r}).pipe(TEXTS)") == expected


@pytest.mark.parametrize("name", ["chem_ner/model", "hybrid_linker/ranker.npz"])
@pytest.mark.parametrize("damage", [lambda data: data[:1000], lambda data: data[::-1]])
def test_a_damaged_file_is_named(saved, tmp_path, name, damage):
    shutil.copytree(saved, tmp_path, dirs_exist_ok=True)
    (tmp_path / name).write_bytes(damage((saved / name).read_bytes()))
    with pytest.raises(ValueError, match=f"{os.path.basename(name)} is truncated"):
        spacy.load(tmp_path)


def test_saving_over_a_component_removes_its_old_files_and_no_others(shipped, tmp_path):
    stamp = {"size": 3, "crc32": zlib.crc32(b"old")}
    listed = {"pieces.json": stamp, "model": stamp, "notes.txt": "another program's entry"}
    (tmp_path / "manifest.json").write_text(json.dumps({"files": listed}))
    for name in listed:
        (tmp_path / name).write_text("old")
    shipped.get_pipe("chem_ner").to_disk(tmp_path)
    assert not (tmp_path / "pieces.json").exists()
    assert (tmp_path / "notes.txt").read_text() == "old" and (tmp_path / "model").exists()


def test_a_receptors_name_does_not_outvote_its_ligand(shipped):
    text = "NMDA receptors were counted. " * 45 + "Rats were injected with NMDA (10 mg/kg). " * 5
    starts = {entity.start_char for entity in shipped(text).ents if entity.text == "NMDA"}
    assert starts >= {text.rindex("NMDA") - 41 * back for back in range(5)}


@pytest.mark.parametrize(
    ("component", "setting", "value"),
    [
        ("chem_ner", "stride", 600),
        ("doc_majority_vote", "min_length", -1),
        ("doc_majority_vote", "treshold", 3),
        ("hybrid_linker", "threshold", 40),
    ],
)
def test_a_wrong_setting_is_named(component, setting, value):
    with pytest.raises(ValueError, match=setting):
        spacy.load("en_chemid", config={"components": {component: {setting: value}}})


def test_the_linker_changes_no_mention_and_needs_nothing_beside_the_doc(shipped):
    text = "Patients undergoing MTX for psoriasis took Eliquis (Abcam). MTX was given at 15 mg."
    with shipped.select_pipes(disable="hybrid_linker"):
        tagged = shipped(text)
    copy = Doc(shipped.vocab).from_bytes(tagged.to_bytes())
    before = [e.text for e in tagged.ents]
    linked = [shipped.get_pipe("hybrid_linker")(doc) for doc in (tagged, copy)]
    assert [e.text for e in linked[0].ents] == before == ["MTX", "Eliquis", "MTX"]
    assert entities(linked[:1]) == entities(linked[1:])


def test_a_component_can_be_disabled(shipped):
    with shipped.select_pipes(disable="hybrid_linker"):
        assert [(e.text, e.kb_id_) for e in shipped("Rats drank ethanol.").ents] == [
            ("ethanol", "")
        ]


@pytest.mark.parametrize("sourced", [False, True])
def test_components_join_another_pipeline(shipped, sourced):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "SPECIES", "pattern": "Rats"}])
    for name in ("chem_ner", "doc_majority_vote", "subtoken_chem", "hybrid_linker"):
        nlp.add_pipe(name, source=shipped if sourced else None)
    found = {e.text: e.label_ for e in nlp("Rats drank ethanol/water mixtures.").ents}
    assert found == {"Rats": "SPECIES", "ethanol": "CHEMICAL", "water": "CHEMICAL"}


def test_accepts_more_than_spacys_million_characters(shipped):
    assert [e.text for e in shipped("Rats drank ethanol." + " " * 1_100_000).ents] == ["ethanol"]


@given(st.lists(st.text() | st.sampled_from(["aspirin", " (ASA)", "Ca2+", "\n\n", "Ser473", " "])))
def test_any_text_is_kept_and_its_mentions_index_it(shipped, parts):
    text = "".join(parts)
    doc = shipped(text)
    assert doc.text == text
    for entity in doc.ents:
        assert text[entity.start_char : entity.end_char] == entity.text == entity.text.strip()
        assert entity.kb_id_ and entity.text in entity.sent.text


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_forked_child_does_not_close_a_dropped_pipelines_session():
    script = """
import gc, os, signal, spacy
gc.disable()
spacy.load("en_chemid", config={"components.chem_ner.model.threads": 2})("Aspirin.")
if (child := os.fork()) == 0:
    signal.alarm(20)
    gc.collect()
    os._exit(0)
assert os.waitpid(child, 0)[1] == 0
"""
    subprocess.run([sys.executable, "-c", script], check=True)
