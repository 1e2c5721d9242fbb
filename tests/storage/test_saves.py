import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voice_games.errors import Failure
from voice_games.storage import disk, paths, save_format
from voice_games.storage.habits import forget_habits, load_habits, save_habits
from voice_games.storage.saves import GAMES_KEPT, Saves

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "saves"


def play_and_exit(folder, *games):
    saves = Saves(folder)
    for game in games:
        saves.write(game)
    saves.begin()


def files(folder):
    return sorted(folder.glob("*.json"))


def finish_all(folder):
    saves, games = Saves(folder), []
    while (game := saves.latest()) is not None:
        games.append(game)
        saves.finish()
    return games


@given(st.dictionaries(st.text(), JSON, max_size=4))
def test_any_game_comes_back_as_it_went(game):
    assert save_format.decode(save_format.encode(game)) == game


@given(st.data())
def test_damage_never_yields_a_different_game(data):
    game = {"secret": list(range(30))}
    saved = bytearray(save_format.encode(game))
    saved[data.draw(st.integers(0, len(saved) - 1))] = data.draw(st.integers(0, 255))
    end = data.draw(st.just(len(saved)) | st.integers(0, len(saved)))
    try:
        assert save_format.decode(bytes(saved[:end])) == game
    except (ValueError, save_format.NewerVersion):
        assert saved[:end] != save_format.encode(game)


def test_an_old_version_is_migrated(monkeypatch):
    old = save_format.encode({"turn": 1})
    monkeypatch.setattr(save_format, "VERSION", 2)
    monkeypatch.setattr(save_format, "MIGRATIONS", {1: lambda game: {"turns": [game["turn"]]}})
    assert save_format.decode(old) == {"turns": [1]}


def test_secrets_cannot_be_seen_by_a_glance_or_by_other_users(folder):
    play_and_exit(folder, {"hidden": "sandpit"})
    (path,) = files(folder)
    assert b"sandpit" not in path.read_bytes()
    assert path.stat().st_mode & 0o077 == folder.stat().st_mode & 0o077 == 0


def test_looking_for_a_save_writes_nothing(folder):
    assert Saves(folder).latest() is None
    assert not folder.exists()


def test_a_resumed_game_is_carried_on_and_leaves_nothing_when_finished(folder):
    play_and_exit(folder, {"turn": 1}, {"turn": 2}, {"turn": 3})
    saves = Saves(folder)
    assert saves.latest() == {"turn": 3}
    saves.write({"turn": 4})
    assert len(files(folder)) == 2
    saves.finish()
    assert list(folder.iterdir()) == []


def test_unfinished_games_wait_behind_a_new_one_up_to_a_limit(folder):
    saves = Saves(folder)
    for number in range(GAMES_KEPT + 3):
        saves.begin()
        saves.write({"game": number})
    saves.begin()
    assert [game["game"] for game in finish_all(folder)] == list(range(GAMES_KEPT + 2, 2, -1))


@pytest.mark.parametrize("damage", [b"", b"\0" * 99, b"[]", b'{"version": "1"}', b"[" * 99_999], ids=len)
def test_a_damaged_save_is_set_aside_and_the_one_before_used(folder, damage):
    play_and_exit(folder, {"turn": 1}, {"turn": 2})
    files(folder)[-1].write_bytes(damage)
    saves = Saves(folder)
    assert saves.latest() == {"turn": 1}
    saves.write({"turn": 2})
    saves.finish()
    (aside,) = (folder / "damaged").iterdir()
    assert aside.read_bytes() == damage
    assert saves.notices == [f"A damaged save was set aside at {aside}."]
    assert saves.latest() is None


def test_a_game_that_the_host_cannot_open_counts_as_damaged(folder):
    play_and_exit(folder, {"turn": "1"}, {"turn": "two"})
    saves = Saves(folder)
    assert saves.latest(lambda game: int(game["turn"])) == {"turn": "1"}
    assert len(saves.notices) == 1


def test_a_newer_version_is_refused_and_outlasts_any_number_of_games(folder):
    play_and_exit(folder, {"turn": 1})
    (path,) = files(folder)
    newer = json.dumps({"version": 2, "anything": "else"})
    path.write_text(newer)
    with pytest.raises(Failure, match="newer"):
        Saves(folder).latest()
    for number in range(GAMES_KEPT + 2):
        play_and_exit(folder, {"game": number})
    assert path.read_text() == newer


