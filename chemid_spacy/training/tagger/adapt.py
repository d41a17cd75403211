"""Fine-tune a shipped tagger on a user's annotated articles."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from thinc.api import Adam, fix_random_seed, warmup_linear
from tqdm import tqdm

from chemid_spacy.article.model import Article
from chemid_spacy.pipes.chem_ner import ChemNer
from chemid_spacy.training.tagger.export import dequantise, quantise
from chemid_spacy.training.tagger.reader import shuffled_windows

_BATCH_SIZE = 16
# Twenty steps are too few to overrule a habit of the shipped tagger.
_EPOCHS, _MIN_STEPS = 3, 60
_WARMUP_SHARE = 0.1


def adapt(
    tagger: ChemNer, articles: Sequence[Article], steps: int | None, rate: float, device: str
) -> None:
    """Train in place, and leave the tagger as a graph again. `steps` defaults to three epochs."""
    fix_random_seed(0)
    tagged = [
        tagger.tagged_rows(a.text, [(m.start, m.end, m.label) for m in a.chemicals])
        for a in articles
    ]
    if steps is None:
        steps = max(_EPOCHS * sum(map(len, tagged)) // (_BATCH_SIZE * tagger.window), _MIN_STEPS)
    dequantise(tagger, device)
    windows = shuffled_windows(tagged, tagger.window - 2, seed=0)
    rates: Any = warmup_linear(rate, int(_WARMUP_SHARE * steps), steps)
    optimizer = Adam(rates, L2=0.01)
    for _ in tqdm(range(steps), "Training", unit="step", disable=None, leave=False):
        tagger.learn(list(islice(windows, _BATCH_SIZE)))
        tagger.finish_update(optimizer)
        optimizer.step_schedules()
    quantise(tagger, dither=True)
