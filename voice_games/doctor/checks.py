"""Every check, in the order in which one depends on another. A fault stops only those that need it."""

import os
import tempfile
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from voice_games.audio.local import launch
from voice_games.audio.samples import HEARING_RATE, silence
from voice_games.doctor.finding import Finding
from voice_games.doctor.recording import Announcer
from voice_games.doctor.setup import set_up
from voice_games.doctor.sound_check import check_sound
from voice_games.errors import Failure
from voice_games.hearing.ear import Ear
from voice_games.hearing.likeness import features
from voice_games.hearing.recogniser import Recogniser
from voice_games.models import store as models
from voice_games.packs.library import read_pack
from voice_games.service import button
from voice_games.settings.file import load_unattended
from voice_games.settings.model import Settings
from voice_games.settings.warnings import name_warnings, word_warnings
from voice_games.storage import paths
from voice_games.understanding.language import Language
from voice_games.voice.narrator import Narrator

Model = TypeVar("Model")


def findings(setup: bool, devices: Mapping[str, str]) -> Iterator[Finding]:
    language = Language.load()
    # What can be read of a broken file still counts, so that the test is no louder than its limit.
    settings, mistakes = load_unattended()
    yield from _check_settings(settings, mistakes, language)
    settings = settings.but(**devices)
    yield _check_saving(paths.saves_folder())
    if setup:
        _fetch_models(settings)
    recogniser_state, voice_state = models.check(settings.voice)
    recogniser = yield from _check_model(
        "Recogniser", recogniser_state, lambda path: Recogniser(path, paths.cache_folder())
    )
    ear = None
    if recogniser:
        ear = yield from _check_detector(recogniser, language)
        yield from (Finding("note", "Words", w) for w in word_warnings(settings, language, recogniser.knows))
    narrator = yield from _check_model("Voice", voice_state, _load_voice)
    announcer = Announcer(settings, language, narrator)
    if settings.button:
        yield _check_button(settings.button)
    try:
        yield Finding("ok", "PortAudio", launch.inventory()["portaudio"].partition(",")[0])
    except Failure as failure:
        yield Finding("fault", "PortAudio", str(failure))
        return
    if not setup:
        yield from check_sound(announcer, recogniser)
    elif ear and narrator and not mistakes:
        yield from set_up(announcer, ear)
    else:
        yield Finding("note", "Set-up", "Nothing was tried or changed. Mend the faults above first.")


def _check_settings(settings: Settings, mistakes: list[str], language: Language) -> Iterator[Finding]:
    faults, notes = list(mistakes), name_warnings(settings)
    try:
        if settings.pack:
            notes += read_pack(settings.pack, language).notes
    except Failure as failure:
        faults.append(str(failure))
    yield from (Finding("fault", "Settings", fault) for fault in faults)
    if not faults:
        yield Finding("ok", "Settings", str(paths.settings_file()) if settings.chosen else "the defaults")
    yield from (Finding("note", "Settings", note) for note in notes)


def _fetch_models(settings: Settings) -> None:
    with suppress(Failure):  # the checks that follow say what is missing
        models.ensure_recogniser()
    with suppress(Failure):
        models.ensure_voice(settings.voice)


def _check_detector(recogniser: Recogniser, language: Language) -> Generator[Finding, None, Ear | None]:
    try:
        ear = Ear(recogniser, language)
        ear.feed(silence(0.1, HEARING_RATE))
        # The word learner is otherwise first loaded in mid-game.
        features(silence(0.5, HEARING_RATE), recogniser.models_folder)
    except Failure as failure:
        yield Finding("fault", "Speech detector", str(failure))
        return None
    yield Finding("ok", "Speech detector", "It loads, and runs on this processor")
    return ear


def _check_button(name: str) -> Finding:
    try:
        parts = button.find(name)
        for part in parts:
            os.close(button.open_button(part))
    except Failure as failure:
        return Finding("fault", "Button", str(failure))
    return Finding("ok", "Button", f"{name!r} can be read, at {', '.join(map(str, parts))}")


def _check_saving(folder: Path) -> Finding:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as trial:
            trial.write(bytes(20_000))
    except OSError as error:
        mend = "Free some space, or set VOICE_GAMES_HOME to a folder that can be written."
        return Finding("fault", "Saves", f"{folder} cannot be written ({error.strerror}). {mend}")
    return Finding("ok", "Saves", str(folder))


def _check_model(
    subject: str, state: models.ModelState, load: Callable[[Path], Model]
) -> Generator[Finding, None, Model | None]:
    try:
        if not state.ok:
            raise Failure(f"{state.problem} {state.mend}")
        model = load(state.path)
    except Failure as failure:
        yield Finding("fault", subject, str(failure))
        return None
    yield Finding("ok", subject, f"{state.name} is whole, and loads")
    return model


def _load_voice(path: Path) -> Narrator:
    narrator = Narrator(path)
    narrator.synthesiser.load()
    return narrator
