"""Repeating, helping, undoing, and small talk."""

from voice_games import story
from voice_games.family import seats
from voice_games.games.questions import Style, fact
from voice_games.host import expectations, prompts, resting, turns
from voice_games.host.commands import choices
from voice_games.host.commands.call import SHORT_LIST, Command, CommandCall
from voice_games.host.evening import Evening
from voice_games.host.play.match import Match
from voice_games.host.states import Asking, Holding, Offering, Paused, State, engaged


def again(order: CommandCall) -> State:
    order.evening.speech.repeat()
    return order.again("")


def advise(order: CommandCall) -> State:
    now = engaged(order.state)
    return order.tell(prompts.advice(order.evening, now)) if now else rules(order)


def name_options(order: CommandCall) -> State:
    """A short list is in the question itself."""
    return order.again() if 0 < order.choices <= SHORT_LIST else advise(order)


def rules(order: CommandCall) -> State:
    evening, match = order.evening, order.evening.playing
    games = evening.games_in_hand
    game = evening.language.titles.game(order.subject) or (games[0] if len(games) == 1 else None)
    if game is None:
        return order.tell(fact("about"))
    variant = match.variant if match and match.game is game else game.variants[0]
    evening.speech.tell_from(evening.book(game), fact(f"rules-{variant.name}"))
    return order.again()


def undo(order: CommandCall) -> State:
    evening, match = order.evening, order.evening.playing
    if isinstance(order.state, Holding):
        return order.say("undone")
    checking = evening.errand and order.question and order.question.style is not Style.ECHO
    if checking or (match and match.withdraw_request()) or take_back(evening):
        order.note("undone")
        return order.proceed()
    if match is None or not match.history:
        return order.say("nothing-to-undo")
    amends = match.make_amends()
    evening.speech.announce(amends)
    return order.proceed() if amends else order.say("move-stands")


def take_back(evening: Evening) -> bool:
    scene, before = evening.menu or evening.playing, evening.playing.seats if evening.playing else ()
    if scene is None or not scene.take_back():
        return False
    evening.speech.drop_unsaid()
    if isinstance(scene, Match):
        evening.untold = ()
        evening.speech.record("fact", kind="undone")
        if scene.seats != before:
            _record_seats(evening, before, scene.seats)
            evening.seats_changed(scene)
    return True


def dont_know(order: CommandCall) -> State:
    if order.question:
        turns.pick(order.evening, order.question)
    return order.proceed()


def hint(order: CommandCall) -> State:
    evening, style = order.evening, order.question.style if order.question else None
    if style is Style.RIDDLE:
        return dont_know(order)
    if evening.playing is None or style is not Style.GUESS:
        return advise(order)
    if not evening.settings.hints:
        return order.say("hints-locked")
    clue = evening.playing.hint()
    evening.speech.announce(clue)
    evening.save()
    return order.again() if clue else order.say("hints-none")


def narrow_down(order: CommandCall) -> State:
    """The child describes a picture in place of naming it."""
    if not isinstance(state := order.again(), Asking) or state.open.question.style is not Style.GUESS:
        return advise(order)
    question = state.open.question
    ladder = prompts.ladder(order.evening, question)
    group = expectations.groups_of(order.evening, question).get(order.subject or "", ())
    first = [picture for picture in group if picture in ladder.left] or group
    order.note("easier-described")
    return Offering(state.open, ladder.starting_with(first) if set(first) & set(question.choices) else ladder)


def comfort(order: CommandCall) -> State:
    order.evening.party.wishes.team = True
    order.note("comfort")
    return order.again("")


def tell_a_story(order: CommandCall) -> State:
    evening = order.evening
    cast = evening.players(evening.playing.seats if evening.playing else ())
    evening.remember(bedtimes=evening.habits.bedtimes + 1)  # so that the next tale is another
    return order.tell(*story.bedtime.tale(evening.habits.bedtimes, None, None, cast))


def remark(order: CommandCall) -> State:
    """Its reply, and what follows it, are a row of prompts/remarks.toml."""
    evening, then = order.evening, order.evening.language.remarks[order.name].then
    order.note(f"remark-{order.name}")
    if then == "pause":
        order.note("paused-how")
        return Paused(engaged(order.state))
    if then == "offer-stop":
        return order.check(fact("rest-now"), lambda: resting.say_goodbye(evening, order.state))
    if then == "offer-game" and evening.playing:
        return order.check(fact("change"), lambda: choices.leave_game(evening))
    if then == "offer-team" and evening.table and not evening.table.variant.together and not evening.journey:
        team = evening.setup.team_game()
        if team and order.kind == "replay":
            return order.check(fact("team"), lambda: choices.leave_game(evening, *team))
        if team and evening.playing and not evening.party.wishes.team:
            evening.party.wishes.team = True
            order.note("team-later")
    return order.again("")


def _record_seats(evening: Evening, before: seats.Seats, after: seats.Seats) -> None:
    were, are = ({seat.piece: seat.called for seat in seats.people(each)} for each in (before, after))
    for kind, some, others in (("left", were, are), ("joined", are, were)):
        for piece in (piece for piece in some if piece not in others):
            evening.speech.record("fact", kind=kind, player=some[piece])


COMMANDS: dict[str, Command] = {
    "again": again,
    "help": advise,
    "options": name_options,
    "rules": rules,
    "undo": undo,
    "not_me": undo,
    "pause": lambda order: resting.pause(order.evening, order.state),
    "carry_on": lambda order: order.again(),
    "dont_know": dont_know,
    "you_choose": dont_know,
    "hint": hint,
    "describes": narrow_down,
    "unfair": comfort,
    "story": tell_a_story,
    "play_on": lambda order: order.say("play-on"),
}
