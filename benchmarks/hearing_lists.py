"""Market's five-item lists in the bedroom and car scenes, through the ear and the host.

    python -m benchmarks.hearing_lists [--shared FOLDER] [--lists 40] [--tuning] [--sets voices,children]

`voices` are synthetic, pitched up, and buy from the whole market. `children` are recorded digits, spliced
into lists, with the ten digits as the pack. The exit status is 1 if `voices` miss a target.
"""

import argparse
import csv
import random
import sys
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.hearing_scenes import SCENES, Stage, levelled
from tests.support.lists import answer_aloud, shopping
from tests.support.table import LANGUAGE, Table
from tests.support.voices import RECOGNISER_FOLDER, pause, speak
from voice_games.audio.samples import Samples
from voice_games.games.pictures import Picture
from voice_games.hearing.recogniser import Recogniser
from voice_games.hearing.recording import read_recording
from voice_games.storage.paths import cache_folder

LEAST_TAKEN, MOST_QUERIED = 85, 2  # per cent of right lists
_VOICES = {True: ("john", "rms"), False: ("ljspeech", "slt", "awb", "kal")}  # by whether they were tuned on
_PITCH = 1.2
_FAULTS = (None, None, None, "wrong", None, None, None, "missing")


@dataclass(frozen=True)
class Trial:
    things: list[str]
    fault: str | None
    said: list[str]
    speech: Samples
    pack: tuple[Picture, ...] = ()


def _with_fault(six: list[str], fault: str | None, chance: random.Random) -> list[str]:
    """A missing thing is never the last, since a child who stops there may still be thinking."""
    at = chance.randrange(4 if fault == "missing" else 5)
    return six[:at] + {None: [six[at]], "wrong": [six[5]], "missing": []}[fault] + six[at + 1 : 5]


def _spaced(parts: list[Samples], chance: random.Random) -> Samples:
    return np.concatenate([each for part in parts for each in (part, pause(chance.uniform(0.2, 2)))][:-1])


def voices(count: int, tuning: bool, _: Path) -> list[Trial]:
    """In one breath, a word at a time, or with "um" and "and a" between the pauses."""
    chance, trials = random.Random(tuning), []
    stall = sorted(picture.name for picture in Table("market").match.public.stall)
    for at in range(count):
        voice, fault = chance.choice(_VOICES[tuning]), _FAULTS[at % len(_FAULTS)]
        said = _with_fault(six := chance.sample(stall, 6), fault, chance)
        some = [
            ("some " if each.endswith("s") else "an " if each[0] in "aeiou" else "a ") + each for each in said
        ]
        parts = (
            [f"We went to market and we bought {', '.join(some[:-1])}, and {some[-1]}."],
            [f"{thing}." for thing in said],
            [f"{some[0]}, and {some[1]}, and a", "Um.", f"{said[2]}.", f"And {', and '.join(some[3:])}."],
        )[at % 3]
        trials.append(Trial(six[:5], fault, said, _spaced([speak(p, voice, _PITCH) for p in parts], chance)))
    return trials


def children(count: int, tuning: bool, shared: Path) -> list[Trial]:
    chance, trials, words = random.Random(tuning), [], defaultdict(dict)
    with (shared / "repeats" / "words.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            words[row["child"]][row["word"]] = shared / "repeats" / Path(row["file"]).name
    speakers = [words[child] for child in sorted(words) if len(words[child]) >= 6][tuning::2]
    pack = tuple(map(Picture, LANGUAGE.host.grammar["numbers"][:10]))
    for at in range(count):
        files, fault = speakers[at % len(speakers)], _FAULTS[at % len(_FAULTS)]
        said = _with_fault(six := chance.sample(sorted(files), 6), fault, chance)
        speech = _spaced([levelled(read_recording(files[word])) for word in said], chance)
        trials.append(Trial(six[:5], fault, said, speech, pack))
    return trials


def main() -> int:
    sets = {"voices": voices, "children": children}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    parser.add_argument(
        "--lists", type=int, default=40, help="for each set and scene; a quarter have a fault"
    )
    parser.add_argument("--sets", default=",".join(sets))
    parser.add_argument("--tuning", action="store_true", help="use the speakers that were tuned on")
    options = parser.parse_args()
    recogniser, stage = Recogniser(RECOGNISER_FOLDER, cache_folder()), Stage(options.shared / "acoustics")
    met = True
    for name in options.sets.split(","):
        trials = sets[name](options.lists, options.tuning, options.shared)
        for scene in ("bedroom", "car"):
            outcomes: dict[str, Counter[str]] = defaultdict(Counter)
            for trial in trials:
                table = shopping(trial.things, opening={"pack": trial.pack}, strict_hearing=scene == "car")
                outcome, _ = answer_aloud(table, recogniser, stage.place(trial.speech, SCENES[scene]))
                outcomes[trial.fault or "right"][outcome] += 1
                if outcome != ("queried" if trial.fault else "taken"):
                    print(f"  {trial.things} said as {trial.said}: {outcome}", file=sys.stderr)
            for kind, counts in outcomes.items():
                print(
                    f"{name}, {scene}, {counts.total()} {kind} lists: {dict(counts.most_common())}",
                    flush=True,
                )
            right = {outcome: 100 * n / outcomes["right"].total() for outcome, n in outcomes["right"].items()}
            good = right.get("taken", 0) >= LEAST_TAKEN and right.get("queried", 0) < MOST_QUERIED
            met = met and (good or name != "voices")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
