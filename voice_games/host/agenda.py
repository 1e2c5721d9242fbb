"""What comes next: menu, game, farewell. It plays every move that needs nobody's answer."""

from collections.abc import Callable
from functools import partial

from voice_games.games.dice import Dice
from voice_games.games.protocol import AnyGame
from voice_games.games.questions import NO, PASS, ROLL, YES, Fact, Question, Style, fact
from voice_games.host import prompts
from voice_games.host.effects import Save
from voice_games.host.evening import Evening
from voice_games.host.play import seats
from voice_games.host.play.match import Match
from voice_games.host.setup.flows import Cast, Flow, Outcome, Plan, Setup
from voice_games.host.setup.menu import Menu
from voice_games.host.states import Asleep, Gone, Leaving, MovingOn, Narrating, State, Unplugged
from voice_games.language.wording import Tone
from voice_games.settings import MODES

# Ways in and out


def start(evening: Evening, _: State) -> State:
    opening = evening.opening
    if opening.asleep:
        return Asleep()
    evening.set_lights_out()
    if opening.game:
        _open_menu(evening, _setup(evening).this_game, *opening.game)
    elif opening.resume and evening.match:
        _go_back_to(evening, evening.match)
    else:
        _welcome(evening, fact("greeting"))
    return MovingOn("again" if opening.resume else "")


def wake(evening: Evening, *_: object) -> State:
    evening.set_lights_out()
    _welcome(evening, fact("woken"))
    return MovingOn()


def carry_on(evening: Evening, *_: object) -> State:
    _recap(evening)
    return MovingOn("again")


def reconnect(evening: Evening, state: State) -> State:
    evening.speech.remark(fact("reconnected"))
    return carry_on(evening, state)


def wait_for_device(evening: Evening, _: State) -> State:
    evening.speech.remark(fact("cut-off"))  # heard only if it is just the microphone that has gone
    return Unplugged()


def go_on(*_: object) -> State:
    return MovingOn()


def fall_asleep(*_: object) -> State:
    return Asleep()


def quit_now(*_: object) -> State:
    return Gone()


def change_game(evening: Evening, game: AnyGame | None = None) -> None:
    if match := evening.playing:
        _open_menu(evening, _setup(evening).change, match, game)
    else:
        _open_menu(evening, _setup(evening).any_game)


# Moving on


def advance(evening: Evening, state: MovingOn) -> State:
    """Play on to the next question that needs a player, and save."""
    while (following := _step(evening, state)) is None:
        pass
    evening.save()
    return following


def take(evening: Evening, answer: str) -> None:
    """A player's answer to the open question."""
    if evening.menu:
        evening.menu.answer(answer)
    elif evening.match:
        # After news that was cut off, it must be clear whose move this is.
        evening.speech.announce(evening.match.answer(answer), "watched" if evening.speech.untold else "")


def pick(evening: Evening, question: Question) -> None:
    """Answer for a player who does not know, or leaves it to the host."""
    if question.style is Style.ROLL:
        return take(evening, ROLL)
    if question.style in (Style.GUESS, Style.RIDDLE, Style.ECHO):
        return take(evening, PASS)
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


def _step(evening: Evening, state: MovingOn) -> State | None:
    if (question := evening.question) is None:
        return _next_scene(evening)
    if evening.lights_out and (evening.menu or question.opens_turn):
        evening.speech.remark(fact("goodnight" if evening.match else "goodbye"))
        return Asleep()
    seat = evening.playing.seat(question.player) if evening.playing else seats.Seat()
    if not (
        _is_forced(question) or seat.companion or (seat.rolls_by_itself and question.style is Style.ROLL)
    ):
        return prompts.put(evening, question, "again" if question == state.interrupted else state.tone)
    if question.opens_turn and evening.speech.has_lines:
        return Narrating()
    _play_unasked(evening, question, seat)
    return None


def _is_forced(question: Question) -> bool:
    return len(question.choices) == 1 and question.style in (Style.CHOICE, Style.SECRET)


def _play_unasked(evening: Evening, question: Question, seat: seats.Seat) -> None:
    match, speech, kind = evening.playing, evening.speech, question.cue.kind
    tone: Tone = "watched" if seat.companion or question.style is Style.ROLL else ""
    if _is_forced(question):
        answer = question.choices[0]
        speech.tell(fact(f"only-{kind}", **question.cue.about, answer=answer), tone=tone, news=True)
    elif match:
        answer = match.choose(evening.settings.companion)
        if question.style is not Style.SECRET:
            speech.tell(fact(f"chose-{kind}", **question.cue.about, answer=answer), news=True)
    if evening.menu:
        evening.menu.answer(answer)
    elif match:
        speech.announce(match.move(answer), tone)


