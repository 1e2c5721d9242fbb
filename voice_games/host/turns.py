"""What comes next. It makes the players' moves, and every move that needs nobody's answer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from voice_games.family.seats import Seat
from voice_games.games.dice import Dice
from voice_games.games.questions import NO, PASS, ROLL, YES, Question, Style, fact
from voice_games.host import prompts, saving, scenes
from voice_games.host.activity import Stage
from voice_games.host.context import Context
from voice_games.host.play.match import Match
from voice_games.host.setup import side_dialogs
from voice_games.host.states import Asleep, MovingOn, Narrating, State
from voice_games.wording.wording import Tone


def advance(ctx: Context, state: MovingOn) -> State:
    """Play on to the next question that needs a player, and save."""
    while (following := _step(ctx, state)) is None:
        pass
    saving.save(ctx)
    return following


def take(ctx: Context, answer: str, tried: bool = False) -> None:
    """A player's answer to the open question. `tried` means that they spoke, however unclearly."""
    asker, question = ctx.activity.top, ctx.activity.question
    assert asker is not None and question is not None
    word = question.practised or (answer if question.style is Style.GUESS else PASS)
    if tried and (match := ctx.activity.match()):
        for said in filter(question.takes, answer.split(",")) if question.recital else {word} - {PASS}:
            match.note_said(said)
    said_back = tried and question.practised and ctx.prefs.answer_by == "words"
    if not isinstance(asker, Match):
        asker.answer(answer)
    elif said_back and ctx.prefs.settings.second_try:
        once_more = replace(question, cue=fact("repeat-word", **question.cue.about, word=word))
        ctx.activity.ask(once_more, lambda _: _move(ctx, asker, answer))
    else:
        _move(ctx, asker, answer)


def pick(ctx: Context, question: Question) -> None:
    """Answer for a player who does not know, or leaves it to the host."""
    if question.style is Style.ROLL:
        return take(ctx, ROLL)
    if question.style in (Style.GUESS, Style.RIDDLE, Style.ECHO, Style.LIST):
        return take(ctx, PASS)
    if ctx.activity.side_dialog:
        return take(ctx, question.default or PASS)
    match, speech = ctx.activity.match(), ctx.speech
    chance = Dice(ctx.activity.seed, stream=f"menu {question.cue.key}")
    answer = question.default or (match.choose() if match else chance.pick(question.choices))
    if question.style is Style.SECRET:
        speech.acknowledge(fact("secret-taken"))
    elif answer in (YES, NO):
        speech.remark(fact("picked-for-you"))
    else:
        speech.tell(fact(f"picked-{question.cue.kind}", answer=answer))
    return take(ctx, answer)


def skip(ctx: Context, match: Match) -> None:
    ctx.speech.tell(fact("skipped-rolled" if match.owes_roll else "skipped", player=match.public.player))
    ctx.speech.announce(match.skip(), "watched")


def warm_up(ctx: Context, names: Sequence[str]) -> None:
    ctx.answering.note_warm_up(names)
    match = ctx.activity.match()
    pictures = match.game.pictures(match.public) if match else ctx.prefs.pack
    words = [picture.name for picture in pictures]
    ctx.activity.open_side_dialog(
        partial(side_dialogs.warm_up, names, (YES, NO, ROLL), words, ctx.prefs.settings.remember_voices),
        lambda _: None,
    )


def _move(ctx: Context, match: Match, answer: str) -> None:
    ctx.answering.reset_wrong_names()  # somebody else may really be called that
    if ctx.activity.journey and match.question:
        ctx.activity.set_journey(ctx.activity.journey.answered(match.question))
    # After news that was cut off, it must be clear whose move this is.
    tone: Tone = "watched" if ctx.speech.untold else ""
    ctx.speech.announce(match.answer(answer), tone)


def _step(ctx: Context, state: MovingOn) -> State | None:
    """Play one step. It gives a state when the host must stop there."""
    question, match, side_dialog = ctx.activity.question, ctx.activity.match(), ctx.activity.side_dialog
    if side_dialog and question is None:
        return ctx.activity.close_side_dialog()
    if match and not side_dialog:
        ctx.speech.tell_held()
    if question is None:
        return scenes.finish(ctx, match) if match else scenes.close_menu(ctx)
    if (ctx.activity.menu or question.opens_turn) and (ending := _end_if_due(ctx, match)):
        return ending
    seat = match.seat(question.player) if match and not side_dialog else Seat()
    if (
        match
        and question.opens_turn
        and (journey := ctx.activity.journey)
        and journey.cuts_short(match.public)
    ):
        return scenes.finish(ctx, match)
    if match and question.opens_turn and seat.skips:
        skip(ctx, match)
    elif _is_forced(question) or seat.companion or (seat.rolls_by_itself and question.style is Style.ROLL):
        if question.opens_turn and ctx.speech.has_lines:
            return Narrating()
        _play_unasked(ctx, question, seat)
    elif state.resumes and state.resumes.open.question == question:
        state.resumes.open.silences = 0
        return prompts.again(ctx, state.resumes)
    else:
        if match and not side_dialog:
            ctx.speech.announce(match.help(), news=False)
        return prompts.put(ctx, question, "again" if question == state.interrupted else state.tone)
    return None


def _end_if_due(ctx: Context, match: Match | None) -> State | None:
    if ctx.limits.lights_out:
        ctx.speech.remark(fact("goodnight" if ctx.activity.match(Stage.UNFINISHED) else "goodbye"))
        return scenes.sing_lullaby(ctx, Asleep())
    if not ctx.limits.time_is_up(match.turns if match else 0):
        return None
    ctx.limits.cancel_ending()
    ctx.speech.remark(fact("time-up" if ctx.activity.match(Stage.UNFINISHED) else "goodbye"))
    return scenes.sing_lullaby(ctx, Asleep()) if ctx.prefs.settings.calm else Asleep()


def _is_forced(question: Question) -> bool:
    return len(question.choices) == 1 and question.style in (Style.CHOICE, Style.SECRET)


def _play_unasked(ctx: Context, question: Question, seat: Seat) -> None:
    asker, speech, kind = ctx.activity.top, ctx.speech, question.cue.kind
    tone: Tone = "watched" if seat.companion or question.style is Style.ROLL else ""
    if ctx.party.is_companion(seat):  # it has no voice of its own in a child's seat
        tone = "companion"
    if _is_forced(question) or not isinstance(asker, Match):
        answer = question.choices[0]
        speech.tell(fact(f"only-{kind}", **question.cue.about, answer=answer), tone=tone, news=True)
    else:
        answer = asker.choose(ctx.prefs.settings.companion)
        if question.style is not Style.SECRET:
            speech.tell(fact(f"chose-{kind}", **question.cue.about, answer=answer), tone=tone, news=True)
    if isinstance(asker, Match):
        speech.announce(asker.move(answer), tone)
    else:
        take(ctx, answer)
