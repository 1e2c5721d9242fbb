import json
import multiprocessing
import os
import random
import resource
import shutil
import signal
import sys
import time
from functools import cache
from pathlib import Path

import pytest

from tests.support.command import DOG, play, read_events, run
from tests.support.table import NAMES, RULE_SETS, Reply, Table
from tests.support.typed_run import typed
from voice_games.cli import main as cli
from voice_games.host.play import snapshot
from voice_games.storage.saves import Saves

SAMPLES = Path(__file__).parent / "saves"
GAME = {"game": "dog", "players": "Mia,Sam", "seed": 1}


def test_resume_recaps_and_asks_again_with_the_same_dice_to_come():
    first = typed("roll", **GAME)
    resumed = typed("sandpit", "lion", "roll", resume=True)
    whole = typed("roll", "sandpit", "lion", "roll", **GAME)
    assert "dog game" in resumed.text
    assert resumed.of("ask")[0] == first[-1]
    assert Reply(first + resumed).facts() == whole.facts()


def test_a_finished_game_is_not_resumed():
    typed("roll for me", game="bird", players="Mia")
    result = run("resume", "--text")
    assert result.returncode == 1 and b"no unfinished game" in result.stderr


def test_a_damaged_save_is_set_aside_and_the_one_before_is_used(home):
    typed("roll", **GAME)
    max((home / "saves").glob("*.json")).write_text("{")
    result = play("resume", "--text")
    assert (result.returncode, result.events[-1]["kind"]) == (0, "place")
    assert "set aside" in result.stderr


def test_with_a_full_disk_play_goes_on_and_says_so_once():
    def no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    result = run(*DOG, "--text", typed="roll\nsandpit\nlion\nroll\n", preexec_fn=no_room)
    assert result.returncode == 0 and b"Traceback" not in result.stderr
    assert result.stdout.count(b"can't save") == 1 and b"green" in result.stdout


def holds(whole, part):
    """Whether every value in `part` is in `whole`, which may have more fields."""
    if isinstance(part, dict):
        return all(name in whole and holds(whole[name], value) for name, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


@pytest.mark.parametrize("sample", sorted((SAMPLES / "1").iterdir()), ids=lambda path: path.stem)
def test_a_save_of_format_1_opens_whole(home, sample):
    """The samples are never rewritten. Each was saved after the moves that are played here."""
    (home / "saves").mkdir()
    shutil.copy(sample, home / "saves" / "00000001-sample.json")
    stored = Saves(home / "saves").latest()
    assert holds(json.loads(json.dumps(snapshot.to_data(snapshot.from_data(stored)))), stored)
    opened, played = Table.resumed(stored), sample_game(*sample.stem.split("-"))
    assert (opened.match.state.secret, opened.match.seats) == (played.match.state.secret, played.match.seats)
    before = len(played.all.facts("rolled"))
    assert opened.play().all.of("end") == played.play().all.of("end")
    assert opened.all.facts("rolled") == played.all.facts("rolled")[before:]


def sample_game(game, variant):
    table = Table(game, variant, NAMES[:3], seed=8)
    for _ in range(7):
        table.say(table.ask["choices"][0])
    return table


def play_until_killed(home, args, lines):
    os.environ["VOICE_GAMES_HOME"] = str(home)
    sys.stdin, sys.stdout = lines.open(), Path(os.devnull).open("w")  # noqa: SIM115
    cli.main([*args, "--text", "--events", str(home / "events")])


@cache
def unbroken(game, variant, seed):
    """A whole game, with each of its states and the answers between them."""
    whole, chance = Table(game, variant, seed=seed), random.Random(seed)
    match, states, answers = whole.match, [whole.match.state], []
    while whole.match:
        guessing = whole.ask["kind"] == "guess"
        answers.append(whole.buried_picture if guessing else chance.choice(whole.ask["choices"]))
        whole.say(answers[-1])
        states.append(match.state)
    return whole, states, answers


@pytest.mark.parametrize("kills", [4, pytest.param(200, marks=pytest.mark.slow)])
def test_a_kill_at_a_random_instant_loses_at_most_the_answer_being_given(tmp_path, kills):
    # Forked from a process that has the modules loaded, so that the kills land in play and not in start-up.
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload(
        ["voice_games.cli.play", "voice_games.cli.main", "filelock", "pytest", "tests.support.table"]
    )
    chance, mid_game = random.Random(0), 0
    for trial in range(kills):
        seed, home = trial % (2 * len(RULE_SETS)), tmp_path / str(trial)
        game, variant = RULE_SETS[seed % len(RULE_SETS)]
        whole, states, answers = unbroken(game, variant, seed)
        home.mkdir()
        (home / "events").touch()
        (home / "typed").write_text("\n".join(answers))
        args = ["play", game, "--variant", variant, "--players", "Mia,Sam", "--seed", str(seed)]
        process = processes.Process(target=play_until_killed, args=(home, args, home / "typed"))
        process.start()
        wanted = chance.randint(1, len(answers))
        while process.is_alive() and (home / "events").read_bytes().count(b'"ask"') < wanted:
            time.sleep(0.001)
        time.sleep(chance.uniform(0, 0.004))
        process.kill()
        process.join()

        before, saves = Reply(read_events(home / "events")), Saves(home / "saves")
        saved = saves.latest(snapshot.from_data)
        assert not (home / "saves" / "damaged").exists()
        if saved is None:
            assert before.of("end")
            continue
        mid_game += 1
        asked, state = len(before.of("ask")), snapshot.from_data(saved).match.state
        # A save made between two turns that need no answer settles into the next question's state.
        resumed = Table.resumed(saved)
        reached = (state, resumed.match.state if resumed.match else states[-1])
        done = next(at for at in (asked - 1, asked) if states[at] in reached)
        for answer in answers[done:]:
            resumed.say(answer)
        assert resumed.all.of("end") == whole.all.of("end")
        for kind in ("rolled", "collected"):
            told, rest, everything = before.facts(kind), resumed.all.facts(kind), whole.all.facts(kind)
            assert len(told) + len(rest) <= len(everything)
            assert (told, rest) == (everything[: len(told)], everything[len(everything) - len(rest) :])
    assert mid_game >= kills // 2


@pytest.mark.parametrize("way", ["yes-no", "switch", "key"])
@pytest.mark.parametrize("start", [{"resume": True}, {}, {"asleep": True}])
def test_a_game_goes_on_in_its_own_way_of_answering(home, way, start):
    """Piped lines cannot scan, so they get yes and no, and the save keeps the player's own way."""
    Saves(home / "saves").write(Table(mode="car", answer_by=way).saved)
    assert typed("let's play", "yes", "yes", **start).of("ask")[-1]["kind"] == "confirm"
    assert Saves(home / "saves").latest()["chosen"] == {"mode": "car", "answer_by": way}
