"""The same seed and answers give the same game as in the first release: its questions, facts and secrets."""

import hashlib

import pytest

from tests.support.table import Board
from voice_games.games.dice import Dice

# Made by running `digest` on the first release.
RELEASED = {
    ("dog", "classic"): "dda00a9f",
    ("bird", "race"): "78b8f04d",
    ("bird", "together"): "3dc2cde2",
    ("flower", "race"): "a8563c60",
    ("flower", "sharing"): "cd1093ba",
    ("flower", "together"): "a93cda01",
    ("castle", "classic"): "7823516b",
    ("bones", "easy"): "ced6f52e",
    ("bones", "hide"): "8e088af5",
}


def digest(game, variant):
    told = []
    for seed in range(6):
        board, picks = Board(game, variant, 2 + seed % 3, seed), Dice(seed, stream="picks")
        while board.public.winners is None:
            question = board.question
            remembers = question.cue.kind == "guess" and picks.below(2)
            facts = board.answer(
                board.secret.face_down[board.public.place] if remembers else picks.pick(question.choices)
            )
            told.append((question.cue.kind, question.choices, [each.key for each in facts], board.secret))
    return hashlib.sha256(repr(told).encode()).hexdigest()[:8]


@pytest.mark.parametrize(("game", "variant"), RELEASED)
def test_a_seeded_game_is_unchanged(game, variant):
    assert digest(game, variant) == RELEASED[game, variant]
