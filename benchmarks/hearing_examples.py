"""What a child's own examples are worth, when they were learnt in another room.

    python -m benchmarks.hearing_examples [--speech FOLDER] [--sets examples,none] [--tuning]

The words come from `repeats`, beside the speech folder, and all ten digits are on offer. Each is said in a
car with up to three examples from the child's other sentences in a bedroom, and then the other way round.
`none` has the same words and no examples. In `others` only other digits have examples, and in `offlist` the
word is not on offer. In `own-sounds` each digit was taught as the child's word for a picture.
The exit status is 1 if `examples` misses its target.
"""

import csv
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from benchmarks.hearing_recordings import Figures, parser_for, score
from benchmarks.hearing_scenes import SCENES, Stage
from tests.hearing.questions import PICTURES
from tests.support.voices import RECOGNISER_FOLDER
from voice_games.audio.samples import Samples
from voice_games.cli.hear import Player, question
from voice_games.hearing.examples import latest
from voice_games.hearing.recogniser import Recogniser
from voice_games.hearing.recording import read_recording
from voice_games.storage.paths import cache_folder
from voice_games.storage.voices import Example
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.language import Language

DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_STANDS_FOR = dict(zip(DIGITS, PICTURES, strict=False))
_LAST_TUNING_CHILD = "0104"
_TARGET = Figures(92, 92, 1.5, 100)


@dataclass(frozen=True, eq=False)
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


@cache
def learnt(recogniser: Recogniser, word: Word, answer: str) -> tuple[Example, ...]:
    player = Player(recogniser, Language.load())
    player.teach(question(DIGITS if answer in DIGITS else PICTURES), answer, word.samples)
    return player.examples.kept


def trials(
    recogniser: Recogniser, kind: str, said: Sequence[Word], earlier: Sequence[Word], in_car: bool
) -> Iterator[tuple[str | None, Verdict]]:
    """What was expected, and what was heard."""
    names = _STANDS_FOR if kind == "own-sounds" else dict(zip(DIGITS, DIGITS, strict=True))
    for word in said:
        lessons = [each for each in earlier if each.child == word.child and each.sentence != word.sentence]
        if lessons and any(each.word == word.word for each in lessons) != (kind == "others"):
            player, expected = Player(recogniser, Language.load()), names[word.word]
            for lesson in () if kind == "none" else lessons:
                player.examples.kept = latest(
                    player.examples.kept + learnt(recogniser, lesson, names[lesson.word])
                )
            choices = [name for name in names.values() if name != expected or kind != "offlist"]
            verdict = player.judge(question(choices, strict=in_car), word.samples)
            yield expected if expected in choices else None, verdict


def main() -> int:
    options = parser_for(__doc__, ["examples", "none", "others", "offlist", "own-sounds"]).parse_args()
    recogniser = Recogniser(RECOGNISER_FOLDER, cache_folder())
    car, bedroom = (load_words(options.speech.parent, scene, options.tuning) for scene in ("car", "bedroom"))
    print("Per cent: accepted and right / right, counting asked back / accepted and wrong / asked back\n")
    print("| Set | Trials | In a car | In a bedroom | Both |\n" + "|---" * 5 + "|")
    met = True
    for kind in options.sets:
        rows = (
            list(trials(recogniser, kind, car, bedroom, True)),
            list(trials(recogniser, kind, bedroom, car, False)),
        )
        figures = [score(*zip(*each, strict=True)) for each in (*rows, rows[0] + rows[1])]
        print(f"| {kind} | {2 * len(rows[0])} | {' | '.join(map(str, figures))} |", flush=True)
        met = met and (kind != "examples" or figures[-1].meets(_TARGET))
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
