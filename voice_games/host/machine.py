"""The conversation's states, as a table. The diagram in the docs is drawn from it."""

from collections.abc import Callable
from typing import NamedTuple

from transitions import Machine

STATES = (
    "starting",
    "speaking",  # a question is being put, and may be talked over
    "listening",
    "confirming",  # listening for a yes or a no
    "holding",  # an answer has been said back, and can be corrected until the reveal
    "narrating",  # between turns that the host plays itself
    "paused",
    "asleep",
    "unplugged",
    "leaving",
    "gone",
)
WAITING = ("listening", "confirming")
ASKING = ("speaking", *WAITING)
AWAKE = (*ASKING, "holding", "narrating")
_GOING_ON = ("starting", *AWAKE, "paused", "unplugged")


class Row(NamedTuple):
    trigger: str
    sources: tuple[str, ...]
    action: str
    dest: str | None = None  # with none the state stays, though the action may well fire a move
    when: str | None = None


# What happens to the host.
INPUTS = (
    Row("start", ("starting",), "begin"),
    Row("spoken", ("speaking",), "open_floor", "confirming", when="confirming"),
    Row("spoken", ("speaking",), "open_floor", "listening"),
    Row("spoken", ("holding",), "wait_for_correction"),
    Row("spoken", ("narrating",), "take_breath"),
    Row("spoken", ("leaving",), "quit", "gone"),
    Row("timeout", WAITING, "on_silence"),
    Row("timeout", ("holding",), "reveal"),
    Row("timeout", ("narrating",), "proceed"),
    Row("voice", ASKING, "on_voice"),
    Row("answer", ASKING, "on_answer"),
    Row("answer", ("holding",), "on_correction"),
    Row("answer", ("paused",), "carry_on"),
    Row("unsure", (*WAITING, "holding"), "on_unsure"),
    Row("several", (*ASKING, "holding"), "on_several"),
    Row("denial", WAITING, "on_chatter"),
    Row("denial", ("holding",), "ask_again"),
    Row("miss", WAITING, "on_miss"),
    Row("chatter", WAITING, "on_chatter"),
    Row("command", AWAKE, "on_command"),
    Row("command", ("paused",), "carry_on"),
    Row("command", ("asleep",), "wake"),
    Row("stop", (*AWAKE, "paused"), "fall_asleep", "asleep"),
    Row("stop", ("leaving",), "quit", "gone"),
    Row("press", ASKING, "on_press"),
    Row("press", ("paused",), "carry_on"),
    Row("press", ("asleep",), "wake"),
    Row("lost", AWAKE, "wait_for_device", "unplugged"),
    Row("lost", ("leaving",), "quit", "gone"),
    Row("back", ("unplugged", *AWAKE), "reconnect"),
)
# What the host decides to do.
MOVES = (
    Row("ask", (*_GOING_ON, "asleep"), "put_question", "speaking"),
    Row("hold", (*ASKING, "holding"), "say_back", "holding"),
    Row("narrate", _GOING_ON, "narrate", "narrating"),
    Row("pause", AWAKE, "fall_still", "paused"),
    Row("sleep", _GOING_ON, "fall_asleep", "asleep"),
    Row("leave", ("starting", *AWAKE), "narrate", "leaving"),
)

_HALF_HEARD = ("unsure", "denial", "miss", "chatter")
_HEARD = ("voice", "answer", "several", *_HALF_HEARD)
# Listed, so that an event which nobody thought about is an error and not a silence.
IGNORED = {
    "speaking": _HALF_HEARD,  # only a clear word is worth breaking off for
    "listening": (),
    "confirming": (),
    "holding": ("voice", "miss", "chatter", "press"),
    "narrating": (*_HEARD, "press"),
    "paused": ("spoken", "voice", "several", *_HALF_HEARD, "lost", "back"),
    "asleep": ("spoken", *_HEARD, "stop", "lost", "back"),
    "unplugged": ("spoken", *_HEARD, "command", "stop", "press", "lost"),
    "leaving": (*_HEARD, "command", "press", "back"),
    "gone": ("spoken", *_HEARD, "command", "stop", "press", "lost", "back"),
}


def build(find: Callable[[str], Callable[..., bool | None]]) -> Machine:
    """`find` gives the function for an action's or a condition's name."""
    machine = Machine(states=list(STATES), initial=STATES[0], queued=True, auto_transitions=False)
    for row in (*INPUTS, *MOVES):
        conditions = find(row.when) if row.when else None
        machine.add_transition(row.trigger, list(row.sources), row.dest, conditions, after=find(row.action))
    for state, triggers in IGNORED.items():
        for trigger in triggers:
            machine.add_transition(trigger, state, None)
    return machine


def diagram() -> str:
    """The changes of state, in Mermaid. The states in which the host is awake are drawn as one box."""
    lines = ["stateDiagram-v2", f"    [*] --> {STATES[0]}", "    state awake {"]
    lines += [*(f"        {state}" for state in AWAKE), "    }"]
    for row in (*INPUTS, *MOVES):
        whole = set(AWAKE) <= set(row.sources)
        sources = dict.fromkeys("awake" if whole and state in AWAKE else state for state in row.sources)
        label = f"{row.trigger} [{row.when}]" if row.when else row.trigger
        lines += [
            f"    {source} --> {row.dest}: {label}" for source in sources if row.dest not in (None, source)
        ]
    return "\n".join(lines)
