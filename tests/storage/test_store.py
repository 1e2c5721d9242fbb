"""The family's record is never lost in silence, nor kept against their will."""

import errno
import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.command import REPOSITORY
from voice_games.family.habits import Habits
from voice_games.family.members import Member
from voice_games.family.merging import merge
from voice_games.family.seats import named
from voice_games.storage import paths
from voice_games.storage.habits import LARGEST
from voice_games.storage.store import Store
from voice_games.voice import cache

MIA = Member("Mia", "little", played=3, wins=2, found=("cat",))
FAMILY = Habits(named(["Mia", "Zoë"]), last_seed=2**80, members=(MIA,), played={"dog": 3})
STORED = json.dumps({"version": 1, "habits": FAMILY.to_data()})


def opened():
    store = Store()
    store.load_habits()
    return store


def set_aside(home):
    return [path.read_text() for path in home.glob("habits.json.damaged-*")]


def refuse(monkeypatch, owner, operation, name, number=errno.EACCES):
    """Permissions do not stop root, so the operation itself fails for files of this name."""
    real = getattr(owner, operation)

    def refusing(path, *arguments, **options):
        if Path(path).match(name):
            raise OSError(number, os.strerror(number))
        return real(path, *arguments, **options)

    monkeypatch.setattr(owner, operation, refusing)


def won(habits, name, game="dog", find="cat"):
    played = dict(habits.played)
    played[game] = played.pop(game, 0) + 1
    return replace(habits, played=played).with_member(habits.member(name).after_game(True, (find,)))


def test_habits_come_back_without_a_notice(caplog):
    assert Store().load_habits() == Habits()
    opened().remember(FAMILY)
    assert (Store().load_habits(), caplog.messages) == (FAMILY, [])


# Damage

RUINS = [STORED[:-3], "", "\0" * 99, "[1]", "[" * 99_999, STORED + " " * LARGEST]
RUINS += ['{"version": 1, "habits": [3]}', '{"version": "1", "habits": {}}', '{"version": 1}']


@pytest.mark.parametrize("damage", RUINS, ids=len)
def test_a_damaged_record_is_set_aside_with_one_notice(home, damage, caplog):
    paths.habits_file().write_text(damage)
    opened().remember(Habits(louder=1))
    assert (Store().load_habits(), set_aside(home)) == (Habits(louder=1), [damage])
    (notice,) = caplog.messages
    assert f"set aside at {paths.habits_file()}.damaged-" in notice


@pytest.mark.parametrize(
    "bad",
    [
        {"louder": 99999},
        {"faster": "very"},
        {"louder": float("inf")},
        {"journeys": float("nan")},
        {"riddles": ["\udc80"]},
        {"membrs": [{"name": "Leo"}]},
        {"members": [{"name": "Leo", "level": "huge"}, vars(MIA)]},
        {"members": [vars(MIA), {"name": "Leo", "wins": "2"}, 7]},
        {"members": [{**vars(MIA), "wims": 9}]},
    ],
)
def test_a_bad_value_costs_only_itself_and_the_original_is_set_aside(home, bad, caplog):
    damaged = json.dumps({"version": 1, "habits": FAMILY.to_data() | bad})
    paths.habits_file().write_text(damaged)
    assert Store().load_habits() == Store().load_habits() == FAMILY
    assert (set_aside(home), len(caplog.messages)) == ([damaged], 1)


def test_an_unreadable_record_is_set_aside(home, monkeypatch, caplog):
    paths.habits_file().write_text(STORED)
    refuse(monkeypatch, Path, "open", "habits.json")
    Store().load_habits()
    assert set_aside(home) == [STORED] and "Permission denied" in caplog.text


def test_a_record_that_is_damaged_during_play_is_written_again_whole(home):
    paths.habits_file().write_text(STORED)
    store = opened()
    paths.habits_file().write_text(STORED[:-3])
    store.remember(won(FAMILY, "Mia"))
    assert (Store().load_habits(), set_aside(home)) == (won(FAMILY, "Mia"), [STORED[:-3]])


@pytest.mark.parametrize("text", [STORED[:-3], '{"version": 2, "habits": {"volume": 11}}'])
def test_a_record_that_is_newer_or_cannot_be_moved_is_left_alone_with_one_notice(text, monkeypatch, caplog):
    paths.habits_file().write_text(text)
    refuse(monkeypatch, os, "rename", "habits.json")
    opened().remember(FAMILY)
    assert (paths.habits_file().read_text(), len(caplog.messages)) == (text, 1)


def test_a_change_that_could_not_be_written_goes_with_the_next(monkeypatch):
    store = opened()
    with monkeypatch.context() as patch:
        refuse(patch, os, "replace", "*.part", errno.ENOSPC)
        with pytest.raises(OSError, match="No space"):
            store.remember(FAMILY)
    store.remember(won(FAMILY, "Mia"))
    assert Store().load_habits() == won(FAMILY, "Mia")


# Several copies

names, words = st.sampled_from(["Mia", "Leo", "Sam"]), st.sampled_from(["dog", "bird", "cat"])
CHANGES = {
    "win": lambda habits, name, word: won(habits, name, word, word),
    "level": lambda habits, name, _: habits.with_member(replace(habits.member(name), level="big")),
    "riddle": lambda habits, _, word: replace(habits, riddles=habits._riddles_with((word,))),
    "louder": lambda habits, *_: replace(habits, louder=habits.louder + 1),
    "bedtime": lambda habits, *_: replace(habits, bedtimes=habits.bedtimes + 1),
}


