"""Fine-tune a shipped tagger and its judge on a user's annotated articles."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from spacy.vocab import Vocab
from thinc.api import Adam, fix_random_seed, warmup_linear
from tqdm import tqdm

from chemid_spacy.article.model import Article
from chemid_spacy.pipes.chem_ner import ChemNer
from chemid_spacy.pipes.gold import lesson_of
from chemid_spacy.pipes.tokenizer import ChemTokenizer
from chemid_spacy.tagging.networks.graph import network_of
from chemid_spacy.training.data.convert import gold_doc
from chemid_spacy.training.tagger.export import to_graph
from chemid_spacy.training.tagger.fit_judge import fit_judge, verdicts
from chemid_spacy.training.tagger.reader import WIDTH, mixed_windows

_BATCH_SIZE = 32
# Twenty steps are too few to overrule a habit of the shipped tagger.
_EPOCHS, _MIN_STEPS = 3, 60
_WARMUP_SHARE = 0.1


def adapt(
    tagger: ChemNer, articles: Sequence[Article], steps: int | None, rate: float, device: str
) -> None:
    """Train in place, and leave the tagger as a graph again. `steps` defaults to three epochs."""
    if steps == 0:
        return
    fix_random_seed(0)
    tokenizer = ChemTokenizer(Vocab())
    articles = [replace(article, mentions=tuple(article.chemicals)) for article in articles]
    lessons = [lesson_of(gold_doc(tokenizer, article)[0], tagger.encoder) for article in articles]
    if steps is None:
        words = sum(len(lesson.inputs) for lesson in lessons)
        steps = max(_EPOCHS * words // (_BATCH_SIZE * WIDTH), _MIN_STEPS)
    tagger.model = network_of(tagger.model.shims[0].to_bytes(), device)
    windows = mixed_windows([(lessons, 1.0)], WIDTH, seed=0)
    rates: Any = warmup_linear(rate, int(_WARMUP_SHARE * steps), steps)
    optimizer = Adam(rates, L2=0.01)
    for _ in tqdm(range(steps), "Training", unit="step", disable=None, leave=False):
        tagger.learn(list(islice(windows, _BATCH_SIZE)))
        tagger.finish_update(optimizer)
        optimizer.step_schedules()
    if tagger.judge:
        cases = [each for a in articles for each in verdicts([(a, tagger.read(a.text))])]
        tagger.judge = fit_judge(cases, start=tagger.judge)
    to_graph(tagger)
