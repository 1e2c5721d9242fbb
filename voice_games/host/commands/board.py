"""Questions about the game and about earlier ones. They are answered from public facts."""

from voice_games.games.levels import MIDDLE
from voice_games.games.protocol import TOPICS
from voice_games.games.questions import Facts, fact
from voice_games.host.commands.call import Command, CommandCall, in_game
from voice_games.host.play.match import Match
from voice_games.host.states import State


def whose_turn(order: CommandCall, match: Match) -> State:
    asked = order.question.player if order.question else None
    return order.tell(fact("whose-turn", player=asked or match.public.player))


def where_am_i(order: CommandCall, match: Match) -> State:
    piece = order.subject if order.subject and order.subject in match.public.players else match.speaker
    return order.tell(*match.game.position(match.public, piece))


def which_level(order: CommandCall, match: Match) -> State:
    piece = order.subject or match.speaker
    return order.tell(fact("level-is", player=piece, level=match.public.help_levels.get(piece, MIDDLE)))


def so_far(order: CommandCall, match: Match) -> State:
    journey = order.evening.journey
    return order.tell(*(journey.recap() if journey else (fact(f"rules-{match.variant.name}"),)))


def under(order: CommandCall, match: Match) -> State:
    return (
        order.tell(*match.game.under(match.public, order.subject)) if order.subject else order.say("secret")
    )


def look(order: CommandCall, match: Match) -> State:
    if order.name == "how_long" and (journey := order.evening.journey):
        return order.tell(fact("minutes-left", minutes=journey.minutes_left))
    return order.tell(*match.game.look_at_table(match.public, order.name, order.subject, match.speaker))


def last_move(order: CommandCall) -> State:
    """What was seen at a place is not told twice: remembering it is the game."""
    if (match := order.evening.playing) is None:
        return who_won(order)
    ended = [piece for piece, facts in match.last_turns.items() if facts and order.subject in (None, piece)]
    if not ended:
        return order.tell(fact("no-move"))
    piece, memorable = ended[-1], match.game.memorable
    told: Facts = ()
    for each in match.last_turns[piece]:
        if each.kind in memorable:
            each = fact("looked-by", player=piece, place=each.about["place"])
        told += () if each in told or each.key in match.game.reveals else (each,)
    return order.tell(*told or (fact("no-move"),), tone="watched")


def explain(order: CommandCall) -> State:
    evening, word, match = order.evening, order.subject, order.evening.playing
    if (game := evening.language.titles.game(word)) is not None:
        book = evening.book(game)
        key = f"meaning-{game.name}" if game.name in book.explained else f"rules-{game.variants[0].name}"
        evening.speech.tell_from(book, fact(key))
        return order.again()
    if any(word in book.explained for book in evening.speech.script.books):
        return order.tell(fact(f"meaning-{word}"))
    pictures = match.game.pictures(match.public) if match else ()
    clues = [clue for picture in pictures if picture.name == word for clue in picture.clues]
    return order.tell(fact("described-by-clue", clue=clues[0]) if clues else fact("cannot-explain"))


def who_won(order: CommandCall) -> State:
    match = order.evening.seated
    if match is None or match.public.winners is None:
        return order.tell(fact("no-winner"))
    if match.variant.together or not match.public.winners:
        return order.tell(fact("winner-team" if match.public.winners else "winner-none"))
    return order.tell(
        fact("winner-was", who=tuple(match.seat(piece).called for piece in match.public.winners))
    )


def games_won(order: CommandCall) -> State:
    """Only ever one player's count, so that nobody is ranked."""
    evening, match = order.evening, order.evening.table

    def tell(name: str) -> None:
        member = evening.habits.member(name)
        evening.speech.tell(fact("wins-so-far" if member.wins else "wins-none", who=name, count=member.wins))

    family = [seat.called for seat in evening.habits.family]
    if order.who or (match is None and len(family) == 1):
        tell(order.who or family[0])
    elif match is None:
        order.note("wins-whose" if family else "wins-unknown")
    elif evening.playing:
        tell(match.seat(match.speaker).called)
    else:
        return order.whoever(match, "who-asks", lambda piece: tell(match.seat(piece).called))
    return order.again()


COMMANDS: dict[str, Command] = {
    "whose_turn": in_game(whose_turn),
    "who_winning": in_game(lambda order, match: order.tell(*match.game.standings(match.public))),
    "where_am_i": in_game(where_am_i),
    "showing": in_game(lambda order, match: order.tell(*match.game.showing(match.public))),
    "board": in_game(lambda order, match: order.tell(*match.game.board(match.public))),
    "who_playing": in_game(
        lambda order, match: order.tell(fact("players-are", players=match.public.players))
    ),
    "what_level": in_game(which_level),
    "so_far": in_game(so_far),
    "under": in_game(under),
    **dict.fromkeys(TOPICS, in_game(look)),
    "last_move": last_move,
    "explain": explain,
    "who_won": who_won,
    "games_won": games_won,
}
