import json
from pathlib import Path

import pytest

GOLD = (
    "7|t|On zinc\n7|a|We gave urea nitrate and XY.\n"
    "7\t3\t7\tzinc\tChemical\tD015032\n"
    "7\t16\t28\turea nitrate\tChemical\tC000001\n"
    "7\t33\t35\tXY\tChemical\t-1\n"
    "7\t0\t2\tOn\tDisease\tD000001\n"
)


@pytest.fixture(autouse=True)
def gold(chemid):
    Path("gold.txt").write_text(GOLD)


@pytest.mark.parametrize("name", ["out.jsonl", "out.xml", "out.json", "out.pubtator"])
def test_every_output_format_scores_the_same(chemid, name):
    chemid(f"tag gold.txt -o {name}")
    result = chemid(f"evaluate gold.txt {name} --json")
    counts = {m: (s["found"], s["gold"]) for m, s in json.loads(result.stdout).items()}
    assert counts == {
        "strict_span": (2, 3),
        "approximate_span": (3, 3),
        "strict_identifier": (2, 3),
    }
    assert (result.exit_code, result.stderr) == (0, "")


def test_a_misplaced_gold_annotation_is_reported_and_scored_where_it_stands(chemid):
    Path("shifted.txt").write_text(GOLD.replace("\t3\t7", "\t2\t6"))
    result = chemid("evaluate shifted.txt gold.txt")
    assert "article 7: annotation 'zinc' is at offset 2, where the text is ' zin'" in result.stderr
    assert result.stdout.splitlines()[1].split() == "strict_span 66.67 66.67 66.67 3 2 3 2".split()


def test_missing_articles_and_other_texts_are_pointed_out(chemid):
    Path("more.txt").write_text(GOLD.replace("gave", "took") + "8|t|Other\n")
    stderr = chemid("evaluate more.txt gold.txt").stderr
    assert "1 article only in more.txt, such as 8" in stderr and "article 7 differ" in stderr


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Plain zinc", "no chemical annotations"),
        (GOLD * 2, "a second article has the id '7'"),
        (GOLD.replace("\n7", "\nPMC7").replace("7|t", "PMC7|t"), "share no article id"),
    ],
)
def test_inputs_that_cannot_be_compared(chemid, content, message):
    Path("other.txt").write_text(content)
    result = chemid("evaluate other.txt gold.txt")
    assert (result.exit_code, result.stdout) == (2, "") and message in result.stderr
