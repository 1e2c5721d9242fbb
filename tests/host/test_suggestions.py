"""The menu and "help" lead to everything that there is to do."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.command import play
from voice_games.api import Session
from voice_games.family.habits import Habits
from voice_games.games.catalogue import all_games
from voice_games.host.setup import suggestions

GAMES = list(all_games().values())


def said(events):
    return " ".join(event["text"] for event in events if event["event"] == "say")


@pytest.mark.parametrize("choice", ["adventure", "story"])
@pytest.mark.parametrize("mode", ["home", "access"])
def test_the_menu_offers_an_adventure_and_a_story_and_starts_them(choice, mode):
    session = Session(players=["Mia"], seed=1, mode=mode)
    if mode == "home":
        assert choice in said(session.events) and choice in session.question["choices"]
        session.answer(choice)
    else:
        for _ in range(5):
            if session.question["answer"] != choice:
                session.answer("no")
        session.answer("yes")
    assert session.question.get("of", session.question["kind"]) == "story"


def test_help_leads_to_adventures_stories_and_packs():
    for session in (Session(players=["Mia"], seed=1), Session("dog", players=["Mia"], seed=1)):
        text = said(session.answer("help"))
        assert all(words in text for words in ("adventure", "story", "different pictures"))
        assert "animals" in said(session.answer("different pictures"))


def test_help_leads_to_the_board_in_access_mode():
    assert "read the board" in said(Session("dog", players=["Mia"], seed=1, mode="access").answer("help"))


def test_the_menu_opens_with_another_game_each_time():
    firsts = [next(e for e in play("--text").events if e["event"] == "ask")["choices"][0] for _ in range(3)]
    assert firsts[0] == "dog" and len(set(firsts)) == 3


@given(st.sets(st.sampled_from([game.name for game in GAMES])))
def test_what_is_untried_is_read_out_and_no_game_leads_twice_running(tried):
    played = dict.fromkeys(tried, 1)
    days = [suggestions.in_order(GAMES, Habits(played=played, greetings=day)) for day in range(1, 9)]
    assert all(today[0] is not tomorrow[0] for today, tomorrow in pairwise(days))
    for games in days:
        assert sorted(game.name for game in games) == sorted(all_games())
        assert len(tried) == len(GAMES) or {game.name for game in games[:3]} - tried


def test_a_family_hears_of_each_thing_that_it_has_not_tried_and_then_no_more():
    def tips(**habits):
        return {t.key for day in range(5) for t in suggestions.tip(GAMES, Habits(greetings=day, **habits))}

    assert tips() == set()
    assert tips(played={"dog": 1}) == {"untried-adventure", "untried-story", "untried-pack"}
    assert tips(played={"bird": 1}, journeys=1, nights=1) == {"untried-game"}
    assert tips(played=dict.fromkeys(all_games(), 1), journeys=1, nights=1, pack="toys") == set()
