import codecs
import json
import math
import re
from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voice_games.cli import settings as command
from voice_games.errors import UsageError
from voice_games.settings.file import load_settings
from voice_games.settings.model import Settings
from voice_games.settings.player_names import check_names
from voice_games.settings.reading import TEMPLATE
from voice_games.storage import paths

PLAIN = """\
mode = "car"
players = ["Zoë", "O'Neil"]
volume_limit = 0.8
hints = true
[pronounce]
"Zoë" = "Zo-ee"
[own_words."Zoë"]
yes = ["yeah", "yup"]
"""
MEANT = Settings.of(
    mode="car",
    players=("Zoë", "O'Neil"),
    volume_limit=0.8,
    hints=True,
    pronounce={"Zoë": "Zo-ee"},
    own_words={"Zoë": {"yes": ("yeah", "yup")}},
)
FORMS = {
    "plain": PLAIN,
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "windows line ends": PLAIN.replace("\n", "\r\n"),
    "old mac line ends": PLAIN.replace("\n", "\r"),
    "utf-16": PLAIN.encode("utf-16"),
    "utf-16 big-endian": codecs.BOM_UTF16_BE + PLAIN.encode("utf-16-be"),
    "utf-16 unmarked": PLAIN.encode("utf-16-le"),
    "windows-1252": PLAIN.encode("cp1252"),
    "decomposed": PLAIN.replace("ë", "e\u0308"),
    "curly quotes": re.sub('"(.*?)"', "\u201c\\1\u201d", PLAIN),
    "no quotes": PLAIN.replace('"', ""),
    "other case": re.sub(r"(?m)^\[?\w+|car|true|yeah", lambda word: word[0].upper(), PLAIN),
    "stray spaces": PLAIN.replace("\n", " \t\n  ").replace(" = ", "\xa0=  ").replace('"car"', '" car "'),
    "semicolons in lists": PLAIN.replace(",", ";"),
    "semicolons at line ends": PLAIN.replace("\n", ";\n"),
    "semicolons between settings": PLAIN.replace("\n", "; ", 3),
    "colons": PLAIN.replace(" =", ":"),
    "blank rows": PLAIN.replace("\n", "\n\n;;\n"),
    "title": f"Our family's settings\n=====\n{PLAIN}",
    "title that starts like a setting": f"Voice Games\n{PLAIN}",
    "comments": PLAIN.replace("\n", ' # it\'s "fine" [really\n'),
    "list over lines": PLAIN.replace('"Zoë", ', '\n  "Zoë", # eldest\n  '),
    "setting at the foot": PLAIN.replace("hints = true\n", "") + "hints = on",
    "inline tables": PLAIN.split("[pronounce]")[0]
    + 'pronounce = { "zoë" = "Zo-ee" }\nown_words."ZOË".yes = "yeah, yup"',
}


def load(content):
    paths.settings_file().write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_settings()


def test_with_no_file_the_defaults_hold():
    assert load_settings() == Settings()


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_the_same(form):
    assert load(FORMS[form]) == MEANT


@pytest.mark.parametrize(
    ("line", "name", "value"),
    [
        ("volume = 80%", "volume", 0.8),
        ('volume = "80 %"', "volume", 0.8),
        ("volume = 80", "volume", 0.8),
        ("volume = 0,8", "volume", 0.8),
        ("volume = 1", "volume", 1.0),
        ("speed = slow", "speed", 0.85),
        ("mode = Car.", "mode", "car"),
        ("hints = Yes", "hints", True),
        ('talk-over = "off"', "talk_over", False),
        ("Sleep timer = 1.5 hours", "sleep_timer", 90),
        ("sleepTimer = 20", "sleep_timer", 20),
        ("sleep_timer = 0", "sleep_timer", math.inf),
        ("patience = 2 min", "patience", 120),
        ("patience = forever", "patience", math.inf),
        ("answer_by = yes/no", "answer_by", "yes-no"),
        ("speaker = JBL Flip 5: USB (hw:1,0)", "speaker", "JBL Flip 5: USB (hw:1,0)"),
        ("microphone = Default", "microphone", None),
        ("players = Mia, Sam", "players", ("Mia", "Sam")),
        ("players = \u2018Mia\u2019, \u2018O\u2019Neil\u2019", "players", ("Mia", "O\u2019Neil")),
        ('players = ["{name}", "[red]", "../x", "#1"]', "players", ("{name}", "[red]", "../x", "#1")),
        ("[pronounce]\nMr. Bear = mister bear", "pronounce", {"Mr. Bear": "mister bear"}),
        ("players = Mia and Sam", "players", ("Mia", "Sam")),
        ('players = "Andy, Sandy, AND Leo & Al"', "players", ("Andy", "Sandy", "Leo", "Al")),
        ('players = "Mia" and "Sam"', "players", ("Mia", "Sam")),
        ("players = [Mia + Sam]", "players", ("Mia", "Sam")),
        ('players = ["Mum and Mia", "Sam"]', "players", ("Mum and Mia", "Sam")),
        ("speaker = Room 2#B", "speaker", "Room 2#B"),
        ("speaker = USB Audio #2 # the black one", "speaker", "USB Audio #2"),
        ("microphone = Jabra #upstairs", "microphone", "Jabra"),
        ("volume = 80#loud", "volume", 0.8),
        ("hints = true#please", "hints", True),
        ("Max volume = 30", "volume_limit", 0.3),
        ("players = Mia\nWarm-up = mia and Sam", "warm_up", ("Mia", "Sam")),
        ("answer_by = Key", "answer_by", "key"),
        ("players = Mia\n[levels]\nmia = Little", "levels", {"Mia": "little"}),
        ("pack = Animals", "pack", "animals"),
    ],
)
def test_values_as_a_parent_types_them(line, name, value):
    assert getattr(load(line), name) == value


