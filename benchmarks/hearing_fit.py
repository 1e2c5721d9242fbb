"""Fits the judge's weights on the speakers, rooms and noises that are for tuning, and cross-validates them.

    python -m benchmarks.hearing_fit [--speech FOLDER] [--cache FOLDER] [--write]

Each trial is decoded once, by every pass: eight minutes on two cores. Empty the cache when the passes change.
In the table, each trial is judged by weights that were fitted without its speaker and without its scene.
It takes the loudest utterance for the last, and has no transcriber, so it understates sentences.
"""

import pickle
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from unittest.mock import patch

import msgspec
import numpy as np
import tomlkit

from benchmarks.hearing_examples import DIGITS, load_words
from benchmarks.hearing_recordings import Trial, hear, load_trials, parser_for, score
from benchmarks.hearing_scenes import SCENES, Stage, staged
from tests.support.voices import RECOGNISER_FOLDER
from voice_games.cli.hear import question
from voice_games.hearing import sentences, thresholds
from voice_games.hearing.chances import WEIGHTS_FILE, Cues, Weights
from voice_games.hearing.interpreter import Interpreter
from voice_games.hearing.judge import Evidence, Judge
from voice_games.hearing.likeness import compare, features
from voice_games.hearing.recogniser import Recogniser
from voice_games.hearing.recording import settle
from voice_games.storage.paths import cache_folder
from voice_games.storage.voices import Example, Features
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.language import Language

_FOLDS = 3
_PENALTY = 2.0  # on the square of each weight but the bias


@dataclass(frozen=True)
class Case:
    trial: Trial
    scene: str
    fold: int  # a third of the speakers, who are listed in order
    child: str | None = None
    sentence: str | None = None
    heard: Sequence[Evidence] = ()  # of each utterance, the loudest last
    word: Features | None = None


@dataclass(frozen=True)
class Row:
    case: Case
    stage: str
    cues: list[Cues]
    said: int  # the place of the answer that was said, or -1 for none of them


