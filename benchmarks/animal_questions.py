"""Children's questions about the animal: typed, and then in synthetic voices in a bedroom and a car.

    python -m benchmarks.animal_questions [--voices john,slt] [--every 2] [--questions FILE]

Each line of the list is a question, a tab, and the answer that it should be taken as. Tune on other
voices than these. The exit status is 1 if too few spoken questions are taken at the first try.
"""

import argparse
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from benchmarks.hearing_recordings import SPEECH
from benchmarks.hearing_scenes import SCENES, Stage
from tests.support.table import LANGUAGE, Table
from tests.support.voices import RECOGNISER_FOLDER, speak
from voice_games.cli.hear import Player
from voice_games.games.animal_facts import UNANSWERABLE, zoo
from voice_games.hearing.recogniser import Recogniser
from voice_games.hearing.recording import settle
from voice_games.storage.paths import cache_folder
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.matcher import match

LEAST_TAKEN = 85  # per cent
PITCH = 1.15  # towards a child's


def outcome(verdict: Verdict, meant: str) -> str:
    trait = zoo().traits.get(verdict.answer or "")
    answer = (trait and trait.animal) or verdict.answer
    if verdict.outcome == "accepted" and answer == meant:
        return "taken"
    if verdict.outcome == "accepted" and answer != UNANSWERABLE:
        return "mistaken"
    return "asked back" if verdict.outcome == "unsure" and answer == meant else "not taken"


def report(name: str, results: list[tuple[str, str, Verdict]]) -> float:
    """Prints the figures, and gives the share of the questions with an answer that were taken."""
    for text, meant, verdict in results:
        if (result := outcome(verdict, meant)) != "taken":
            print(f"    {result}: {text} -> {verdict.answer or verdict.meaning}")
    known = Counter(outcome(verdict, meant) for _, meant, verdict in results if meant != UNANSWERABLE)
    unknown = Counter(outcome(verdict, meant) for _, meant, verdict in results if meant == UNANSWERABLE)
    print(f"{name}: {dict(known)} of {known.total()}; with no answer: {dict(unknown)}", flush=True)
    return 100 * known["taken"] / known.total()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--voices", default="john,cori,slt", help="they take the questions in turn")
    parser.add_argument("--every", type=int, default=1, help="speak only one question in so many")
    parser.add_argument("--questions", type=Path, default=Path(__file__).with_suffix(".tsv"))
    parser.add_argument("--acoustics", type=Path, default=SPEECH.parent / "acoustics")
    options = parser.parse_args()
    rows = [line.split("\t") for line in options.questions.read_text(encoding="utf-8").splitlines()]
    expectation = Table("animal").expectation
    report("typed", [(text, meant, match(text, expectation, LANGUAGE)) for text, meant in rows])

    voices, stage = options.voices.split(","), Stage(options.acoustics)
    player, shares = Player(Recogniser(RECOGNISER_FOLDER, cache_folder()), LANGUAGE), []
    for name in ("bedroom", "car"):
        scene, results = SCENES[name], []
        for at, (text, meant) in enumerate(rows[:: options.every]):
            voice = voices[at % len(voices)]
            sound = stage.place(speak(text, voice, PITCH), scene)
            heard = player.hear(replace(expectation, strict=scene.in_car), sound)
            results.append((f"{text} ({voice})", meant, settle(heard)))
        shares.append(report(name, results))
    return int(min(shares) < LEAST_TAKEN)


if __name__ == "__main__":
    sys.exit(main())
