import os
import pty
import signal
import subprocess
import sys
import termios
import time

import pytest

from tests.support.command import COMMAND, DOG, NO_AUDIO, REPOSITORY, play, read_events, run
from tests.support.table import Table
from voice_games.storage.saves import Saves


def test_typed_play_prints_what_is_said_and_writes_the_events():
    table = Table().play()
    answers = "".join(f"{heard['answer']}\n" for heard in table.all.of("heard"))
    result = play(*DOG, "--text", typed=answers, env={"VOICE_GAMES_MODELS": "/nonexistent"})
    assert (result.returncode, result.stderr) == (0, "")
    assert result.events == table.events
    assert result.stdout.splitlines() == [said["text"] for said in table.all.of("say")]


def test_the_events_have_the_published_shape():
    events = play(*DOG, "--text", typed="roll\n").events
    for wanted in (
        {"event": "say", "text": "Mia, your turn. Say roll!"},
        {"event": "ask", "kind": "roll", "player": "Mia", "choices": ["roll"]},
        {"event": "heard", "outcome": "accepted", "answer": "roll"},
        {"event": "fact", "kind": "rolled", "player": "Mia", "colour": "yellow"},
    ):
        assert wanted in events


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["play", "chess"], "dog, bird"),
        (["play", "bird", "--variant", "solo"], "race, together"),
        (["play", "dog", "--players", "A,B,C,D,E"], "at most 4"),
        (["play", "dog", "--players", "Mia,,Sam"], "empty"),
        (["play", "dog", "--players", ""], "empty"),
        (["play", "dog", "--players", "Mia, mia"], "twice"),
        (["play", "dog", "--seed", "x"], "--seed"),
        (["play", "dog", "--events", "/nonexistent/events"], "Name another file"),
        (["play"], "GAME"),
        (["--mode", "boat"], "bedtime"),
        (["dance"], "play"),
        (["demo"], "--out"),
    ],
)
def test_wrong_usage_gets_one_clear_line(args, words):
    result = run(*args)
    assert (result.returncode, result.stdout) == (2, b"")
    (line,) = result.stderr.decode().splitlines()
    assert words in line


def test_options_count_before_the_command_too():
    assert play("--text", "--mode", "access", *DOG).events[-1]["kind"] == "confirm"


def test_help_and_version_load_no_speech_library():
    code = "import sys; from voice_games.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    for args in (["--version"], [*DOG, "--text"]):
        output = subprocess.run(
            [sys.executable, "-c", code, *args], input=b"", capture_output=True, cwd=REPOSITORY
        )
        assert not {b"vosk", b"piper", b"sounddevice", b"numpy"} & set(output.stdout.split())
        assert b"voice_games.cli.main" in output.stdout
    assert run("--version").stdout.startswith(b"voice-games ")
    assert b"doctor" in run("--help").stdout


def test_odd_input_is_only_something_not_understood():
    typed = b"\xef\xbb\xbfROLL!\r\n\n\xff\xfe\x00\n" + b"la " * 1_000_000 + b"\nsandpit"
    result = play(*DOG, "--text", typed=typed)
    assert (result.returncode, result.stderr, result.events[-1]["kind"]) == (0, "", "name")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_being_stopped_is_quiet_and_keeps_the_game(stop):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # A shell that runs the tests in the background has them ignore Ctrl-C.
    heed = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen([*COMMAND, *DOG, "--text"], cwd=REPOSITORY, preexec_fn=heed, **pipes) as process:
        process.stdout.readline()
        process.send_signal(stop)
        assert (process.wait(20), process.stderr.read()) == (0, b"")
    assert play("resume", "--text").events[-1]["kind"] == "roll"


def test_an_order_to_stop_that_comes_while_an_object_is_freed_is_not_lost():
    program = """if True:
        import signal, time
        from voice_games.cli import main
        class Freed:
            def __del__(self):
                signal.raise_signal(signal.SIGTERM)
        main._run = lambda _: [bool(Freed()), time.sleep(10), print("went on")]
        main.main([])
    """
    result = subprocess.run([sys.executable, "-c", program], cwd=REPOSITORY, capture_output=True)
    assert (result.stdout, result.stderr) == (b"", b"")


