"""Changing the settings file for its owner, and playing on when it is broken."""

import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from tests.settings.test_reading import FORMS, MEANT, load
from voice_games.errors import Failure
from voice_games.settings.file import load_settings, load_unattended
from voice_games.settings.model import NO_LIMIT, Settings
from voice_games.settings.player_names import fold
from voice_games.settings.reading import TEMPLATE
from voice_games.settings.writing import write_settings
from voice_games.storage import paths


def written(content, **changes):
    paths.settings_file().write_bytes(content.encode())
    return write_settings(changes).read_bytes().decode()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# ours\n  Volume:  80%   # not too loud\n\n", "# ours\n  Volume:  0.5   # not too loud\n\n"),
        ("hints = on; volume = 1; calm = on", "hints = on; volume = 0.5; calm = on"),
        ("hints = on\r\n", "hints = on\r\nvolume = 0.5\r\n"),
        (
            "calm = on\n\n# names\n[pronounce]\nA = B\n",
            "calm = on\nvolume = 0.5\n\n# names\n[pronounce]\nA = B\n",
        ),
        ("# volume = 1\n\ncalm = on\n", "# volume = 1\nvolume = 0.5\n\ncalm = on\n"),
        ("volume = [ # one\n 3, # two\n]\nnonsense\n", "volume = 0.5 # one\n# two\nnonsense\n"),
        ('volume = "loud\n', "volume = 0.5\n"),
    ],
)
def test_only_the_setting_changes(before, after):
    assert written(before, volume=0.5) == after


@pytest.mark.parametrize("form", FORMS)
def test_any_form_of_file_can_be_changed(form):
    load(FORMS[form])
    changes = {
        "mode": "home",
        "hints": False,
        "players": ("Zoë", "Al"),
        "speaker": "USB #2",
        "patience": NO_LIMIT,
        "levels": {"Zoë": "big", "Al": "little"},
        "pronounce": {"Al": "Ahl"},
        "own_words": {"Zoë": {"yes": ("aye",), "no": ("nope", "nah")}, "Al": {"yes": ("yup",)}},
    }
    write_settings(changes)
    assert load_settings() == MEANT.but(**changes)


@given(st.text("aZé'\"\\#=;,.[]{} \U0001f984", min_size=1, max_size=12).map(str.strip).filter(bool))
def test_any_device_name_comes_back_and_can_be_unset(name):
    assert load(written("speaker = old # mine", speaker=name)).speaker == name
    write_settings({"speaker": None})
    assert load_settings() == Settings()
    assert paths.settings_file().read_text(encoding="utf-8") == "# mine"


def test_a_table_is_changed_in_place_and_keeps_its_comments():
    before = "[Levels]\n# ours\nmia: big  # for now\nSam = big # he is six\nAl = big\n\n[pronounce]\nA = B\n"
    after = (
        '[Levels]\n# ours\nmia: "little"  # for now\n"Mr. Bear" = "big"\n# he is six\n\n[pronounce]\nA = B\n'
    )
    levels = {"Mia": "little", "Mr. Bear": "big"}
    assert written(before, levels=levels) == after


NAMES = st.text("aZé'\"\\#=;,.[]{} ", min_size=1, max_size=6).map(str.strip).filter(bool)
CHANGES = st.fixed_dictionaries(
    {},
    optional={
        "players": st.lists(NAMES, max_size=3, unique_by=fold).map(tuple),
        "levels": st.dictionaries(st.sampled_from(["Mia", "Mr. Bear", "O'Neil"]), st.just("big"), min_size=1),
        "mode": st.sampled_from(["car", "bedtime"]),
        "volume_limit": st.floats(0.05, 1),
        "sleep_timer": st.sampled_from([20, 7.5, NO_LIMIT]),
        "pack": st.just("animals"),
    },
)


@hypothesis_settings(max_examples=25)
@given(st.lists(CHANGES, max_size=3))
def test_changes_come_back_and_leave_good_toml_with_every_comment(rounds):
    paths.settings_file().write_text(template := TEMPLATE.read_text(encoding="utf-8"))
    expected = Settings.of()
    for changes in rounds:
        write_settings(changes)
        expected = expected.but(**changes)
    content = paths.settings_file().read_text(encoding="utf-8")
    assert load_settings() == expected
    assert tomllib.loads(content).keys() == expected.chosen.keys()
    assert re.findall("(?m)^#.*", content) == re.findall("(?m)^#.*", template)


def test_unsetting_the_only_setting_does_not_look_like_a_power_cut():
    load("volume_limit = 40%")
    write_settings({"volume_limit": None})
    assert load_unattended() == (Settings(), [])


def test_a_first_file_is_the_template_with_the_setting_in_its_place():
    lines = write_settings({"microphone": "USB"}).read_text(encoding="utf-8").splitlines()
    assert lines.pop(lines.index('# microphone = "default"') + 1) == 'microphone = "USB"'
    assert lines == TEMPLATE.read_text(encoding="utf-8").splitlines()


def test_a_linked_private_file_stays_so(tmp_path):
    real = tmp_path / "real.toml"
    real.touch(0o600)
    paths.settings_file().symlink_to(real)
    write_settings({"calm": True})
    assert (load_settings(real).calm, real.stat().st_mode & 0o777) == (True, 0o600)


@pytest.mark.parametrize(
    "changes",
    [
        {"volume": 7},
        {"colour": "red"},
        {"speaker": "a\nb"},
        {"levels": {"Mia": "huge"}},
        {"levels": "big"},
        {"players": ["Mia", "mia"]},
    ],
)
def test_a_value_that_is_not_allowed_leaves_the_file_alone(changes):
    with pytest.raises(Failure):
        written("calm = on", hints=True, **changes)
    assert paths.settings_file().read_text() == "calm = on"


@pytest.mark.parametrize("broken", ["volum = 1", 'players = ["Mia",', 'pack = "x', "mode = car", "two words"])
def test_a_broken_line_costs_only_itself(broken):
    paths.settings_file().write_text(f"mode = bedtime\n{broken}\nspeaker = USB\n[pronounce]\nA = B")
    settings, faults = load_unattended()
    assert settings == Settings.of(mode="bedtime", speaker="USB", pronounce={"A": "B"})
    assert len(faults) == 1 and "line 2" in faults[0]


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (b"volume_limit = loud", 0.4),
        (b"volume_limit = 90%\nnonsense", 0.4),
        (b"volume_limit = 20%\nnonsense", 0.2),
        (b"max volume 30\ncalm = on", 0.4),
        (bytes(64), 0.4),
        (b"", 0.4),
    ],
)
def test_a_broken_file_never_lifts_the_last_good_volume_limit(content, limit):
    load("volume_limit = 40%")
    paths.settings_file().write_bytes(content)
    for _ in range(2):
        settings, faults = load_unattended()
        assert faults
        assert settings.but(mode="car").volume_limit == limit


def test_a_good_file_may_lift_the_limit():
    load("volume_limit = 40%")
    paths.settings_file().write_text("calm = on")
    assert load_unattended() == (Settings.of(calm=True), [])
    paths.settings_file().write_text("nonsense")
    assert load_unattended()[0].volume_limit == 1


@given(
    st.binary(max_size=40) | st.text('volume_it=1[]"\n #', max_size=30).map(str.encode), st.binary(max_size=8)
)
def test_nothing_in_either_file_stops_a_box(content, remembered):
    paths.settings_file().write_bytes(content)
    paths.volume_limit_file().write_bytes(remembered)
    assert 0 < load_unattended()[0].volume_limit <= 1
