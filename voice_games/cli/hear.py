"""`voice-games hear`: judges recordings as replies to a question, a line of JSON for each."""

import json
import sys
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from voice_games.audio.samples import Samples, peak
from voice_games.errors import Failure, UsageError
from voice_games.hearing import thresholds
from voice_games.hearing.ear import Ear
from voice_games.hearing.examples import Examples
from voice_games.hearing.recogniser import Recogniser
from voice_games.hearing.recording import hear_through, read_microphone, read_recording, replay, settle
from voice_games.models.store import ensure_recogniser
from voice_games.settings.model import Settings
from voice_games.storage.paths import cache_folder
from voice_games.understanding.expectation import Expectation, Verdict
from voice_games.understanding.language import Language

_LONGEST_PLAYED = 600  # seconds; only as much as each recording lasts is used


def run(
    choices: str,
    files: Sequence[str],
    settings: Settings,
    examples: Sequence[tuple[str, str]] = (),
    played: str | None = None,
) -> int:
    language = Language.load()
    expectation = question(_split(choices), strict=settings.strict_hearing, language=language)
    lessons = [(_choice(word, expectation), file, _example(file)) for word, file in examples]
    echo = None if played is None else read_recording(Path(played), _LONGEST_PLAYED)
    player = Player(Recogniser(ensure_recogniser(), cache_folder()), language)
    _check_vocabulary(expectation, player, taught={word for word, _, _ in lessons})
    for word, file, samples in lessons:
        if not player.teach(expectation, word, samples):
            print(f"{file} is no example: no single word was heard in it. Record it again.", file=sys.stderr)
    status = 0
    for file in files:
        try:
            verdict = player.judge(expectation, read_microphone(Path(file)), echo)
        except Failure as failure:
            print(failure, file=sys.stderr, flush=True)
            status = 1
        else:
            print(
                json.dumps({"file": file, "outcome": verdict.outcome, "answer": verdict.answer}), flush=True
            )
    return status


class Player:
    """Whoever speaks in the recordings. Each is heard by a fresh ear, so that their order cannot matter."""

    def __init__(self, recogniser: Recogniser, language: Language) -> None:
        self.recogniser, self.language = recogniser, language
        self.examples = Examples()

    def teach(self, expectation: Expectation, answer: str, samples: Samples) -> bool:
        """Whether the recording held a word to learn."""
        before = self.examples.kept
        ear = Ear(self.recogniser, self.language, self.examples)
        ear.expect(replace(expectation, teaches=answer, any_sound=True))
        hear_through(ear, samples)
        return self.examples.kept is not before

    def hear(
        self, expectation: Expectation, samples: Samples, played: Samples | None = None
    ) -> list[Verdict]:
        ear = Ear(self.recogniser, self.language, Examples(self.examples.kept))
        ear.expect(expectation)
        return hear_through(ear, samples) if played is None else replay(ear, samples, played)

    def judge(self, expectation: Expectation, samples: Samples, played: Samples | None = None) -> Verdict:
        return settle(self.hear(expectation, samples, played))


def question(
    choices: Sequence[str], *, strict: bool = False, language: Language | None = None
) -> Expectation:
    """What a game would listen for, had it offered these choices."""
    language = language or Language.load()
    other_names = language.book("dog").words
    names = {choice: choice.casefold() for choice in choices}
    plain = set(names.values())
    occasion = "roll" if plain == {"roll"} else "guess"
    return Expectation(
        {
            choice: language.lexicon.phrases(name, tuple(other_names.get(name, ())))
            for choice, name in names.items()
        },
        language.lexicon.commands_for(occasion),
        stakes="free" if plain == {"roll"} else "normal" if plain <= {"yes", "no"} else "costly",
        strict=strict,
        occasion=occasion,
    )


def _split(choices: str) -> list[str]:
    names = list(dict.fromkeys(name for part in choices.split(",") if (name := part.strip())))
    if not names:
        raise UsageError("--choices is empty. Give words with commas between them, such as ball,fish,cake.")
    return names


def _choice(word: str, expectation: Expectation) -> str:
    for choice in expectation.answers:
        if choice.casefold() == word.strip().casefold():
            return choice
    raise UsageError(f"--example names {word!r}, which is not in --choices. Add it there, or leave it out.")


def _example(file: str) -> Samples:
    samples = read_microphone(Path(file))
    if peak(samples) < thresholds.FAINTEST_LEVEL:
        raise Failure(f"{file} is silent, so it is no example. Record it again.")
    return samples


def _check_vocabulary(expectation: Expectation, player: Player, taught: Collection[str]) -> None:
    spoken, knows = player.language.lexicon.spoken, player.recogniser.knows
    unknown = [
        choice
        for choice, phrases in expectation.answers.items()
        if choice not in taught
        and not any(words and all(map(knows, words)) for words in map(spoken, phrases))
    ]
    if unknown:
        raise UsageError(
            f"The recogniser does not know {', '.join(map(repr, unknown))}. "
            "Check the spelling, choose a more common word, or give an --example of it."
        )
