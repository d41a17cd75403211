"""Run a tagger's network over texts."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from functools import partial

import numpy as np
from thinc.api import Model

from chemid_spacy.tagging.heads import N_HEADS, N_TAGS
from chemid_spacy.tagging.inputs.windows import Windows
from chemid_spacy.tagging.inputs.words import WordEncoder
from chemid_spacy.tagging.networks.onnx_network import OnnxShim
from chemid_spacy.tagging.networks.side_by_side import Runner
from chemid_spacy.tagging.reading import Reading
from chemid_spacy.text.analysis import Analysis

# About one batch, which does not repay starting a thread.
_BRIEF_CHARACTERS = 1000
# The network has work left while a long text is judged and linked.
_TEXTS_AHEAD = 3


def readings(
    texts: Iterable[str | Analysis],
    encoder: WordEncoder,
    network: Model,
    window: int,
    stride: int,
    batch_size: int,
) -> Iterator[Reading]:
    """The network works on the next texts while the caller has this one."""

    def start(analysis: Analysis, run: Runner) -> Callable[[], Reading]:
        """Call the result to wait for the network."""
        encoding = encoder.encode(analysis)
        reading = partial(Reading, encoding.view, encoding.rows)
        if not len(encoding.firsts):
            return lambda: reading(np.empty((0, N_HEADS, N_TAGS), dtype=np.float32))
        windows = Windows(encoding.inputs, encoder.frame, window, stride)
        logits = run(windows.batches(batch_size))
        return lambda: reading(windows.probabilities(logits)[encoding.firsts])

    unread, started = deque(map(Analysis.of, texts)), deque[Callable[[], Reading]]()
    runner: AbstractContextManager[Runner] = nullcontext(partial(map, network.predict))
    shim = network.shims[0]
    if isinstance(shim, OnnxShim) and shim.on_gpu is None and not encoder.pieces:
        runner = shim.batch_per_thread(sum(len(each.text) for each in unread) < _BRIEF_CHARACTERS)
    with runner as run:
        while unread or started:
            while unread and len(started) < _TEXTS_AHEAD:
                started.append(start(unread.popleft(), run))
            yield started.popleft()()
