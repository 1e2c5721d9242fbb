"""The state machine's table, and the host under any run of events."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.table import LANGUAGE, RULE_SETS, Table, seatable
from voice_games.host import effects, events, machine, states
from voice_games.host.commands.table import COMMANDS
from voice_games.settings.model import MODES
from voice_games.understanding.expectation import Verdict

WORDS = [
    *(phrases[0] for phrases in LANGUAGE.lexicon.commands.values()),
    "yes",
    "no",
    "blah",
    "ball or fish",
    "not that",
]


def test_every_state_handles_or_knowingly_ignores_whatever_can_reach_it():
    from_outside = {row.trigger for row in machine.TABLE} - {
        "start",
        "next",
        "spoken",
        "silence",
        "forgotten",
    }
    for state in set(machine.ENTRIES) - {states.Starting, states.MovingOn}:
        handled = {row.trigger for row in machine.TABLE if state in row.states}
        assert from_outside <= handled | set(machine.IGNORED[state]), state
        assert not handled & set(machine.IGNORED[state]), state


def test_every_command_that_can_be_heard_has_a_handler():
    by_the_table = {"stop", "wake", "not_you"}
    assert set(LANGUAGE.lexicon.commands) - by_the_table == {*COMMANDS, *LANGUAGE.remarks}


def test_a_handler_cannot_make_a_move_that_its_row_does_not_list(monkeypatch):
    rows = [row._replace(leads_to=()) if row.trigger == "stop" else row for row in machine.TABLE]
    monkeypatch.setattr(machine, "TABLE", rows)
    with pytest.raises(LookupError, match="Asking to Asleep on stop"):
        Table().say("stop")


def act(table, action, number):
    heard = table.expectation
    options = [*heard.answers, *heard.barred] or ["nothing"]
    option = options[number % len(options)]
    if action == "answer":
        table.say(option)
    elif action == "words":
        table.say(WORDS[number % len(WORDS)])
    elif action == "unsure" and heard.answers:
        table.mumble(option)
    elif action == "unsure command" and len(heard.commands) > 3:
        table.mumble(heard.commands[number % len(heard.commands)], "command")
    elif action == "speak":
        table.speak(min(number % 4, len(table._unspoken)) or None)
    elif action == "wait":
        table.wait(number % 15)
    elif action == "talk":
        table.begin_talking()
        table.wait(number % 3)
        table.hear(Verdict("ignored", ("chatter", "miss")[number % 2]))
    elif action == "event":
        table.send((events.Pressed, events.DeviceLost, events.DeviceBack, events.SaveFailed)[number % 4]())


ACTIONS = [
    "answer",
    "answer",
    "answer",
    "words",
    "words",
    "speak",
    "speak",
    "wait",
    "unsure",
    "unsure command",
    "talk",
    "event",
]


@settings(max_examples=100)
@given(
    way=st.sampled_from([(None, None), *RULE_SETS]),
    count=st.integers(0, 3),
    mode=st.sampled_from(list(MODES)),
    answer_by=st.sampled_from(["words", "words", "yes-no", "switch"]),
    instant=st.booleans(),
    chance=st.randoms(use_true_random=True),
)
def test_no_run_of_events_breaks_the_host_or_leaves_it_stuck(way, count, mode, answer_by, instant, chance):
    table = Table(*way, seatable(*way, count), chance.randrange(100), mode=mode, answer_by=answer_by)
    table.instant = instant
    for _ in range(80):
        act(table, chance.choice(ACTIONS), chance.randrange(1000))
    saves = [effect.game for effect in table.effects if isinstance(effect, effects.Save) and effect.game]
    assert all(Table.resumed(saved).all.text for saved in saves[-2:])
    table.instant = True
    table.send(events.DeviceBack())
    table.say("stop")
    assert table.host.state in ("asleep", "gone")
    assert table.say("let's play").of("ask") or table.host.state == "gone"
