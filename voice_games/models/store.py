"""Finding the recogniser and the voices. When they are there, this only looks at file sizes."""

import filecmp
import hashlib
import json
import re
import shutil
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal
from urllib.parse import urljoin

from voice_games.errors import Failure, UsageError
from voice_games.models.licence import CARD, stated_licence
from voice_games.models.manifest import File, Manifest, Model, load_manifest
from voice_games.storage import disk, paths

_PIPER_NAME = re.compile(r"[a-z]{2,3}_[a-z]{2}-\w+-\w+", re.IGNORECASE)
# Smaller files are a model's settings, which people tune, so a quick check takes them at any size.
_WEIGHTS_FROM = 40_000


@dataclass(frozen=True)
class ModelState:
    name: str
    path: Path
    state: Literal["ok", "missing", "damaged"]
    problem: str = ""
    mend: str = ""

    @property
    def ok(self) -> bool:
        return self.state == "ok"


def ensure_recogniser() -> Path:
    """The Vosk model's folder. It and the other networks for hearing are downloaded if need be."""
    return Models.usual().ensure_recogniser()


def ensure_voice(name: str) -> Path:
    """A voice's .onnx file, with its .onnx.json beside it, downloaded if need be."""
    return Models.usual().ensure_voice(name)


def check(voice: str) -> tuple[ModelState, ModelState]:
    """The state of the recogniser and of this voice, by their hashes. Downloads nothing."""
    models = Models.usual()
    return models.check_recogniser(), models.check_voice(voice)


@dataclass(frozen=True)
class Models:
    """A models folder. `thorough` compares hashes as well as sizes, and so mends any damage."""

    folder: Path
    manifest: Manifest

    @classmethod
    def usual(cls) -> "Models":
        return cls(paths.models_folder(), load_manifest())

    def ensure(self, model: Model, thorough: bool = False) -> None:
        if self._faulty(model, thorough):
            from voice_games.models.download import install

            install(model, lambda: self._faulty(model, thorough), self.folder)

    def ensure_recogniser(self, *, thorough: bool = False) -> Path:
        for model in (self.manifest.recogniser, *self.manifest.networks):
            self.ensure(model, thorough)
        return self.folder / self.manifest.recogniser.name

    def ensure_voice(self, name: str, *, thorough: bool = False) -> Path:
        if model := self._listed_voice(name):
            self.ensure(model, thorough)
            return self._voice_file(model.name)
        state = self.check_voice(name)
        if state.ok:
            return state.path
        if not _PIPER_NAME.fullmatch(name):
            raise (UsageError if state.state == "missing" else Failure)(f"{state.problem} {state.mend}")
        from voice_games.models.download import look_up_voice

        model = look_up_voice(name, self.manifest.voice_sources, self.folder)
        self.ensure(model, thorough=True)
        return self._voice_file(model.name)

    def add_voice_file(self, source: Path) -> Path:
        """Copy someone's own Piper voice into the folder. It never replaces another voice."""
        if not (state := self.check_voice(str(source))).ok:
            raise UsageError(f"{state.problem} {state.mend}")
        path = self._voice_file(source.stem)
        if (listed := self._listed_voice(source.stem)) and listed.name != source.stem:
            raise UsageError(f"{source.stem} already stands for {listed.name}. Rename the two files.")
        try:
            if path.exists() and not filecmp.cmp(source, path, shallow=False):
                raise UsageError(f"Another voice is already at {path}. Remove it, or rename the new one.")
            self.folder.mkdir(parents=True, exist_ok=True)
            for ending in (".json", ""):
                original, copy = Path(f"{source}{ending}"), Path(f"{path}{ending}")
                with original.open("rb") as content, disk.replacing(copy, disk.SHARED) as file:
                    shutil.copyfileobj(content, file)
        except OSError as error:
            raise Failure(
                f"Could not copy {source} to {self.folder}: {error.strerror}. "
                "Put its path in the settings instead, as the voice."
            ) from None
        return path

    def check_recogniser(self) -> ModelState:
        """The first fault in it or in the other networks for hearing, if there is one."""
        models = (self.manifest.recogniser, *self.manifest.networks)
        states = [self._check(model, self.folder / model.name, "voice-games models") for model in models]
        return next((replace(state, name=states[0].name) for state in states if not state.ok), states[0])

    def check_voice(self, name: str) -> ModelState:
        if model := self._listed_voice(name):
            return self._check(model, self._voice_file(model.name), f"voice-games models add {model.name}")
        path = Path(name) if name.lower().endswith(".onnx") else self._voice_file(name)
        if _PIPER_NAME.fullmatch(name):
            mend = f"Run `voice-games models add {name}` when online."
        else:
            mend = "Choose one from `voice-games models list`, or a Piper .onnx file with its .onnx.json."
        if not _size(path):
            return ModelState(name, path, "missing", f"There is no voice at {path}.", mend)
        if not _is_voice_description(description := path.with_name(f"{path.name}.json")):
            return ModelState(name, path, "damaged", f"{description} is missing or damaged.", mend)
        return ModelState(name, path, "ok")

    def licence(self, voice: Path) -> str:
        """What is known of a voice's licence, or where to look."""
        if listed := self._listed_voice(voice.stem):
            return f"see {urljoin(listed.files[0].sources[0], CARD)}"
        return stated_licence(voice) or f"not known. Read the {CARD} where the voice was published."

    def other_voices(self) -> list[str]:
        """Voices in the folder that the manifest does not list."""
        return sorted(path.stem for path in self.folder.glob("*.onnx") if not self._listed_voice(path.stem))

    def _listed_voice(self, name: str) -> Model | None:
        """By its full name, or by the speaker alone: "john" is en_US-john-medium."""
        for voice in self.manifest.voices:
            if name.casefold() in (voice.name.casefold(), voice.name.split("-")[1]):
                return voice
        return None

    def _voice_file(self, name: str) -> Path:
        return self.folder / f"{name}.onnx"

    def _check(self, model: Model, path: Path, command: str) -> ModelState:
        faulty = self._faulty(model, thorough=True)
        if not faulty:
            return ModelState(model.name, path, "ok")
        mend = f"Run `{command}` when online."
        if all(_size(self.folder / file.path) is None for file in model.files):
            return ModelState(model.name, path, "missing", f"{model.name} is not in {self.folder}.", mend)
        first = self.folder / faulty[0].path
        fault = "is missing" if _size(first) is None else "is damaged: its checksum is wrong"
        return ModelState(model.name, path, "damaged", f"{first} {fault}.", mend)

    def _faulty(self, model: Model, thorough: bool) -> list[File]:
        is_sound = _has_right_hash if thorough else _looks_whole
        return [file for file in model.files if not is_sound(self.folder / file.path, file)]


def _size(path: Path) -> int | None:
    try:
        return path.stat().st_size if path.is_file() else None
    except (OSError, ValueError):
        return None


def _looks_whole(path: Path, file: File) -> bool:
    return _size(path) == file.size if file.size >= _WEIGHTS_FROM else bool(_size(path))


def _has_right_hash(path: Path, file: File) -> bool:
    try:
        with path.open("rb") as content:
            return hashlib.file_digest(content, file.algorithm).hexdigest() == file.digest
    except OSError:
        return False


def _is_voice_description(path: Path) -> bool:
    try:
        return bool(json.loads(path.read_bytes())["phoneme_id_map"])
    except (OSError, ValueError, KeyError, TypeError):
        return False
