"""Every check, in the order in which one depends on another. A fault stops only those that need it."""

import tempfile
import tomllib
from collections.abc import Generator, Iterator
from pathlib import Path

from voice_games.audio import launch
from voice_games.doctor.finding import Finding
from voice_games.doctor.sound_check import check_sound
from voice_games.errors import Failure
from voice_games.hearing.recogniser import Recogniser
from voice_games.resources import PROMPTS
from voice_games.settings import Settings
from voice_games.storage import models, paths
from voice_games.storage.packs import load_pack
from voice_games.storage.settings_file import load_settings
from voice_games.voice.narrator import Narrator


def findings() -> Iterator[Finding]:
    phrase = (tomllib.loads((PROMPTS / "doctor.toml").read_text(encoding="utf-8"))["say"]["test"],)
    settings = yield from _check_settings()
    yield _check_saving(paths.saves_folder())
    recogniser_state, voice_state = models.check(settings.voice)
    recogniser = yield from _check_recogniser(recogniser_state)
    narrator = yield from _check_voice(voice_state)
    try:
        yield Finding("ok", "PortAudio", launch.inventory()["portaudio"].partition(",")[0])
    except Failure as failure:
        yield Finding("fault", "PortAudio", str(failure))
    else:
        yield from check_sound(settings, phrase, narrator, recogniser)


def _check_settings() -> Generator[Finding, None, Settings]:
    path = paths.settings_file()
    settings = Settings.of()
    try:
        settings = load_settings()
        if settings.pack:
            load_pack(settings.pack)
    except Failure as failure:
        yield Finding("fault", "Settings", str(failure))
    else:
        yield Finding("ok", "Settings", str(path) if settings.chosen else "the defaults")
    return settings


def _check_saving(folder: Path) -> Finding:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(bytes(20_000))
    except OSError as error:
        mend = "Free some space, or set VOICE_GAMES_HOME to a folder that can be written."
        return Finding("fault", "Saves", f"{folder} cannot be written ({error.strerror}). {mend}")
    return Finding("ok", "Saves", str(folder))


def _check_recogniser(state: models.ModelState) -> Generator[Finding, None, Recogniser | None]:
    try:
        recogniser = Recogniser(_sound_path(state), paths.cache_folder())
    except Failure as failure:
        yield Finding("fault", "Recogniser", str(failure))
        return None
    yield Finding("ok", "Recogniser", f"{state.name} is whole, and loads")
    return recogniser


def _check_voice(state: models.ModelState) -> Generator[Finding, None, Narrator | None]:
    try:
        narrator = Narrator(_sound_path(state))
        narrator.synthesiser.load()
    except Failure as failure:
        yield Finding("fault", "Voice", str(failure))
        return None
    yield Finding("ok", "Voice", f"{state.name} is whole, and loads")
    return narrator


def _sound_path(state: models.ModelState) -> Path:
    if not state.ok:
        raise Failure(f"{state.problem} {state.mend}")
    return state.path
