"""What must hold for any game's rules: levels, latecomers, and questions about the table."""

from dataclasses import dataclass, replace
from itertools import pairwise

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.games.playouts import after, glances, positions, said
from tests.support.table import RULE_SETS, SEATINGS, Board
from voice_games.games.catalogue import find_game
from voice_games.games.dice import COLOURS
from voice_games.games.levels import LEVELS
from voice_games.games.protocol import Game, Public, State, level_of

each_rule_set = pytest.mark.parametrize(("game", "variant"), RULE_SETS)
JOINABLE = [
    (game, variant, count)
    for game, variant, count in SEATINGS
    if type(find_game(game)).seat_latecomer is not Game.seat_latecomer
    and 1 < count < len(find_game(game).variant(variant).pieces)
]


def saved_and_opened(board):
    kinds = board.game.public_type, board.game.secret_type
    parts = zip((board.public, board.secret), kinds, strict=True)
    return State(*(msgspec.json.decode(msgspec.json.encode(part), type=kind) for part, kind in parts))


@pytest.mark.parametrize(("game", "variant", "count"), [seating for seating in SEATINGS if seating[2] > 1])
def test_a_game_ends_and_survives_a_save_at_every_question(game, variant, count):
    for seed in range(3):
        board = Board(game, variant, count, seed)
        board.set(help_levels=dict(zip(board.players, LEVELS, strict=False)))
        for _ in positions(board, seed):
            assert saved_and_opened(board) == board.state
        assert set(board.public.winners) <= set(board.players)


@each_rule_set
@settings(max_examples=10)
@given(seed=st.integers(0, 9999), levels=st.tuples(st.sampled_from(LEVELS), st.sampled_from(LEVELS)))
def test_levels_never_change_a_draw_or_a_result(game, variant, seed, levels):
    # A little player's animal is drawn from fewer, and their list is shorter. Each game's tests check that.
    if game in ("animal", "market"):
        levels = tuple(level.replace("little", "big") for level in levels)
    plain, helped = Board(game, variant, seed=seed), Board(game, variant, seed=seed)
    helped.set(help_levels=dict(zip(helped.players, levels, strict=True)))
    for facts, same in zip(positions(plain, seed), positions(helped, seed), strict=True):
        assert (facts, plain.secret, plain.dice) == (same, helped.secret, helped.dice)
        assert level_of(helped.public) == "little" or not helped.game.help_for_little(helped.state)
    assert plain.public.winners == helped.public.winners


@each_rule_set
def test_help_draws_on_the_secret_only_in_a_fact_that_is_listed_as_a_reveal(game, variant):
    board = Board(game, variant)
    board.set(help_levels=dict.fromkeys(board.players, "little"))
    for _ in positions(board):
        told = board.game.help_for_little(board.state)
        if not any(each.key in board.game.reveals for each in told):
            assert (
                board.game.help_for_little(State(board.public, Board(game, variant, seed=7).secret)) == told
            )


@pytest.mark.parametrize(("game", "variant", "count"), JOINABLE)
@settings(max_examples=10)
@given(seed=st.integers(0, 9999), moves=st.integers(0, 30))
def test_a_latecomer_changes_nothing_for_the_others_and_gets_their_turns(game, variant, count, seed, moves):
    board = after(game, variant, count, seed, moves)
    before, piece = board.public, board.game.variant(variant).pieces[count]
    assert board.game.seat_latecomer(board.state, board.players[0], board.dice) is None
    assert board.game.seat_latecomer(board.state, "stranger", board.dice) is None
    dice = replace(board.dice)
    step = board.game.seat_latecomer(board.state, piece, board.dice)
    assert board.dice == dice
    if step is None:
        assert moves > 0
        return
    board.state, facts = step
    assert not {told.key for told in facts} & board.game.reveals
    assert (board.public.players, board.public.player) == ((*before.players, piece), before.player)
    assert saved_and_opened(board) == board.state
    for player in before.players:
        assert board.game.praise(board.public, player) == board.game.praise(before, player)
    turns = [board.public.player for _ in positions(board, seed)]
    rounds = [player for player, following in pairwise(turns) if player != following]
    assert len(rounds) <= count or piece in rounds


@each_rule_set
def test_every_question_about_the_table_is_answered_in_a_breath(game, variant):
    for seed, moves in enumerate((0, 5, 12, 999)):
        board = after(game, variant, 2, seed, moves)
        for topic, subject, facts in glances(board):
            assert 0 < len(said(board, facts).split()) <= 30, (topic, subject)
            assert not {told.key for told in facts} & board.game.reveals


@pytest.mark.parametrize(
    ("game", "variant"),
    [way for way in RULE_SETS if type(find_game(way[0])).board_layout is not Game.board_layout],
)
def test_the_drawn_board_follows_the_game(game, variant):
    board, layouts = Board(game, variant), set()
    for _ in positions(board):
        layouts.add(layout := board.game.board_layout(board.public))
        assert {row.player for row in layout} <= {None, *board.players}
        assert {cell.colour for row in layout for cell in row.cells} <= {"", *COLOURS}
    assert len(layouts) > 3


def test_a_game_may_have_fields_of_its_own_called_level_and_seat():
    @dataclass(frozen=True, kw_only=True)
    class Tower(Public):
        level: int
        seat: str

    table = Public(variant="classic", players=("tiger",), help_levels={"tiger": "little"})
    tower = Tower(**vars(table), level=3, seat="throne").next_turn()
    assert (tower.level, tower.seat, level_of(tower)) == (3, "throne", "little")
