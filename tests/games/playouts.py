"""Games played by their rules alone, which is a hundred times quicker than through the host."""

import random

from tests.support.table import LANGUAGE, NAMES, Board, book_of
from voice_games.games.protocol import TOPICS
from voice_games.wording.template import Filler


def positions(board, seed=0):
    """Plays to the end, and yields the facts that led to each question. The last are left in `board.last`."""
    chance, facts = random.Random(seed), ()
    for _ in range(5000):
        if board.public.winners is not None:
            return
        yield facts
        facts = board.last = board.answer(chance.choice(board.question.likely or board.question.choices))
    raise AssertionError("the game did not end")


def after(game, variant, count, seed, moves):
    """The board after so many moves, or before the last."""
    board = Board(game, variant, count, seed)
    for _ in zip(range(moves + 1), positions(board, seed), strict=False):
        state = board.state
    board.state = state
    return board


def glances(board):
    """Every question about the table, with its answer."""
    public = board.public
    for topic in TOPICS:
        for subject in (None, *public.players, *board.game.things_in_sight(public)):
            yield topic, subject, board.game.look_at_table(public, topic, subject, public.player)


def entry_for(board, section, key):
    parts = key.split("-")
    keys = ("-".join(parts[:length]) for length in range(len(parts), 0, -1))
    tables = [getattr(book, section) for book in (book_of(board.game), LANGUAGE.host)]
    return next(table[key] for key in keys for table in tables if key in table)


def worded(board, wording, told):
    names = dict(zip(board.game.variant(board.public.variant).pieces, NAMES, strict=False))
    lines = Filler((book_of(board.game), LANGUAGE.host), names).lines(wording, told.about, {})
    return " ".join(line.text for line in lines if line.text)


def said(board, facts):
    return " ".join(worded(board, entry_for(board, "say", told.key)["usual"][0], told) for told in facts)
