"""The ear's small networks. models/manifest.toml says where each comes from."""

from functools import cache
from pathlib import Path
from typing import Any

from voice_games.audio.network import open_network
from voice_games.errors import Failure
from voice_games.hearing.last_layer import quickened

SILERO = "silero-vad/silero_vad_16k_op15.onnx"
ENCODER = "moonshine-tiny/onnx/encoder_model_quantized.onnx"
DECODER = "moonshine-tiny/onnx/decoder_model_merged_quantized.onnx"
TOKENS = "moonshine-tiny/tokenizer.json"


@cache
def session(models_folder: Path, network: str) -> Any:
    job = "speech detector" if network == SILERO else "transcriber"
    try:
        file = models_folder / network
        return open_network(quickened(file.read_bytes()) if network == DECODER else file)
    except ImportError as error:
        raise Failure(f"The {job} would not start ({error}). Install Voice Games again.") from error
    except Exception as error:  # onnxruntime's own errors have no common base
        raise Failure(
            f"The {job} would not start: {models_folder / network} is missing or damaged. "
            "Run `voice-games models` when online."
        ) from error
