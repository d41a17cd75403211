"""Run a tagger's network over texts."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial

import numpy as np
from thinc.api import Model

from chemid_spacy.pipes.reading import Reading
from chemid_spacy.tagging.encoding import Encoder
from chemid_spacy.tagging.onnx_network import OnnxShim
from chemid_spacy.tagging.retyping import Retyping
from chemid_spacy.tagging.side_by_side import Runner
from chemid_spacy.tagging.windows import Windows
from chemid_spacy.tagging.word_encoding import WordEncoder
from chemid_spacy.text.analysis import Analysis

# About one batch, which does not repay starting a thread.
_BRIEF_CHARACTERS = 1000


@dataclass(frozen=True)
class NetworkReader:
    encoder: Encoder | WordEncoder
    network: Model
    window: int
    stride: int
    windows_per_batch: int

    def readings(self, texts: Iterable[str | Analysis]) -> Iterator[Reading]:
        """The network works on the next text while the caller has this one."""
        unread, started = deque(map(Analysis.of, texts)), deque[Callable[[], Reading]]()
        with self._runner(sum(len(each.text) for each in unread) < _BRIEF_CHARACTERS) as run:
            while unread or started:
                while unread and len(started) < 2:
                    started.append(self._start(unread.popleft(), run))
                yield started.popleft()()

    def _runner(self, is_brief: bool) -> AbstractContextManager[Runner]:
        if isinstance(self.encoder, WordEncoder):
            for shim in self.network.shims:
                if isinstance(shim, OnnxShim) and shim.on_gpu is None:
                    return shim.batch_per_thread(is_brief)
        return nullcontext(partial(map, self.network.predict))

    def _start(self, analysis: Analysis, run: Runner) -> Callable[[], Reading]:
        """Call the result to wait for the network."""
        view = Retyping(analysis, self.encoder.is_one_piece)
        encoding = self.encoder.encode(view.analysis, view.formulas)
        rows = encoding.rows
        if not len(encoding.words):
            return lambda: Reading(view, rows, np.empty((0, 1), dtype=np.float32))
        windows = Windows(rows, self.encoder.frame, self.window, self.stride)
        logits = run(windows.batches(self.windows_per_batch))
        return lambda: Reading(view, rows, windows.probabilities(logits)[encoding.first_pieces])
