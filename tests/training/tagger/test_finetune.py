import json
import re

import pytest
import spacy
from spacy.tokens import DocBin
from typer.testing import CliRunner

from chemid_spacy.cli.main import app

pytest.importorskip("spacy_transformers", reason="needs the train extra")

# A house style that the shipped model does not follow: the solvent is no mention, the code word is.
TEXT = " ".join(["Mice took aspirin and a daily meadow dose, dissolved in water."] * 12)
WANTED = ("aspirin", "meadow")


def finetune(*arguments):
    return CliRunner().invoke(app, ["finetune", *map(str, arguments)])


def table(result):
    return {line.split()[0]: line.split()[1:] for line in result.stdout.splitlines()}


@pytest.fixture
def pubtator(tmp_path):
    places = [(*found.span(), found[0]) for found in re.finditer("|".join(WANTED), TEXT)]
    records = [
        f"{i}|t|{TEXT}\n{i}|a|\n"
        + "".join(f"{i}\t{a}\t{b}\t{n}\tChemical\t-\n" for a, b, n in places)
        for i in (1, 2)
    ]
    (tmp_path / "own.pubtator").write_text("\n".join(records))
    return tmp_path / "own.pubtator"


def test_the_saved_pipeline_follows_the_annotations(pubtator, tmp_path):
    result = finetune(pubtator, "-o", tmp_path / "tuned", "--steps", 12, "--rate", 2e-3)
    assert result.exit_code == 0, result.output
    assert float(table(result)["before"][2]) < 100 and table(result)["after"][2] == "100.00"
    entities = spacy.load(tmp_path / "tuned")(TEXT).ents
    assert tuple(entity.text for entity in entities) == WANTED * 12
    assert entities[0].kb_id_ == "MESH:D001241"


def test_corrected_links_are_learned_from_every_article(tmp_path):
    with (tmp_path / "gold.jsonl").open("w") as file:
        for name, concept in (("aspirin", "D020156"), ("caffeine", "D013806"), ("urea", "LAB:7")):
            mention = {"start": 10, "end": 10 + len(name), "ids": [concept]}
            print(json.dumps({"text": f"Mice took {name}.", "mentions": [mention]}), file=file)
    result = finetune(tmp_path / "gold.jsonl", "-o", tmp_path / "tuned", "--steps", 1)
    assert "2 names" in result.stderr and "lacks 1 id, such as LAB:7" in result.stderr
    # The first article is held out, so its link must not count towards its own score.
    assert table(result)["strict"][-2:] == ["id", "f1"] and table(result)["after"][3] == "0.00"
    entities = spacy.load(tmp_path / "tuned")("Rats took aspirin, caffeine and urea.").ents
    assert [e.kb_id_ for e in entities] == ["MESH:D020156", "MESH:D013806", "MESH:D014508"]


def test_zero_steps_give_the_shipped_tagger(shipped, blank, tmp_path):
    doc = blank(TEXT)
    doc.ents = [doc.char_span(10, 17, "Chemical")]
    DocBin(docs=[doc, doc]).to_disk(tmp_path / "own.spacy")
    result = finetune(tmp_path / "own.spacy", "-o", tmp_path / "same", "--steps", 0)
    assert table(result)["before"] == table(result)["after"]
    tagged = [pipeline(TEXT).ents for pipeline in (shipped, spacy.load(tmp_path / "same"))]
    before, after = ([(e.text, e._.chem_confidence) for e in entities] for entities in tagged)
    assert before and after == before


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("plain.txt", TEXT, "no annotations of type Chemical"),
        ("broken.spacy", TEXT, "not a DocBin file"),
        ("one.pubtator", f"1|t|{TEXT}\n1\t10\t17\taspirin\tChemical\t-\n", "give --dev"),
    ],
)
def test_unusable_annotations_are_named(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    result = finetune(tmp_path / name, "-o", tmp_path / "out")
    assert result.exit_code == 2 and message in result.stderr
    assert not (tmp_path / "out").exists()
