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
    listener.gate.was_own_voice = lambda *_: own_voice
    ear.events = [Verdict("unsure", "command", command)]
    quiet = np.zeros(800, np.float32)
    assert [verdict.outcome for verdict in listener.feed(Block(quiet, quiet, False))] == [outcome]


@pytest.mark.parametrize(
    ("command", "outcome", "kept"),
    [("stop", "accepted", True), ("stop", "unsure", False), ("pause", "accepted", False)],
)
def test_only_a_plain_stop_is_believed_while_the_echo_changes(command, outcome, kept):
    listener = Listener(ear := ToldEar())
    speech = np.random.default_rng(0).normal(0, 0.1, 32000).astype(np.float32)
    listener.feed(Block(0 * speech, speech, True))
    listener.gate.canceller.steady_for = 0
    ear.events = [verdict := Verdict(outcome, "command", command)]
    quiet = np.zeros(3200, np.float32)
    assert (listener.feed(Block(quiet, quiet, False)) == [verdict]) == kept
