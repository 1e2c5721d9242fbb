"""What comes next. It makes the players' moves, and every move that needs nobody's answer."""

from collections.abc import Sequence
from functools import partial

from voice_games import story
from voice_games.family.seats import Seat
from voice_games.games.dice import Dice
from voice_games.games.questions import NO, PASS, ROLL, YES, Facts, Question, Style, fact
from voice_games.host import prompts, scenes
from voice_games.host.evening import Evening
from voice_games.host.play.match import Match
from voice_games.host.setup import side_dialogs
from voice_games.host.states import Asleep, MovingOn, Narrating, State
from voice_games.wording.wording import Tone


def advance(evening: Evening, state: MovingOn) -> State:
    """Play on to the next question that needs a player, and save."""
    while (following := _step(evening, state)) is None:
        pass
    evening.save()
    return following


def take(evening: Evening, answer: str, tried: bool = False) -> None:
    """A player's answer to the open question. `tried` means that they spoke, however unclearly."""
    asker, question = evening.asker, evening.question
    assert asker is not None and question is not None
    word = question.cue.about.get("picture", answer if question.style is Style.GUESS else PASS)
    if tried and word != PASS and evening.playing:
        evening.playing.said += (str(word),)
    said_back = tried and question.style is Style.ECHO and evening.answer_by == "words"
    if not isinstance(asker, Match):
        asker.answer(answer)
    elif said_back and evening.settings.second_try:
        once_more = Question(fact("repeat-picture", **question.cue.about), question.choices, Style.ECHO)
        evening.ask_aside(once_more, lambda _: _move(evening, asker, answer))
    else:
        _move(evening, asker, answer)


def pick(evening: Evening, question: Question) -> None:
    """Answer for a player who does not know, or leaves it to the host."""
    if question.style is Style.ROLL:
        return take(evening, ROLL)
    if question.style in (Style.GUESS, Style.RIDDLE, Style.ECHO):
        return take(evening, PASS)
    if evening.errand:
        return take(evening, question.default or PASS)
    match, speech = evening.playing, evening.speech
    chance = Dice(evening.seed, stream=f"menu {question.cue.key}")
    answer = question.default or (match.choose() if match else chance.pick(question.choices))
    if question.style is Style.SECRET:
        speech.acknowledge(fact("secret-taken"))
    elif answer in (YES, NO):
        speech.remark(fact("picked-for-you"))
    else:
        speech.tell(fact(f"picked-{question.cue.kind}", answer=answer))
    return take(evening, answer)


def skip(evening: Evening, match: Match) -> None:
    evening.speech.tell(fact("skipped-rolled" if match.owes_roll else "skipped", player=match.public.player))
    evening.speech.announce(match.skip(), "watched")


def warm_up(evening: Evening, names: Sequence[str]) -> None:
    evening.answering.warmed_up += tuple(names)
    match = evening.playing
    pictures = match.game.pictures(match.public) if match else evening.pack
    words = [picture.name for picture in pictures]
    evening.run_errand(partial(side_dialogs.warm_up, names, (YES, NO, ROLL), words), lambda _: None)


def _move(evening: Evening, match: Match, answer: str) -> None:
    speech, player, turns = evening.speech, match.public.player, match.turns
    evening.answering.wrong_names = ()  # somebody else may really be called that
    # After news that was cut off, it must be clear whose move this is.
    tone: Tone = "watched" if speech.untold else ""
    facts, aside = match.answer(answer), None
    if evening.journey and match.turns > turns and evening.answer_by == "words":
        (mover,) = evening.players((match.seat(player),))
        evening.journey, aside = evening.journey.aside(match.game, match.public, facts, mover)
    now, later = story.around(aside, facts) if aside else (facts, ())
    speech.announce(now, tone)
    if aside:
        for told in later:
            speech.record_fact(told)
        evening.untold += later
        evening.ask_aside(aside, partial(_after_aside, evening, aside))


def _after_aside(evening: Evening, aside: Question, answer: str) -> None:
    reply: Facts = evening.journey.after_aside(aside, answer) if evening.journey else ()
    evening.speech.tell(*reply)
    evening.speech.tell(*evening.untold, news=True)
    evening.untold = ()


def _step(evening: Evening, state: MovingOn) -> State | None:
    """One step on. With a state to go to, it is the last."""
    question, match, errand = evening.question, evening.playing, evening.errand
    if errand and question is None:
        evening.errand = None
        return errand.then(errand.menu.outcome)
    if match and not errand:
        scenes.tell_untold(evening)
    if question is None:
        return scenes.finish(evening, match) if match else scenes.close_menu(evening)
    if (evening.menu or question.opens_turn) and (ending := _call_time(evening, match)):
        return ending
    seat = match.seat(question.player) if match and not errand else Seat()
    if match and question.opens_turn and evening.journey and evening.journey.out_of_time:
        return scenes.finish(evening, match)
    if match and question.opens_turn and seat.skips:
        skip(evening, match)
    elif _is_forced(question) or seat.companion or (seat.rolls_by_itself and question.style is Style.ROLL):
        if question.opens_turn and evening.speech.has_lines:
            return Narrating()
        _play_unasked(evening, question, seat)
    elif state.resumes and state.resumes.open.question == question:
        state.resumes.open.silences = 0
        return prompts.again(evening, state.resumes)
    else:
        if match and not errand:
            evening.speech.announce(match.help(), news=False)
        return prompts.put(evening, question, "again" if question == state.interrupted else state.tone)
    return None


def _call_time(evening: Evening, match: Match | None) -> State | None:
    if evening.curfew.lights_out:
        evening.speech.remark(fact("goodnight" if evening.match else "goodbye"))
        return scenes.lull(evening, Asleep(), match if evening.settings.calm else None)
    if not evening.curfew.time_is_up(match.turns if match else 0):
        return None
    evening.curfew.call_off()
    evening.speech.remark(fact("time-up" if evening.match else "goodbye"))
    return scenes.lull(evening, Asleep(), match) if evening.settings.calm else Asleep()


def _is_forced(question: Question) -> bool:
    return len(question.choices) == 1 and question.style in (Style.CHOICE, Style.SECRET)


def _play_unasked(evening: Evening, question: Question, seat: Seat) -> None:
    asker, speech, kind = evening.asker, evening.speech, question.cue.kind
    tone: Tone = "watched" if seat.companion or question.style is Style.ROLL else ""
    if evening.party.is_companion(seat):  # it has no voice of its own in a child's seat
        tone = "companion"
    if _is_forced(question) or not isinstance(asker, Match):
        answer = question.choices[0]
        speech.tell(fact(f"only-{kind}", **question.cue.about, answer=answer), tone=tone, news=True)
    else:
        answer = asker.choose(evening.settings.companion)
        if question.style is not Style.SECRET:
            speech.tell(fact(f"chose-{kind}", **question.cue.about, answer=answer), tone=tone, news=True)
    if isinstance(asker, Match):
        speech.announce(asker.move(answer), tone)
    else:
        take(evening, answer)
