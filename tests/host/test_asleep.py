import pytest

from tests.support.table import RULE_SETS, Table
from voice_games.host.play import snapshot


@pytest.mark.parametrize(("game", "variant"), RULE_SETS)
def test_started_asleep_with_an_unfinished_game_it_sleeps_and_offers_the_game_when_woken(game, variant):
    saved = Table(game, variant).saved
    table = Table(None, players=(), opening={"unfinished": snapshot.from_data(saved), "asleep": True})
    assert (table.host.state, table.events) == ("asleep", [])
    table.say("let's play")
    assert (table.ask["kind"], table.ask["game"]) == ("resume", game)
    table.say("yes")
    assert table.saved == saved
