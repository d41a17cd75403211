from pathlib import Path

import pytest
import spacy
from spacy.training import Example
from thinc.api import Adam

from chemid_spacy.training.data import corpora
from chemid_spacy.training.data.convert import convert

CONFIGS = Path(__file__).parents[3] / "configs"
TEXT = "Runners took aspirin or caffeine before a race."
RATE, MODEL = "training.optimizer.learn_rate.initial_rate", "components.chem_ner.model"


@pytest.fixture(scope="module")
def work(assets, tmp_path_factory):
    """A toy tagger, trained on the smoke corpus by `spacy train`."""
    from chemid_spacy.training.data.toy_encoder import write_toy_encoder
    from chemid_spacy.training.linker.build_lexicon import build_lexicon
    from chemid_spacy.training.tagger.build_knowledge import build_knowledge
    from chemid_spacy.training.tagger.learn_words import learn_words

    work = tmp_path_factory.mktemp("work")
    build_lexicon(assets, work / "lexicon")
    build_knowledge(assets / "lexicon", work / "lexicon", work / "knowledge.npz")
    convert(assets, work)
    learn_words(work / "nlm-chem.spacy", work / "knowledge.npz", assets, work / "words")
    articles = corpora.read_nlm_chem(assets).train
    write_toy_encoder(work / "encoder", " ".join(article.text for article in articles))
    run(work, "first", 60)
    return work


def run(work, name, steps, overrides=None, encoder="words", stage=None):
    from chemid_spacy.training.tagger.folds import load_tagger
    from chemid_spacy.training.tagger.train_tagger import read_stage, run_stage

    settings = read_stage(stage, str(encoder), steps) | {
        "paths.train": str(work / "nlm-chem.spacy"),
        "paths.dev": str(work / "nlm-chem-dev.spacy"),
        "paths.words": str(work / "words"),
        "paths.cache": str(work / "features"),
        f"{MODEL}.width": 32,
        f"{MODEL}.depth": 1,
        "training.batcher.size": 4,
    }
    run_stage(CONFIGS / "tagger.cfg", work / name, settings | (overrides or {}), gpu=-1)
    return load_tagger(work / name / "model-last")


def names(tagger):
    return [TEXT[found.start : found.end] for found in tagger.find(TEXT)]


def transfer(work):
    return {"paths.transfer_from": str(work / "first/model-last/chem_ner")}


def test_the_tagger_learns_and_a_torch_network_is_not_taken_for_a_graph(work, blank):
    assert [e.text for e in spacy.load(work / "first/model-last")(TEXT).ents] == [
        "aspirin",
        "caffeine",
    ]
    with pytest.raises(ValueError, match="saved model is a chemid_torch network"):
        blank.create_pipe("chem_ner").from_disk(work / "first/model-last/chem_ner")


def test_it_learns_from_plain_examples_too(work, marked):
    nlp = spacy.load(work / "first/model-last")
    gold = marked("Runners took aspirin or caffeine before a {race}.", nlp)
    optimizer = Adam(0.01)
    for _ in range(20):
        nlp.update([Example(nlp.make_doc(TEXT), gold)], sgd=optimizer)
    assert [e.text for e in nlp(TEXT).ents] == ["race"]


def test_an_uncased_encoder_reads_capitalised_words(work):
    from transformers import AutoTokenizer

    assert AutoTokenizer.from_pretrained(work / "encoder").tokenize("Runners") == ["runners"]


@pytest.mark.parametrize("reset", [False, True])
def test_transfer_keeps_the_encoder_and_resets_the_heads_if_asked(work, reset):
    first = spacy.load(work / "first/model-last").get_pipe("chem_ner").model.module.state_dict()
    settings = {RATE: 0.0, "initialize.components.chem_ner.reset_heads": reset}
    second = run(work, "second", 1, transfer(work) | settings).model.module.state_dict()
    changed = {name for name in first if not first[name].equal(second[name])}
    assert changed == ({"heads.weight", "heads.bias"} if reset else set())


def test_transfer_from_another_encoder_is_refused(work):
    with pytest.raises(ValueError, match="another encoder"):
        run(work, "other", 1, transfer(work), encoder=work / "encoder")


def test_averaging_takes_the_mean_of_every_weight(work):
    from chemid_spacy.training.tagger.export import averaged
    from chemid_spacy.training.tagger.folds import load_tagger

    other, first = run(work, "other", 2), load_tagger(work / "first/model-last")
    mean = averaged([load_tagger(work / "first/model-last"), other])
    weights = (tagger.model.module.parameters() for tagger in (first, other, mean))
    assert all(((a + b) / 2).allclose(c) for a, b, c in zip(*weights, strict=True))


def test_a_pretrained_encoder_learns_under_the_same_heads_and_becomes_a_graph(work, blank):
    from chemid_spacy.tagging.networks.graph import network_of
    from chemid_spacy.training.tagger.export import to_graph

    tagger = run(work, "bert", 80, {f"{MODEL}.pretrained_share": 1.0}, encoder=work / "encoder")
    assert names(tagger) == ["aspirin", "caffeine"]
    to_graph(tagger)
    exported = blank.create_pipe("chem_ner").from_bytes(tagger.to_bytes())
    reading = exported.read(TEXT)
    assert names(exported) == ["aspirin", "caffeine"] and len(reading.case.candidates) >= 2
    exported.model = network_of(exported.model.shims[0].to_bytes(), "cpu")
    assert exported.read(TEXT).probabilities == pytest.approx(reading.probabilities, abs=1e-4)


def test_the_papers_stage_trains_a_stock_encoder_that_can_join_an_ensemble(work, blank):
    settings = {RATE: 0.003, "corpora.train.width": 64, "corpora.train.held_out_fold": None}
    tagger = run(work, "paper", 120, settings, work / "encoder", CONFIGS / "stages/paper.yml")
    assert tagger.model.module.inputs is None and tagger.window == 512
    ensemble = blank.create_pipe("chem_ensemble")
    ensemble.add_member(work / "paper/model-last")
    loaded = blank.create_pipe("chem_ensemble").from_bytes(ensemble.to_bytes())
    assert [e.text for e in loaded(blank("Runners took aspirin.")).ents] == ["aspirin"]


def test_a_fold_learns_neither_from_its_articles_nor_from_their_copies(work, assets):
    from chemid_spacy.tagging.inputs.words import read_encoder
    from chemid_spacy.training.data.replace_names import replace_names
    from chemid_spacy.training.tagger.reader import read_lessons

    encoder, articles = read_encoder(work / "words"), corpora.read_nlm_chem(assets).train
    kept = read_lessons(work / "nlm-chem.spacy", encoder, corpora.DEV_FOLD, str(work / "features"))
    expected = [encoder.encode(article.text).inputs.tolist() for article in articles]
    assert [lesson.inputs.tolist() for lesson in kept] == expected
    replace_names(assets, work / "lexicon", work / "copies.spacy")
    every, *others = (
        len(read_lessons(work / "copies.spacy", encoder, n)) for n in (None, *range(5))
    )
    assert sum(every - count for count in others) == every


def test_workers_are_not_forked_from_a_torch_pipeline(work, shipped):
    from chemid_spacy.batch.cores import runs_torch

    assert runs_torch(spacy.load(work / "first/model-last")) and not runs_torch(shipped)
