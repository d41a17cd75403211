"""Share the machine's cores between workers."""

import os
from collections.abc import Iterator
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from chemid_spacy.formats.folders import logger

if TYPE_CHECKING:
    from spacy.language import Language


def worker_count(asked: int | None, cores: int) -> int:
    if asked and asked > cores:
        logger.warning("--workers %d is more than the cores, so %d will run", asked, cores)
    return min(asked or cores, cores)


def limit_threads(nlp: "Language", threads: int) -> None:
    """Call it in a worker before its first article, which opens the ONNX session."""
    from chemid_spacy.tagging.networks.onnx_network import OnnxShim

    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    threadpool_limits(threads)
    for shim in _shims(nlp):
        if isinstance(shim, OnnxShim):
            shim.threads = min(shim.threads or threads, threads)


def runs_torch(nlp: "Language") -> bool:
    from thinc.api import PyTorchShim

    from chemid_spacy.pipes.hybrid_linker import HybridLinker

    rankers = (c.linker.ranker for _, c in nlp.components if isinstance(c, HybridLinker))
    has_torch_tagger = any(isinstance(shim, PyTorchShim) for shim in _shims(nlp))
    return has_torch_tagger or any(ranker and ranker.embeds_lexicon for ranker in rankers)


def _shims(nlp: "Language") -> Iterator[object]:
    from thinc.api import Model

    from chemid_spacy.pipes.ensemble import components_of

    for component in components_of(nlp):
        if isinstance(model := getattr(component, "model", None), Model):
            yield from (shim for node in model.walk() for shim in node.shims)