@pytest.mark.parametrize("typed", ['"new/toys.txt"', r'"new\toys.txt"', r'"new\\toys.txt"', r"new\toys.txt"])
def test_a_pack_is_found_from_the_settings_file_with_either_slash(home, typed):
    assert load(f"pack = {typed}").pack == str(home / "new/toys.txt")


def test_a_windows_path_that_is_bad_toml_is_still_a_path():
    assert load(r'pack = "C:\Users\Mia\dinos.txt"').pack.endswith("C:/Users/Mia/dinos.txt")


def test_a_choice_outlasts_the_mode():
    settings = load("mode = bedtime\nvolume = 50%")
    assert (settings.volume, settings.calm, settings.but(mode="car").volume) == (0.5, True, 0.5)


@pytest.mark.parametrize(
    ("line", "mend"),
    [
        ("volum = 0.5", "Did you mean volume?"),
        ("colour = red", "The settings are mode, "),
        ("mode = bedtim", 'Did you mean "bedtime"?'),
        ("mode car", 'like mode = "car"'),
        ('mode = "car', "no partner"),
        ('players = ["Mia", "Sam"', "never closed"),
        ('players = ["Mia" "Sam"]', "Add a comma"),
        ("players = Mia, MIA", "twice"),
        ("players = [true]", "list of plain texts"),
        ("volume = 8", '"5%" to "100%"'),
        ("volume = nan", '"5%" to "100%"'),
        ("speed = true", '"50%" to "200%"'),
        ("patience = -3", "seconds from 1"),
        ("hints = maybe", "true or false"),
        ("plain = false", "also set on line 1"),
        ("pronounce = Neev", "Under [pronounce]"),
        ('speaker = "\\u001b[2J"', "plain text"),
    ],
)
def test_a_mistake_names_the_file_the_line_and_the_mend(line, mend):
    with pytest.raises(UsageError) as error:
        load(f"plain = true\r\n\r\n{line}\r\n")
    assert str(error.value).startswith(f"{paths.settings_file()}, line 3: ")
    assert mend in str(error.value)
    assert str(error.value).isprintable()


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"#\n" * 600_000, "over 1 MB"),
        (b"{\\rtf1 mode = car}", "not plain text"),
        (b"just some words", "line 1"),
        (b"mode car\nhints = on", "line 1"),
    ],
    ids=["large", "rich text", "no setting", "no title"],
)
def test_what_is_not_a_settings_file_is_refused(content, reason):
    with pytest.raises(UsageError, match=reason):
        load(content)


@pytest.mark.parametrize(
    ("line", "meant"),
    [
        ("max volume 30", 'volume_limit = "30"'),
        ("bedtime mode", 'mode = "bedtime"'),
        ("Use the car mode", 'mode = "car"'),
        ("no hints", 'hints = "no"'),
        ("set sleep timer to 20", 'sleep_timer = "20"'),
    ],
)
def test_a_setting_in_bare_words_is_not_dropped_as_a_title(line, meant):
    with pytest.raises(UsageError, match=f"line 1: .* like {meant}"):
        load(f"{line}\ncalm = true")


