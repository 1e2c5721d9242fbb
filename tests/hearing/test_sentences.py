"""Sentences through the real Vosk and Moonshine."""

from concurrent.futures import Executor, Future
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from tests.support.table import LANGUAGE, Table
from tests.support.voices import pause, speak
from tests.talk.stages import stage
from voice_games.hearing.conditions import Conditions
from voice_games.hearing.ear import Began, Ear
from voice_games.hearing.grammar import Decoding
from voice_games.hearing.recogniser import Transcript
from voice_games.hearing.sentences import Check, is_worth_checking
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.matcher import CHATTER

ROLL = Verdict("accepted", "answer", "roll")
SICK = Verdict("accepted", "command", "sick")
SENTENCE = "I think I'm going to be sick."


class HeldWorker(Executor):
    """Does its work only when told to."""

    def __init__(self):
        self.jobs = []

    def submit(self, work):
        self.jobs.append((future := Future(), work))
        return future

    def work(self):
        for future, work in self.jobs:
            future.set_result(work())


@pytest.fixture(scope="module")
def asked():
    return stage("dog", "roll").expectation


def said(text):
    return np.concatenate([pause(0.45), speak(text, "john", 1.15), pause(0.3)])


def hearing(recogniser, expectation):
    """An ear that has just heard a sentence, its worker, and its events so far."""
    ear = Ear(recogniser, LANGUAGE, worker=(worker := HeldWorker()))
    ear.expect(expectation)
    assert len(worker.jobs) == 1  # the decoder is built ahead
    worker.work()
    worker.jobs.clear()
    return ear, worker, ear.feed(np.concatenate([said(SENTENCE), pause(0.5)]))


@pytest.mark.parametrize(
    ("text", "vosk", "meant"),
    [
        (SENTENCE, ROLL, SICK),
        (SENTENCE, CHATTER, SICK),
        ("The plumber is coming on Friday.", ROLL, CHATTER),
        ("Roll the dice please.", ROLL, ROLL),
    ],
)
def test_a_sentence_is_taken_for_what_it_says_whatever_vosk_made_of_it(recogniser, asked, text, vosk, meant):
    heard = [Transcript(vosk.answer or "", 0.0)]
    assert Check(vosk, heard, said(text), Decoding(asked, recogniser, LANGUAGE)).run() == meant


def test_a_picture_that_only_vosk_finds_in_a_sentence_is_asked_back(recogniser):
    guess = stage("dog", "guess").expectation
    spoon = Verdict("accepted", "answer", "spoon")
    heard = [Transcript("we are going home soon", 0.0), Transcript("we are going home spoon", -1.0)]
    talk = said("The plumber is coming on Friday.")
    assert Check(spoon, heard, talk, Decoding(guess, recogniser, LANGUAGE)).run().outcome == "unsure"


@pytest.mark.parametrize("text", ["I left my keys on the go kart.", "The bus is nearly ready to leave."])
def test_talk_with_a_way_to_roll_in_it_is_not_a_roll(recogniser, asked, text):
    heard = [Transcript("my go", 0.0)]
    assert Check(ROLL, heard, said(text), Decoding(asked, recogniser, LANGUAGE)).run() != ROLL


@pytest.mark.parametrize(("text", "checked"), [("it's my go", True), ("roll the dice", False)])
def test_a_plain_roll_in_other_words_is_heard_again(asked, text, checked):
    utterance = SimpleNamespace(length=90, conditions=Conditions)
    assert is_worth_checking(ROLL, True, [Transcript(text, 0.0)], utterance, asked) == checked


def voted(recogniser, monkeypatch, expectation, vosk, heard, written):
    """The verdict, had the two recognisers given these texts and scores."""
    heard, written = ([Transcript(*each) for each in texts.items()] for texts in (heard, written))
    monkeypatch.setattr(Check, "_transcribe", lambda _: written)
    return Check(vosk, heard, pause(1), Decoding(expectation, recogniser, LANGUAGE)).run()


def test_a_question_about_the_animal_needs_less_than_half_of_the_vote(recogniser, monkeypatch):
    heard, written = {"is it": 0}, {"is it funny": 0, "is it furry": -1}
    verdict = voted(recogniser, monkeypatch, Table("animal").expectation, CHATTER, heard, written)
    assert (verdict.outcome, verdict.answer) == ("accepted", "has it got fur")


@pytest.mark.parametrize(("also", "kept"), [("i feel sick", SICK), ("i feel thick", CHATTER)])
def test_a_command_stands_if_moonshine_has_it_whole_at_all(recogniser, monkeypatch, asked, also, kept):
    heard, written = {"i feel stick": 0, "i feel sick": -3}, {"i will pick": 0, also: -8}
    assert voted(recogniser, monkeypatch, asked, SICK, heard, written) == kept


@pytest.mark.parametrize(("behind", "outcome"), [(0.5, "unsure"), (5, "accepted")])
def test_a_roll_is_asked_back_if_other_talk_fits_as_well(recogniser, monkeypatch, asked, behind, outcome):
    written = {"let's go go": 0, "let's go home": -behind}
    assert voted(recogniser, monkeypatch, asked, ROLL, {"let's go": 0}, written).outcome == outcome


def test_roll_itself_needs_only_to_be_among_moonshines_sentences(recogniser, monkeypatch, asked):
    written = {"real on the dice": 0, "roll the dice": -2}
    assert voted(recogniser, monkeypatch, asked, ROLL, {"roll the dice": 0}, written) == ROLL


def test_listening_goes_on_while_the_worker_hears_a_sentence(recogniser, asked):
    ear, worker, events = hearing(recogniser, asked)
    assert (events, len(worker.jobs)) == ([Began()], 1)
    worker.work()
    assert ear.feed(pause(0.1)) == [SICK]


def test_a_verdict_for_an_earlier_question_is_not_given(recogniser, asked):
    ear, worker, _ = hearing(recogniser, asked)
    worker.work()
    ear.expect(replace(asked, commands=("stop",), secret=True))
    [verdict] = ear.feed(pause(0.1))
    assert verdict != SICK


def test_a_secret_is_never_written_out(recogniser, asked):
    _, worker, events = hearing(recogniser, replace(asked, secret=True))
    assert not worker.jobs and isinstance(events[-1], Verdict)
