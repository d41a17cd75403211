"""Cut rows into equal windows, so that no batch needs padding."""

from collections.abc import Callable
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.tagging.features import Rows

Floats = NDArray[np.float32]
IGNORED = -1
WINDOWS_PER_BATCH = 4


def framed(windows: Rows, frame: Rows) -> Rows:
    """Put the opening and closing rows around each window."""
    opening, closing = (np.broadcast_to(row, (len(windows), 1, len(row))) for row in frame)
    return np.concatenate([opening, windows, closing], axis=1)


def softmax(logits: Floats) -> Floats:
    # numpy reduces a short last axis slowly, so go through the few tags one by one.
    exponentials = np.exp(logits - reduce(np.maximum, logits.T).T[..., None])
    return exponentials / reduce(np.add, exponentials.T).T[..., None]


def predict_rows(
    network: Callable[[Rows], Floats],
    rows: Rows,
    frame: Rows,
    window: int,
    stride: int,
    batch_size: int = WINDOWS_PER_BATCH,
) -> Floats:
    """Tag probabilities for each row, trusting each window most at its centre.

    A batch holds one text alone, because int8 scales are taken from the whole batch.
    """
    width = min(window - len(frame), len(rows))
    starts = [*range(0, len(rows) - width, stride), len(rows) - width]
    weights = np.minimum(np.arange(1, width + 1), np.arange(width, 0, -1)).astype(np.float32)
    totals = None
    for batch in range(0, len(starts), batch_size):
        batch_starts = starts[batch : batch + batch_size]
        windows = np.stack([rows[start : start + width] for start in batch_starts])
        probabilities = softmax(network(framed(windows, frame))[:, 1:-1])
        if totals is None:
            totals = np.zeros((len(rows), *probabilities.shape[2:]), dtype=np.float32)
        for start, window_probabilities in zip(batch_starts, probabilities, strict=True):
            totals[start : start + width] += (window_probabilities.T * weights).T
    assert totals is not None
    return totals / totals.sum(axis=-1, keepdims=True)


def cut_tagged(rows: Rows, width: int, offset: int = 0) -> Rows:
    """Cut training rows into windows. The last window wraps round to the first rows."""
    n_windows = -(-len(rows) // width)
    places = (offset + np.arange(n_windows * width)) % len(rows)
    return rows[places].reshape(n_windows, width, -1)