def test_a_full_disk_keeps_the_last_save_and_saving_goes_on_later(folder, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    saves = Saves(folder)
    saves.write({"turn": 1})
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(OSError, match="No space"):
            saves.write({"turn": 2})
    assert Saves(folder).latest() == {"turn": 1}
    assert not list(folder.glob(".*"))
    saves.write({"turn": 3})
    assert Saves(folder).latest() == {"turn": 3}


def test_a_save_is_flushed_and_then_its_folder(folder, monkeypatch):
    flushed = []
    monkeypatch.setattr(os, "fsync", lambda fd: flushed.append((os.fstat(fd).st_ino, len(files(folder)))))
    play_and_exit(folder, {"turn": 1})
    assert flushed == [(files(folder)[0].stat().st_ino, 0), (folder.stat().st_ino, 1)]


def test_two_copies_that_resume_one_game_each_keep_their_own(folder):
    play_and_exit(folder, {"by": "nobody"})
    one, two = Saves(folder), Saves(folder)
    assert one.latest() == two.latest() == {"by": "nobody"}
    for _ in range(3):
        one.write({"by": "one"})
        two.write({"by": "two"})
    one.finish()
    two.begin()
    assert finish_all(folder) == [{"by": "two"}]


def test_finishing_a_game_that_another_copy_is_playing_leaves_it_theirs(folder):
    playing, other = Saves(folder), Saves(folder)
    playing.write({"turn": 1})
    other.latest()
    other.finish()
    for number in range(GAMES_KEPT + 1):
        play_and_exit(folder, {"game": number})
    playing.begin()
    assert {"turn": 1} in finish_all(folder)


def test_a_copy_that_looked_long_ago_does_not_undo_later_play(folder):
    play_and_exit(folder, {"turn": 1})
    slow, quick = Saves(folder), Saves(folder)
    slow.latest()
    quick.latest()
    quick.write({"turn": 9})
    quick.begin()
    slow.write({"turn": 2})
    slow.finish()
    assert finish_all(folder) == [{"turn": 9}]


def test_tidying_spares_a_game_whose_first_save_lands_meanwhile(folder, monkeypatch):
    folder.mkdir()
    (folder / "late.lock").touch()
    try_lock = disk.try_lock

    def after_the_owner_has_saved_and_gone(path):
        if path.stem == "late":
            (folder / "99-late.json").write_bytes(save_format.encode({"by": "late"}))
        return try_lock(path)

    monkeypatch.setattr(disk, "try_lock", after_the_owner_has_saved_and_gone)
    play_and_exit(folder, {"by": "tidy"})
    assert Saves(folder).latest() == {"by": "late"}


def test_real_processes_can_save_at_once(folder):
    program = (
        "import pathlib, sys; from voice_games.storage.saves import Saves\n"
        "saves = Saves(pathlib.Path(sys.argv[1]))\n"
        "for turn in range(40):\n"
        "    saves.write({'by': sys.argv[2], 'turn': turn})\n"
        "    looker = Saves(saves.folder)\n"
        "    assert looker.latest() and not looker.notices"
    )
    root = Path(__file__).parents[2]
    copies = [subprocess.Popen([sys.executable, "-c", program, folder, name], cwd=root) for name in "abc"]
    assert [copy.wait() for copy in copies] == [0, 0, 0]
    assert sorted((game["by"], game["turn"]) for game in finish_all(folder)) == [(name, 39) for name in "abc"]


def test_habits_come_back():
    assert load_habits() == {}
    save_habits({"players": ["Zoë"], "volume": 0.5})
    assert load_habits() == {"players": ["Zoë"], "volume": 0.5}


@pytest.mark.parametrize("damage", [b"", b"\xff", b"[1]", b'{"version": 1, "habits": 3}'])
def test_damaged_habits_are_no_habits(damage):
    paths.habits_file().write_bytes(damage)
    assert load_habits() == {}


def test_newer_habits_are_left_alone():
    newer = '{"version": 2, "habits": {"volume": 11}}'
    paths.habits_file().write_text(newer)
    save_habits({"volume": 0.5})
    assert (load_habits(), paths.habits_file().read_text()) == ({}, newer)


@pytest.mark.parametrize(
    ("absurd", "kept"),
    [
        ('"louder": 99999', {"louder": 30}),
        ('"faster": -99999', {"faster": -30}),
        ('"louder": "very"', {"louder": 0}),
        ('"louder": 1e999', {}),
        ('"last_seed": NaN', {}),
        ('"heard": ["\\udc80"]', {}),
    ],
)
def test_an_absurd_habit_costs_only_itself(absurd, kept):
    paths.habits_file().write_text(f'{{"version": 1, "habits": {{"new": [1], {absurd}}}}}')
    assert load_habits() == {"new": [1], **kept}


def test_a_family_can_be_forgotten_with_its_damaged_saves(home):
    saves = Saves(paths.saves_folder())
    saves.write({"by": "Mia"})
    saves.set_aside()
    saves.write({"by": "Mia"})
    save_habits({"family": ["Mia"]})
    for _ in range(2):
        saves.forget()
        forget_habits()
    assert list(home.iterdir()) == []
    saves.write({"by": "Sam"})
    assert saves.latest() == {"by": "Sam"}


@pytest.mark.parametrize("opened", [False, True])
def test_a_game_that_is_set_aside_is_kept_but_not_offered(folder, opened):
    play_and_exit(folder, {"game": "older"})
    play_and_exit(folder, {"turn": 1}, {"turn": 2})
    saves = Saves(folder)
    if opened:
        saves.latest()
    assert save_format.decode(saves.set_aside().read_bytes()) == {"turn": 2}
    assert finish_all(folder) == [{"game": "older"}]
    assert saves.set_aside() is None


def test_a_disk_without_locks_still_saves(folder, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", refuse)
    play_and_exit(folder, {"turn": 1})
    assert Saves(folder).latest() == {"turn": 1}