# Scenes


def _next_scene(evening: Evening) -> State | None:
    if evening.menu is None:
        assert evening.match is not None
        return _finish(evening, evening.match)
    outcome, evening.menu = evening.menu.outcome, None
    if isinstance(outcome, Plan):
        _begin(evening, outcome)
    elif isinstance(outcome, Match):
        _go_back_to(evening, outcome)
    else:
        return _farewell(evening)
    return None


def _welcome(evening: Evening, greeting: Fact) -> None:
    if evening.playing:
        evening.untold += evening.speech.take_untold()
    evening.lay(Cast())
    latest = evening.match and evening.habits.last_seed in (None, evening.match.dice.seed)
    _open_menu(evening, _setup(evening).welcome, greeting, evening.match if latest else None)
    evening.speech.catch_up()


def _setup(evening: Evening) -> Setup:
    known, named = evening.habits.family, evening.opening.players or evening.settings.players
    setup = partial(Setup, evening.language.host.grammar, calm=evening.settings.calm)
    if evening.seated:
        return setup(known, settled=True, certain=True)
    if named:
        returning = {seat.name for seat in known} == set(named)
        return setup(seats.named(named), settled=bool(evening.opening.players) or returning, certain=True)
    return setup(known, settled=bool(known))


def _open_menu(evening: Evening, flow: Callable[..., Flow[Outcome]], *arguments: object) -> None:
    evening.menu = Menu(partial(flow, *arguments), evening.speech.tell, evening.lay)


def _begin(evening: Evening, plan: Plan) -> None:
    speech, game = evening.speech, plan.game
    speech.close_news()  # this game's save and wording know nothing of the last one
    seated = seats.with_companion(plan.seats, plan.variant, evening.language.host.grammar["companions"])
    pictures = (game.takes_packs and evening.opening.pack) or evening.book(game).pictures
    evening.match, facts = Match.begin(game, plan.variant, seated, evening.seed, pictures)
    evening.seed, evening.sore, evening.untold = evening.seed + 1, False, ()
    _sit_down(evening, evening.match)
    if evening.introduced != (game, plan.variant):
        evening.introduced = (game, plan.variant)
        speech.tell(fact(f"intro-{plan.variant.name}"))
        if len(seated) > len(plan.seats):
            speech.tell(fact("companion", player=seated[0].piece, other=seated[1].piece))
        elif any(seat.name for seat in plan.seats):
            speech.tell(fact("pieces", players=tuple(seat.piece for seat in seated)))
    speech.announce(facts)
    evening.save(fresh=True)


def _go_back_to(evening: Evening, match: Match) -> None:
    stored = evening.opening.unfinished if evening.seated is None else None
    _sit_down(evening, match)
    if stored and "mode" not in evening.settings.chosen and stored.chosen.get("mode") in MODES:
        evening.change_settings(mode=stored.chosen["mode"])
    evening.speech.tell(*evening.untold, tone="watched", news=True)
    evening.untold = ()
    _recap(evening)


def _sit_down(evening: Evening, match: Match) -> None:
    evening.seated = match
    evening.lay(Cast((match.game,), match.seats))
    evening.remember_players(match)


def _recap(evening: Evening) -> None:
    if (match := evening.playing) and match.question:
        evening.speech.remark(fact("recap", game=match.game.name, player=match.public.player))


def _finish(evening: Evening, match: Match) -> State | None:
    evening.save()  # so that a kill now cannot play the last move twice
    winners, speech = match.public.winners, evening.speech
    speech.record("end", winners=[match.seat(piece).called for piece in winners])
    evening.outbox.send(Save(None))
    if winners:
        speech.tell(fact("won-together" if match.variant.together else "won", player=winners[0]), news=True)
    speech.tell(*match.praise())
    evening.match = None
    if not evening.settings.offer_again:
        return _farewell(evening)
    _open_menu(evening, _setup(evening).after, match, evening.sore)
    return None


def _farewell(evening: Evening) -> State:
    evening.speech.remark(fact("goodbye"))
    if evening.opening.game or evening.opening.resume:
        return Leaving()
    if not evening.settings.calm:
        evening.speech.remark(fact("resting"))
    return Asleep()
