"""Repeating, helping, undoing, and small talk."""

from dataclasses import replace
from functools import partial

from voice_games.games.questions import PASS, Style, fact
from voice_games.host import expectations, journeys, prompts, resting, saving, scenes, turns, undo
from voice_games.host.activity import Stage
from voice_games.host.commands import choices
from voice_games.host.commands.call import SHORT_LIST, Command, CommandCall
from voice_games.host.states import Asking, Asleep, Holding, Offering, Paused, State, engaged
from voice_games.host.view import view_of
from voice_games.story.telling import STORY


def again(call: CommandCall) -> State:
    call.ctx.speech.repeat()
    return call.again("")


def advise(call: CommandCall) -> State:
    now = engaged(call.state)
    return call.tell(prompts.advice(call.ctx, now)) if now else rules(call)


def give_help(call: CommandCall) -> State:
    """Whoever asks for help also hears of what is never a question's answer."""
    ctx, now = call.ctx, engaged(call.state)
    if now is None or ctx.prefs.scans:
        return advise(call)
    told, match = [prompts.advice(ctx, now)], ctx.activity.match()
    in_game = match is not None and match.game is not STORY
    if in_game and ctx.prefs.settings.plain:
        told.append(fact("more-board"))
    elif call.kind == "game":
        told.append(fact("more-pictures"))
    elif (in_game or ctx.activity.menu) and not ctx.activity.journey:
        told.append(fact("more-to-try"))
    return call.tell(*told)


def name_options(call: CommandCall) -> State:
    """A short list is in the question itself."""
    return call.again() if 0 < call.choices <= SHORT_LIST else advise(call)


def rules(call: CommandCall) -> State:
    ctx, match = call.ctx, call.ctx.activity.match()
    games = ctx.activity.games
    game = ctx.language.titles.game(call.subject) or (games[0] if len(games) == 1 else None)
    if game is None:
        return call.tell(fact("about"))
    variant = match.variant if match and match.game is game else game.variants[0]
    ctx.speech.tell_from(game, fact(f"rules-{variant.name}"))
    return call.again()


def undo_last(call: CommandCall) -> State:
    ctx, match = call.ctx, call.ctx.activity.match()
    if isinstance(call.state, Holding):
        return call.say("undone")
    checking = ctx.activity.side_dialog and call.question and call.question.style is not Style.ECHO
    if checking or (match and undo.withdraw_request(ctx, match)) or undo.take_back(ctx):
        call.note("undone")
        return call.proceed()
    if journeys.choose_again(ctx):
        return call.proceed()
    if match is None or not match.history:
        return call.say("nothing-to-undo")
    amends = match.make_amends()
    ctx.speech.announce(amends)
    return call.proceed() if amends else call.say("move-stands")


def dont_know(call: CommandCall) -> State:
    if call.question:
        turns.pick(call.ctx, call.question)
    return call.proceed()


def you_choose(call: CommandCall) -> State:
    """A new thing for a list is picked at once. "I don't know" gets two to choose from."""
    if call.question and call.question.recital and not call.question.recital.left:
        turns.pick(call.ctx, replace(call.question, style=Style.CHOICE, default=None))
        return call.proceed()
    return dont_know(call)


def hint(call: CommandCall) -> State:
    ctx, style = call.ctx, call.question.style if call.question else None
    if style is Style.RIDDLE or (call.question and call.question.default == PASS):
        return dont_know(call)
    if style is Style.LIST:  # the clue is in the question by now
        return call.again()
    if (match := ctx.activity.match()) is None or style is not Style.GUESS:
        return advise(call)
    if not ctx.prefs.settings.hints:
        return call.say("hints-locked")
    clue = match.hint()
    ctx.speech.announce(clue)
    saving.save(ctx)
    return call.again() if clue else call.say("hints-none")


def narrow_down(call: CommandCall) -> State:
    """The child describes a picture in place of naming it."""
    if not isinstance(state := call.again(), Asking) or state.open.question.style is not Style.GUESS:
        return advise(call)
    question = state.open.question
    search = prompts.search(call.ctx, question)
    group = expectations.groups_of(view_of(call.ctx), question).get(call.subject or "", ())
    first = [picture for picture in group if picture in search.left] or group
    call.note("easier-described")
    return Offering(state.open, search.starting_with(first) if set(first) & set(question.choices) else search)


def comfort(call: CommandCall) -> State:
    call.ctx.party.wish(team=True)
    call.note("comfort")
    return call.again("")


def tell_a_story(call: CommandCall) -> State:
    return call.once_sure("change-story", partial(scenes.plan_story, call.ctx, same=call.name != "story"))


def same_one(call: CommandCall) -> State:
    """At bedtime, or just after a story, "the same one again" means the story."""
    last = call.ctx.activity.match(Stage.SEATED)
    return (
        tell_a_story(call) if call.ctx.prefs.settings.calm or (last and last.game is STORY) else call.again()
    )


def remark(call: CommandCall) -> State:
    """Its reply, and what follows it, are a row of prompts/remarks.toml."""
    ctx, then = call.ctx, call.ctx.language.remarks[call.name].then
    call.note(f"remark-{call.name}")
    if then == "pause":
        call.note("paused-how")
        return Paused(engaged(call.state))
    if then == "offer-stop":
        return call.check(fact("rest-now"), lambda: resting.say_goodbye(ctx, call.state))
    choosing_a_game = ctx.activity.menu and STORY not in ctx.activity.games
    if then == "offer-story" and ctx.prefs.settings.calm and choosing_a_game:
        story, lullaby = partial(scenes.plan_story, ctx), partial(scenes.sing_lullaby, ctx, Asleep())
        return call.check(fact("story-instead"), story, lullaby)
    if then == "offer-game" and ctx.activity.match():
        return call.check(fact("change"), lambda: choices.leave_game(ctx))
    match = ctx.activity.match(Stage.AT_TABLE)
    if then == "offer-team" and match and not match.variant.together and not ctx.activity.journey:
        team = scenes.setup(ctx).team_game()
        if team and call.kind == "replay":
            return call.check(fact("team"), lambda: choices.leave_game(ctx, *team))
        if team and ctx.activity.match() and not ctx.party.wishes.team:
            ctx.party.wish(team=True)
            call.note("team-later")
    return call.again("")


COMMANDS: dict[str, Command] = {
    "again": again,
    "help": give_help,
    "options": name_options,
    "rules": rules,
    "undo": undo_last,
    "not_me": undo_last,
    "pause": lambda call: resting.pause(call.ctx, call.state),
    "carry_on": lambda call: call.again(),
    "dont_know": dont_know,
    "you_choose": you_choose,
    "hint": hint,
    "describes": narrow_down,
    "unfair": comfort,
    "story": tell_a_story,
    "same_story": tell_a_story,
    "same_one": same_one,
    "play_on": lambda call: call.say("play-on"),
}
