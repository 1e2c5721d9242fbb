"""Talking over the host, and the host hearing itself: in the virtual room, and at length in arithmetic."""

import itertools
import json
import math
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.speed import meters
from benchmarks.speed.player import DOG, VOICES, Players, outcome
from tests.support import echoes
from tests.support.app import REPOSITORY, App
from tests.support.hardware import distorted
from tests.support.room import Room, loud_frames, spans
from tests.support.voices import HOST_VOICE, RATE, RECOGNISER_FOLDER, speak
from voice_games.cli.hear import question
from voice_games.hearing.recogniser import Recogniser
from voice_games.voice.narrator import Narrator

ROOMS = {
    "plain": {},
    "reverberant": {"delay_s": 0.15, "reverb_s": 0.3},
    "cheap": {"delay_s": 0.05, "reverb_s": 0.3, "cheap": True},
}
CACHE = REPOSITORY / ".cache" / "speed"
SESSION_MINUTES = 2.5


def in_the_room(name, minutes):
    """A game in which the player talks over every question: "stop" one time in three, else the answer."""
    stops, trials, overlaps, spoken = [], [], [], 0
    with Room(True, **ROOMS[name]) as room, App(room, *DOG) as app:
        players = Players(app)

        def say(utterance):
            """Whether it was understood."""
            nonlocal spoken
            app.skip_to_now()
            room.say(utterance.samples)
            heard = outcome(app)
            spoken += heard is not None
            return heard is not None and (heard["outcome"], heard["answer"]) == ("accepted", utterance.answer)

        def over_the_host(utterance):
            utterance.samples  # noqa: B018 (rendered now, so that it comes on time)
            if not say(players.words("again", "say that again")):
                return False
            room.wait_for_sound()
            time.sleep(0.25)
            since = room.now()
            trials.append(say(utterance))
            time.sleep(0.7)
            app_tape, player_tape = room.tape(since)
            host, player = loud_frames(app_tape), loud_frames(player_tape)
            overlaps.append(float(host[player].mean()))
            end = spans(player_tape, 0.6)[0][1]
            # A host that had finished anyway shows nothing about stopping.
            if utterance.answer == "stop" and trials[-1] and (late := spans(app_tape, 0.3)[-1][1] - end) > 0:
                stops.append(late)
            return trials[-1]

        ask, until = app.wait_for("ask", limit_s=120), room.now() + 60 * minutes
        while room.now() < until:
            if len(trials) % 3 != 0 or ask["kind"] == "confirm":
                over_the_host(players.answer(ask))
            elif over_the_host(players.words("stop")):
                any(say(players.words("wake", "let's play")) for _ in range(3))
            try:
                ask = app.wait_for("ask", limit_s=30)
            except TimeoutError:  # it was not woken, and the trials so far still count
                break
        taken = sum(event["event"] == "heard" and event["outcome"] != "ignored" for event in app.events)
        return {
            "minutes": room.now() / 60,
            "own_voice": taken - spoken,
            "trials": len(trials),
            "heard": sum(trials),
            "overlap": sum(overlaps) / max(1, len(overlaps)),
            "stops": len(stops),
            "stop_median": meters.percentile(stops or [math.inf], 0.5),
            "stop_slowest": max(stops, default=math.inf),
        }


def in_arithmetic(name, minutes):
    """The same listening code, started afresh every few minutes, on the host's real lines."""
    lines, choices = _transcript()
    narrator, recogniser = Narrator(HOST_VOICE, CACHE), Recogniser(RECOGNISER_FOLDER, CACHE)
    expectation = question(choices)  # everything at once, and every command
    chance, walls = random.Random(0), dict(ROOMS[name])
    cheap = walls.pop("cheap", False)

    def session(pause_s):
        questions, seconds = [], 0
        while seconds < 60 * SESSION_MINUTES:
            questions.append(tuple(re.split(r"(?<=[.!?]) ", " ".join(chance.sample(lines, 2)))))
            seconds += len(echoes.monologue(narrator, questions[-1:], pause_s).samples) / RATE
        host = echoes.monologue(narrator, questions, pause_s)
        return host, echoes.echo_of(distorted(host.samples) if cheap else host.samples, **walls)

    def judged(host, air):
        return echoes.verdicts(recogniser, expectation, host, echoes.gain_controlled(air) if cheap else air)

    own_voice = seconds = 0
    while seconds < 60 * minutes:
        host, echo = session(pause_s=0.5)
        own_voice += sum(v.outcome != "ignored" for _, v in judged(host, echo))
        seconds += len(echo) / RATE

    host, echo = session(pause_s=1.0)
    words, voices = itertools.cycle(("stop", *choices[:9])), itertools.cycle(VOICES)
    trials = [
        (word, chance.randrange(start + RATE // 5, end - len(samples)), samples)
        for (start, end), word in zip(host.questions[1:], words, strict=False)
        if end - start > len(samples := speak(word, next(voices))) + RATE // 2
    ]
    microphone = echoes.with_player(echo, [(start, samples) for _, start, samples in trials])
    found = judged(host, microphone)
    heard = sum(
        any(
            0 < at - start < len(samples) + RATE and (v.outcome, v.answer) == ("accepted", word)
            for at, v in found
        )
        for word, start, samples in trials
    )
    return {"minutes": seconds / 60, "own_voice": own_voice, "trials": len(trials), "heard": heard}


def _transcript():
    """What the host says in a typed game with plenty of questions from the floor, and the choices in it."""
    typed = ["help", "how do you play", *["roll", "the first one", "you choose", "who's winning"] * 12]
    with tempfile.TemporaryDirectory() as home:
        path = Path(home, "events")
        subprocess.run(
            [sys.executable, "-m", "voice_games", *DOG, "--text", "--events", path],
            cwd=REPOSITORY,
            env={**os.environ, "VOICE_GAMES_HOME": home},
            input="\n".join(typed).encode(),
            capture_output=True,
            check=True,
        )
        events = [json.loads(line) for line in path.read_text().splitlines()]
    lines = dict.fromkeys(event["text"] for event in events if event["event"] == "say")
    choices = dict.fromkeys(choice for event in events for choice in event.get("choices", ()))
    return list(lines), list(choices)