@pytest.mark.parametrize("line", ["Mia and Sam", "bedtime", "Voice games volume 30"])
def test_a_title_that_may_be_something_else_is_mentioned(line, caplog):
    assert load(f"Our settings\n{line}\ncalm = true") == Settings.of(calm=True)
    assert [f'line 2: "{line}" was taken for a title' in message for message in caplog.messages] == [True]


@pytest.mark.parametrize("name", ["Иван", "José", "Siân", "美咲", "Mia\U0001f984"], ids=ascii)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_one_foreign_name_in_a_short_file_keeps_its_letters(name, encoding):
    assert load(f"players = {name}, Sam, Leo\n".encode(encoding)).players == (name, "Sam", "Leo")


def test_a_familys_own_file_is_not_hidden_by_a_newer_shipped_pack(home):
    assert load("pack = toys").pack == "toys"
    (home / "toys.txt").touch()
    assert load("pack = toys").pack == str(home / "toys")


@pytest.mark.usefixtures("models_folder")
def test_the_command_warns_of_what_will_not_work(capsys):
    load(
        """
        players = Henry II, Иван, Mia
        pack = gone.txt
        pronounce.Иван = Eevan
        levels.Miia = big
        own_words.Mia.rabbit = ["wabbit", "bunny"]
        """
    )
    assert command.run() == 0
    warnings = [line for line in capsys.readouterr().out.splitlines() if line.startswith("Warning")]
    expected = [
        "Henry the Second",
        "Did you mean Mia?",
        "gone.txt",
        '"wabbit" under [own_words.Mia] can never',
    ]
    assert all(part in warning for part, warning in zip(expected, warnings, strict=True))


PIECES = [
    "mode",
    "players",
    "pack",
    "own_words",
    "pronounce",
    "volume",
    "1",
    "x",
    *"=[]{}\"'\u201c,;.#\\ \n~",
]


@given(st.binary(max_size=60) | st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_file_is_read_or_explained(content):
    try:
        assert isinstance(load(content), Settings)
    except UsageError as error:
        assert str(error).startswith(str(paths.settings_file()))


@given(st.text("aZé'\"\\#=;,.[]{} ", min_size=1, max_size=12).map(str.strip).filter(bool))
def test_good_toml_keeps_any_name_exactly(name):
    quoted = json.dumps(name)
    settings = load(f"players = [{quoted}]\n[pronounce]\n{quoted} = {quoted}")
    assert (settings.players, settings.pronounce) == ((name,), {name: name})


@pytest.mark.parametrize(
    "names",
    [["Mia", " "], ["Mia", " mia"], ["Zoë", "ZOE\u0308"], ["x" * 41], ["a\x1b[2J"], ["a\u202eb"], ["\udcff"]],
    ids=ascii,
)
def test_unfit_names_get_one_clean_line(names):
    with pytest.raises(UsageError) as error:
        check_names(names)
    assert str(error.value).isprintable()


def test_names_are_trimmed_and_otherwise_kept():
    assert check_names([" Zoë", "Zoe ", "[red]", "../x"]) == ("Zoë", "Zoe", "[red]", "../x")


def test_the_template_sets_nothing_until_uncommented_and_then_everything():
    template = TEMPLATE.read_text(encoding="utf-8")
    assert load(template) == Settings()
    everything = load(re.sub(r"(?m)^# (?=\w+ = |\[)", "", template))
    assert set(everything.chosen) | {"speaker", "microphone", "chosen"} == {f.name for f in fields(Settings)}


def test_the_manual_names_every_setting_and_its_example_is_read():
    page = (Path(__file__).parents[2] / "docs/settings.md").read_text(encoding="utf-8")
    assert [f.name for f in fields(Settings) if not re.search(rf"`\[?{f.name}\b", page)] == ["chosen"]
    example = load(page.split("```toml")[1].split("```")[0])
    assert (example.volume_limit, example.pronounce) == (0.6, {"Niamh": "Neev"})


def test_the_command_writes_a_file_once_and_never_overwrites(capsys):
    assert command.run() == 0
    assert capsys.readouterr().out.splitlines()[0] == str(paths.settings_file())
    assert paths.settings_file().read_bytes() == TEMPLATE.read_bytes()
    paths.settings_file().write_text("volum = 1")
    with pytest.raises(UsageError, match="Did you mean volume"):
        command.run()
    assert paths.settings_file().read_text() == "volum = 1"
