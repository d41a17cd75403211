"""The `chem_ner` component."""

import json
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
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
from chemid_spacy.lexicon.knowledge import Knowledge
from chemid_spacy.pipes.entities import Found, overlapping, remove_entities, spans_at, tagged
from chemid_spacy.pipes.network_reader import NetworkReader
from chemid_spacy.pipes.reading import Reading
from chemid_spacy.pipes.storage import StoredComponent
from chemid_spacy.pipes.text import analysis_of
from chemid_spacy.tagging import architectures  # noqa: F401  (registers the default model)
from chemid_spacy.tagging.bio import count_tags, with_tags
from chemid_spacy.tagging.encoding import PIECES, Encoder
from chemid_spacy.tagging.features import Rows
from chemid_spacy.tagging.judge import Judge
from chemid_spacy.tagging.loss import tag_loss
from chemid_spacy.tagging.onnx_network import onnx_network
from chemid_spacy.tagging.windows import IGNORED, WINDOWS_PER_BATCH, cut_tagged, framed
from chemid_spacy.tagging.word_encoding import WordEncoder
from chemid_spacy.text.analysis import Analysis

# A training reader that knows the whole article leaves a window's tagged rows here.
WINDOW_KEY = "chemid_window"
# The words of a training entity with this label teach nothing.
UNSURE = "UNSURE"
_WINDOW, _STRIDE, _MAX_WINDOW = 128, 96, 512
# ONNX Runtime keeps 4 MB for each window of a batch.
_RECURRENT_BATCH = 2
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
    windows_per_batch = WINDOWS_PER_BATCH
    model: Any
    _has_warned = False
    _encoder: Encoder | WordEncoder
    judge: Judge | None = None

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

    @classmethod
    def holding(
        cls, encoder: Encoder | WordEncoder, graph: bytes, judge: Judge | None = None
    ) -> "ChemNer":
        """A tagger of this ONNX graph, with the default settings."""
        tagger = cls(cls.factory, onnx_network(threads=0), _WINDOW, _STRIDE, pooling=True)
        tagger.model.shims[0].from_bytes(graph)
        tagger._hold(encoder, judge)
        return tagger

    def _hold(self, encoder: Encoder | WordEncoder, judge: Judge | None = None) -> None:
        is_recurrent = isinstance(encoder, WordEncoder)
        self._encoder, self.judge, self._has_data = encoder, judge, True
        self._format = 2 if is_recurrent else 1
        self.windows_per_batch = _RECURRENT_BATCH if is_recurrent else WINDOWS_PER_BATCH

    @property
    def encoder(self) -> Encoder | WordEncoder:
        self.require_data()
        return self._encoder

    def predict(self, docs: Iterable[Doc]) -> list[list[Found]]:
        return [self.find(analysis_of(doc)) for doc in docs]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """A schedule of batch sizes, or an overridden step, gets spaCy's own loop."""
        steps = [getattr(step, "__func__", None) for step in (self.predict, self.find, self.read)]
        if isinstance(batch_size, int) and steps == _OWN_STEPS:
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
        return NetworkReader(self.encoder, self.model, *cutting).readings(texts)

    def _judged(self, reading: Reading) -> list[Found]:
        return reading.found(reading.spans(self.judge, self.pooling), self.labels)

    def score(self, examples: Iterable[Example], **_: object) -> dict[str, Any]:
        return get_ner_prf(examples)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        knowledge: str | None = None,
        transfer_from: str | None = None,
    ) -> None:
        """Start from the base encoder, or from a trained tagger with its output layer reset."""
        if not hasattr(self.model, "reset_head"):
            self.require_data()
            return
        if transfer_from:
            self._transfer(transfer_from)
        elif knowledge:
            self.model.set_dim("nO", 1, force=True)
            self.model.initialize()
            known = Knowledge.from_bytes(Path(knowledge).read_bytes())
            self._hold(Encoder(self.model.tokenizer_json, known))
        else:
            raise ValueError(f"{self.name}: initialize needs `knowledge` or `transfer_from`")
        self.labels = tuple(labels or [CHEMICAL])
        self.model.reset_head(count_tags(len(self.labels)))

    def _transfer(self, folder: str) -> None:
        """Loading also brings the saved network's settings, but the config's should hold."""
        wanted = dict(self.model.attrs)
        self.from_disk(folder)
        if self.model.attrs["reads_features"] != wanted["reads_features"]:
            raise ValueError(f"{self.name}: {folder} has another architecture than the config")
        self.model.attrs["new_layer_rate"] = wanted["new_layer_rate"]

    def tagged_rows(self, text: str, spans: Iterable[tuple[int, int, str]]) -> Rows:
        """A text's rows, each ending in its gold tag, and then a passage break."""
        numbers = {UNSURE: IGNORED} | {label: n for n, label in enumerate(self.labels)}
        known = [(start, end, numbers[label]) for start, end, label in spans if label in numbers]
        rows = with_tags(self.encoder.encode(text), known)
        return np.vstack([rows, np.append(self.encoder.frame[1], np.int32(IGNORED))])

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch. Dropout is the encoder's own, so `drop` has no effect."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        parts = [self.gold_rows(example.reference) for example in examples]
        if parts:
            losses[self.name] += self.learn(parts)
            if sgd:
                self.finish_update(sgd)
        return losses

    @contextmanager
    def use_params(self, params: dict) -> Iterator[None]:
        """thinc's optimizer holds no averages of these weights, which torch updates."""
        yield

    def learn(self, parts: list[Rows]) -> float:
        """Add the gradient of these tagged rows to the network's, and give their mean loss."""
        rows = np.concatenate(parts)
        windows = cut_tagged(rows, min(self.window - 2, len(rows)))
        tags = np.pad(windows[..., -1], ((0, 0), (1, 1)), constant_values=IGNORED)
        logits, backprop = self.model.begin_update(framed(windows[..., :-1], self.encoder.frame))
        loss, d_logits = tag_loss(logits, tags, count_tags(len(self.labels)))
        backprop(d_logits)
        return loss

    def gold_rows(self, gold: Doc) -> Rows:
        """The tagged rows of a Doc with gold entities, or of the window that it carries."""
        if WINDOW_KEY in gold.user_data:
            return gold.user_data[WINDOW_KEY]
        return self.tagged_rows(
            gold.text, [(e.start_char, e.end_char, e.label_) for e in gold.ents]
        )

    def _dump(self) -> dict[str, bytes]:
        settings = {"labels": self.labels, "network": self.model.name}
        files = {"tagger.json": json.dumps(settings).encode()}
        if self.judge:
            files[_JUDGE] = self.judge.to_bytes()
        return files | self._encoder.to_files() | {"model": self.model.to_bytes()}

    def _restore(self, files: Mapping[str, bytes]) -> None:
        settings = json.loads(files["tagger.json"])
        if settings["network"] != self.model.name:
            raise ValueError(
                f"{self.name}: the saved model is a {settings['network']} network, but the "
                f"config's `model` is a {self.model.name} network"
            )
        self.labels = tuple(settings["labels"])
        judge = Judge.from_bytes(files[_JUDGE]) if _JUDGE in files else None
        self._hold((Encoder if PIECES in files else WordEncoder).from_files(files), judge)
        self.model.from_bytes(files["model"])


_OWN_STEPS = [ChemNer.predict, ChemNer.find, ChemNer.read]
