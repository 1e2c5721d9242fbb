"""First names through the ear, in synthetic voices: how many are right at the first try, and within two.

    python -m benchmarks.names [--names 100] [--tuning] [--announced]

A name that is heard wrongly is ruled out for the second try, as when a child says "no". A third of the list
is set aside for tuning, and is measured only with --tuning.
"""

import argparse
import random
import zlib
from dataclasses import replace

from tests.support.voices import RECOGNISER_FOLDER, speak
from tests.understanding.occasions import LANGUAGE, OCCASIONS
from voice_games.hearing.recogniser import Recogniser
from voice_games.hearing.recording import judge_samples
from voice_games.storage.paths import cache_folder

VOICES = ("john", "cori", "slt", "rms", "ljspeech", "awb")
PITCHES = (1.0, 1.15)
ASKED = ("I'm {}.", "{}.", "My name is {}.")
ANNOUNCED = ("Call me {}.", "My name is {}.", "{} wants to play.")


def sample(count: int, tuning: bool) -> list[tuple[str, ...]]:
    groups = [
        each for each in LANGUAGE.first_names.groups if (zlib.crc32(each[0].encode()) % 3 == 0) == tuning
    ]
    return random.Random(0).sample(groups, count)


def tries_needed(
    recogniser: Recogniser, number: int, alike: tuple[str, ...], announced: bool
) -> tuple[int, str]:
    """1 or 2, or 0 if neither was right; and what was heard instead."""
    expectation = replace(OCCASIONS["roll"], players={}) if announced else OCCASIONS["piece"]
    wordings = ANNOUNCED if announced else ASKED
    voice, pitch = VOICES[number % len(VOICES)], PITCHES[number // len(VOICES) % len(PITCHES)]
    heard = []
    for attempt in (1, 2):
        text = wordings[(number // 12 + attempt) % len(wordings)].format(alike[0])
        verdict = judge_samples(recogniser, expectation, speak(text, voice, pitch))
        names = verdict.names if verdict.outcome == "accepted" else ()
        if len(names) == 1 and names[0] in alike:
            return attempt, ", ".join(heard)
        heard.append(f"{text} ({voice}) as {' '.join(names) or verdict.answer or verdict.meaning}")
        expectation = replace(expectation, not_names=names)
    return 0, ", ".join(heard)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--names", type=int, default=100)
    parser.add_argument("--tuning", action="store_true", help="use the names that are set aside for tuning")
    parser.add_argument("--announced", action="store_true", help="in mid-game, when no name was asked for")
    options = parser.parse_args()
    recogniser = Recogniser(RECOGNISER_FOLDER, cache_folder())
    needed = []
    for number, alike in enumerate(sample(options.names, options.tuning)):
        tries, heard = tries_needed(recogniser, number, alike, options.announced)
        needed.append(tries)
        if tries != 1:
            print("second try:" if tries else "missed:    ", heard, flush=True)
    print(
        f"Of {len(needed)} names, {needed.count(1)} at the first try and {sum(map(bool, needed))} within two."
    )


if __name__ == "__main__":
    main()
