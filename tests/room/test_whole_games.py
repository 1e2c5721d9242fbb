"""The real command and the real models, played by voice alone."""

import json
import os
import re
import sys
import tempfile
from collections import Counter

import pytest

from tests.support.app import App
from tests.support.family import Family
from tests.support.room import Room
from tests.support.sound_card import quick_card
from tests.support.table import Reply, Table
from tests.support.voices import HOST_VOICE, pause
from voice_games.voice.narrator import Narrator

SEED = 394  # a short game
CALLS = "trace=%network,openat,creat,rename,renameat,renameat2"
# The command itself, which also prints each sentence that its own voice renders.
PRINTING_COMMAND = """
import json, os, sys
from voice_games.cli.main import main
from voice_games.voice.synthesiser import Synthesiser
render = Synthesiser.render
def told(self, sentence, speed):
    # In one write, since the captions come from another thread.
    os.write(1, f"\\nrendered {json.dumps([sentence, speed])}\\n".encode())
    return render(self, sentence, speed)
Synthesiser.render = told
sys.exit(main())
"""


class Trace:
    """Follows a command's use of the network and of files, native code and children included."""

    def __init__(self, path):
        self._path = path
        self.prefix = (
            "strace",
            "-D",
            "-f",
            "--seccomp-bpf",
            "-qq",
            "-e",
            CALLS,
            "-e",
            "signal=none",
            "-o",
            path,
        )

    def check(self, home, *allowed):
        calls = self._path.read_text()
        assert "AF_UNIX" in calls and "libvosk" in calls  # the trace does see native code
        assert "AF_INET" not in calls
        written = set(re.findall(r'"([^"]+)", O_(?:WRONLY|RDWR)', calls))
        assert any(path.startswith(f"{home}/saves/") for path in written)
        allowed = (f"{home}/saves/", f"{home}/.habits", f"{home}/cache/", "/dev/", *allowed)
        unexpected = [path for path in written if not path.startswith(allowed)]
        unexpected = [path for path in unexpected if not re.search(r"\.pyc|events\.jsonl|pulse", path)]
        # Python finds its temporary folder by writing four letters into it, once.
        probes = [path for path in unexpected if re.fullmatch(rf"{tempfile.gettempdir()}/\w{{8}}", path)]
        assert unexpected == probes[:1]


@pytest.fixture
def trace(tmp_path):
    return Trace(tmp_path / "trace")


@pytest.mark.slow
def test_two_players_finish_dog_by_voice_with_no_network_and_no_recording(
    models_folder, tmp_path, monkeypatch, trace
):
    args = ("play", "dog", "--players", "Mia,Sam", "--seed", str(SEED))
    card, home, command = quick_card(tmp_path), tmp_path / "home", (sys.executable, "-c", PRINTING_COMMAND)
    with App(card, *args, home=home, prefix=trace.prefix, command=command) as app:
        family = Family(card, app, "dog", SEED)
        end = family.play()
        app.wait_for("ask", kind="replay")
        family.say("No thanks.")
        assert app.process.wait(40) == 0
        spoken = Reply(app.events)
        rendered = [
            json.loads(line) for line in re.findall(r"^rendered (\[.*?\d\])", app.output, re.MULTILINE)
        ]

    assert family.first_tries >= 0.8 * family.answers
    won = Counter(fact["player"] for fact in spoken.facts("collected"))
    assert end["winners"] == [player for player, count in won.items() if count == 4]
    typed = Table(seed=SEED).play().all.facts("rolled")
    assert spoken.facts("rolled")[:6] == typed[:6]
    trace.check(home, f"{tmp_path}/tape")
    assert sound_that_is_not_the_hosts(home, rendered, monkeypatch) == []


