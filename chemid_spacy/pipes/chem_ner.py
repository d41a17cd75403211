"""The `chem_ner` component."""

import json
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.scorer import get_ner_prf
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer

from chemid_spacy.article.model import CHEMICAL
from chemid_spacy.lexicon.senses import SENSES_FILE, Senses
from chemid_spacy.pipes.citations import without_citations
from chemid_spacy.pipes.entities import Found, overlapping, remove_entities, spans_at, tagged
from chemid_spacy.pipes.extensions import marks_of
from chemid_spacy.pipes.gold import lesson_of
from chemid_spacy.pipes.storage import FORMAT, StoredComponent
from chemid_spacy.pipes.text import analysis_of
from chemid_spacy.tagging.bio import TaggedSpan
from chemid_spacy.tagging.inputs.windows import framed
from chemid_spacy.tagging.inputs.words import WordEncoder, read_encoder, read_vectors
from chemid_spacy.tagging.judge.model import Judge
from chemid_spacy.tagging.lessons import Lesson
from chemid_spacy.tagging.networks.architectures import TORCH_NETWORK
from chemid_spacy.tagging.networks.loss import tag_loss
from chemid_spacy.tagging.networks.running import readings
from chemid_spacy.tagging.reading import Reading
from chemid_spacy.tagging.stored.taggers import NOT_TRAINABLE, stored_encoder
from chemid_spacy.text.analysis import Analysis

# A training reader that knows the whole article leaves a window's lesson here.
WINDOW_KEY = "chemid_window"
_WINDOW, _STRIDE, _MAX_WINDOW = 512, 480, 512
_JUDGE = "judge.npz"


@Language.factory(
    "chem_ner",
    assigns=["doc.ents", "token.ent_iob", "token.ent_type", "span._.chem_confidence"],
    default_config={
        "model": {"@architectures": "chemid.OnnxTagger.v1"},
        "window": _WINDOW,
        "stride": _STRIDE,
        "pooling": True,
        "overwrite": False,
        "spans_key": None,
    },
    default_score_weights={"ents_f": 1.0, "ents_p": 0.0, "ents_r": 0.0, "ents_per_type": None},
)
def make_chem_ner(
    nlp: Language,
    name: str,
    model: Model,
    window: int,
    stride: int,
    pooling: bool,
    overwrite: bool = False,
    spans_key: str | None = None,
) -> "ChemNer":
    return ChemNer(name, model, window, stride, pooling, overwrite, spans_key, nlp.vocab)


