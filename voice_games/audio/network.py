"""Runs the neural networks of voice and hearing: the only module that imports onnxruntime."""

import os
from pathlib import Path
from typing import Any


def open_network(file: Path, threads: int = 1) -> Any:
    """An onnxruntime session that reports to nobody, and neither spins nor hoards memory."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # The arena keeps, for good, all the memory that the longest input ever needed.
    options.enable_cpu_mem_arena = False
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(str(file), options, providers=["CPUExecutionProvider"])
