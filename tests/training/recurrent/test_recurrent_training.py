import json
from itertools import islice
from random import Random

import numpy as np
import pytest

from chemid_spacy.article.model import CHEMICAL, Article, Mention
from chemid_spacy.lexicon.usage import Senses
from chemid_spacy.pipes.entities import Found
from chemid_spacy.tagging import word_encoding as columns
from chemid_spacy.tagging.bio import TaggedSpan
from chemid_spacy.tagging.encoding import CONTINUES
from chemid_spacy.tagging.judge import Case
from chemid_spacy.text.words import split_words
from chemid_spacy.training import step_log
from chemid_spacy.training.recurrent import ruler
from chemid_spacy.training.recurrent.batches import batches
from chemid_spacy.training.recurrent.excerpts import excerpts
from chemid_spacy.training.recurrent.lessons import Lesson, read_lessons, targets_of, write_lessons

torch = pytest.importorskip("torch", reason="needs the train extra")


def lesson(mark, length=200, **about):
    """Its rows carry `mark` in a column that training never hides."""
    rows = np.zeros((length, columns.N_COLUMNS), "i4")
    rows[:, CONTINUES] = mark
    return Lesson(rows, np.tile(np.eye(5, dtype="f2")[1], (length, 1)), **about)


def test_overlapping_spans_share_a_words_probability():
    spans = [TaggedSpan(0, 10, 0, 0.75), TaggedSpan(6, 10, 1, 0.5)]
    assert targets_of(split_words("folic acid rose"), spans).tolist() == [
        [0.25, 0.75, 0, 0, 0],
        [0, 0, 0.75, 0.25, 0],
        [1, 0, 0, 0, 0],
    ]


def test_corpora_are_drawn_by_their_shares_and_left_unchanged():
    corpora = [([lesson(1)], 0.3), ([lesson(2, 9, head=2)], 0.1), ([], 0.6)]
    drawn = list(islice(batches(corpora, seed=0), 40))
    marks = np.concatenate([batch.rows[:, 1:-1, CONTINUES] for batch in drawn])
    assert (marks == 1).mean() == pytest.approx(0.75, abs=0.05)
    assert ((np.concatenate([batch.heads for batch in drawn]) == 2) == (marks == 2)).all()
    assert np.array_equal(corpora[0][0][0].rows, lesson(1).rows)


def test_a_fold_learns_neither_from_its_articles_nor_from_teachers_that_did(tmp_path):
    from chemid_spacy.training.recurrent.train_network import _lessons, _Stage

    write_lessons([lesson(fold, fold=fold) for fold in range(5)], tmp_path / "articles.npz")
    for fold in range(5):
        write_lessons([lesson(fold)] * (fold != 4), tmp_path / f"{fold}.npz")
    stage = _Stage({}, {}, tmp_path, tmp_path, None, tmp_path, "cpu")

    def marks(corpus, fold):
        return [each.rows[0, CONTINUES] for each in _lessons(stage, corpus, fold)]

    assert (marks("articles", 2), marks("text", 2)) == ([0, 1, 3, 4], [2])
    assert (marks("articles", None), marks("text", None)) == ([0, 1, 2, 3, 4], [0, 1, 2, 3])
    assert read_lessons(tmp_path / "4.npz") == []


def test_a_word_teaches_only_its_own_head_and_a_partial_corpus_spares_genes():
    from chemid_spacy.training.recurrent.fit_network import batch_loss

    logits = torch.zeros(1, 2, 3, 5)
    logits[..., 3] = 8
    targets, heads = torch.eye(5)[[0, 0]][None], torch.tensor([[1, 1]])
    batch_loss(logits.requires_grad_(), targets, heads, torch.tensor([[False, True]])).backward()
    pulls = logits.grad.abs().sum(-1)[0]
    assert pulls[:, [0, 2]].sum() == 0 and pulls[0, 1] > 100 * pulls[1, 1]


def test_the_judge_learns_from_evidence_of_any_scale_and_by_the_weights():
    from chemid_spacy.training.recurrent.fit_judge import Verdicts, fit_judge

    evidence = np.random.default_rng(0).normal([500, 0], [100, 1], (200, 2)).astype("f")
    truths = evidence[:, 0] > 500
    cases = [Verdicts(evidence, truths, np.ones(200)), Verdicts(evidence, ~truths, np.zeros(200))]
    chances = fit_judge(cases).chances(Case(range(200), evidence))
    assert ((chances > 0.5) == truths).mean() > 0.95


def test_a_short_forms_senses_are_those_of_the_names_that_end_its_long_forms(shipped):
    from chemid_spacy.training.recurrent.learn_words import count_senses

    defined = [
        ("RA", "retinoic acid"),
        ("RAs", "rheumatoid arthritis"),
        ("RAR", "retinoic acid receptor"),
    ]
    names = shipped.get_pipe("chem_ner").encoder.knowledge.names
    assert count_senses(defined, names) == {"RA": Senses(1, 0, 1), "RAR": Senses(0, 1, 0)}


def test_a_teacher_labels_the_chemicals_and_leaves_most_plain_text_out(shipped):
    from chemid_spacy.training.recurrent.label_text import soft_lesson

    text = "Rats received curcumin in ethanol. " + "The others were then counted again. " * 300
    labelled = soft_lesson(shipped.get_pipe("chem_ner"), text, np.random.default_rng(0))
    assert np.flatnonzero(labelled.targets[:, 1] > 0.5).tolist() == [2, 4]
    assert len(labelled.rows) == len(labelled.targets) < 800


def test_excerpts_keep_every_mention_whole():
    text = "We gave St. John's wort. It failed.\n\nThen came urea. It worked.\n\n" * 10
    places = [(start + a, start + b) for start in range(0, 650, 65) for a, b in ((8, 23), (47, 51))]
    article = Article("1", text, (), tuple(Mention(*place, CHEMICAL) for place in places))
    cut = list(excerpts(article, Random(0)))
    assert 20 < len(cut) and "".join(each.text for each in cut) == text
    names = [each.text[m.start : m.end] for each in cut for m in each.mentions]
    assert names == ["St. John's wort", "urea"] * 10


def test_the_ruler_gives_the_gain_of_the_last_way_and_counts_genes(tmp_path):
    mentions = (Mention(0, 4, CHEMICAL), Mention(9, 12, "GENE"))
    gold = [Article(str(number), "urea and p53", (), mentions) for number in range(4)]
    both = {article.id: [Found(0, 4, 0.9), Found(9, 12, None)] for article in gold}
    ruler.write_predictions({"corpus": both}, tmp_path / "spans.jsonl")
    ways = ruler.read_predictions(tmp_path / "spans.jsonl")
    assert ways == {"corpus": both}
    report = ruler.measure(gold, ways | {"new": {i: spans[:1] for i, spans in both.items()}})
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
    record = step_log.training_record(tmp_path / "project.yml")
    assert record["config"] == {"seed": 3} and "/my" not in json.dumps(record)
    assert [(s["step"], s["seconds"]) for s in record["steps"]] == [("words corpus/words", 7)]
