"""A game of Market with some things in the basket, and a list that is said to it aloud."""

import numpy as np

from tests.support.table import LANGUAGE, NAMES, Table
from voice_games.audio.samples import FRAME, HEARING_RATE
from voice_games.hearing.ear import Ear
from voice_games.understanding.expectation import Verdict

THINGS = ("apple", "tractor", "ice cream", "penguin", "sofa")
_BLOCK = 2 * FRAME


def shopping(things=THINGS, players=NAMES[:2], **options):
    """A table at which these have been bought, and the list is asked for."""
    table = Table("market", players=players, **options)
    for count in range(1, len(things) + 1):
        table.say(", ".join(things[:count]))
    assert (table.ask["kind"], table.ask["items"]) == ("list", list(things))
    return table


def answer_aloud(table, recogniser, sound):
    """What the host first speaks up about, and how many seconds into the sound.

    The list is "taken", "queried" with a clue or a slip, "asked again", or left "waiting".
    """
    ear, match = Ear(recogniser, LANGUAGE), table.match
    # The room goes on for a while after the last word.
    sound = np.concatenate([sound, *[sound[:HEARING_RATE]] * 3])
    for at in range(0, len(sound), _BLOCK):
        ear.expect(table.expectation)
        for event in ear.feed(sound[at : at + _BLOCK]):
            if isinstance(event, Verdict) and (reply := table.hear(event)).text:
                queried = match.public.slips or match.public.stuck
                outcome = "taken" if reply.facts("recalled") else "queried" if queried else "asked again"
                return outcome, at / HEARING_RATE
    return "waiting", len(sound) / HEARING_RATE
