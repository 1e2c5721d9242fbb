"""After an unexpected error the host says one sentence and goes back to the last save. It never loops."""

import pytest

from tests.support.typed_run import typed
from voice_games.cli import play as playing
from voice_games.errors import Failure
from voice_games.games.dog import Dog
from voice_games.host import scenes
from voice_games.host.host import Host


def break_placing(monkeypatch, times):
    apply, faults = Dog.apply, iter(range(times))

    def faulty(self, state, answer, dice):
        if answer == "sandpit" and next(faults, None) is not None:
            raise KeyError("a slip")
        return apply(self, state, answer, dice)

    monkeypatch.setattr(Dog, "apply", faulty)


GAME = {"game": "dog", "players": "Mia,Sam", "seed": 1}


def test_one_error_costs_one_answer(monkeypatch, caplog):
    break_placing(monkeypatch, 1)
    events = typed("roll", "sandpit", "sandpit", **GAME)
    assert (events.text.count("muddle"), len(events.facts("rolled"))) == (1, 1)
    assert [ask["kind"] for ask in events.of("ask")] == ["roll", "place", "place", "name"]
    assert "a slip" in caplog.text and "Traceback" not in caplog.text


def test_a_save_that_fails_twice_is_set_aside_and_the_menu_opens(monkeypatch, home):
    break_placing(monkeypatch, 99)
    events = typed("roll", "sandpit", "sandpit", "castle", "roll", **GAME)
    assert "can't carry on with that game" in events.text
    assert [ask["kind"] for ask in events.of("ask")][3:5] == ["game", "roll"]
    assert list((home / "saves" / "damaged").iterdir())


def test_by_hand_a_fault_that_never_goes_away_ends_with_a_clear_line(monkeypatch):
    monkeypatch.setattr(scenes, "open_menu", None)
    with pytest.raises(Failure, match="keeps failing"):
        typed(**GAME)


def test_an_always_on_speaker_rests_between_tries_and_stays_silent(monkeypatch):
    handle, faults, rests = Host.handle, iter(range(8)), []
    monkeypatch.setattr(
        Host, "handle", lambda *given: handle(*given) if next(faults, None) is None else 1 / 0
    )
    monkeypatch.setattr(playing.time, "sleep", rests.append)
    events = typed("let's play", asleep=True)
    assert (len(rests), rests) == (8, sorted(rests)) and rests[0] < rests[-1]
    assert events.text.startswith("Hello again!")


def test_started_asleep_with_a_game_unfinished_it_offers_that_game():
    typed("roll", **GAME)
    assert [ask["kind"] for ask in typed("let's play", "yes", asleep=True).of("ask")] == ["resume", "place"]
