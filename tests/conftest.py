"""What every test shares: the real models, a home of its own, and repeatable property tests."""

import gc
import os
from pathlib import Path
from typing import TYPE_CHECKING

import pytest
from hypothesis import HealthCheck, Phase, settings

if TYPE_CHECKING:
    from voice_games.hearing.recogniser import Recogniser

RECOGNISER = "vosk-model-small-en-us-0.15"
VOICES = ("en_US-ljspeech-medium", "en_US-john-medium", "en_GB-cori-high")
MODELS = Path(os.environ.get("VOICE_GAMES_MODELS") or Path(__file__).parents[1] / ".cache/models").absolute()

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    phases=[Phase.explicit, Phase.generate, *([Phase.shrink] if os.environ.get("SHRINK") else [])],
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("quick")


def pytest_collection_finish() -> None:
    """What has been imported lasts the whole run, and the collector need not keep looking through it."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def models_folder() -> Path:
    needed = [
        RECOGNISER,
        "silero-vad",
        "moonshine-tiny",
        *(f"{voice}.onnx" for voice in VOICES),
    ]
    if missing := [name for name in needed if not (MODELS / name).exists()]:
        pytest.fail(f"{MODELS} lacks {', '.join(missing)}. script/test fetches them.", pytrace=False)
    return MODELS


@pytest.fixture(scope="session")
def recogniser(models_folder: Path, tmp_path_factory: pytest.TempPathFactory) -> "Recogniser":
    from voice_games.hearing.recogniser import Recogniser

    return Recogniser(models_folder / RECOGNISER, tmp_path_factory.mktemp("recogniser"))


@pytest.fixture(scope="session")
def speech_cache(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A cache folder for every test of this run, so that Piper renders each sentence once."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "cache"
    folder.mkdir(exist_ok=True)
    return folder


@pytest.fixture
def warm_home(home: Path, speech_cache: Path) -> Path:
    """The test's home, as if the voice had been used there before."""
    (home / "cache").symlink_to(speech_cache)
    return home


@pytest.fixture(autouse=True)
def home(tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch) -> Path:
    """No test sees the developer's own settings and saves, or has a reason to download a model."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("VOICE_GAMES_HOME", str(folder))
    monkeypatch.setenv("VOICE_GAMES_MODELS", str(MODELS))
    return folder
