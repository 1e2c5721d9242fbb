"""Whole typed runs against the family's record: damage, a second copy, a kill, and "forget us"."""

import errno
from pathlib import Path

import pytest

from tests.support.app import App
from tests.support.sound_card import quick_card
from tests.support.table import Reply
from tests.support.typed_run import typed
from voice_games.api import Session
from voice_games.family.habits import Habits
from voice_games.host.effects import Remember, Save
from voice_games.loop.sinks import Keeper
from voice_games.storage.store import Store

BIRD = {"game": "bird", "players": "Mia,Sam", "seed": 1}
TO_THE_END = ["roll for me", "roll for me", *["roll"] * 60]
FORGET = ["forget us", "yes"]


def counts():
    members = Store().load_habits().members
    return {each.name: each.played for each in members}, sum(each.wins for each in members)


def files(home):
    return {path.name for path in home.rglob("*") if path.is_file()} - {".forgotten", ".habits.lock"}


def test_a_record_that_was_cut_short_is_set_aside_and_play_goes_on(home, caplog):
    typed(*TO_THE_END, **BIRD)
    (home / "habits.json").write_bytes(damaged := (home / "habits.json").read_bytes()[:-3])
    assert typed("roll", **BIRD).facts("rolled")
    (aside,) = home.glob("habits.json.*")
    assert aside.read_bytes() == damaged and str(aside) in caplog.text


def test_a_copy_that_was_left_open_keeps_what_another_has_counted():
    def second_copy():
        typed("make it easier for Mia", "yes", *TO_THE_END, **BIRD)

    typed(second_copy, "louder", *TO_THE_END, **BIRD | {"seed": 2})
    habits = Store().load_habits()
    assert counts() == ({"Mia": 2, "Sam": 2}, 2)
    assert (habits.louder, habits.member("Mia").level) == (1, "little")


@pytest.mark.parametrize("words", ["louder", "roll", "let's play"])
@pytest.mark.parametrize("before", [[], ["pause"], ["stop"], ["forget us"]])
def test_a_copy_that_was_left_open_forgets_too(home, before, words):
    typed(*TO_THE_END, **BIRD)
    typed("roll", **BIRD)
    events = typed(*before, lambda: typed(*FORGET), words, resume=True)
    if words == "let's play" and before in (["pause"], ["stop"]):  # it has greeted a new family since
        assert Store().load_habits() == Habits(greetings=1)
        (home / "habits.json").unlink()
    assert files(home) == set()
    assert ("Somebody asked me to forget" in events.text) == (before in ([], ["forget us"]))


def test_a_sleeping_copy_wakes_knowing_nobody_and_remembers_the_next_family():
    typed(*TO_THE_END, **BIRD)
    events = typed(
        lambda: typed(*FORGET), "let's play", "bird", "race", "Zoe and Leo", *TO_THE_END, asleep=True
    )
    assert "Mia" not in events.text and "forget" not in events.text
    assert counts() == ({"Zoe": 1, "Leo": 1}, 1)


@pytest.mark.slow
def test_a_speaking_copy_forgets_unprompted_and_keeps_no_speech_with_a_name(models_folder, home, tmp_path):
    with App(quick_card(tmp_path), "play", "bird", "--players", "Mia,Sam", home=home) as app:
        app.wait_for("ask", kind="roll")
        before = files(home / "cache" / "speech")
        assert before and "I've forgotten everybody" in typed(*FORGET).text
        assert app.process.wait(60) == 0
        assert "Somebody asked me to forget" in Reply(app.events).text
    # Only the two sentences of its farewell have been rendered since.
    assert files(home) == files(home / "cache" / "speech") and len(files(home)) <= 2
    assert not before & files(home)


def test_forget_us_leaves_no_name_on_the_disk(home):
    typed(*TO_THE_END, **BIRD)
    assert "I've forgotten everybody" in typed("roll", *FORGET, **BIRD).text
    assert files(home) == set()


def test_it_does_not_claim_to_have_forgotten_what_it_could_not_delete(home, monkeypatch, caplog):
    def refuse(path, unlink=Path.unlink, **options):
        if path.name == "habits.json":
            raise OSError(errno.EROFS, "Read-only file system")
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", refuse)
    text = typed("roll", *FORGET, **BIRD).text
    assert "I couldn't forget everything" in text and "I've forgotten" not in text
    assert files(home) == {"habits.json"} and "habits.json could not be deleted: Read-only" in caplog.text


def test_a_session_that_stores_nothing_forgets_at_once():
    session = Session("bird", players=["Mia"])
    session.answer("forget us")
    assert "I've forgotten everybody" in Reply(session.answer("yes")).text and session.question is None


@pytest.mark.parametrize("before", [Remember, Save])
def test_a_game_counts_once_whenever_a_kill_follows_its_last_move(monkeypatch, before):
    def keep(self, effect, keep=Keeper.__call__):
        counted = isinstance(effect, Remember) and effect.habits["played"]
        if counted if before is Remember else effect == Save(None):
            raise KeyboardInterrupt
        keep(self, effect)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Keeper, "__call__", keep)
        typed(*TO_THE_END, **BIRD)
    typed(*TO_THE_END, **BIRD | {"seed": 2})
    assert typed(resume=True).of("end")
    assert counts() == ({"Mia": 2, "Sam": 2}, 2)


def test_the_same_game_played_again_counts_again_and_its_winner_is_kept():
    for _ in range(2):
        (end,) = typed(*TO_THE_END, **BIRD).of("end")
    assert counts() == ({"Mia": 2, "Sam": 2}, 2)
    assert vars(Store().load_habits().last_result) == {
        "game": "bird", "winners": tuple(end["winners"]), "together": False
    }  # fmt: skip
