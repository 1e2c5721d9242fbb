"""The games' own words in synthetic voices, pitched up towards a child's, in quiet and over road noise.

    python -m benchmarks.hearing_synthetic [--voices john,slt] [--groups carriers,commands] [--pitch 1.25]

It lists what was misheard, and how soon verdicts came. Synthetic voices are clearer than children: the
figures find words that clash, and do not predict play.
The exit status is 1 if the carriers' target is missed.
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.hearing_recordings import score
from tests.hearing.questions import ASLEEP, GUESS, PICTURES, PLACES, ROLL, YES_NO, any_of, two_places
from tests.support.voices import RATE, RECOGNISER_FOLDER, on_the_road, pause, speak
from voice_games.audio.samples import FRAME, Samples
from voice_games.hearing.ear import Ear
from voice_games.hearing.recogniser import Recogniser
from voice_games.hearing.recording import settle
from voice_games.storage.paths import cache_folder
from voice_games.understanding.expectation import Expectation, Verdict
from voice_games.understanding.language import Language

VOICES = "john,cori,slt"
LEAST_CARRIERS = 95  # per cent accepted at once, in quiet
_AUDIBLE = 0.004  # RMS
_LISTS = (
    ("robin", "owl", "parrot", "duck", "seagull", "puffin"),
    ("blue", "yellow", "green", "red"),
    (
        "snail",
        "sheep",
        "mushroom",
        "owl",
        "squirrel",
        "frog",
        "boat",
        "bridge",
        "swan",
        "horse",
        "dragon",
        "flag",
    ),
)


@dataclass(frozen=True)
class Line:
    text: str
    expected: str
    expectation: Expectation


def groups() -> dict[str, list[Line]]:
    lexicon = Language.load().lexicon
    return {
        "pictures": [Line(f"{word}.", word, GUESS) for word in PICTURES],
        "carriers": [Line(f"I think it's the {word}.", word, GUESS) for word in PICTURES],
        "places": [
            Line(f"The {word}.", word, two_places(word, PLACES[at - 1])) for at, word in enumerate(PLACES)
        ],
        "pieces": [Line(f"{word}.", word, any_of(words)) for words in _LISTS for word in words],
        "short": [
            *(Line(text, "yes", YES_NO) for text in ("Yes.", "Yeah.", "Yes please.")),
            *(Line(text, "no", YES_NO) for text in ("No.", "Nope.", "No it's not.")),
            *(Line(text, "roll", ROLL) for text in ("Roll!", "Roll the dice.", "Go!")),
            Line("Let's play.", "wake", ASLEEP),
        ],
        "commands": [
            Line(_command(name), name, GUESS)
            for name in GUESS.commands
            if name in lexicon.plain and name != "play"
        ],
    }


def _command(name: str) -> str:
    sentences = {"under": "What's under the swing?", "leave": "Sam's not playing."}
    return sentences.get(name, f"{Language.load().lexicon.plain[name][0]}.")


def listen(recogniser: Recogniser, line: Line, speech: Samples, *, road: bool) -> tuple[Verdict, float]:
    """The verdict, and its delay after the last audible frame in milliseconds of sound and of work."""
    sound = (
        on_the_road(np.concatenate([pause(0.5), speech, pause(0.3)]))
        if road
        else np.concatenate([pause(1), speech, pause(0.8)])
    )
    levels = speech[: len(speech) // FRAME * FRAME].reshape(-1, FRAME).std(axis=1)
    end = RATE + (np.flatnonzero(levels > _AUDIBLE)[-1] + 1) * FRAME
    ear = Ear(recogniser, Language.load())
    ear.expect(replace(line.expectation, strict=road))
    heard, delay, busy_until = [], float("inf"), 0.0
    for at in range(FRAME, len(sound) + 1, FRAME):
        started = time.process_time()
        verdicts = [event for event in ear.feed(sound[at - FRAME : at]) if isinstance(event, Verdict)]
        busy_until = max(busy_until, at / RATE) + time.process_time() - started
        heard += verdicts
        if any(verdict.outcome == "accepted" for verdict in verdicts):
            delay = 1000 * (busy_until - end / RATE)
    return settle([*heard, *(event for event in ear.finish() if isinstance(event, Verdict))]), delay


def _tally(counts: Counter[str]) -> Iterable[str]:
    return (f"  {count} x {what}" for what, count in counts.most_common())


def main() -> int:
    every = groups()
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--voices", default=VOICES)
    parser.add_argument("--groups", default=",".join(every))
    parser.add_argument("--pitch", type=float, default=1.25)
    options = parser.parse_args()
    if unknown := set(options.groups.split(",")) - set(every):
        parser.error(f"there is no group {', '.join(sorted(unknown))}. Choose from {', '.join(every)}.")
    recogniser = Recogniser(RECOGNISER_FOLDER, cache_folder())

    print(f"Synthetic voices ({options.voices}) at {options.pitch} times their pitch.")
    print("Per cent: accepted and right / right, counting asked back / accepted and wrong / asked back\n")
    print(
        "| Group | Trials | Quiet | Road | Delay in quiet, ms: median / 90th | On the road |\n"
        + "|---" * 6
        + "|"
    )
    slips: Counter[str] = Counter()
    met = True
    for name in options.groups.split(","):
        said = [
            (line, speak(line.text, voice, options.pitch))
            for line in every[name]
            for voice in options.voices.split(",")
        ]
        expected = [line.expected for line, _ in said]
        figures, delays = [], []
        for road in (False, True):
            results = [listen(recogniser, line, speech, road=road) for line, speech in said]
            figures.append(score(expected, [verdict for verdict, _ in results]))
            times = [delay for verdict, delay in results if verdict.outcome == "accepted"]
            delays.append("{:.0f} / {:.0f}".format(*np.percentile(times, [50, 90])) if times else "none")
            slips.update(
                f"{line.text} -> {verdict.outcome} {verdict.answer or verdict.meaning}{' (road)' * road}"
                for (line, _), (verdict, _) in zip(said, results, strict=True)
                if (verdict.outcome, verdict.answer) != ("accepted", line.expected)
            )
        print("| " + " | ".join(map(str, (name, len(said), *figures, *delays))) + " |", flush=True)
        met = met and (name != "carriers" or figures[0].accepted >= LEAST_CARRIERS)
    print("\nNot accepted at once:", *_tally(slips), sep="\n")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
