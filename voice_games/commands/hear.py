"""`voice-games hear`: judges recordings as replies to a question, a line of JSON for each."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path

from voice_games.errors import Failure, UsageError
from voice_games.hearing.recogniser import Recogniser
from voice_games.hearing.recording import judge_samples, read_recording
from voice_games.language.books import load_book
from voice_games.language.expectation import Expectation
from voice_games.language.lexicon import Lexicon
from voice_games.settings import Settings
from voice_games.storage.models import ensure_recogniser
from voice_games.storage.paths import cache_folder


def run(choices: str, files: Sequence[str], settings: Settings) -> int:
    expectation = question(_split(choices), strict=settings.strict_hearing)
    recogniser = Recogniser(ensure_recogniser(), cache_folder())
    _check_vocabulary(expectation, recogniser)
    status = 0
    for file in files:
        try:
            verdict = judge_samples(recogniser, expectation, read_recording(Path(file)))
        except Failure as failure:
            print(failure, file=sys.stderr, flush=True)
            status = 1
        else:
            print(
                json.dumps({"file": file, "outcome": verdict.outcome, "answer": verdict.answer}), flush=True
            )
    return status


def question(choices: Sequence[str], *, strict: bool = False) -> Expectation:
    """What a game would listen for, had it offered these choices."""
    lexicon = Lexicon.load()
    other_names = load_book("dog").words
    names = {choice: choice.casefold() for choice in choices}
    plain = set(names.values())
    return Expectation(
        {choice: lexicon.phrases(name, other_names.get(name, ())) for choice, name in names.items()},
        lexicon.in_game,
        stakes="free" if plain == {"roll"} else "normal" if plain <= {"yes", "no"} else "costly",
        strict=strict,
    )


def _split(choices: str) -> list[str]:
    names = list(dict.fromkeys(name for part in choices.split(",") if (name := part.strip())))
    if not names:
        raise UsageError("--choices is empty. Give words with commas between them, such as ball,fish,cake.")
    return names


def _check_vocabulary(expectation: Expectation, recogniser: Recogniser) -> None:
    spoken = Lexicon.load().spoken
    unknown = [
        choice
        for choice, phrases in expectation.answers.items()
        if not any(words and all(map(recogniser.knows, words)) for words in map(spoken, phrases))
    ]
    if unknown:
        raise UsageError(
            f"The recogniser does not know {', '.join(map(repr, unknown))}. "
            "Check the spelling, or choose a more common word."
        )
