import pytest
from hypothesis import given
from hypothesis import strategies as st

from voice_games.cli.hear import question
from voice_games.understanding.expectation import Expectation
from voice_games.understanding.sounds_like import distance

PICTURES = "ball fish pear whale flower"


@pytest.mark.parametrize(
    ("choices", "transcript", "outcome", "answer"),
    [
        ("roll", "Role.", "accepted", "roll"),
        ("yes no", "Know.", "accepted", "no"),
        ("two four", "4.", "accepted", "four"),
        ("two four", "For.", "accepted", "four"),
        (PICTURES, "The bawl", "accepted", "ball"),
        (PICTURES, "THE BAWL!", "accepted", "ball"),
        (PICTURES, "I think it's the pair.", "accepted", "pear"),
        (PICTURES, "(music) Flour. [BLANK_AUDIO]", "accepted", "flower"),
        (PICTURES, "Fitch.", "unsure", "fish"),
        (PICTURES, "The bell.", "unsure", "ball"),
        ("coat fish", "Goat.", "unsure", "coat"),
        (PICTURES, "Can we just call it a day?", "ignored", None),
        ("pear pair", "Pare.", "unsure", "pair"),
        (PICTURES, "Not the bawl.", "ignored", None),
        (PICTURES, "Not the bawl, the fish.", "accepted", "fish"),
        (PICTURES, "Helicopter.", "ignored", None),
        (PICTURES, "We need to buy some flour at the shop later.", "ignored", None),
        (PICTURES, "Stop.", "accepted", "stop"),
        (PICTURES, "Stomp.", "unsure", "stop"),
    ],
)
def test_a_word_that_sounds_like_one_choice_is_taken_and_a_doubtful_one_is_asked_back(
    read, choices, transcript, outcome, answer
):
    verdict = read(transcript, question(choices.split()))
    assert (verdict.outcome, verdict.answer) == (outcome, answer)


def test_every_thing_in_a_list_is_read_by_its_sound(read):
    verdict = read("Pair, fish and flour.", Expectation({each: (each,) for each in PICTURES.split()}, most=3))
    assert (verdict.outcome, verdict.answer, verdict.more) == ("accepted", "pear", ("fish", "flower"))


@given(st.text(max_size=60))
def test_any_text_gives_a_choice_a_command_or_nothing(read, text):
    expectation = question(PICTURES.split())
    assert read(text, expectation).answer in (None, *expectation.answers, *expectation.commands)


@given(st.text("abdeflpt", max_size=6), st.text("abdeflpt", max_size=6))
def test_distance_is_a_symmetric_share_that_is_nothing_only_for_the_same_sounds(one, other):
    assert 0 <= distance(one, other) == distance(other, one) <= 1
    assert (distance(one, other) == 0) == (one == other)
