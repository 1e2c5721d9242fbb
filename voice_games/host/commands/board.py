"""Questions about the game and about earlier ones. They are answered from public facts."""

from voice_games.games.levels import MIDDLE
from voice_games.games.protocol import TOPICS
from voice_games.games.questions import Facts, fact
from voice_games.host.activity import Stage
from voice_games.host.commands.call import Command, CommandCall, in_game
from voice_games.host.play.match import Match
from voice_games.host.states import State


def whose_turn(call: CommandCall, match: Match) -> State:
    asked = call.question.player if call.question else None
    return call.tell(fact("whose-turn", player=asked or match.public.player))


def where_am_i(call: CommandCall, match: Match) -> State:
    piece = call.subject if call.subject and call.subject in match.public.players else call.speaker(match)
    return call.tell(*match.game.position(match.public, piece))


def which_level(call: CommandCall, match: Match) -> State:
    piece = call.subject or call.speaker(match)
    return call.tell(fact("level-is", player=piece, level=match.public.help_levels.get(piece, MIDDLE)))


def so_far(call: CommandCall, match: Match) -> State:
    journey = call.ctx.activity.journey
    return call.tell(*(journey.recap() if journey else (fact(f"rules-{match.variant.name}"),)))


def under(call: CommandCall, match: Match) -> State:
    return call.tell(*match.game.under(match.public, call.subject)) if call.subject else call.say("secret")


def look(call: CommandCall, match: Match) -> State:
    if call.name == "how_long" and (journey := call.ctx.activity.journey):
        return call.tell(fact("minutes-left", minutes=journey.minutes_left))
    return call.tell(*match.game.look_at_table(match.public, call.name, call.subject, call.speaker(match)))


def last_move(call: CommandCall) -> State:
    """What was seen at a place is not told twice: remembering it is the game."""
    if (match := call.ctx.activity.match()) is None:
        return who_won(call)
    ended = [piece for piece, facts in match.last_turns.items() if facts and call.subject in (None, piece)]
    if not ended:
        return call.tell(fact("no-move"))
    piece, memorable = ended[-1], match.game.memorable
    told: Facts = ()
    for each in match.last_turns[piece]:
        if each.kind in memorable:
            each = fact("looked-by", player=piece, place=each.about["place"])
        told += () if each in told or each.key in match.game.reveals else (each,)
    return call.tell(*told or (fact("no-move"),), tone="watched")


def explain(call: CommandCall) -> State:
    ctx, word, match = call.ctx, call.subject, call.ctx.activity.match()
    if (game := ctx.language.titles.game(word)) is not None:
        book = ctx.language.book_of(game)
        key = f"meaning-{game.name}" if game.name in book.explained else f"rules-{game.variants[0].name}"
        ctx.speech.tell_from(game, fact(key))
        return call.again()
    if any(word in book.explained for book in ctx.speech.script.books):
        return call.tell(fact(f"meaning-{word}"))
    pictures = match.game.pictures(match.public) if match else ()
    clues = [clue for picture in pictures if picture.name == word for clue in picture.clues]
    return call.tell(fact("described-by-clue", clue=clues[0]) if clues else fact("cannot-explain"))


def who_won(call: CommandCall) -> State:
    match = call.ctx.activity.match(Stage.SEATED)
    if match is None or match.public.winners is None:
        if (last := call.ctx.prefs.habits.last_result) is None:
            return call.tell(fact("no-winner"))
        case = "none" if not last.winners else "team" if last.together else "was"
        return call.tell(fact(f"winner-before-{case}", who=last.winners, game=last.game))
    if match.variant.together or not match.public.winners:
        return call.tell(fact("winner-team" if match.public.winners else "winner-none"))
    return call.tell(
        fact("winner-was", who=tuple(match.seat(piece).called for piece in match.public.winners))
    )


def games_won(call: CommandCall) -> State:
    """Only ever one player's count, so that nobody is ranked."""
    ctx, match = call.ctx, call.ctx.activity.match(Stage.AT_TABLE)

    def tell(name: str) -> None:
        member = ctx.prefs.habits.member(name)
        ctx.speech.tell(fact("wins-so-far" if member.wins else "wins-none", who=name, count=member.wins))

    family = [seat.called for seat in ctx.prefs.habits.family]
    if call.who or (match is None and len(family) == 1):
        tell(call.who or family[0])
    elif match is None:
        call.note("wins-whose" if family else "wins-unknown")
    elif ctx.activity.match():
        tell(match.seat(call.speaker(match)).called)
    else:
        return call.whoever(match.seats, "who-asks", lambda piece: tell(match.seat(piece).called))
    return call.again()


COMMANDS: dict[str, Command] = {
    "whose_turn": in_game(whose_turn),
    "who_winning": in_game(lambda call, match: call.tell(*match.game.standings(match.public))),
    "where_am_i": in_game(where_am_i),
    "showing": in_game(lambda call, match: call.tell(*match.game.showing(match.public))),
    "board": in_game(lambda call, match: call.tell(*match.game.board(match.public))),
    "who_playing": in_game(lambda call, match: call.tell(fact("players-are", players=match.public.players))),
    "what_level": in_game(which_level),
    "so_far": in_game(so_far),
    "under": in_game(under),
    **dict.fromkeys(TOPICS, in_game(look)),
    "last_move": last_move,
    "explain": explain,
    "who_won": who_won,
    "games_won": games_won,
}
