"""The cross-entropy of each head's tags."""

import numpy as np
from numpy.typing import NDArray

from chemid_spacy.tagging.heads import CHEMICAL_TAGS, N_TAGS
from chemid_spacy.tagging.inputs.windows import Floats, softmax

# A target beside the tags: no chemical, in a corpus that would not have marked a gene either.
UNMARKED, N_TARGETS = N_TAGS, N_TAGS + 1
Targets = NDArray[np.bool_]


def tag_loss(logits: Floats, targets: Targets) -> tuple[float, Floats]:
    """The mean loss of a word, and its gradient. A head with no target learns nothing."""
    marked, unmarked = np.split(targets.astype(np.float32), [UNMARKED], axis=-1)
    probabilities = softmax(logits) + np.float32(1e-12)
    others = probabilities.copy()
    others[..., CHEMICAL_TAGS] = 0
    no_chemical = others.sum(axis=-1, keepdims=True)
    truth = marked + unmarked * others / no_chemical
    loss = -(marked * np.log(probabilities)).sum() - (unmarked * np.log(no_chemical)).sum()
    count = max(int(targets.any(axis=(-2, -1)).sum()), 1)
    gradient = probabilities * truth.sum(axis=-1, keepdims=True) - truth
    return float(loss) / count, gradient / np.float32(count)
