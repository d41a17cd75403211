import json
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
import pytest

from chemid_spacy.article.model import CHEMICAL, Article, Mention
from chemid_spacy.lexicon.usage import Senses
from chemid_spacy.pipes.entities import Found
from chemid_spacy.tagging.inputs import columns
from chemid_spacy.tagging.inputs.columns import CONTINUES
from chemid_spacy.tagging.lessons import Lesson
from chemid_spacy.training import step_log
from chemid_spacy.training.data.excerpts import excerpts

pytest.importorskip("torch", reason="needs the train extra")
CONFIGS = Path(__file__).parents[3] / "configs"


def lesson(mark, length=200):
    """Its rows carry `mark` in a column that training never hides."""
    rows = np.ones((length, columns.N_COLUMNS), "i4")
    rows[:, CONTINUES] = mark
    return Lesson(rows, np.tile(np.eye(6, dtype=bool)[1], (length, 3, 1)))


def test_corpora_are_drawn_by_their_shares_and_left_unchanged():
    from chemid_spacy.training.tagger.reader import mixed_windows

    corpora = [([lesson(1)], 0.3), ([lesson(2, 9)], 0.1), ([], 0.6)]
    drawn = islice(mixed_windows(corpora, width=64, seed=0), 900)
    marks = np.stack([window.inputs[:, CONTINUES] for window in drawn])
    assert marks.shape == (900, 64) and (marks == 1).mean() == pytest.approx(0.75, abs=0.05)
    assert np.array_equal(corpora[0][0][0].inputs, lesson(1).inputs)


def test_the_judge_learns_from_evidence_of_any_scale_and_by_the_weights():
    from chemid_spacy.training.tagger.fit_judge import Verdicts, fit_judge

    evidence = np.random.default_rng(0).normal([500, 0], [100, 1], (200, 2)).astype("f")
    truths = evidence[:, 0] > 500
    cases = [Verdicts(evidence, truths, np.ones(200)), Verdicts(evidence, ~truths, np.zeros(200))]
    judge = fit_judge(cases)
    assert ((judge.log_odds(evidence) > 0) == truths).mean() > 0.95
    taught = fit_judge([Verdicts(evidence, np.ones(200, bool), np.ones(200))], start=judge)
    assert (taught.log_odds(evidence) > judge.log_odds(evidence)).all()


def test_a_short_forms_senses_are_those_of_the_names_that_end_its_long_forms(shipped):
    from chemid_spacy.training.tagger.learn_words import count_senses

    defined = [
        ("RA", "retinoic acid"),
        ("RAs", "rheumatoid arthritis"),
        ("RAR", "retinoic acid receptor"),
    ]
    names = shipped.get_pipe("chem_ner").encoder.knowledge.names
    assert count_senses(defined, names) == {"RA": Senses(1, 0, 1), "RAR": Senses(0, 1, 0)}


def test_excerpts_keep_every_mention_whole():
    text = "We gave St. John's wort. It failed.\n\nThen came urea. It worked.\n\n" * 10
    places = [(start + a, start + b) for start in range(0, 650, 65) for a, b in ((8, 23), (47, 51))]
    article = Article("1", text, (), tuple(Mention(*place, CHEMICAL) for place in places))
    cut = list(excerpts(article, Random(0)))
    assert 20 < len(cut) and "".join(each.text for each in cut) == text
    names = [each.text[m.start : m.end] for each in cut for m in each.mentions]
    assert names == ["St. John's wort", "urea"] * 10


def test_the_panel_gives_the_gain_of_the_last_way_and_counts_genes(tmp_path):
    from chemid_spacy.training.tagger import panel

    mentions = (Mention(0, 4, CHEMICAL), Mention(9, 12, "GENE"))
    gold = [Article(str(number), "urea and p53", (), mentions) for number in range(4)]
    both = {article.id: [Found(0, 4, 0.9), Found(9, 12, None)] for article in gold}
    panel.write_predictions({"corpus": both}, tmp_path / "spans.jsonl")
    ways = panel.read_predictions(tmp_path / "spans.jsonl")
    assert ways == {"corpus": both}
    report = panel.measure(gold, ways | {"new": {i: spans[:1] for i, spans in both.items()}})
    assert (report["corpus"]["gain"], report["new"]["f1"]) == (33.33, 100)
    assert [report[way]["GENE"]["tagged"] for way in report] == [4, 0]


def test_text_that_holds_no_article_stops_the_training(tmp_path):
    from chemid_spacy.training.data.unlabelled import unlabelled_articles

    assert list(unlabelled_articles("")) == []
    with pytest.raises(SystemExit, match="holds no article"):
        list(unlabelled_articles(str(tmp_path / "misspelt")))


def test_the_record_has_each_steps_last_run_and_none_of_the_users_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "project.yml").write_text("seed: 3")
    for seconds in (5.0, 7.0):
        step_log.log_step("words", ["corpus/words", "/my/data", "--text=/my/texts"], seconds)
    record = step_log.training_record(CONFIGS)
    assert "pretrain" in record["stages"] and "/my" not in json.dumps(record)
    assert [(s["step"], s["seconds"]) for s in record["steps"]] == [("words corpus/words", 7)]
