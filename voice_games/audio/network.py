"""Runs the neural networks of voice and hearing: the only module that imports onnxruntime."""

import os
from pathlib import Path
from typing import Any


def open_network(source: Path | bytes) -> Any:
    """A session for a small network, from its file or what the file holds."""
    runtime, options = _runtime(threads=1)
    options.enable_cpu_mem_arena = False
    session = runtime.InferenceSession(source, options, providers=["CPUExecutionProvider"])
    session._model_bytes = None  # it would keep them, only to be able to change to another processor
    return session


class LargeNetwork:
    """Its layers reuse one pool of memory, which goes back to the system after each run.

    With no pool, a third of the time goes on fresh pages. One that is kept stays as large as it ever was.
    """

    def __init__(self, file: Path, threads: int) -> None:
        runtime, options = _runtime(threads)
        options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
        # The higher levels make a voice slower to load, and no quicker to speak.
        options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        self._session = runtime.InferenceSession(str(file), options, providers=["CPUExecutionProvider"])
        self._each_run = runtime.RunOptions()
        self._each_run.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")

    def run(self, outputs: Any, inputs: Any) -> Any:
        return self._session.run(outputs, inputs, self._each_run)


def _runtime(threads: int) -> tuple[Any, Any]:
    """The library, and options with which it neither reports to anybody nor spins."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False
    return onnxruntime, options
