"""`voice-games models`: download ahead of a journey, list the voices, or add one."""

import os
from functools import partial
from pathlib import Path

from voice_games.errors import Failure, UsageError
from voice_games.models.licence import stated_licence
from voice_games.models.manifest import Model
from voice_games.models.store import Models
from voice_games.settings.model import Settings


def run(action: str | None, name: str | None, settings: Settings) -> int:
    models = Models.usual()
    if action == "add" and name:
        _add(models, name)
    elif action == "list" and not name:
        _list(models, settings)
    elif not action:
        _download(models, settings)
    else:
        raise UsageError(
            "Use `voice-games models`, `voice-games models list` or `voice-games models add NAME`."
        )
    return 0


def _download(models: Models, settings: Settings) -> None:
    failures = []
    # One that cannot be had must not hold back the other.
    for ensure in (models.ensure_recogniser, partial(models.ensure_voice, settings.voice)):
        try:
            print(f"Ready: {ensure(thorough=True)}", flush=True)
        except Failure as failure:
            failures.append(failure)
    if failures:
        raise Failure("\n".join(map(str, failures)))
    if licence := stated_licence(models.check_voice(settings.voice).path):
        print(f"The voice's licence: {licence}")
    print("Voice Games now needs no network.")


def _list(models: Models, settings: Settings) -> None:
    recogniser = models.manifest.recogniser
    chosen = models.check_voice(settings.voice).name
    voices = {voice.name: f"{voice.about} ({_megabytes(voice)})" for voice in models.manifest.voices}
    for name in models.other_voices():
        licence = stated_licence(models.check_voice(name).path)
        voices[name] = f"added by you. Licence: {licence}" if licence else "added by you"
    voices.setdefault(chosen, "named in the settings")
    rows = [(models.check_recogniser(), f"{recogniser.about} ({_megabytes(recogniser)})")]
    rows += [(models.check_voice(name), about) for name, about in voices.items()]
    width = max(len(state.name) for state, _ in rows)
    print(f"Models in {models.folder} (* is the voice in use):")
    for state, about in rows:
        status = {"ok": "ready", "missing": "not downloaded", "damaged": "damaged"}[state.state]
        print(f"{'*' if state.name == chosen else ' '} {state.name:{width}}  {status:14}  {about}")
    print(
        "Add any Piper voice with `voice-games models add NAME`, or your own with the path of its .onnx file."
    )


def _add(models: Models, name: str) -> None:
    if name.lower().endswith(".onnx"):
        path = models.add_voice_file(Path(os.path.expanduser(name)))  # noqa: PTH111 (never raises)
    else:
        path = models.ensure_voice(name, thorough=True)
    print(f"Ready: {path}")
    print(f"Licence: {models.licence(path)}")
    print(f'To use it, put voice = "{path.stem}" in the file that `voice-games settings` shows.')


def _megabytes(model: Model) -> str:
    return f"{sum(file.size for file in model.files) / 1e6:.0f} MB"
