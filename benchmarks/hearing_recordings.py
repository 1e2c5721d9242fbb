"""Real speech at a close microphone, through `hear`, beside a stock Vosk grammar.

    python -m benchmarks.hearing_recordings [--speech FOLDER] [--sets child,talk] [--tuning] [--no-stock]

It takes the half of the speakers that is kept for measuring. Choose thresholds with --tuning, on the others.
The exit status is 1 if a target is missed.
"""

import argparse
import csv
import json
import sys
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tests.support.voices import RECOGNISER_FOLDER
from voice_games.audio.samples import HEARING_RATE, Samples
from voice_games.cli.hear import Player, question
from voice_games.hearing.recogniser import Recogniser
from voice_games.hearing.recording import read_recording, settle
from voice_games.storage.paths import cache_folder
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.language import Language

SPEECH = Path(__file__).parents[2] / "shared" / "speech"
# The children are listed in order, and these many trials are of the same first half of them.
_TUNING_CHILDREN = {"child": 79, "child-road": 79, "child-sentence": 36, "talk": 72}


@dataclass(frozen=True)
class Trial:
    set: str
    samples: Samples
    expected: str | None
    choices: tuple[str, ...]
    in_car: bool = False


@dataclass(frozen=True)
class Figures:
    """Per cent of a set. As a target, the first two are the least allowed and the others the most."""

    accepted: float
    right: float  # counting "did you say...?"
    wrong: float
    asked: float

    def meets(self, target: "Figures") -> bool:
        enough = self.accepted >= target.accepted and self.right >= target.right
        return enough and self.wrong <= target.wrong and self.asked <= target.asked

    def __str__(self) -> str:
        return " / ".join(f"{x:.1f}" for x in (self.accepted, self.right, self.wrong, self.asked))


TARGETS = {
    "adult": Figures(96, 98, 1, 35),
    "adult-road": Figures(86, 93, 1.5, 35),
    "child": Figures(80, 90, 2.5, 35),
    "child-road": Figures(66, 82, 3, 35),
    "child-sentence": Figures(50, 82, 3, 35),
    "yes-no": Figures(97, 97, 1.5, 35),
    "stop": Figures(97, 97, 1.5, 35),
    "stray": Figures(0, 0, 2, 10),
    "talk": Figures(0, 0, 2, 10),
    "offlist": Figures(0, 0, 6, 35),
    "noise": Figures(0, 0, 0, 10),
}


def load_trials(folder: Path, tuning: bool = False) -> list[Trial]:
    """Half of each set, and `offlist`: the child set with the spoken word taken out of the choices."""
    with (folder / "trials.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    trials = [
        Trial(
            name,
            read_recording(folder / row["file"]),
            row["expected"] or None,
            tuple(row["choices"].split(",")),
            name.endswith("-road"),
        )
        for name in dict.fromkeys(row["set"] for row in rows)
        for at, row in enumerate(row for row in rows if row["set"] == name)
        if tuning == (at < _TUNING_CHILDREN[name] if name in _TUNING_CHILDREN else at % 2 == 0)
    ]
    return trials + [
        Trial("offlist", trial.samples, None, tuple(word for word in trial.choices if word != trial.expected))
        for trial in trials
        if trial.set == "child"
    ]


def hear(recogniser: Recogniser, trial: Trial) -> list[Verdict]:
    return Player(recogniser, Language.load()).hear(
        question(trial.choices, strict=trial.in_car), trial.samples
    )


def gets_a_reply(heard: Sequence[Verdict]) -> bool:
    return any(verdict.outcome != "ignored" or verdict.meaning in ("miss", "several") for verdict in heard)


def score(expected: Sequence[str | None], verdicts: Sequence[Verdict]) -> Figures:
    right = np.array(
        [v.answer is not None and v.answer == e for e, v in zip(expected, verdicts, strict=True)]
    )
    accepted = np.array([verdict.outcome == "accepted" for verdict in verdicts])
    asked = np.array([verdict.outcome == "unsure" for verdict in verdicts])
    return Figures(*(100 * float(x.mean()) for x in (accepted & right, right, accepted & ~right, asked)))


class Stock:
    """The choices, "stop" and [unk], with quiet fed before and after. The last word named is taken."""

    def __init__(self) -> None:
        import vosk

        self._new = vosk.KaldiRecognizer
        self._model = vosk.Model(str(RECOGNISER_FOLDER))

    def hear(self, trial: Trial) -> Verdict:
        words = [*trial.choices, "stop"]
        kaldi = self._new(self._model, HEARING_RATE, json.dumps([*words, "[unk]"]))
        kaldi.AcceptWaveform(
            (np.pad(trial.samples, HEARING_RATE * 3 // 10) * 32767).astype(np.int16).tobytes()
        )
        named = [word for word in json.loads(kaldi.FinalResult())["text"].split() if word in words]
        return Verdict("accepted", "answer", named[-1]) if named else Verdict("ignored", "chatter")


def parser_for(description: str | None, sets: Sequence[str]) -> argparse.ArgumentParser:
    def folder(text: str) -> Path:
        if not (Path(text) / "trials.tsv").is_file():
            raise argparse.ArgumentTypeError(f"{text} holds no trials.tsv. Name the recordings' folder.")
        return Path(text)

    def some_sets(text: str) -> list[str]:
        if unknown := set(text.split(",")) - set(sets):
            raise argparse.ArgumentTypeError(f"there is no {min(unknown)}. Choose from {', '.join(sets)}.")
        return text.split(",")

    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--speech", type=folder, default=str(SPEECH), help="the folder that holds trials.tsv")
    parser.add_argument("--sets", type=some_sets, default=",".join(sets))
    parser.add_argument("--tuning", action="store_true", help="take the speakers that are for tuning")
    parser.add_argument("--no-stock", action="store_true")
    return parser


def report(every: Sequence[Trial], targets: Mapping[str, Figures], with_stock: bool) -> int:
    """Print a row for each set, and give the exit status."""
    recogniser = Recogniser(RECOGNISER_FOLDER, cache_folder())
    stock = Stock() if with_stock else None
    print("Per cent: accepted and right / right, counting asked back / accepted and wrong / asked back\n")
    print("| Set | Trials | Voice Games | Any reply | Target | Met | Stock grammar | CPU / real time |")
    print("|---" * 8 + "|")
    met = True
    for name, target in targets.items():
        trials = [trial for trial in every if trial.set == name]
        expected = [trial.expected for trial in trials]
        started = time.process_time()
        heard = [hear(recogniser, trial) for trial in trials]
        cost = (time.process_time() - started) * HEARING_RATE / sum(len(trial.samples) for trial in trials)
        ours = score(expected, [settle(verdicts) for verdicts in heard])
        replied = 100 * np.mean([gets_a_reply(verdicts) for verdicts in heard])
        theirs = score(expected, [stock.hear(trial) for trial in trials]) if stock else "not run"
        meets = "yes" if ours.meets(target) else "NO"
        cells = name, len(trials), ours, f"{replied:.1f}", target, meets, theirs, f"{cost:.3f}"
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
        met = met and ours.meets(target)
    return 0 if met else 1


def main() -> int:
    options = parser_for(__doc__, list(TARGETS)).parse_args()
    trials = load_trials(options.speech, options.tuning)
    return report(trials, {name: TARGETS[name] for name in options.sets}, not options.no_stock)


if __name__ == "__main__":
    sys.exit(main())
