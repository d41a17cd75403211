"""The corpus reader for `spacy train`."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import cast

import joblib
import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.util import registry
from spacy.vocab import Vocab

from chemid_spacy.pipes.chem_ner import WINDOW_KEY, ChemNer
from chemid_spacy.pipes.gold import FOLD, lesson_of
from chemid_spacy.tagging.heads import CHEMICAL_TAGS
from chemid_spacy.tagging.inputs.words import WordEncoder
from chemid_spacy.tagging.lessons import Lesson
from chemid_spacy.training.tagger.augment import hide_evidence

Reader = Callable[[Language], Iterator[Example]]
WIDTH = 64
_PACKAGE = Path(__file__).parents[2]
# The share of the windows with no chemical that an epoch leaves out.
_PLAIN_SKIPPED = 0.5


@registry.readers("chemid.Windows.v1")
def create_window_reader(
    path: str,
    seed: int = 0,
    mixed_in: list[str] | None = None,
    mixed_shares: list[float] | None = None,
    width: int = WIDTH,
    held_out_fold: int | None = None,
    cache: str | None = None,
) -> Reader:
    """`mixed_in` names other DocBins, and `mixed_shares` their shares of the windows.

    `cache` is a folder that keeps each corpus's features for the next stage.
    """
    paths, shares = [path, *(mixed_in or ())], [1 - sum(mixed_shares or ()), *(mixed_shares or ())]
    if len(paths) != len(shares) or min(shares) < 0:
        raise ValueError("chemid.Windows.v1: give a share for each of mixed_in, in all 1 at most")

    def read(nlp: Language) -> Iterator[Example]:
        encoder = cast(ChemNer, nlp.get_pipe("chem_ner")).encoder
        corpora = [read_lessons(Path(each), encoder, held_out_fold, cache) for each in paths]
        for window in mixed_windows(zip(corpora, shares, strict=True), width, seed):
            # The lesson holds what the whole article says of its words, which a Doc's text cannot.
            yield Example(
                Doc(nlp.vocab, ["-"]), Doc(nlp.vocab, ["-"], user_data={WINDOW_KEY: window})
            )

    return read


def read_lessons(
    path: Path, encoder: WordEncoder, held_out_fold: int | None = None, cache: str | None = None
) -> list[Lesson]:
    encode = joblib.Memory(cache, verbose=0).cache(_encoded, ignore=["encoder"])
    code = [path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py"))]
    tables = joblib.hash([encoder.to_files(), code]) if cache else ""
    encoded = encode(path.read_bytes(), encoder, tables)
    return [lesson for fold, lesson in encoded if fold is None or fold != held_out_fold]


def _encoded(docs: bytes, encoder: WordEncoder, tables: str) -> list[tuple[int | None, Lesson]]:
    """`tables` tells the cache one encoder, or one version of the code, from another."""
    gold = DocBin(store_user_data=True).from_bytes(docs).get_docs(Vocab())
    return [(doc.user_data.get(FOLD), lesson_of(doc, encoder)) for doc in gold]


def mixed_windows(
    corpora: Iterable[tuple[list[Lesson], float]], width: int, seed: int
) -> Iterator[Lesson]:
    """Without end. Each corpus comes with its share, which an empty one gives up."""
    random = np.random.default_rng(seed)
    filled = [(each, share) for each, share in corpora if any(len(one.inputs) for one in each)]
    if not filled:
        raise ValueError("there is no text to train on")
    streams = [_windows(lessons, width, random) for lessons, _ in filled]
    edges = np.cumsum([share for _, share in filled])
    while True:
        yield next(streams[edges.searchsorted(edges[-1] * random.random())])


def _windows(lessons: list[Lesson], width: int, random: np.random.Generator) -> Iterator[Lesson]:
    """Cut afresh each epoch."""
    while True:
        whole = Lesson.joined(lessons[n] for n in random.permutation(len(lessons)))
        hide_evidence(whole.inputs, random)
        starts = np.arange(0, len(whole.inputs), width) + random.integers(width)
        for start in random.permutation(starts):
            window = whole.window(start, width)
            if window.targets[..., CHEMICAL_TAGS].any() or random.random() > _PLAIN_SKIPPED:
                yield window
