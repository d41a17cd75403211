import os

import numpy as np
import pytest

from chemid_spacy.tagging.networks.onnx_network import OnnxShim


@pytest.fixture
def run(shipped):
    """The session and the logits of the shipped graph with some number of threads."""
    tagger = shipped.get_pipe("chem_ner")
    rows = tagger.encoder.encode("Rats received curcumin (CUR) in ethanol. " * 8).rows

    def run(threads):
        shim = OnnxShim(threads).from_bytes(tagger.model.shims[0].to_bytes())
        logits = shim.predict(np.stack([rows, rows[::-1]]))
        [session] = shim._sessions.values()
        return session.get_session_options(), logits

    return run


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_by_default_it_takes_the_cores_that_the_process_may_use(run):
    allowed = os.sched_getaffinity(0)
    assert run(0)[0].intra_op_num_threads == len(allowed)
    os.sched_setaffinity(0, [min(allowed)])
    try:
        assert run(0)[0].intra_op_num_threads == 1
    finally:
        os.sched_setaffinity(0, allowed)


def test_the_number_of_threads_changes_no_result(run):
    assert len({run(threads)[1].tobytes() for threads in (1, 2, 3)}) == 1
