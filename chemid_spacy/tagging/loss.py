"""The cross-entropy of gold tags."""

import numpy as np

from chemid_spacy.tagging.bio import OUTSIDE
from chemid_spacy.tagging.features import Rows
from chemid_spacy.tagging.windows import IGNORED, Floats, softmax


def tag_loss(logits: Floats, tags: Rows, n_known: int) -> tuple[float, Floats]:
    """The mean loss and its gradient. Every head of the network learns the same tags.

    The gold has `n_known` tags, so a word outside its spans may have any other, such as a gene's.
    """
    gold = tags.reshape(*tags.shape, *[1] * (logits.ndim - tags.ndim))
    every = np.arange(logits.shape[-1])
    is_tagged, count = gold != IGNORED, max(int((tags != IGNORED).sum()), 1)
    is_allowed = (every == gold) | ((gold == OUTSIDE) & (every >= n_known)) | ~is_tagged
    probabilities = softmax(logits)
    truth = softmax(np.where(is_allowed, logits, -np.inf))
    right = (probabilities * is_allowed).sum(axis=-1, keepdims=True)
    loss = -float((np.log(right + 1e-12) * is_tagged).sum()) / count
    return loss, (probabilities - truth) / np.float32(count)
