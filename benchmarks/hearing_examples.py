"""What a child's own examples are worth: the same digits heard without them and with them.

    python -m benchmarks.hearing_examples [--speech FOLDER] [--sets car,bedroom] [--tuning]

The words come from `repeats`, beside the speech folder. The examples are one of each word from the child's
other sentences, in the same scene, and all ten digits are on offer. In `offlist` the spoken word is not.
In `own sounds` each digit has been taught as the child's word for a picture.
The exit status is 1 if examples do not spare 40 % of the answers that were not taken, or add wrong ones.
"""

import csv
import sys
from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from benchmarks.hearing_recordings import parser_for, score
from benchmarks.hearing_scenes import SCENES, Stage
from tests.hearing.questions import PICTURES
from tests.support.voices import RECOGNISER_FOLDER
from voice_games.audio.samples import Samples
from voice_games.cli.hear import Player, question
from voice_games.hearing.recogniser import Recogniser
from voice_games.hearing.recording import read_recording
from voice_games.storage.paths import cache_folder
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.language import Language

DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_STANDS_FOR = dict(zip(DIGITS, PICTURES, strict=False))
_LAST_TUNING_CHILD = "0104"
_LEAST_SPARED = 0.4


@dataclass(frozen=True)
class Word:
    child: str
    sentence: str
    word: str
    samples: Samples


def load_words(shared: Path, scene: str, tuning: bool) -> list[Word]:
    stage = Stage(shared / "acoustics", tuning)
    with (shared / "repeats" / "words.tsv").open(encoding="utf-8", newline="") as file:
        return [
            Word(
                row["child"],
                row["sentence"],
                row["word"],
                stage.place(read_recording(shared / "repeats" / row["file"]), SCENES[scene]),
            )
            for row in csv.DictReader(file, delimiter="\t")
            if tuning == (row["child"] <= _LAST_TUNING_CHILD)
        ]


def compare(
    recogniser: Recogniser, words: list[Word], in_car: bool
) -> dict[str, list[tuple[str | None, Verdict, Verdict]]]:
    """For each kind of word: what was expected, and the verdicts before and after."""
    results = defaultdict(list)
    asked, stranger = question(DIGITS, strict=in_car), Player(recogniser, Language.load())
    pictures = question(list(_STANDS_FOR.values()), strict=in_car)
    for (child, sentence), said in groupby(words, lambda each: (each.child, each.sentence)):
        examples = {each.word: each for each in words if each.child == child and each.sentence != sentence}
        known, unclear = Player(recogniser, Language.load()), Player(recogniser, Language.load())
        for example in examples.values():
            known.teach(asked, example.word, example.samples)
            unclear.teach(pictures, _STANDS_FOR[example.word], example.samples)
        for each in said if examples else ():
            kind = "with an example" if each.word in examples else "with none"
            without_it = question([digit for digit in DIGITS if digit != each.word], strict=in_car)
            for name, expected, offer in ((kind, each.word, asked), ("offlist", None, without_it)):
                results[name].append((expected, *(p.judge(offer, each.samples) for p in (stranger, known))))
            if each.word in examples:
                heard = (player.judge(pictures, each.samples) for player in (stranger, unclear))
                results["own sounds"].append((_STANDS_FOR[each.word], *heard))
    return results


def main() -> int:
    options = parser_for(__doc__, ["car", "bedroom"]).parse_args()
    recogniser = Recogniser(RECOGNISER_FOLDER, cache_folder())
    print("Per cent: accepted and right / right, counting asked back / accepted and wrong / asked back\n")
    print("| Scene | Words | Trials | Without examples | With examples |\n" + "|---" * 5 + "|")
    met = True
    for scene in options.sets:
        words = load_words(options.speech.parent, scene, options.tuning)
        for kind, rows in sorted(compare(recogniser, words, SCENES[scene].in_car).items()):
            expected, *heard = zip(*rows, strict=True)
            before, after = (score(expected, verdicts) for verdicts in heard)
            print(f"| {scene} | {kind} | {len(rows)} | {before} | {after} |", flush=True)
            spared = 100 - after.accepted <= (100 - before.accepted) * (1 - _LEAST_SPARED)
            met = met and (kind == "own sounds" or after.wrong <= before.wrong)
            met = met and (kind != "with an example" or spared)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
