"""Ranked transcripts to verdicts, with no sound."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from tests.hearing.questions import ASLEEP, GUESS, two_places
from voice_games.hearing.judge import Judge
from voice_games.hearing.recogniser import Transcript
from voice_games.language.expectation import Expectation, Verdict


def weigh(scores: dict[str, float], expectation: Expectation = GUESS, voice: float = 1.0) -> Verdict:
    return Judge(expectation).weigh([Transcript(*each) for each in scores.items()], voice, False).verdict


def test_l10_two_close_answers_are_asked_back() -> None:
    assert weigh({"pig": 0, "fish": -1}) == Verdict("unsure", "answer", "pig")
    assert weigh({"pig": 0, "fish": -6}).outcome == "accepted"


def test_a_mistake_that_costs_nothing_is_risked() -> None:
    faint = {"wall": 0.0, "ball": -5.0}
    assert weigh(faint).outcome == "unsure"
    assert weigh(faint, replace(GUESS, stakes="free")).outcome == "accepted"


def test_a_noisy_cabin_asks_more_of_a_command() -> None:
    scores = {"skip": 0.0, "ship": -1.0}
    assert weigh(scores).outcome == "accepted"
    assert weigh(scores, replace(GUESS, strict=True)).outcome == "unsure"


def test_a_likely_denial_is_not_taken_for_the_answer() -> None:
    assert weigh({"not the fish": 0, "the fish": -1}) == Verdict("ignored", "denial")


def test_an_answer_amid_strange_words_is_only_asked_back() -> None:
    assert weigh({"we had fish after school": 0}).outcome == "unsure"


def test_a_doubtful_follow_up_is_left_for_its_own_question() -> None:
    scores = {"swing it's the pig": 0.0, "swing it's the fish": -0.2}
    assert weigh(scores, two_places("pond", "swing")) == Verdict("accepted", "answer", "swing")


def test_a_cough_is_no_miss() -> None:
    assert weigh({"cup": 0}).meaning == "miss"
    assert weigh({"cup": 0}, voice=0.4).meaning == "chatter"


@given(
    st.dictionaries(st.sampled_from(["let's play", "let's", "play", "plate", "", "stop"]), st.floats(-9, 0))
)
def test_a_sleeping_host_never_asks_back(scores: dict[str, float]) -> None:
    assert weigh(scores, ASLEEP) in (Verdict("accepted", "command", "wake"), Verdict("ignored", "chatter"))


def test_an_answer_inside_another_word_is_not_taken() -> None:
    assert weigh({"guinea": 0, "big pig": -0.5, "the pig": -3}).outcome == "unsure"
