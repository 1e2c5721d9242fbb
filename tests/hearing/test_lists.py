"""Lists that are said aloud, through the real ear and the host."""

import numpy as np
import pytest

from tests.support.lists import THINGS, answer_aloud, shopping
from tests.support.voices import RATE, pause, speak

LONG = (*THINGS, "robot", "banana", "dolphin", "pillow", "trumpet", "wizard")


def said(*parts):
    """Words, and pauses in seconds."""
    sounds = (speak(part, "rms", 1.1) if isinstance(part, str) else pause(part) for part in (1, *parts))
    return np.concatenate(list(sounds))


def test_a_long_list_and_its_new_thing_are_taken_in_one_breath(recogniser):
    table = shopping(LONG)
    sound = said(f"We went to market and we bought an {' and a '.join(LONG)} and a crocodile.")
    assert len(sound) > 11 * RATE
    assert answer_aloud(table, recogniser, sound)[0] == "taken"
    assert table.all.facts("added")[-1]["picture"] == "crocodile"


def test_the_host_waits_through_pauses_and_a_correction_and_for_the_new_thing(recogniser):
    table = shopping()
    sound = said(
        "An apple, and a",
        2,
        "tractor.",
        3,
        "A banana.",
        1.5,
        "No, ice cream.",
        1,
        "Penguin, sofa.",
        0.8,
        "A robot.",
    )
    outcome, seconds = answer_aloud(table, recogniser, sound)
    assert outcome == "taken" and seconds > len(sound) / RATE - 0.2
    assert table.ask["items"][-1] == "robot"


@pytest.mark.parametrize("second", ["a banana, ", ""])
def test_a_wrong_or_missing_thing_is_noticed(recogniser, second):
    table = shopping()
    sound = said(f"An apple, {second}an ice cream, a penguin and a sofa.")
    assert answer_aloud(table, recogniser, sound)[0] == "queried"
    assert (table.match.public.said, table.match.public.slips) == (1, 0)


def test_talk_after_a_clue_is_no_slip(recogniser):
    table = shopping()
    table.say("apple, banana")
    answer_aloud(table, recogniser, said("Mummy, he is sitting on my side again."))
    assert table.match.public.slips == 0
