"""Cut rows into equal windows, so that no batch needs padding."""

from collections.abc import Iterable, Iterator
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.tagging.inputs.features import Rows

Floats = NDArray[np.float32]


def framed(windows: Rows, frame: Rows) -> Rows:
    """Put the opening and closing rows around each window."""
    rows = np.empty((len(windows), windows.shape[1] + 2, windows.shape[2]), windows.dtype)
    rows[:, 0], rows[:, 1:-1], rows[:, -1] = frame[0], windows, frame[1]
    return rows


def softmax(logits: Floats) -> Floats:
    # numpy reduces a short last axis slowly, so go through the few tags one by one.
    exponentials = np.exp(logits - reduce(np.maximum, logits.T).T[..., None])
    return exponentials / reduce(np.add, exponentials.T).T[..., None]


class Windows:
    """The overlapping windows of one text."""

    def __init__(self, rows: Rows, frame: Rows, window: int, stride: int) -> None:
        self._rows, self._frame = rows, frame
        overlap = window - len(frame) - stride
        count = max(-((overlap - len(rows)) // stride), 1)
        # The windows are no wider than it takes for that many to cover the text.
        self._width = -(-(len(rows) + (count - 1) * overlap) // count)
        last = len(rows) - self._width
        self._starts = [last * n // max(count - 1, 1) for n in range(count)]

    def batches(self, size: int) -> Iterator[Rows]:
        """A batch holds one text alone, so that no result depends on another text."""
        for first in range(0, len(self._starts), size):
            starts = self._starts[first : first + size]
            windows = np.stack([self._rows[start : start + self._width] for start in starts])
            yield framed(windows, self._frame)

    def probabilities(self, logits: Iterable[Floats]) -> Floats:
        """Each row's, from the logits of the batches, trusting each window most at its centre."""
        width, totals = self._width, None
        weights = np.minimum(np.arange(1, width + 1), np.arange(width, 0, -1)).astype(np.float32)
        by_window = (window for batch in logits for window in softmax(batch[:, 1:-1]))
        for start, probabilities in zip(self._starts, by_window, strict=True):
            if totals is None:
                totals = np.zeros((len(self._rows), *probabilities.shape[1:]), dtype=np.float32)
            totals[start : start + width] += (probabilities.T * weights).T
        assert totals is not None
        return totals / totals.sum(axis=-1, keepdims=True)
