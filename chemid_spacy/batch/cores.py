"""Share the machine's cores between workers."""

import os
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from chemid_spacy.formats.sources import logger

if TYPE_CHECKING:
    from spacy.language import Language


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def worker_count(asked: int | None, cores: int) -> int:
    if asked and asked > cores:
        logger.warning("--workers %d is more than the cores, so %d will run", asked, cores)
    return min(asked or cores, cores)


def limit_threads(nlp: "Language", threads: int) -> None:
    """Call it in a worker before its first article, which opens the ONNX session."""
    from chemid_spacy.pipes.ensemble import taggers_of
    from chemid_spacy.tagging.onnx_network import OnnxShim

    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    threadpool_limits(threads)
    for tagger in taggers_of(nlp):
        if isinstance(shim := tagger.model.shims[0], OnnxShim):
            shim.threads = min(shim.threads or threads, threads)
