import numpy as np
import pytest

from tests.support.stand_ins import ToldEar
from voice_games.audio.transport import Block
from voice_games.hearing.listener import Listener
from voice_games.understanding.expectation import Verdict


@pytest.mark.parametrize(
    ("command", "over_the_host", "own_voice", "outcome"),
    [
        ("stop", True, False, "accepted"),
        ("stop", False, False, "unsure"),
        ("stop", True, True, "ignored"),
        ("pause", True, False, "unsure"),
    ],
)
def test_a_doubtful_stop_is_obeyed_only_over_the_host(command, over_the_host, own_voice, outcome):
    listener = Listener(ear := ToldEar())
    listener.gate.spoke_within = lambda _: over_the_host
    listener.gate.was_own_voice = lambda _: own_voice
    ear.events = [Verdict("unsure", "command", command)]
    quiet = np.zeros(800, np.float32)
    assert [verdict.outcome for verdict in listener.feed(Block(quiet, quiet, False))] == [outcome]
