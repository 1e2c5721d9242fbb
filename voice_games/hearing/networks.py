"""The ear's small networks, from the models folder. models/manifest.toml says where each comes from."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from voice_games.audio.network import open_network
from voice_games.errors import Failure
from voice_games.storage.paths import models_folder


@dataclass(frozen=True)
class Network:
    job: str
    path: str


SILERO = Network("speech detector", "silero-vad/silero_vad_16k_op15.onnx")
SPECTROGRAM = Network("word learner", "speech-embedding/melspectrogram.onnx")
EMBEDDING = Network("word learner", "speech-embedding/embedding_model.onnx")


@cache
def session(network: Network) -> Any:
    try:
        return open_network(models_folder() / network.path)
    except ImportError as error:
        raise Failure(f"The {network.job} would not start ({error}). Install Voice Games again.") from error
    except Exception as error:  # onnxruntime's own errors have no common base
        raise Failure(
            f"The {network.job} would not start: {models_folder() / network.path} is missing or damaged. "
            "Run `voice-games models` when online."
        ) from error