def test_with_no_device_it_explains_and_plays_by_keyboard(models_folder):
    result = play(*DOG, typed="roll\n", env=NO_AUDIO)
    assert (
        result.returncode == 0 and "type your answers" in result.stderr and "Traceback" not in result.stderr
    )
    assert result.events == play(*DOG, "--text", typed="roll\n").events


def test_with_no_device_and_no_recogniser_it_explains_both(
    models_folder, tmp_path, monkeypatch, capsys, caplog
):
    from voice_games.cli import main as cli
    from voice_games.errors import Failure
    from voice_games.models import store as models

    def unreachable():
        raise Failure("Fetch the Vosk model.")

    monkeypatch.setattr(models, "ensure_recogniser", unreachable)
    monkeypatch.setattr(signal, "signal", lambda *_: None)
    for name, value in NO_AUDIO.items():
        monkeypatch.setenv(name, value)
    (tmp_path / "typed").write_text("roll\n")
    with (tmp_path / "typed").open() as typed:
        monkeypatch.setattr(sys, "stdin", typed)
        assert cli.main(DOG) == 0
    assert all(words in caplog.text for words in ("Fetch the Vosk model.", "Plug", "type your answers"))
    assert "It's yellow!" in capsys.readouterr().out


def test_the_verbose_log_has_no_word_that_was_said():
    log = play(*DOG, "--text", "--verbose", typed="roll\nsandpit\n").stderr
    assert "Python" in log and "ask place" in log
    assert not any(word in log for word in ("Mia", "sandpit", "lion"))


def on_a_terminal(*args, secret=b"", **env):
    """Everything that shows on the screen. A secret is typed once the terminal has stopped echoing."""
    screen, terminal = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    environment |= {"TERM": "xterm", "COLUMNS": "200", **env}
    shown = b""
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    with subprocess.Popen([*COMMAND, *args, "--text"], cwd=REPOSITORY, env=environment, **streams) as process:
        os.close(terminal)
        for _ in range(600 if secret else 0):
            if not termios.tcgetattr(screen)[3] & termios.ECHO:
                break
            time.sleep(0.05)
        os.write(screen, secret + b"\x04")
        try:
            while data := os.read(screen, 4096):
                shown += data
        except OSError:  # how Linux says that the other end has closed
            pass
    os.close(screen)
    assert process.returncode == 0
    return shown.decode()


NAMES = "[red],{name},../x,Zoë"


def test_a_terminal_gets_colour_and_the_public_board_and_names_stay_text():
    shown = on_a_terminal("play", "dog", "--players", NAMES, "--seed", "1")
    assert "\x1b[" in shown and all(word in shown.partition("╭")[2] for word in ("lion", "sandpit"))
    assert all(name in shown.partition("╭")[2] for name in NAMES.split(","))


@pytest.mark.parametrize(("args", "env"), [([], {"NO_COLOR": "1"}), (["--mode", "access"], {})])
def test_lines_are_plain_under_no_color_and_in_access_mode(args, env):
    shown = on_a_terminal(*DOG, *args, **env)
    assert "Mia" in shown and "\x1b" not in shown


def test_a_typed_hiding_place_does_not_show(home):
    Saves(home / "saves").write(Table("bones", "hide").play("hide").saved)
    shown = on_a_terminal("resume", secret=b"BUSHES\n", NO_COLOR="1")
    assert "All hidden" in shown and "BUSHES" not in shown


def test_a_switch_game_resumes_with_scanning_a_live_key_and_plain_lines(home, tmp_path):
    Saves(home / "saves").write(Table("bones", mode="access", answer_by="switch", scan_seconds=0.5).saved)
    screen, terminal = pty.openpty()
    streams, events = dict.fromkeys(("stdin", "stdout", "stderr"), terminal), tmp_path / "events"
    command = [*COMMAND, "resume", "--text", "--events", events]
    with subprocess.Popen(command, cwd=REPOSITORY, env={**os.environ, "TERM": "xterm"}, **streams) as process:

        def happens(kind, times):
            for _ in range(1200):
                if sum(event.get("kind") == kind for event in read_events(events)) >= times:
                    return True
                time.sleep(0.02)
            return False

        scanned = happens("confirm", 2)
        os.write(screen, b" ")
        picked = happens("lifted", 1)
        process.terminate()
    assert scanned and picked and b"\x1b" not in os.read(screen, 4096)
    os.close(screen)
    os.close(terminal)
