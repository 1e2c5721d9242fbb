"""What the first release stored, or read, still opens whole."""

import csv
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.table import LANGUAGE, Table
from voice_games.games.pictures import Picture
from voice_games.host.play import snapshot
from voice_games.packs.library import load_pack
from voice_games.settings.file import load_settings
from voice_games.settings.model import Settings
from voice_games.storage import paths, save_format
from voice_games.storage.store import Store

SAMPLES = Path(__file__).with_name("released")


def test_habits_of_version_one(caplog):
    shutil.copy(SAMPLES / "habits-1.json", paths.habits_file())
    habits = Store().load_habits()
    assert [(seat.piece, seat.name) for seat in habits.family] == [("robin", "Mia"), ("owl", "Zoë")]
    assert (habits.louder, habits.faster, habits.last_seed, caplog.messages) == (1, -1, 1, [])


def test_habits_with_every_field_set_are_all_there_after_a_change(home, caplog):
    shutil.copytree(SAMPLES / "home", home, dirs_exist_ok=True)
    before, store = json.loads(paths.habits_file().read_bytes())["habits"], Store()
    assert all(before.values())
    store.remember(replace(store.load_habits(), louder=2))
    after = json.loads(paths.habits_file().read_bytes())["habits"]
    assert ({name: after[name] for name in before}, caplog.messages) == (before | {"louder": 2}, [])


def test_an_unfinished_journey_goes_on(home, caplog):
    shutil.copytree(SAMPLES / "home", home, dirs_exist_ok=True)
    table = Table.resumed(Store().latest_game(snapshot.from_data))
    assert [seat.name for seat in table.match.seats] == ["Mia", "Leo", "Zoë"] and table.match.moves
    assert "rocket" in table.all.text and not caplog.messages
    assert table.play().all.of("end")


def test_a_journey_keeps_its_game_and_its_prizes_and_the_ending_uses_them():
    saved = save_format.decode((SAMPLES / "journey-with-prizes.json").read_bytes())
    table = Table.resumed(saved)
    assert (table.saved["game"], table.match.moves) == (saved["game"], saved["moves"])
    assert "We have the bathtub and the ironing boards." in table.all.text
    table.say("last turn")
    while table.saved:
        table.say(table.ask["choices"][0])
    assert "Down goes the bathtub that we chose." in table.all.text and "The end." in table.all.text


def test_settings_with_every_key_set():
    assert load_settings(SAMPLES / "settings.toml") == Settings.of(
        mode="bedtime",
        players=("Mia", "Niamh"),
        voice="en_US-ljspeech-medium",
        speed=1,
        volume=0.65,
        volume_limit=0.7,
        patience=8,
        sleep_timer=20,
        companion="gentle",
        pack=str(SAMPLES / "spelling.txt"),
        speaker="USB Audio",
        answer_by="words",
        scan_seconds=2.5,
        lead_in=0,
        **dict.fromkeys(("talk_over", "offer_again"), True),
        **dict.fromkeys(
            ("hints", "strict_hearing", "even_speech", "calm", "fade", "doze_off", "plain"), False
        ),
        pronounce={"Niamh": "Neev"},
        own_words={"Mia": {"yes": ("yeah", "yup"), "banana": ("nana",)}},
    )


@pytest.mark.parametrize("name", ["animals", "food"])
def test_the_first_packs_keep_their_pictures_and_order_so_that_seeds_give_the_same_games(name):
    sample = SAMPLES / f"{name}.csv"
    _, *rows = csv.reader(sample.read_text(encoding="utf-8").splitlines())
    written = [(name, tuple(filter(None, others.split("/"))), tuple(clues)) for name, others, *clues in rows]
    for pack in (name, str(sample)):
        assert [(each.name, each.other_names, each.clues) for each in load_pack(pack, LANGUAGE)] == written


def test_a_numbered_list_under_a_title():
    assert load_pack(str(SAMPLES / "spelling.txt"), LANGUAGE) == tuple(
        Picture(each.name) for each in load_pack("food", LANGUAGE)
    )
