"""Family talk and Animal questions in synthetic voices, in rooms: is each taken as it is when typed?

    python -m benchmarks.hearing_sentences [--speech FOLDER] [--sets car] [--tuning]

It takes the lines, voices, rooms and music that are kept for measuring. Tune with --tuning, on the others.
The exit status is 1 if too few are taken, or any is mistaken for "roll".
"""

import csv
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.family_talk import OWN_LIST, staged
from benchmarks.hearing_recordings import parser_for
from benchmarks.hearing_scenes import SCENES, Stage
from tests.support.table import LANGUAGE, Table
from tests.support.voices import RECOGNISER_FOLDER, speak
from tests.talk.stages import stage
from voice_games.audio.samples import Samples
from voice_games.cli.hear import Player
from voice_games.hearing.recogniser import Recogniser
from voice_games.storage.paths import cache_folder
from voice_games.understanding.expectation import Expectation, Verdict
from voice_games.understanding.matcher import match

SETS = "bedroom", "car", "living-room"
TUNING_VOICES = ("john", 1.25), ("slt", 1.15), ("awb", 1.0)
MEASURING_VOICES = ("cori", 1.2), ("rms", 1.2), ("ljspeech", 1.2)
LEAST_WORDS = 3
LEAST_TAKEN = 85  # per cent


@dataclass(frozen=True)
class Trial:
    kind: str
    set: str
    words: str
    samples: Samples
    expectation: Expectation
    typed: Verdict


def lines(tuning: bool) -> Iterator[tuple[str, str, Expectation]]:
    """Each line's kind, its words, and what the host was listening for."""
    half = slice(not tuning, None, 2)
    with OWN_LIST.open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
    for game, kind, words, wanted in rows[half]:
        if len((said := words.partition(" (")[0]).split()) >= LEAST_WORDS:
            yield "family", said, staged(game, kind, words, wanted).expectation
    more = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    animal, roll, guess = (
        Table("animal").expectation,
        *(stage("dog", ask).expectation for ask in ("roll", "guess")),
    )
    yield from (("animal", said, animal) for said in more["animal"][half])
    yield from (("other", said, roll if at % 3 else guess) for at, said in enumerate(more["other"][half]))


def trials(acoustics: Path, sets: list[str], tuning: bool) -> Iterator[Trial]:
    """Each line is said in each scene, by a different voice."""
    rooms, voices = Stage(acoustics, tuning), TUNING_VOICES if tuning else MEASURING_VOICES
    for at, (kind, words, asked) in enumerate(lines(tuning)):
        for name in sets:
            scene, said = SCENES[name], speak(words, *voices[(at + SETS.index(name)) % len(voices)])
            typed = match(words, asked, LANGUAGE)
            yield Trial(
                kind, name, words, rooms.place(said, scene), replace(asked, strict=scene.in_car), typed
            )


def outcome(trial: Trial, heard: list[Verdict]) -> Counter[str]:
    replies = [verdict for verdict in heard if verdict.outcome != "ignored"]
    wrong = [verdict for verdict in replies if verdict.outcome == "accepted" and verdict != trial.typed]
    taken = not replies if trial.typed.outcome == "ignored" else trial.typed in replies and not wrong
    roll = any(verdict.answer == "roll" for verdict in wrong)
    return Counter(trials=1, taken=taken, wrong=bool(wrong), roll=roll)


def main() -> int:
    parser = parser_for(__doc__, SETS)
    parser.add_argument("--kinds", default="family,animal,other")
    options = parser.parse_args()
    player = Player(Recogniser(RECOGNISER_FOLDER, cache_folder()), LANGUAGE)
    counts: dict[tuple[str, str], Counter[str]] = {}
    for trial in trials(options.speech.parent / "acoustics", options.sets, options.tuning):
        if trial.kind in options.kinds:
            heard = player.hear(trial.expectation, trial.samples)
            counts.setdefault((trial.kind, trial.set), Counter()).update(found := outcome(trial, heard))
            if not found["taken"]:
                taken_as = [(verdict.outcome, verdict.answer or verdict.meaning) for verdict in heard]
                print(f"{trial.set}: {trial.words} {taken_as}", file=sys.stderr)
    print(
        '| Lines | Scene | Trials | Taken as when typed | Acted on wrongly | As "roll" |\n' + "|---" * 6 + "|"
    )
    for (kind, name), found in counts.items():
        print(
            f"| {kind} | {name} | {found['trials']} | {found['taken']} | {found['wrong']} | {found['roll']} |"
        )
    meant = sum((found for (kind, _), found in counts.items() if kind != "other"), Counter())
    rolls = sum(found["roll"] for found in counts.values())
    return int(100 * meant["taken"] < LEAST_TAKEN * meant["trials"] or rolls > 0)


if __name__ == "__main__":
    sys.exit(main())
