"""Tag on a GPU."""

import warnings

from spacy.language import Language

from chemid_spacy.pipes.ensemble import taggers_of
from chemid_spacy.tagging.networks.onnx_network import OnnxShim

_WINDOWS_PER_BATCH = 16


def use_gpu(nlp: Language, device: str = "cuda") -> None:
    """Run the pipeline's taggers on a torch device, in float32. What it saves is unchanged."""
    try:
        import torch

        from chemid_spacy.tagging.networks.graph import network_of
    except ImportError as error:
        raise RuntimeError(
            "tagging on a GPU needs torch and onnx: install en_chemid[train]"
        ) from error
    if torch.device(device).type == "cuda" and not torch.cuda.is_available():
        raise RuntimeError(
            "torch finds no CUDA GPU: install NVIDIA's driver and a CUDA build of torch"
        )
    if not (taggers := taggers_of(nlp)):
        raise RuntimeError("the pipeline has no chem_ner or chem_ensemble to run on a GPU")
    for tagger in taggers:
        if tagger.is_outdated:
            warnings.warn("a tagger from before version 0.5.0 stays on the CPU", stacklevel=2)
            continue
        if isinstance(shim := tagger.model.shims[0], OnnxShim):
            shim.on_gpu = network_of(shim.to_bytes(), device)
        else:
            tagger.model.module.to(device)
        tagger.windows_per_batch = _WINDOWS_PER_BATCH