class ChemNer(StoredComponent, TrainablePipe):
    """Tags chemicals with a network that reads overlapping windows of words or word pieces."""

    factory = "chem_ner"
    labels: tuple[str, ...] = (CHEMICAL,)
    # ONNX Runtime keeps some megabytes for each window of a batch.
    windows_per_batch = 1
    model: Any
    _has_warned = False
    _encoder: Any
    _format = FORMAT
    judge: Judge | None = None
    senses: Senses | None = None

    def __init__(
        self,
        name: str,
        model: Model,
        window: int,
        stride: int,
        pooling: bool,
        overwrite: bool = False,
        spans_key: str | None = None,
        vocab: Vocab | None = None,
    ) -> None:
        if not 8 <= window <= _MAX_WINDOW:
            raise ValueError(f"{name}: window must be from 8 to {_MAX_WINDOW}, not {window}")
        if not 1 <= stride <= window - 2:
            raise ValueError(f"{name}: stride must be from 1 to window - 2, not {stride}")
        TrainablePipe.__init__(self, Vocab() if vocab is None else vocab, model, name)
        self.window = window
        self.stride = stride
        self.pooling = pooling
        self.overwrite = overwrite
        self.spans_key = spans_key

    @property
    def encoder(self) -> WordEncoder:
        self.require_data()
        return self._encoder

    @property
    def is_outdated(self) -> bool:
        """Whether an earlier release saved it, in a format that can only tag."""
        self.require_data()
        return self._format < FORMAT

    def predict(self, docs: Iterable[Doc]) -> list[list[Found]]:
        return [self.find(analysis_of(doc)) for doc in docs]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """A schedule of batch sizes gets spaCy's own loop."""
        if isinstance(batch_size, int):
            return self._overlapped(iter(stream), batch_size)
        return super().pipe(stream, batch_size=batch_size)

    def _overlapped(self, stream: Iterator[Doc], batch_size: int) -> Iterator[Doc]:
        """Pass each Doc on at once, so that later components work while the network does."""
        while waiting := deque(islice(stream, batch_size)):
            try:
                for found in map(self._judged, self._readings(map(analysis_of, waiting))):
                    self.set_annotations([waiting[0]], [found])
                    yield waiting.popleft()
            except Exception as error:
                self.get_error_handler()(self.name, self, list(waiting), error)

    def set_annotations(self, docs: Iterable[Doc], scores: Iterable[list[Found]]) -> None:
        for doc, found in zip(docs, scores, strict=True):
            text = analysis_of(doc).text
            found = list(without_citations(found, text, marks_of(doc)))
            if self.overwrite:
                remove_entities(doc, overlapping(doc, found, text))
            elif self.spans_key is None and not self._has_warned:
                self._warn_of_losses(doc, found, text)
            tagged(doc, found, text)
            if self.spans_key is not None:
                doc.spans[self.spans_key] = spans_at(doc, found)

    def _warn_of_losses(self, doc: Doc, found: list[Found], text: str) -> None:
        if labels := sorted({e.label_ for e in overlapping(doc, found, text)} - {*self.labels}):
            self._has_warned = True
            warnings.warn(
                f"{self.name}: chemicals were dropped because they overlap entities labelled "
                f"{', '.join(labels)}. Set `overwrite` to put the chemicals first, or `spans_key` "
                "to keep both.",
                stacklevel=2,
            )

    def find(self, text: str | Analysis) -> list[Found]:
        return self._judged(self.read(text))

    def read(self, text: str | Analysis) -> Reading:
        """Run the network."""
        (reading,) = self._readings([text])
        return reading

    def _readings(self, texts: Iterable[str | Analysis]) -> Iterator[Reading]:
        cutting = self.window, self.stride, self.windows_per_batch
        read = readings(texts, self.encoder, self.model, *cutting)
        return (replace(reading, senses=self.senses) for reading in read)

    def _judged(self, reading: Reading) -> list[Found]:
        return as_found(reading.spans(self.judge, self.pooling), self.labels)

    def score(self, examples: Iterable[Example], **_: object) -> dict[str, Any]:
        return get_ner_prf(examples)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        words: str | None = None,
        transfer_from: str | None = None,
        reset_heads: bool = False,
    ) -> None:
        """Start a new network on the tables in the folder `words`, or go on from a saved tagger."""
        if self.model.name != TORCH_NETWORK:
            self.require_data()
        elif transfer_from:
            self.from_disk(transfer_from).judge = None
            self.model.go_on(reset_heads)
        elif words:
            pieces = self.model.start(read_vectors(Path(words)))
            self._encoder, self._has_data = replace(read_encoder(Path(words)), pieces=pieces), True
        else:
            raise ValueError(f"{self.name}: initialize needs `words` or `transfer_from`")

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch. Dropout is the network's own, so `drop` has no effect."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if windows := [each for example in examples for each in self._windows(example.reference)]:
            losses[self.name] += self.learn(windows)
            if sgd:
                self.finish_update(sgd)
        return losses

    def _windows(self, gold: Doc) -> list[Lesson]:
        if WINDOW_KEY in gold.user_data:
            return [gold.user_data[WINDOW_KEY]]
        lesson, width = lesson_of(gold, self.encoder), self.window - 2
        return [lesson.window(start, width) for start in range(0, len(lesson.inputs), width)]

    def learn(self, windows: Sequence[Lesson]) -> float:
        """Add the gradient of these windows to the network's, and give their mean loss."""
        if self.is_outdated:
            raise ValueError(f"{self.name}: {NOT_TRAINABLE}")
        inputs, targets = map(np.stack, zip(*windows, strict=True))
        logits, backprop = self.model.begin_update(framed(inputs, self.encoder.frame))
        loss, d_logits = tag_loss(logits, np.pad(targets, ((0, 0), (1, 1), (0, 0), (0, 0))))
        backprop(d_logits)
        return loss

    @contextmanager
    def use_params(self, params: dict) -> Iterator[None]:
        """thinc's optimizer holds no averages of these weights, which torch updates."""
        yield

    def _dump(self) -> dict[str, bytes]:
        settings = {"labels": self.labels, "network": self.model.name}
        files = {"tagger.json": json.dumps(settings).encode()}
        if self.judge:
            files[_JUDGE] = self.judge.to_bytes()
        if self.senses:
            files[SENSES_FILE] = self.senses.to_bytes()
        return files | self._encoder.to_files() | {"model": self.model.to_bytes()}

    def _restore(self, files: Mapping[str, bytes], version: int) -> None:
        settings = json.loads(files["tagger.json"])
        if settings["network"] != self.model.name:
            raise ValueError(
                f"{self.name}: the saved model is a {settings['network']} network, but the "
                f"config's `model` is a {self.model.name} network"
            )
        self.labels, self._format = tuple(settings["labels"]), version
        self.judge = Judge.from_bytes(files[_JUDGE]) if _JUDGE in files else None
        self.senses = Senses.among(files)
        self._encoder = (stored_encoder if version < FORMAT else WordEncoder.from_files)(files)
        self.model.from_bytes(files["model"])


def as_found(spans: Iterable[TaggedSpan], labels: Sequence[str] = (CHEMICAL,)) -> list[Found]:
    return [Found(start, end, chance, labels[label]) for start, end, label, chance in spans]
