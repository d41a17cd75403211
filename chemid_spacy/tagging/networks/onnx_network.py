"""The network as it ships: a graph on ONNX Runtime, which needs no torch."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, NoReturn
from weakref import WeakSet

from thinc.api import Model, Shim

from chemid_spacy.tagging.inputs.features import Rows
from chemid_spacy.tagging.inputs.windows import Floats
from chemid_spacy.tagging.networks.cores import usable_cores
from chemid_spacy.tagging.networks.side_by_side import Runner, side_by_side

INPUT_NAME = "rows"
# Each takes about 10 MB, and two nearly keep up with the rest of the pipeline.
_MOST_BATCHES_AT_ONCE = 2

# A session's threads do not survive a fork, and closing it in the child would wait for them for
# ever. So the child holds on to each one, even that of a pipeline which has been dropped.
_open_sessions: WeakSet[Any] = WeakSet()
_inherited_sessions: list[Any] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: _inherited_sessions.extend(_open_sessions))


class OnnxShim(Shim):
    """Holds the graph's bytes, and opens one session in each process that runs it."""

    # The same weights in torch, on a GPU, for which ONNX Runtime needs another build.
    on_gpu: Model | None = None

    def __init__(self, threads: int) -> None:
        super().__init__(b"")
        self.threads = threads
        self._sessions: dict[tuple[int, int], Any] = {}

    def predict(self, fwd_args: Rows) -> Floats:
        if self.on_gpu is not None:
            return self.on_gpu.predict(fwd_args)
        # Left at 0, it would take every core of the machine, whatever the process's affinity.
        return self._network(self.threads or usable_cores())(fwd_args)

    def batch_per_thread(self, is_brief: bool = False) -> AbstractContextManager[Runner]:
        """For a network over words, whose steps are too small to share between threads."""
        threads = self.threads or min(usable_cores(), _MOST_BATCHES_AT_ONCE)
        return side_by_side(self._network(threads=1), 1 if is_brief else threads)

    def _network(self, threads: int) -> Callable[[Rows], Floats]:
        key = os.getpid(), threads
        if key not in self._sessions:
            self._sessions[key] = self._open(threads)
            _open_sessions.add(self._sessions[key])
        session = self._sessions[key]
        return lambda rows: session.run(None, {INPUT_NAME: rows})[0]

    def _open(self, threads: int) -> Any:
        # ONNX Runtime reports usage to Microsoft unless this is set before it loads.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 3
        # Together these take a third less memory for each batch.
        options.enable_mem_pattern = False
        options.execution_order = onnxruntime.ExecutionOrder.PRIORITY_BASED
        # On a busy machine a spinning thread spends the time that the working one needs.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # Fused, an addition and a layer norm take several times as long as they do apart.
        return onnxruntime.InferenceSession(
            self._model,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],
        )

    def to_bytes(self) -> bytes:
        return self._model

    def from_bytes(self, data: bytes) -> "OnnxShim":
        self._model, self._sessions, self.on_gpu = data, {}, None
        return self

    def to_device(self, device_type: str, device_id: int) -> None:
        """spaCy's choice of device does not move the graph; `use_gpu` does."""

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_sessions": {}, "on_gpu": None}


def onnx_network(threads: int) -> Model[Rows, Floats]:
    return Model("chemid_onnx", _forward, shims=[OnnxShim(threads)])


def _forward(network: Model, rows: Rows, is_train: bool) -> tuple[Floats, Callable[[Any], Any]]:
    return network.shims[0].predict(rows), _refuse_training


def _refuse_training(_: object) -> NoReturn:
    raise ValueError("chemid.OnnxTagger.v1 cannot be trained: use chemid.TransformerTagger.v2")
