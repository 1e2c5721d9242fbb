"""Synthetic voices through the real detector and recogniser."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.hearing.questions import ASLEEP, GUESS, ROLL, YES_NO, two_places
from tests.support.table import Table
from tests.support.voices import MODELS, RATE, on_the_road, pause, road_noise, speak
from voice_games.audio.samples import Samples
from voice_games.cli.hear import Player
from voice_games.hearing import detector
from voice_games.hearing.detector import Detector
from voice_games.hearing.ear import Began, Ear
from voice_games.hearing.recogniser import Recogniser
from voice_games.hearing.recording import judge_samples
from voice_games.understanding.expectation import Expectation, Verdict
from voice_games.understanding.language import Language

PLACE = two_places("pond", "swing")
TALK = "We went to the shops this morning and then we had some lunch."


@pytest.fixture(autouse=True)
def _voices(models_folder: Path) -> None:
    """Fails plainly where the voices are missing."""


def said(*parts: str | float) -> Samples:
    """Speech and pauses, with quiet round them."""
    sounds = [speak(part, "john", 1.15) if isinstance(part, str) else pause(part) for part in parts]
    return np.concatenate([pause(0.5), *sounds, pause(0.6)])


def verdicts(recogniser: Recogniser, expectation: Expectation, sound: Samples) -> list[Verdict]:
    return Player(recogniser, Language.load()).hear(expectation, sound)


def timed(recogniser: Recogniser, expectation: Expectation, sound: Samples) -> list[tuple[float, Verdict]]:
    """Each verdict, with the seconds of sound that had been fed."""
    ear = Ear(recogniser, Language.load())
    ear.expect(expectation)
    return [
        ((at + 160) / RATE, event)
        for at in range(0, len(sound), 160)
        for event in ear.feed(sound[at : at + 160])
        if isinstance(event, Verdict)
    ]


def answer(key: str, follow_up: str | None = None) -> Verdict:
    return Verdict("accepted", "answer", key, follow_up=follow_up)


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("I think it's the ball.", "ball"),
        ("Is it a bunny?", "rabbit"),
        ("It's the pizza, I think.", "pizza"),
    ],
)
def test_a_wrapped_answer_is_heard(recogniser: Recogniser, text: str, key: str) -> None:
    assert judge_samples(recogniser, GUESS, said(text)) == answer(key)


@pytest.mark.parametrize("parts", [("Fish, no, monkey.",), ("Fish.", 1.0, "No, the monkey.")])
def test_a_correction_is_heard(recogniser: Recogniser, parts: tuple[str | float, ...]) -> None:
    assert judge_samples(recogniser, GUESS, said(*parts)) == answer("monkey")


def test_a_denial_is_heard(recogniser: Recogniser) -> None:
    assert judge_samples(recogniser, GUESS, said("It's not the fish, it's the ball.")) == answer("ball")
    assert verdicts(recogniser, GUESS, said("Not the fish.")) == [Verdict("ignored", "denial")]


@pytest.mark.parametrize("parts", [("Monkey or fish.",), ("Monkey.", 0.25, "Or the fish.")])
def test_two_answers_are_heard_as_several(recogniser: Recogniser, parts: tuple[str | float, ...]) -> None:
    assert judge_samples(recogniser, GUESS, said(*parts)) == Verdict("ignored", "several")


@pytest.mark.parametrize("start", ["I think it's the", "No"])
def test_an_unfinished_phrase_is_waited_for(recogniser: Recogniser, start: str) -> None:
    assert verdicts(recogniser, GUESS, said(start, 2.0, "banana.")) == [answer("banana")]


def test_a_hedge_is_not_taken_for_giving_up(recogniser: Recogniser) -> None:
    assert verdicts(recogniser, GUESS, said("I don't know", 0.3, "maybe the ball.")) == [answer("ball")]
    assert judge_samples(recogniser, GUESS, said("I don't know.")).answer == "dont_know"


def test_the_wait_has_an_end(recogniser: Recogniser) -> None:
    heard = timed(recogniser, GUESS, said("I think it's the", 3.0))
    assert [verdict.meaning for _, verdict in heard] == ["denial"]


@pytest.mark.parametrize(
    ("text", "key"), [("The first one.", "pond"), ("The other one.", "swing"), ("The wagon.", "wagon")]
)
def test_a_place_by_its_order_or_barred(recogniser: Recogniser, text: str, key: str) -> None:
    assert judge_samples(recogniser, PLACE, said(text)) == answer(key)


def test_place_and_guess_in_one_breath(recogniser: Recogniser) -> None:
    assert judge_samples(recogniser, PLACE, said("The swing, it's the monkey.")) == answer("swing", "monkey")


@pytest.mark.parametrize("sound", [road_noise(3, 0.1), pause(3), np.full(RATE, np.nan, np.float32)])
def test_noise_is_neither_an_answer_nor_a_miss(recogniser: Recogniser, sound: Samples) -> None:
    assert judge_samples(recogniser, ROLL, sound) == Verdict("ignored", "chatter")


def test_talk_is_ignored_and_an_answer_just_after_it_is_heard(recogniser: Recogniser) -> None:
    assert verdicts(recogniser, GUESS, said(TALK, 0.6, "Kangaroo.")) == [
        Verdict("ignored", "chatter"),
        answer("kangaroo"),
    ]


@pytest.mark.slow
def test_short_words_are_still_noticed_after_minutes_of_road_noise() -> None:
    detector, surest = Detector(MODELS), []
    for turn in range(30):
        sound = np.concatenate([pause(5), speak("Roll!", ("john", "slt")[turn % 2]), pause(0.5)])
        sound += road_noise(len(sound) / RATE + 1, 0.02, turn)[: len(sound)]
        surest.append(max(frame.voice for frame in detector.frames(sound)))
    assert min(surest) > 0.5


def test_a_word_after_silence_is_as_plain_whatever_was_said_before() -> None:
    def surest(before: str) -> float:
        detector = Detector(MODELS)
        list(detector.frames(np.resize(np.concatenate([speak(before), pause(4)]), 4 * RATE)))
        return max(frame.voice for frame in detector.frames(speak("Roll!", "slt")))

    assert surest(TALK[:20]) == surest("No.") > 0.7


def test_a_short_no_at_the_very_start_is_heard(recogniser: Recogniser) -> None:
    assert judge_samples(recogniser, YES_NO, speak("No.", "slt")) == answer("no")


def test_a_word_that_is_not_on_offer_is_a_miss(recogniser: Recogniser) -> None:
    assert judge_samples(recogniser, GUESS, said("Tomato.")) == Verdict("ignored", "miss", subject="tomato")


@pytest.mark.parametrize("sound", ["road", "faint", "offset"])
def test_an_answer_survives_a_poor_microphone(recogniser: Recogniser, sound: str) -> None:
    speech = said("Kangaroo.")
    spoilt = {"road": on_the_road(speech, 3), "faint": speech * 0.05, "offset": speech + 0.1}[sound]
    assert judge_samples(recogniser, replace(GUESS, strict=True), spoilt) == answer("kangaroo")


@pytest.mark.parametrize("text", ["Spoon.", "I think it's the ball.", "Stop."])
def test_a_whole_reply_ends_the_turn_at_the_first_gap(recogniser: Recogniser, text: str) -> None:
    sound = said(text)
    [(when, verdict)] = timed(recogniser, GUESS, sound)
    assert verdict.outcome == "accepted"
    assert when - (len(sound) / RATE - 0.6) <= 0.12  # seconds of sound, not of the clock


def test_the_rest_of_a_reply_does_not_answer_the_next_question(recogniser: Recogniser) -> None:
    heard = verdicts(recogniser, YES_NO, said("Yes.", 0.2, "Yes please."))
    assert [verdict for verdict in heard if verdict.outcome != "ignored"] == [answer("yes")]


def test_a_command_is_heard_with_its_subject(recogniser: Recogniser) -> None:
    verdict = judge_samples(recogniser, PLACE, said("What's under the swing?"))
    assert verdict == Verdict("accepted", "command", "under", subject="swing")


@pytest.mark.parametrize(
    ("text", "command", "subject"),
    [
        ("Sam's not playing.", "leave", "beagle"),
        ("Can we play the castle game?", "play", "castle game"),
    ],
)
def test_a_player_or_a_game_is_heard_by_name_in_a_real_game(
    recogniser: Recogniser, text: str, command: str, subject: str
) -> None:
    verdict = judge_samples(recogniser, Table().expectation, said(text))
    assert verdict == Verdict("accepted", "command", command, subject=subject)


@pytest.mark.parametrize(("text", "key"), [("There's three of us.", "three"), ("Four players.", "four")])
def test_the_number_of_players_is_heard_in_a_phrase(recogniser: Recogniser, text: str, key: str) -> None:
    table = Table(None, players=())
    table.say("dog")
    assert judge_samples(recogniser, table.expectation, said(text)) == answer(key)


def test_only_the_wake_phrase_wakes(recogniser: Recogniser) -> None:
    others = said("Stop.", 0.6, "Let's go.", 0.6, "Let's play football.", 0.6, "A nice plate.", 0.6, TALK)
    assert {verdict.outcome for verdict in verdicts(recogniser, ASLEEP, others)} == {"ignored"}
    assert judge_samples(recogniser, ASLEEP, said("Let's play.")).answer == "wake"


def test_any_voice_is_a_switch_but_noise_is_not(recogniser: Recogniser) -> None:
    switch = replace(YES_NO, any_sound=True)
    assert judge_samples(recogniser, switch, said("Baba.")).outcome == "accepted"
    assert judge_samples(recogniser, switch, said("Stop.")).answer == "stop"
    assert judge_samples(recogniser, switch, road_noise(2)).outcome == "ignored"


@pytest.mark.slow
def test_endless_talk_does_not_hold_an_utterance_open(recogniser: Recogniser) -> None:
    [(when, verdict)] = timed(recogniser, GUESS, said(*[TALK] * 5))
    assert when < 11 and verdict == Verdict("ignored", "chatter")


@pytest.mark.parametrize("parts", [("How do you play?",), ("How do you", 0.15, "play?")])
def test_a_question_that_begins_like_a_command_gets_one_reply(recogniser: Recogniser, parts) -> None:
    assert verdicts(recogniser, ROLL, said(*parts)) == [Verdict("accepted", "command", "rules")]


def test_an_utterance_under_way_is_judged_against_the_new_question(recogniser: Recogniser) -> None:
    sound, ear = said("I think it's the ball."), Ear(recogniser, Language.load())
    ear.expect(YES_NO)
    assert ear.feed(sound[:RATE]) == [Began()]
    ear.expect(GUESS)
    assert ear.feed(sound[RATE:]) == [answer("ball")]


def test_reset_drops_the_utterance(recogniser: Recogniser) -> None:
    ear = Ear(recogniser, Language.load())
    ear.expect(GUESS)
    assert ear.feed(said("Kangaroo.")[: RATE * 9 // 10]) == [Began()]
    ear.reset()
    after = ear.feed(said("Spoon."))
    assert [event for event in after if isinstance(event, Verdict) and event.answer] == [answer("spoon")]


@settings(max_examples=3)
@given(st.integers(1, 20_000))
def test_each_beginning_gets_one_verdict_whatever_the_block_size(recogniser: Recogniser, size: int) -> None:
    sound, ear = said("Pig.", 0.6, "Stop."), Ear(recogniser, Language.load())
    ear.expect(GUESS)
    events = [event for at in range(0, len(sound), size) for event in ear.feed(sound[at : at + size])]
    assert [*events, *ear.finish()] == [
        Began(),
        answer("pig"),
        Began(),
        Verdict("accepted", "command", "stop"),
    ]


@pytest.mark.parametrize("voice", ["slt", "rms"])
def test_asleep_the_detector_rests_in_a_faint_hum_and_a_soft_voice_still_wakes_it(
    recogniser, monkeypatch, voice
):
    ear, windows, hear = Ear(recogniser, Language.load()), [], detector._Silero.hear
    ear.expect(replace(ASLEEP, occasion="asleep"))
    ear.feed(road_noise(3, 0.004))
    monkeypatch.setattr(detector._Silero, "hear", lambda *args: windows.append(args) or hear(*args))
    assert ear.feed(road_noise(5, 0.004)) == windows == []
    call = np.concatenate([0.15 * speak("let's play", voice), pause(1)])
    assert ear.feed(call + road_noise(len(call) / RATE, 0.004))[-1].answer == "wake"


def test_the_swells_of_road_noise_do_not_prolong_a_word(recogniser: Recogniser) -> None:
    waits = []
    for seed, word in enumerate(["monkey", "fish", "pizza"]):
        speech = np.concatenate([pause(3), speak(word, "rms")])
        sound = np.concatenate([speech, pause(1)])
        sound += road_noise(len(sound) / RATE + 1, 0.02, seed)[: len(sound)]
        [(at, verdict)] = timed(recogniser, GUESS, sound)
        assert verdict == answer(word)
        waits.append(at - np.flatnonzero(abs(speech) > 0.01)[-1] / RATE)
    assert np.median(waits) < 0.2