def cases(speech: Path) -> Iterator[Case]:
    close, stage = load_trials(speech, tuning=True), Stage(speech.parent / "acoustics", tuning=True)
    scenes = list(SCENES)

    def listed(name: str) -> list[tuple[int, int, Trial]]:
        trials = [trial for trial in close if trial.set == name]
        return [(at, at * _FOLDS // len(trials), trial) for at, trial in enumerate(trials)]

    def placed(trial: Trial, scene: str, fold: int) -> Case:
        if scene in SCENES:
            trial = replace(
                trial, samples=stage.place(trial.samples, SCENES[scene]), in_car=SCENES[scene].in_car
            )
        return Case(trial, scene, fold)

    def asked_otherwise(trial: Trial, turn: int) -> Trial:
        return replace(trial, choices=(trial.choices, ("yes", "no"), ("roll",))[turn % 3])

    for scene in ("close", *scenes):
        yield from (placed(replace(trial, set=scene), scene, fold) for _, fold, trial in listed("child"))
    for at, fold, trial in listed("child"):
        others = trial.choices[1 - trial.choices.index(trial.expected) % 2 :: 2]
        offlist = replace(trial, set="offlist", choices=others, expected=None)
        yield from (placed(offlist, scene, fold) for scene in ("close", scenes[at % 6]))
        # The fewer the answers, the more easily any sound passes for one.
        few = (trial.expected, *others[: at % 2 * 2])
        yield placed(replace(trial, set="few choices", choices=few), scenes[(at + 3) % 6], fold)
    for scene in ("bedroom", "car"):
        words = load_words(speech.parent, scene, tuning=True)
        children = sorted({word.child for word in words})
        for word in words:
            trial = Trial("digits", word.samples, word.word, DIGITS, SCENES[scene].in_car)
            yield Case(
                trial, scene, children.index(word.child) * _FOLDS // len(children), word.child, word.sentence
            )
    for at, fold, trial in listed("child-sentence"):
        yield from (placed(trial, scene, fold) for scene in ("close", scenes[at % 6]))
    for at, fold, trial in listed("talk"):
        yield placed(asked_otherwise(trial, at // 12 + at), "close" if at % 2 else scenes[at // 2 % 6], fold)
    for at, fold, trial in listed("stray"):
        yield placed(asked_otherwise(trial, at), "close", fold)
        yield placed(asked_otherwise(trial, at + 1), scenes[at // 3 % 6], fold)
    yield from (placed(trial, scenes[at % 6], fold) for at, fold, trial in listed("yes-no") + listed("stop"))
    yield from (placed(trial, "close", fold) for _, fold, trial in listed("adult")[::3])
    backgrounds = staged([trial for _, _, trial in listed("talk")], stage)
    for at, trial in enumerate(backgrounds):
        yield from (placed(asked_otherwise(trial, turn), "close", at % _FOLDS) for turn in range(3))


@cache
def loaded_recogniser() -> Recogniser:
    return Recogniser(RECOGNISER_FOLDER, cache_folder())


def decode(trial: Trial) -> tuple[list[Evidence], Features | None]:
    """What every pass makes of each utterance that the ear finds, and the features of the loudest."""
    found, verdict, recogniser = {}, Interpreter.verdict, loaded_recogniser()

    def noting(words: Interpreter) -> Verdict:
        given, said = verdict(words), words._utterance
        found[said] = said.sound(), said.conditions(), words.transcripts, words._decoding
        return given

    def never(*_: object) -> bool:
        return False

    with patch.object(Interpreter, "verdict", noting), patch.object(sentences, "is_worth_checking", never):
        hear(recogniser, trial)
    utterances, heard = sorted(found, key=lambda each: each.loudest), []
    for sound, conditions, first, decoding in map(found.get, utterances):
        opinions = [first, decoding.second_opinion(sound)]
        heard.append(Evidence(opinions, conditions, {}, decoding.shortlisted(sound)))
    return heard, features(utterances[-1].word(), recogniser.models_folder) if utterances else None


def with_examples(every: Sequence[Case]) -> Iterator[Case]:
    """The digits again, with the child's examples from another room, and then as if they were own sounds."""
    digits = [case for case in every if case.child and case.word]
    for at, case in enumerate(digits):
        examples = defaultdict(list)
        for other in digits:
            if other.child == case.child and other.sentence != case.sentence and other.scene != case.scene:
                examples[other.trial.expected].append(Example(None, other.trial.expected, other.word))
        kept = [each for same in examples.values() for each in same[-thresholds.EXAMPLES_KEPT :]]
        likenesses, known = compare(case.word, kept), case.trial.expected in examples
        trial = replace(case.trial, set="digits with examples" if known else "digits with others' examples")
        yield replace(case, trial=trial, heard=[replace(case.heard[-1], likenesses=likenesses)])
        own = {
            answer: replace(each, nearest=msgspec.structs.replace(each.nearest, own=True))
            for answer, each in likenesses.items()
        }
        trial = replace(trial, set="own sounds" if known else "untaught sounds")
        unheard = Evidence([()], case.heard[-1].conditions, own)
        if known or at % 3 == 0:  # a player who has taught their sounds mostly uses them
            yield replace(case, trial=trial if known else replace(trial, expected=None), heard=[unheard])


@cache
def judge_for(choices: tuple[str, ...], in_car: bool) -> Judge:
    return Judge(question(choices, strict=in_car), Language.load())


def first_pass(evidence: Evidence) -> Evidence:
    return replace(evidence, opinions=evidence.opinions[:1], shortlisted=None)


def rows_of(case: Case) -> Iterator[Row]:
    trial = case.trial
    for whole in case.heard:
        players = whole is case.heard[-1] or trial.set == "child-sentence"
        for evidence in {each.stage: each for each in (first_pass(whole), whole)}.values():
            if cues := judge_for(trial.choices, trial.in_car).cues(evidence):
                said = list(cues).index(trial.expected) if players and trial.expected in cues else -1
                yield Row(case, evidence.stage, list(cues.values()), said)


class Fitter:
    """A conditional logit for each stage: one of the answers was said, or none, whose score is 0."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows, self._names = rows, list(rows[0].cues[0])
        self._cues = np.zeros((len(rows), max(len(row.cues) for row in rows) + 1, len(self._names)))
        for table, row in zip(self._cues, rows, strict=True):
            table[: len(row.cues)] = [list(each.values()) for each in row.cues]
        self._possible = self._cues[:, :, 0] > 0
        self._possible[:, -1] = True

    @cache  # noqa: B019
    def weights(self, without_fold: int | None = None, without_scene: str | None = None) -> Weights:
        stages = defaultdict(list)
        for at, row in enumerate(self._rows):
            if row.case.fold != without_fold and row.case.scene != without_scene:
                stages[row.stage].append(at)
        return {stage: self._fit(places) for stage, places in stages.items()}

    def _fit(self, places: list[int]) -> Cues:
        cues, possible = self._cues[places], self._possible[places]
        said = cues[np.arange(len(places)), [self._rows[at].said for at in places]]
        weights = np.zeros(len(self._names))
        penalty = np.array([0.01 if name == "bias" else _PENALTY for name in self._names])
        for _ in range(12):  # Newton's method, in steps of a limited size
            odds = np.exp(cues @ weights) * possible
            weighted = cues * (odds / odds.sum(axis=1, keepdims=True))[:, :, None]
            means = weighted.sum(axis=1)
            curvature = np.tensordot(weighted, cues, ((0, 1), (0, 1))) - means.T @ means + np.diag(penalty)
            step = np.linalg.solve(curvature, (said - means).sum(axis=0) - penalty * weights)
            weights += step / max(1, abs(step).max() / 2)
        return {
            name: round(float(weight), 2) for name, weight in zip(self._names, weights, strict=True) if weight
        }


def verdict_on(case: Case, weights: Weights) -> Verdict:
    """The passes are taken up in turn, as the ear would ask for them."""
    judge, verdicts = judge_for(case.trial.choices, case.trial.in_car), []
    for whole in case.heard:
        judgement = judge.weigh(evidence := first_pass(whole), weights)
        if not judgement.complete:
            if judgement.doubtful:
                judgement = judge.weigh(evidence := replace(evidence, opinions=whole.opinions), weights)
            if judgement.obscure:
                judgement = judge.weigh(replace(evidence, shortlisted=whole.shortlisted), weights)
        verdicts.append(judgement.verdict)
    return settle(verdicts)


def main() -> int:
    parser = parser_for(__doc__, ["all"])
    parser.add_argument("--cache", type=Path, default=cache_folder() / "hearing-fit")
    parser.add_argument("--write", action="store_true", help="replace the weights that the judge uses")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)
    every = list(cases(options.speech))
    # A decoder is slow to build, so trials with the same choices go together.
    order = sorted(range(len(every)), key=lambda at: every[at].trial.choices)
    missing = [at for at in order if not (options.cache / f"{at}.pickle").exists()]
    with ProcessPoolExecutor() as pool:
        decoded = pool.map(decode, (every[at].trial for at in missing), chunksize=20)
        for at, found in zip(missing, decoded, strict=True):
            (options.cache / f"{at}.pickle").write_bytes(pickle.dumps(found))
    for at, case in enumerate(every):
        heard, word = pickle.loads((options.cache / f"{at}.pickle").read_bytes())
        every[at] = replace(case, heard=heard, word=word)
    every += list(with_examples(every))
    fitter, results = Fitter([row for case in every for row in rows_of(case)]), defaultdict(list)
    for case in every:
        weights = fitter.weights(case.fold, case.scene)
        results[case.trial.set].append((case.trial.expected, verdict_on(case, weights)))
    print("Per cent: accepted and right / right, counting asked back / accepted and wrong / asked back\n")
    print("| Set | Trials | Cross-validated |\n|---|---|---|")
    for name, rows in results.items():
        print(f"| {name} | {len(rows)} | {score(*zip(*rows, strict=True))} |")
    text = "# Written by `python -m benchmarks.hearing_fit --write`. chances.py defines the cues.\n\n"
    print(text := text + tomlkit.dumps(fitter.weights()))
    if options.write:
        WEIGHTS_FILE.write_text(text, encoding="utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(main())
