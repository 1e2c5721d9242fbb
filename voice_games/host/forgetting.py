"""Forgetting the family. The host says that it is done only once the disk has answered."""

from voice_games.games.questions import fact
from voice_games.host.context import Context
from voice_games.host.effects import Forget
from voice_games.host.states import Asleep, Awake, Forgetting, Leaving, State


def begin(ctx: Context) -> State:
    _forget(ctx, Forget())
    return Forgetting()


def finish(ctx: Context, state: Forgetting, complete: bool) -> State:
    if state.unplugged:
        return Asleep()
    return _say_goodbye(ctx, "forgotten-all" if complete else "forgotten-some")


def note_unplugged(*_: object) -> State:
    return Forgetting(unplugged=True)


def follow(ctx: Context, state: State) -> State:
    """Another running copy has forgotten the family, so this one must not go on knowing them."""
    _forget(ctx, Forget(stored=False))
    return _say_goodbye(ctx, "forgotten-elsewhere") if isinstance(state, Awake | Leaving) else Asleep()


def _forget(ctx: Context, effect: Forget) -> None:
    ctx.outbox.send(effect)
    for owner in (ctx.prefs, ctx.answering, ctx.party, ctx.speech, ctx.activity):
        owner.forget()


def _say_goodbye(ctx: Context, key: str) -> State:
    ctx.speech.remark(fact(key))
    return Leaving() if ctx.options.exits else Asleep()
