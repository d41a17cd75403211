"""What users stored with an earlier release opens whole, and what it wrote keeps its columns."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
import spacy
from spacy.tokens import DocBin

from chemid_spacy import use_gpu, write

SHARDS = "tag articles.jsonl -o shards --shard-size 2 --vocabulary names.csv --model"
TAG = "tag article.txt --model toy"
TYPED = "tag cited.nbib --model toy --also biologics --also drug-classes"


def only(release):
    return pytest.mark.parametrize("release", [release], indirect=True)


def cases(names, shared, added):
    """The `shared` cases for both releases, and the `added` ones for 0.4.0."""
    listed = {"v0.2.0": shared, "v0.4.0": [*shared, *added]}
    rows = [
        (release, *(case if isinstance(case, tuple) else [case]))
        for release, its_cases in listed.items()
        for case in its_cases
    ]
    return pytest.mark.parametrize(f"release,{names}", rows, indirect=["release"])


def assert_tags_as_released(nlp, lines, trust_neural=True, file="article.txt"):
    doc = nlp(Path(file).read_text())
    # Most toy taggers cut the code XK-12 short, and a later release may mend that.
    released = [line.split("|") for line in lines if not line.startswith("XK") or "LAB:12" in line]
    entities = [e for e in doc.ents if not e.text.startswith("XK") or e.kb_id_ == "LAB:12"]
    assert [e.text for e in entities] == [text for text, *_ in released]
    for entity, (_, kb_id, name, stage, confidence) in zip(entities, released, strict=True):
        assert (entity._.chem_confidence or 0) == pytest.approx(float(confidence), abs=0.02)
        assert entity._.link_stage == stage
        if stage != "neural" or trust_neural:
            assert (entity.kb_id_, str(entity._.chem_name)) == (kb_id, name)


@cases("name", ["toy", "customized"], ["tuned", "corrected", "ensemble", "transformer"])
def test_a_saved_pipeline_tags_as_it_did_and_can_be_saved_again(stored, results, name):
    nlp = spacy.load(name)
    assert_tags_as_released(nlp, results[name])
    nlp.to_disk("again")
    assert_tags_as_released(spacy.load("again"), results[name])


@only("v0.4.0")
@pytest.mark.parametrize("name", ["toy", "tuned", "ensemble"])
def test_a_saved_judge_and_ensemble_weigh_new_names_as_they_did(stored, results, name):
    nlp = spacy.load(name)
    assert_tags_as_released(nlp, results[f"{name} unseen"], trust_neural=False, file="unseen.txt")


@cases("name,key", [("toy", "features")], [("transformer", "transformer features")])
def test_a_saved_tagger_gets_the_features_that_it_was_trained_on(stored, results, name, key):
    encoder = spacy.load(name).get_pipe("chem_ner").encoder
    released = np.loadtxt(results[key]["rows"], dtype=int)
    rows = encoder.encode(results[key]["text"]).inputs
    assert rows[:, : released.shape[1]].tolist() == released.tolist()


def test_a_saved_torch_tagger_and_biosyn_tag_as_they_did(stored, results):
    pytest.importorskip("spacy_transformers", reason="needs the train extra")
    assert_tags_as_released(spacy.load("paper"), results["paper"], trust_neural=False)


def test_fine_tuning_a_saved_tagger_is_refused_with_the_way_forward(chemid):
    pytest.importorskip("spacy_transformers", reason="needs the train extra")
    result = chemid("finetune tagged.xml --dev tagged.xml --model toy -o again", status=2)
    assert "fine-tune the shipped tagger" in result.stderr and not Path("again").exists()


def test_a_saved_tagger_that_is_sent_to_a_gpu_goes_on_tagging(stored, results):
    pytest.importorskip("spacy_transformers", reason="needs the train extra")
    nlp = spacy.load("toy")
    with pytest.warns(UserWarning, match="stays on the CPU"):
        use_gpu(nlp, "cpu")
    assert_tags_as_released(nlp, results["toy"])


@pytest.mark.parametrize("name", ["names.csv", "names.tsv", "block.txt"])
def test_vocabularies_and_block_lists_act_as_they_did(stored, results, name):
    nlp = spacy.load("toy")
    linker = nlp.get_pipe("hybrid_linker")
    (linker.add_block_list if name == "block.txt" else linker.add_vocabulary)(name)
    assert_tags_as_released(nlp, results[name])


@only("v0.2.0")
def test_corrections_without_scopes_act_as_a_vocabulary(stored, results):
    nlp = spacy.load("toy")
    nlp.get_pipe("hybrid_linker").add_vocabulary("corrections.jsonl")
    assert_tags_as_released(nlp, results["corrections.jsonl"])


@only("v0.4.0")
def test_corrections_with_scopes_act_as_they_did(chemid):
    chemid("tag article.txt --model toy --corrections corrections.jsonl -o new.jsonl")
    assert mentions("new.jsonl") == mentions("corrected.jsonl") != mentions("tagged.jsonl")
    chemid("gold articles.jsonl --corrections corrections.jsonl -o new-gold.jsonl", status=1)
    done = [("a0", [(14, 23, ["MESH:D002945"], "CHEMICAL")])]
    assert mentions("new-gold.jsonl") == mentions("gold.jsonl") == done


def test_a_docbin_keeps_its_results_and_can_be_written_out(stored, results, blank):
    (doc,) = DocBin().from_disk("tagged.spacy").get_docs(blank.vocab)
    assert results["toy"] == [
        f"{e.text}|{e.kb_id_}|{e._.chem_name}|{e._.link_stage}|{e._.chem_confidence:.3f}"
        for e in doc.ents
    ]
    assert doc._.article_id == "article" and len(doc._.passages) == 3
    assert doc.ents[0]._.kb_ents[0][0] == "MESH:D003474" and doc.ents[0]._.link_score > 0.5
    assert (doc._.chemicals[0]["name"], doc._.chemicals[0]["count"]) == ("Curcumin", 4)
    for name in ("again.jsonl", "again.tsv", "again.xml", "again.html"):
        write([doc], name)
        assert "MESH:D003474" in Path(name).read_text(encoding="utf-8")


@only("v0.4.0")
def test_a_docbin_keeps_its_citation_and_types(stored, blank):
    write(DocBin().from_disk("cited.spacy").get_docs(blank.vocab), "again.jsonl")
    again, released = (json.loads(Path(n).read_text()) for n in ("again.jsonl", "cited.jsonl"))
    assert (again["year"], again["doi"]) == (2019, "10.5555/made-up.1")
    assert {m["type"] for m in again["mentions"]} == {"CHEMICAL", "BIOLOGIC", "DRUG_CLASS"}
    assert mentions("again.jsonl") == mentions("cited.jsonl")
    assert all(again[key] == value for key, value in released.items() if key != "mentions")


@only("v0.4.0")
@pytest.mark.parametrize("extension", ["jsonl", "parquet"])
def test_results_with_citations_and_types_are_summarized(chemid, extension):
    if extension == "parquet":
        pytest.importorskip("pyarrow", reason="needs the parquet extra")
    rows = chemid(f"summarize cited.{extension} --model toy --per year").stdout
    assert all(word in rows for word in ("Aspirin", "BIOLOGIC", "DRUG_CLASS", "2019"))


@pytest.mark.parametrize("extension", ["jsonl", "xml", "json", "pubtator"])
def test_an_output_is_read_back_whole(chemid, results, extension):
    scores = json.loads(chemid(f"evaluate tagged.xml tagged.{extension} --json").stdout)
    assert scores["strict_span"]["found"] == len(results["toy"])
    assert scores["strict_span"]["f1"] == scores["strict_identifier"]["f1"] == 100
    assert keys(json.loads(Path("scores.json").read_text())) <= keys(scores)


def test_a_half_finished_shard_folder_is_finished(chemid):
    first = Path("shards/part-000000.jsonl").read_bytes()
    assert "Going on after 2 articles" in chemid(f"{SHARDS} toy", status=1).output
    assert Path("shards/part-000000.jsonl").read_bytes() == first
    assert shard_mentions("shards") == shard_mentions("finished_shards")
    assert len(Path("shards/_chemid.skipped.txt").read_text().splitlines()) == 1


@only("v0.4.0")
def test_a_damaged_shard_is_made_again_from_the_folders_list_of_shards(chemid):
    shard = Path("shards/part-000000.jsonl")
    shard.write_bytes(shard.read_bytes().splitlines(keepends=True)[0])
    chemid(f"{SHARDS} toy", status=1)
    assert shard_mentions("shards") == shard_mentions("finished_shards")


def test_a_shard_folder_begun_with_another_model_is_refused_and_left_alone(chemid):
    before = {path: path.read_bytes() for path in Path("shards").iterdir()}
    assert "--model" in chemid(f"{SHARDS} customized", status=2).output
    assert {path: path.read_bytes() for path in Path("shards").iterdir()} == before


@cases(
    "name,line",
    [("tagged.tsv", TAG), ("tagged.csv", TAG), ("chemicals.tsv", f"{TAG} --by chemical")],
    [("cited.tsv", f"{TYPED} --keep year,journal --with unii,actions")],
)
def test_tables_keep_their_columns_in_place(chemid, name, line):
    chemid(f"{line} -o new-{name}")
    released, new = (table(Path(each).read_text("utf-8-sig")) for each in (name, f"new-{name}"))
    assert new[0][: len(released[0])] == released[0]
    kept = [n for n, column in enumerate(released[0]) if column not in ("score", "centrality")]
    assert [new[1][n] for n in kept] == [released[1][n] for n in kept]


@only("v0.4.0")
def test_bioc_keeps_its_biologics_and_drug_classes_when_tagged_again(chemid):
    chemid("tag cited.xml --model toy -o new.xml")
    assert all(kind in Path("new.xml").read_text() for kind in (">Biologic<", ">DrugClass<"))


@only("v0.4.0")
def test_biologics_and_drug_classes_are_found_as_they_were(chemid):
    chemid(f"{TYPED} -o new.jsonl")
    assert mentions("new.jsonl") == mentions("cited.jsonl")


def test_jsonl_and_the_link_command_keep_their_keys(chemid):
    for name, line in {
        "tagged.jsonl": "tag article.txt --to jsonl",
        "linked.jsonl": "link aspirin --json",
    }.items():
        new = json.loads(chemid(f"{line} --model toy").stdout)
        assert keys(json.loads(Path(name).read_text())) <= keys(new)
    header = Path("linked.tsv").read_text().splitlines()[0]
    assert chemid("link aspirin --model toy").stdout.startswith(header)


def test_parquet_keeps_its_columns_and_types(chemid):
    parquet = pytest.importorskip("pyarrow.parquet", reason="needs the parquet extra")
    chemid("tag article.txt --model toy -o new.parquet")
    released, new = (
        {(column.path, column.physical_type) for column in parquet.ParquetFile(name).schema}
        for name in ("tagged.parquet", "new.parquet")
    )
    assert released <= new


def table(text):
    return list(csv.reader(text.splitlines(), delimiter="\t" if "\t" in text else ","))


def keys(value, path=""):
    """The path of every key in a JSON value."""
    if isinstance(value, list):
        return {key for item in value for key in keys(item, path)}
    if isinstance(value, dict):
        return {key for name, item in value.items() for key in keys(item, f"{path}/{name}")}
    return {path}


def mentions(path):
    """Each article's id and mentions in a JSONL file, but for the code that is cut short."""
    return [
        (
            article["id"],
            [
                (m["start"], m["end"], m["ids"], m.get("type", "CHEMICAL"))
                for m in article["mentions"]
                if not m["text"].startswith("XK")
            ],
        )
        for article in map(json.loads, Path(path).read_text(encoding="utf-8").splitlines())
    ]


def shard_mentions(folder):
    return [article for path in sorted(Path(folder).glob("part-*")) for article in mentions(path)]
