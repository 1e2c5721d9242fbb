"""The real command, the real devices and the real models, played by voice alone."""

import os
import re
from collections import Counter

from tests.support.app import App
from tests.support.family import Family
from tests.support.room import Room
from tests.support.table import Reply, Table
from tests.support.voices import HOST_VOICE, pause
from voice_games.games.garden import PLACES
from voice_games.host.effects import Prepare
from voice_games.voice.narrator import Narrator

# A short game, so that real time allows it.
SEED = 394
WRITES = "trace=%network,openat,creat,rename,renameat,renameat2"


def test_two_players_finish_dog_by_voice_with_no_network_and_no_recording(
    models_folder, tmp_path, monkeypatch
):
    trace = tmp_path / "trace"
    strace = (
        "strace",
        "-D",
        "-f",
        "--seccomp-bpf",
        "-qq",
        "-e",
        WRITES,
        "-e",
        "signal=none",
        "-o",
        str(trace),
    )
    args = ("play", "dog", "--players", "Mia,Sam", "--seed", str(SEED))
    with Room() as room, App(room, *args, home=tmp_path / "home", prefix=strace) as app:
        family = Family(room, app, "dog", SEED)
        end = family.play()
        app.wait_for("ask", kind="replay")
        family.say("No thanks.")
        assert app.process.wait(40) == 0
        spoken = Reply(app.events)

    assert family.first_tries >= 0.8 * family.answers
    won = Counter(fact["player"] for fact in spoken.facts("collected"))
    assert end["winners"] == [player for player, count in won.items() if count == 4]
    typed = Table(seed=SEED).play().all.facts("rolled")
    assert spoken.facts("rolled")[:6] == typed[:6]

    calls = trace.read_text()
    assert "AF_UNIX" in calls and "libvosk" in calls  # the trace does see native code
    assert "AF_INET" not in calls
    written = set(re.findall(r'"([^"]+)", O_(?:WRONLY|RDWR)', calls))
    home = f"{tmp_path}/home/"
    assert any(path.startswith(f"{home}saves/") for path in written)
    allowed = (f"{home}saves/", f"{home}.habits", f"{home}cache/", "/dev/")
    assert [
        path
        for path in written
        if not path.startswith(allowed) and not re.search(r"\.pyc|events\.jsonl|pulse", path)
    ] == []
    assert sound_that_is_not_the_hosts(tmp_path / "home", spoken, monkeypatch) == []


def sound_that_is_not_the_hosts(home, events, monkeypatch):
    """Files that could hold sound, less those that the cache gives back for the host's own sentences."""
    files = [path for path in home.rglob("*") if path.is_file() and not path.is_symlink()]
    files = [path for path in files if path.stat().st_size > 8000]
    assert len(files) > 40
    for path in files:
        os.utime(path, (0, 0))
    prepared = [effect for effect in Table().play().effects if isinstance(effect, Prepare)]
    sentences = {sentence for effect in prepared for line in effect.lines for sentence in line.sentences}
    sentences.update(f"The {place}." for place in PLACES)
    sentences.update(part for said in events.of("say") for part in re.split(r"(?<=[.!?]) ", said["text"]))
    narrator = Narrator(HOST_VOICE, home / "cache")
    monkeypatch.setattr(narrator.synthesiser, "render", lambda *_: pause(0.01))
    for sentence in sentences:
        narrator.speech(sentence, 1.0)  # a hit marks its file as used
    return [path for path in files if path.stat().st_mtime == 0]


def test_a_new_family_goes_from_the_greeting_into_a_game(models_folder):
    script = [
        ("game", "The bird game, please."),
        ("variant", "A race."),
        ("count", "Two."),
        ("piece", "The parrot."),
        ("piece", "I want the seagull."),
        ("starter", "The seagull."),
        ("roll", "Roll the dice."),
    ]
    with Room() as room, App(room) as app:
        family = Family(room, app, "bird")
        for kind, words in script:
            assert app.wait_for("ask")["kind"] == kind
            assert family.say(words)["outcome"] == "accepted"
        assert app.wait_for("fact", kind="rolled")["player"] == "Seagull"


def test_with_no_recogniser_that_loads_it_still_speaks_and_takes_typed_answers(models_folder, tmp_path):
    for voice in models_folder.glob("en_US-ljspeech*"):
        (tmp_path / voice.name).symlink_to(voice)
    for path in (models_folder / "vosk-model-small-en-us-0.15").rglob("*"):
        if path.is_file():
            copy = tmp_path / path.relative_to(models_folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(b"damaged") if path.name == "final.mdl" else copy.symlink_to(path)
    args = ("play", "bird", "--players", "Mia,Sam")
    with Room() as room, App(room, *args, env={"VOICE_GAMES_MODELS": str(tmp_path)}) as app:
        app.wait_for("ask", kind="roll")
        assert "type your answers" in app.output and "Traceback" not in app.output
        asked = room.now()
        app.process.stdin.write(b"roll\n")
        app.process.stdin.close()
        app.wait_for("ask", player="Sam")
        room.wait_for_sound(since_s=asked)
        assert app.process.wait(20) == 0
