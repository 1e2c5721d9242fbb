"""`voice-games pack`: try a picture pack on the real voice and recogniser."""

from collections.abc import Iterable, Sequence

import numpy as np
import soxr
from rich.console import Console
from rich.progress import track

from voice_games.audio.samples import HEARING_RATE, Samples
from voice_games.games import catalogue
from voice_games.games.pictures import Picture
from voice_games.hearing.recogniser import Recogniser
from voice_games.hearing.recording import judge_samples
from voice_games.models.store import ensure_recogniser, ensure_voice
from voice_games.packs.library import read_pack
from voice_games.settings.model import Settings
from voice_games.storage.paths import cache_folder
from voice_games.understanding.expectation import Expectation, Verdict
from voice_games.understanding.language import Language
from voice_games.voice.synthesiser import Synthesiser

# Piper can garble a lone word, so a name gets a second try in a sentence.
_FRAMES = ("{}.", "It's the {}.")


def run(pack: str, settings: Settings) -> int:
    language = Language.load()
    read = read_pack(pack, language)
    pictures = read.pictures
    print(f"{len(pictures)} pictures: {', '.join(picture.name for picture in pictures)}", flush=True)
    for line in (*_groups(pictures), *read.notes, *_suits(len(pictures))):
        print(line, flush=True)
    recogniser = Recogniser(ensure_recogniser(), cache_folder())
    check = PackCheck(pictures, recogniser, Synthesiser(ensure_voice(settings.voice)), language)
    console = Console(stderr=True)
    steps = track(pictures, "Listening", console=console, transient=True, disable=not console.is_terminal)
    faults = check.faults(steps)
    print("\n".join(faults) or "The recogniser knows every name, and told them all apart.")
    return 1 if faults else 0


def _groups(pictures: Sequence[Picture]) -> list[str]:
    groups = dict.fromkeys(group for picture in pictures for group in picture.groups)
    return [
        f"Group {group}: {', '.join(picture.name for picture in pictures if group in picture.groups)}"
        for group in groups
    ]


def _suits(count: int) -> list[str]:
    """For a short pack, which ways of playing it is enough for."""
    lines = []
    for game in catalogue.built_in().values():
        if any(variant.fewest_pictures > count for variant in game.variants):
            for variant in game.variants:
                name, more = f"{game.name.title()} {variant.name}", variant.fewest_pictures - count
                play = f"play {game.name} --variant {variant.name}"
                lines.append(f"{name} needs {more} more." if more > 0 else f"It suits {name} (`{play}`).")
    return lines


class PackCheck:
    def __init__(
        self, pictures: Sequence[Picture], recogniser: Recogniser, voice: Synthesiser, language: Language
    ) -> None:
        self._recogniser = recogniser
        self._voice = voice
        self._lexicon = language.lexicon
        self._answers = {each.name: self._lexicon.phrases(each.name, each.other_names) for each in pictures}

    def faults(self, pictures: Iterable[Picture]) -> list[str]:
        """A line for each name that would spoil a game, with its mend."""
        found = (self._fault(each, name) for each in pictures for name in (each.name, *each.other_names))
        return list(dict.fromkeys(fault for fault in found if fault))

    def _fault(self, picture: Picture, name: str) -> str | None:
        if unknown := [word for word in self._lexicon.spoken(name) if not self._recogniser.knows(word)]:
            return (
                f'The recogniser does not know "{" ".join(unknown)}"'
                + ("" if unknown == [name] else f' in "{name}"')
                + ". Check the spelling, or use a more common word."
            )
        takes = [self._say(frame.format(name)) for frame in _FRAMES]
        heard = [self._hear(take) for take in takes]
        rivals = [each for each in heard if each.outcome != "ignored" and each.answer != picture.name]
        rival = rivals[0] if rivals else self._stand_in(picture, takes)
        if rival and rival.meaning == "command":
            return f'"{name}" sounds too like a command ({rival.answer}). Change it.'
        if rival and rival.answer:
            first, second = sorted((name, rival.answer))
            return f'"{first}" and "{second}" sound too alike. Change one of them.'
        if not any(each.outcome == "accepted" for each in heard):
            return f'"{name}" was not understood when the voice said it. Use a longer or more common word.'
        return None

    def _stand_in(self, picture: Picture, takes: Sequence[Samples]) -> Verdict | None:
        """What every take passes for once the picture is left out: a child is less clear than the voice."""
        first = self._hear(takes[0], without=picture.name)
        others = (self._hear(take, without=picture.name) for take in takes[1:])
        return first if first.outcome == "accepted" and all(each == first for each in others) else None

    def _say(self, text: str) -> Samples:
        speech = soxr.resample(self._voice.render(text), self._voice.rate, HEARING_RATE)
        return np.pad(np.asarray(speech, np.float32), HEARING_RATE // 3)

    def _hear(self, samples: Samples, without: str | None = None) -> Verdict:
        answers = {name: phrases for name, phrases in self._answers.items() if name != without}
        question = Expectation(
            answers, self._lexicon.commands_for("guess"), stakes="costly", occasion="guess"
        )
        return judge_samples(self._recogniser, question, samples)
