"""Real speech through `hear`, beside a stock Vosk grammar, against the targets.

    python -m benchmarks.hearing_recordings [--speech FOLDER] [--sets child,talk] [--no-stock]

The exit status is 1 if a target is missed.
"""

import argparse
import csv
import json
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tests.support.voices import RECOGNISER_FOLDER
from voice_games.commands.hear import question
from voice_games.hearing.recogniser import RATE, Recogniser, Samples
from voice_games.hearing.recording import judge_samples, read_recording
from voice_games.language.expectation import Verdict
from voice_games.settings import Settings
from voice_games.storage.paths import cache_folder

SPEECH = Path(__file__).parents[2] / "shared" / "speech"
MOST_COST = 0.1  # of real time


@dataclass(frozen=True)
class Trial:
    set: str
    file: Path
    expected: str | None
    choices: tuple[str, ...]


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


def load_trials(folder: Path) -> list[Trial]:
    """The listed trials, and `offlist`: the child set with the spoken word taken out of the choices."""
    with (folder / "trials.tsv").open(encoding="utf-8", newline="") as file:
        trials = [
            Trial(row["set"], folder / row["file"], row["expected"] or None, tuple(row["choices"].split(",")))
            for row in csv.DictReader(file, delimiter="\t")
        ]
    return trials + [
        Trial("offlist", trial.file, None, tuple(word for word in trial.choices if word != trial.expected))
        for trial in trials
        if trial.set == "child"
    ]


def hear(recogniser: Recogniser, trial: Trial, samples: Samples) -> Verdict:
    settings = Settings.of(mode="car" if trial.set.endswith("-road") else "home")
    return judge_samples(recogniser, question(trial.choices, strict=settings.strict_hearing), samples)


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

    def hear(self, trial: Trial, samples: Samples) -> Verdict:
        words = [*trial.choices, "stop"]
        kaldi = self._new(self._model, RATE, json.dumps([*words, "[unk]"]))
        kaldi.AcceptWaveform((np.pad(samples, RATE * 3 // 10) * 32767).astype(np.int16).tobytes())
        named = [word for word in json.loads(kaldi.FinalResult())["text"].split() if word in words]
        return Verdict("accepted", "answer", named[-1]) if named else Verdict("ignored", "chatter")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--speech", type=Path, default=SPEECH, help="the folder that holds trials.tsv")
    parser.add_argument("--sets", default=",".join(TARGETS))
    parser.add_argument("--no-stock", action="store_true")
    options = parser.parse_args()
    if not (options.speech / "trials.tsv").is_file():
        parser.error(f"{options.speech} holds no trials.tsv. Name the recordings' folder with --speech.")
    every = load_trials(options.speech)
    if unknown := set(options.sets.split(",")) - ({trial.set for trial in every} & set(TARGETS)):
        parser.error(f"there is no set {', '.join(sorted(unknown))}. Choose from {', '.join(TARGETS)}.")
    recogniser = Recogniser(RECOGNISER_FOLDER, cache_folder())
    stock = None if options.no_stock else Stock()

    print("Per cent: accepted and right / right, counting asked back / accepted and wrong / asked back\n")
    print(
        "| Set | Trials | Voice Games | Target | Met | Stock grammar | CPU / real time |\n" + "|---" * 7 + "|"
    )
    met, work, sound = True, 0.0, 0.0
    for name in options.sets.split(","):
        trials = [trial for trial in every if trial.set == name]
        pairs = [(trial, read_recording(trial.file)) for trial in trials]
        expected = [trial.expected for trial in trials]
        started = time.process_time()
        ours = score(expected, [hear(recogniser, *pair) for pair in pairs])
        spent, seconds = time.process_time() - started, sum(len(samples) for _, samples in pairs) / RATE
        theirs = score(expected, [stock.hear(*pair) for pair in pairs]) if stock else "not run"
        meets = ours.meets(TARGETS[name])
        cells = (
            name,
            len(trials),
            ours,
            TARGETS[name],
            "yes" if meets else "NO",
            theirs,
            f"{spent / seconds:.3f}",
        )
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
        met, work, sound = met and meets, work + spent, sound + seconds
    print(f"\nHearing cost {work / sound:.3f} of real time over {sound:.0f} s (at most {MOST_COST}).")
    return 0 if met and work / sound <= MOST_COST else 1


if __name__ == "__main__":
    sys.exit(main())
