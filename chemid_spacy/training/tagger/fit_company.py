"""Learn what company chemicals keep, from the terms around them."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits as loss_of

from chemid_spacy.tagging.inputs.company import ENOUGH_USES, NEIGHBOURS, Company
from chemid_spacy.tagging.inputs.windows import Floats
from chemid_spacy.training.tagger.look_alikes import Sighting

_TERM_WIDTH, _READING_WIDTH, _HIDDEN_WIDTH = 32, 128, 64
_MAX_STEPS, _BATCH_SIZE, _RATE, _DECAY = 8000, 192, 3e-3, 0.05
_SIGHTINGS_PER_STEP = 20


def fit_company(sightings: Sequence[Sighting], word_vectors: Floats) -> Company:
    torch.manual_seed(0)
    random, vectors = np.random.default_rng(0), torch.as_tensor(word_vectors)
    narrowing, reader, alone, hidden, output = layers = nn.ModuleList(
        [
            nn.Linear(vectors.shape[1], _TERM_WIDTH),
            nn.Linear(len(NEIGHBOURS) * _TERM_WIDTH, _READING_WIDTH),
            nn.Linear(_READING_WIDTH, 1),
            nn.Linear(_READING_WIDTH + 1, _HIDDEN_WIDTH),
            nn.Linear(_HIDDEN_WIDTH, 1),
        ]
    )
    adamw = torch.optim.AdamW(layers.parameters(), _RATE, weight_decay=_DECAY)
    steps = min(len(sightings) // _SIGHTINGS_PER_STEP, _MAX_STEPS)
    weights = np.sqrt([len(each.surroundings) for each in sightings])
    draws = weights.cumsum().searchsorted(weights.sum() * random.random((steps, _BATCH_SIZE)))
    for step, drawn in enumerate(draws):
        adamw.param_groups[0]["lr"] = _RATE * (1 - step / steps)
        around = [random.permutation(sightings[n].surroundings)[:ENOUGH_USES] for n in drawn]
        uses = torch.tensor(list(map(len, around)))
        truths = torch.tensor([float(sightings[n].is_chemical) for n in drawn])[:, None]
        read = reader(narrowing(vectors[np.concatenate(around)]).flatten(1)).relu()
        owners = torch.repeat_interleave(uses)
        mean = torch.zeros(_BATCH_SIZE, _READING_WIDTH).index_add(0, owners, read) / uses[:, None]
        together = output(hidden(torch.hstack([mean, uses.log()[:, None]])).relu())
        # Each use must also answer alone, or the few that say the most would do all the learning.
        (loss_of(together, truths) + loss_of(alone(read), truths[owners])).backward()
        adamw.step()
        adamw.zero_grad()
    arrays = {name: tensor.numpy() for name, tensor in layers.state_dict().items()}
    narrow = word_vectors @ arrays["0.weight"].T + arrays["0.bias"]
    unit = np.abs(narrow).max() / 127
    return Company(
        np.round(narrow / unit).astype(np.int8),
        unit * arrays["1.weight"].T.reshape(len(NEIGHBOURS), _TERM_WIDTH, _READING_WIDTH),
        arrays["1.bias"],
        arrays["3.weight"].T,
        arrays["3.bias"],
        arrays["4.weight"][0],
        arrays["4.bias"],
    )