def sound_that_is_not_the_hosts(home, rendered, monkeypatch):
    """Files that could hold sound, less those that the cache gives back for the host's own sentences."""
    files = [path for path in home.rglob("*") if path.is_file() and not path.is_symlink()]
    files = [path for path in files if path.stat().st_size > 8000]
    assert len(files) > 40
    for path in files:
        os.utime(path, (0, 0))
    narrator = Narrator(HOST_VOICE, home / "cache")
    monkeypatch.setattr(narrator.synthesiser, "render", lambda *_: pause(0.01))
    for sentence, speed in rendered:
        narrator.speech(sentence, speed)  # a hit marks its file as used
    return [path for path in files if path.stat().st_mtime == 0]


def test_the_real_devices_use_no_network_and_write_nothing_either(models_folder, warm_home, trace):
    args = ("play", "bird", "--variant", "race", "--players", "Mia,Sam")
    with Room() as room, App(room, *args, home=warm_home, prefix=trace.prefix) as app:
        app.wait_for("ask", kind="roll")
        assert Family(room, app, "bird").say("Roll the dice.")["answer"] == "roll"
        app.wait_for("fact", kind="rolled")
    trace.check(warm_home)


@pytest.mark.slow
def test_a_child_and_the_companion_finish_market_by_voice(models_folder, warm_home, tmp_path):
    words = ["sandwich", "sausage", "spider", "strawberry", "submarine", "sunflower", "scissors", "snowman"]
    (pack := tmp_path / "words.txt").write_text("\n".join(words))
    args = ("play", "market", "--players", "Mia", "--pack", str(pack), "--seed", "1")
    with Room() as room, App(room, *args, home=warm_home) as app:
        end = Family(room, app, "market").play()
        spoken = Reply(app.events)
    assert end["winners"] == ["Mia", "Buddy"]
    assert sorted(told["picture"] for told in spoken.facts("added")) == sorted(words)
    assert [told["count"] for told in spoken.facts("recalled")] == [1, 2, 3, 4, 5, 6, 7, 8, 8]


@pytest.mark.slow
def test_a_new_family_goes_from_the_greeting_into_a_game(models_folder, warm_home, tmp_path):
    script = [
        ("game", "The bird game."),
        ("variant", "A race."),
        ("count", "Two."),
        ("piece", "The parrot."),
        ("piece", "I want the seagull."),
        ("starter", "The seagull."),
        ("roll", "Roll the dice."),
    ]
    with App(card := quick_card(tmp_path), home=warm_home) as app:
        family = Family(card, app, "bird")
        for kind, words in script:
            assert app.wait_for("ask")["kind"] == kind
            assert family.say(words)["outcome"] == "accepted", words
        assert app.wait_for("fact", kind="rolled")["player"] == "Seagull"


def test_with_no_recogniser_that_loads_it_still_speaks_and_takes_typed_answers(
    models_folder, warm_home, tmp_path
):
    for sound in (
        *models_folder.glob("en_US-ljspeech*"),
        *(models_folder / name for name in ("silero-vad", "moonshine-tiny")),
    ):
        (tmp_path / sound.name).symlink_to(sound)
    for path in (models_folder / "vosk-model-small-en-us-0.15").rglob("*"):
        if path.is_file():
            copy = tmp_path / path.relative_to(models_folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if path.name == "final.mdl":  # of the right size, or it would be downloaded again
                copy.write_bytes(bytes(path.stat().st_size))
            else:
                copy.symlink_to(path)
    args = ("play", "bird", "--players", "Mia,Sam")
    with App(
        card := quick_card(tmp_path, taped=True),
        *args,
        home=warm_home,
        env={"VOICE_GAMES_MODELS": str(tmp_path)},
    ) as app:
        app.wait_for("ask", kind="roll")
        assert "type your answers" in app.output and "Traceback" not in app.output
        assert "Downloading" not in app.output
        asked = len(card.tape())
        app.process.stdin.write(b"roll\n")
        app.process.stdin.close()
        app.wait_for("ask", player="Sam")
        assert card.tape()[asked:].any()
        assert app.process.wait(20) == 0
