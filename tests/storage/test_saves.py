import errno
import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voice_games.errors import Failure
from voice_games.storage import save_format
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
def test_a_damaged_save_is_set_aside_and_the_one_before_used(folder, damage, caplog):
    play_and_exit(folder, {"turn": 1}, {"turn": 2})
    files(folder)[-1].write_bytes(damage)
    saves = Saves(folder)
    assert saves.latest() == {"turn": 1}
    saves.write({"turn": 2})
    saves.finish()
    (aside,) = (folder / "damaged").iterdir()
    assert aside.read_bytes() == damage
    assert caplog.messages == [f"A damaged save was set aside at {aside}."]
    assert saves.latest() is None


def test_a_game_that_the_host_cannot_open_counts_as_damaged(folder, caplog):
    play_and_exit(folder, {"turn": "1"}, {"turn": "two"})
    saves = Saves(folder)
    assert saves.latest(lambda game: int(game["turn"])) == {"turn": "1"}
    assert len(caplog.messages) == 1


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