@given(st.lists(st.tuples(st.integers(0, 2), st.sampled_from(list(CHANGES)), names, words), max_size=20))
def test_copies_that_take_turns_store_what_one_copy_would(steps):
    stored, alone, copies = FAMILY, FAMILY, [FAMILY] * 3
    for copy, change, *about in steps:
        before, copies[copy] = copies[copy], CHANGES[change](copies[copy], *about)
        stored, alone = merge(stored, before, copies[copy]), CHANGES[change](alone, *about)
        assert merge(before, before, copies[copy]).riddles == copies[copy].riddles

    def counts(habits):
        members = {
            (each.name, each.level, each.played, each.wins, *sorted(each.found)) for each in habits.members
        }
        return members, list(habits.played.items()), set(habits.riddles), habits.bedtimes

    assert counts(stored) == counts(alone)


def test_a_new_name_replaces_the_old_unless_another_copy_has_played_under_that():
    renamed = FAMILY.renamed({"Mia": "Elsa"})
    assert merge(FAMILY, FAMILY, renamed) == renamed
    assert merge(renamed, FAMILY, replace(FAMILY, louder=1)).members == renamed.members
    both = merge(won(FAMILY, "Mia"), FAMILY, renamed)
    assert {each.name: each.wins for each in both.members} == {"Mia": 1, "Elsa": 2}


def test_the_last_players_are_those_of_the_latest_game_in_any_copy():
    other = replace(FAMILY, family=named(["Leo"]), last_seed=5)
    assert merge(other, FAMILY, replace(FAMILY, louder=1)).family == other.family
    assert merge(other, FAMILY, replace(FAMILY, last_seed=6)).family == FAMILY.family


PLAYER = """
import sys
from voice_games.family.habits import Habits
from voice_games.host.effects import Remember, Save
from voice_games.loop.sinks import Keeper
from voice_games.storage.store import Store
keeper = Keeper(Store(), sys.exit)
print(flush=True), input()
for turn in range(1, 21):
    keeper(Save({"by": sys.argv[1], "turn": turn}))
    keeper(Remember(Habits(journeys=turn).to_data()))
    assert Store().latest_game(dict)
"""


def test_real_processes_can_save_and_count_at_once():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    copies = [
        subprocess.Popen([sys.executable, "-c", PLAYER, name], cwd=REPOSITORY, **pipes) for name in "ab"
    ]
    for copy in copies:
        copy.stdout.readline()
    for copy in copies:
        os.write(copy.stdin.fileno(), b"\n")
    assert [(*copy.communicate(), copy.returncode) for copy in copies] == [(b"", b"", 0)] * 2
    store, games = Store(), []
    while game := store.latest_game(dict):
        games.append((game["by"], game["turn"]))
        store.saves.finish()
    assert (sorted(games), store.load_habits().journeys) == ([("a", 20), ("b", 20)], 40)


# Forgetting

OWN = {"settings.toml", "volume-limit.json", "models/voice.onnx", "cache/other", "notes.txt"}


@pytest.fixture
def lived_in(home):
    paths.habits_file().write_text(STORED[:-3])
    store = opened()
    store.saves.write({"by": "Mia"})
    store.saves.set_aside()
    store.saves.write({"by": "Mia"})
    store.remember(FAMILY)
    cache.DiskCache(paths.cache_folder() / cache.FOLDER).put("Hello, Mia.", b"sound")
    for name in (*OWN, ".habits.json.0a.part", "saves/.9-a.json.0a.part"):
        (home / name).parent.mkdir(exist_ok=True)
        (home / name).write_text("Mia")
    return store


def left(home):
    files = {path.relative_to(home).as_posix() for path in home.rglob("*") if path.is_file()}
    assert files >= OWN
    return files - OWN - {".forgotten", ".habits.lock"}


def test_forgetting_deletes_the_family_and_nothing_else(home, lived_in, caplog):
    assert lived_in.forget() and lived_in.forget()
    assert (left(home), caplog.messages) == (set(), [])
    lived_in.saves.write({"by": "Sam"})
    lived_in.remember(Habits(journeys=1))
    assert (Store().latest_game(dict), Store().load_habits()) == ({"by": "Sam"}, Habits(journeys=1))


@pytest.mark.parametrize("stubborn", ["habits.json", "habits.json.damaged-*", "0*-*.json", "*.pcm"])
def test_forgetting_deletes_what_it_can_and_names_what_it_cannot(
    home, lived_in, stubborn, monkeypatch, caplog
):
    refuse(monkeypatch, os, "unlink", stubborn)
    assert not lived_in.forget()
    (name,), (notice,) = left(home), caplog.messages
    assert Path(name).match(stubborn) and str(home / Path(name).parts[0]) in notice


def test_a_read_only_disk_with_nobody_on_it_has_nothing_left(monkeypatch):
    refuse(monkeypatch, os, "unlink", "*", errno.EROFS)
    assert Store().forget()


def test_a_linked_folder_is_named_and_not_emptied(tmp_path, caplog):
    (tmp_path / "photo.jpg").touch()
    paths.saves_folder().symlink_to(tmp_path)
    assert not Store().forget()
    assert (tmp_path / "photo.jpg").exists() and "is a link" in caplog.text


def test_other_copies_learn_of_each_forgetting():
    one, other = Store(), Store()
    for _ in range(2):
        assert not other.foreign_mark()
        one.forget()
        assert other.foreign_mark() and not one.foreign_mark()
        other.start_afresh()
