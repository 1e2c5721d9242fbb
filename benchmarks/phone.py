"""Play through the page, in Chromium, beside local play in the same run.

    python -m benchmarks.phone gap [--turns N] [--routes local,page,jitter,requests]
    python -m benchmarks.phone hearing [--speech FOLDER] [--tuning] [--each N] [--captures a,b]
    python -m benchmarks.phone over [--captures a,b]

`gap` times replies on the virtual room's tape, and counts dropouts. `hearing` plays recordings into the
browser's microphone, and judges what reaches the host. `over` says "stop" over the host and its echo.
A capture is the browser's own processing: shipped, or any of echo, noise and gain joined by +, or none.
"""

import argparse
import json
import math
import statistics
import tempfile
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.hearing_recordings import SPEECH, hear, load_trials, score
from benchmarks.speed import meters
from benchmarks.speed.player import DOG, Players
from benchmarks.speed.turns import timed_turn
from tests.support.app import App
from tests.support.browser import Served, driver, launch, new_page, press_start
from tests.support.relay import Relay
from tests.support.room import Room, wait_until
from tests.support.voices import RATE, RECOGNISER_FOLDER, speak
from voice_games.audio.downsampler import Downsampler
from voice_games.audio.samples import frame_levels, joined, resampled, rms
from voice_games.cli.hear import Player, question
from voice_games.hearing.recogniser import Recogniser
from voice_games.hearing.recording import settle
from voice_games.phone.addresses import Address
from voice_games.phone.hub import Hub
from voice_games.phone.pairing import Pairings
from voice_games.phone.server import Server
from voice_games.storage.paths import cache_folder
from voice_games.understanding.language import Language

# The longest delay that is added each way, in seconds, and a script for the page.
ROUTES = {
    "page": (0.0, ""),
    "jitter": (0.1, ""),
    "requests": (0.0, "WebSocket = null"),
}
SETS = ("adult", "child", "child-road", "stray")
HOST_TALK = (
    "It's blue! Off to the pond. What is buried there? Is it the ball, the fish or the cake?",
    "Buddy rolls white, and digs by the tree. Here comes a kangaroo. Mia, you're next.",
)
BEFORE_S, AFTER_S = 0.6, 0.3
LEAD = 4  # seconds of silence before a tape, while the page starts
LONGEST_TAPE = 29  # trials; more are shared among several browsers


def capture_script(capture):
    """It replaces the page's own choice."""
    names = {"echo": "echoCancellation", "noise": "noiseSuppression", "gain": "autoGainControl"}
    wanted = json.dumps({name: word in capture.split("+") for word, name in names.items()})
    return (
        ""
        if capture == "shipped"
        else f"""
        const devices = navigator.mediaDevices, get = devices.getUserMedia.bind(devices);
        devices.getUserMedia = ({{ audio }}) => get({{ audio: {{ ...audio, ...{wanted} }} }});"""
    )


@contextmanager
def through_the_page(playwright, room, home, jitter_s, script):
    with (
        Served(*DOG, home=home) as app,
        Relay(app.address, jitter_s) as relay,
        launch(playwright, room) as browser,
    ):
        page = new_page(browser)
        page.add_init_script(script)
        page.goto(relay.address if jitter_s else app.address)
        press_start(page)
        yield app


@contextmanager
def homes():
    """Gives a maker of new homes. They share the usual speech cache, so that all are as warm."""
    with tempfile.TemporaryDirectory() as folder:

        def new_home():
            home = Path(tempfile.mkdtemp(dir=folder))
            cache_folder().mkdir(parents=True, exist_ok=True)
            (home / "cache").symlink_to(cache_folder())
            (home / "settings.toml").write_text("speed = 1.8\n")  # It shortens the run, and not the gaps.
            return home

        yield new_home


def gap(options):
    """The same players give the same answers on each route."""
    print("| Route | Turns | Median gap, s | Longest | Dropouts |\n|---|---|---|---|---|")
    with driver() as playwright, homes() as new_home:
        for route in options.routes:
            with Room() as room:
                local = App(room, *DOG, home=new_home())
                opened = (
                    through_the_page(playwright, room, new_home(), *ROUTES[route])
                    if route in ROUTES
                    else local
                )
                with opened as app:
                    players, gaps = Players(app), []
                    for _ in range(options.turns):
                        gaps.append(timed_turn(room, app, players.answer(app.wait_for("ask")))[1])
                    dropouts = meters.dropouts(room.tape()[0])
            print(
                f"| {route} | {len(gaps)} | {statistics.median(gaps):.2f} | {max(gaps):.2f} | {dropouts} |",
                flush=True,
            )


def over(options):
    """Each voice says "stop" over the host, whose echo is as loud as the voice, late and reverberant."""
    host = joined([speak(text, "ljspeech") for text in HOST_TALK])
    voices, recogniser = ("john", "slt", "rms", "awb", "cori"), Recogniser(RECOGNISER_FOLDER, cache_folder())
    print("| Capture | Stops heard | Other words taken |\n|---|---|---|")
    for capture in options.captures:
        with Room(delay_s=0.04, reverb_s=0.3) as room, driver() as playwright, ExitStack() as stack:
            stream = open_stream(stack.enter_context(launch(playwright, room)), capture, stack)
            stops = [np.pad(speak("stop", voice), (0, 2 * RATE))[: 2 * RATE] for voice in voices * 2]
            player = joined([np.zeros(6 * RATE, np.float32), *stops])
            stream.play(resampled(np.resize(host, len(player)), RATE, stream.format.rate), True, lambda: None)
            room.say(player)
            recorded, played = take(stream, len(player) / RATE)
        heard = Player(recogniser, Language.load()).hear(question(["ball", "fish", "cake"]), recorded, played)
        taken = [verdict.answer for verdict in heard if verdict.outcome == "accepted"]
        stopped = taken.count("stop")
        print(f"| {capture} | {stopped} of {len(stops)} | {len(taken) - stopped} |", flush=True)


def open_stream(browser, capture, stack):
    """A page that has the sound, on a server with no host."""
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    hub = Hub(Address("127.0.0.1", 0), Pairings(folder / "paired"), Language.load(), False)
    stack.enter_context(closing(Server(hub, folder / "certificate", lambda: None)))
    page = new_page(browser)
    page.add_init_script(capture_script(capture))
    page.goto(f"{hub.address.url()}#{hub.codes.offer()[0]}")
    press_start(page)
    wait_until(hub.stream)
    hub.stream().followed = True
    return hub.stream()


def take(stream, seconds):
    """What was recorded and what was played, at the rate of hearing."""
    blocks, left = [], seconds * stream.format.rate
    for block in stream.blocks(threading.Event()):
        blocks.append(block)
        if (left := left - len(block.recorded)) < 0:
            break
    sides = [block.recorded for block in blocks], [block.played for block in blocks]
    return [Downsampler(stream.format.rate)(joined(side)) for side in sides]


def with_room_tone(samples, seed):
    """The recording, between stretches of noise like its quietest 100 ms, to which the browser can adapt."""
    size = RATE // 10
    quietest = samples[size * int(frame_levels(samples, size).argmin()) :][:size]
    tone = np.convolve(np.random.default_rng(seed).standard_normal(RATE + size), quietest, "valid")
    tone = (tone * min(rms(quietest), rms(samples) / 2) / max(rms(tone), 1e-9)).astype(np.float32)
    return joined([tone[: round(BEFORE_S * RATE)], samples, tone[-round(AFTER_S * RATE) :]])


def record(playwright, tapes, captures):
    """What reaches the host from each tape under each capture. All play at once."""
    streams = {}
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for index, tape in enumerate(tapes):
            file = folder / f"{index}.wav"
            soundfile.write(file, resampled(np.pad(tape, (LEAD * RATE, 0)), RATE, 48000), 48000)
            browser = stack.enter_context(launch(playwright, microphone_file=f"{file}%noloop"))
            streams |= {(index, capture): open_stream(browser, capture, stack) for capture in captures}
        time.sleep(max(map(len, tapes)) / RATE + LEAD + 3)  # The streams keep their blocks meanwhile.
        return {key: take(stream, len(tapes[key[0]]) / RATE + LEAD + 2)[0] for key, stream in streams.items()}


def cut_up(recorded, clips):
    """Each clip's stretch of the recording, found by likeness, since the browser's clock wanders."""
    start = reach = LEAD * RATE
    recorded = np.pad(recorded, (0, sum(map(len, clips))))
    for clip in clips:
        window = recorded[start - reach : start + len(clip) + reach]
        size = 1 << len(window).bit_length()
        cross = np.fft.rfft(window, size) * np.fft.rfft(clip, size).conj()
        start += (
            int(np.abs(np.fft.irfft(cross / (np.abs(cross) ** 0.7 + 1e-9))[: 2 * reach]).argmax()) - reach
        )
        yield recorded[start : start + len(clip)]
        start = max(reach, start + len(clip))


def hearing(options):
    """`hear` judges the files. The live listener judges what came through the page."""
    every = load_trials(options.speech, options.tuning)
    trials = []
    for name in SETS:
        own = [trial for trial in every if trial.set == name]
        trials += own[:: math.ceil(len(own) / options.each)]
    clips = [with_room_tone(trial.samples, seed) for seed, trial in enumerate(trials)]
    count = math.ceil(len(clips) / LONGEST_TAPE)
    shares = [[clips[at] for at in share] for share in np.array_split(range(len(clips)), count)]
    with driver() as playwright:
        recorded = record(playwright, [joined(share) for share in shares], options.captures)
    routes = {"no browser": clips} | {
        capture: [cut for at, share in enumerate(shares) for cut in cut_up(recorded[at, capture], share)]
        for capture in options.captures
    }
    recogniser = Recogniser(RECOGNISER_FOLDER, cache_folder())
    player = Player(recogniser, Language.load())
    verdicts = {"`hear`": [settle(hear(recogniser, trial)) for trial in trials]}
    for route, cuts in routes.items():
        verdicts[route] = [
            player.judge(question(trial.choices, strict=trial.in_car), cut, played=np.zeros_like(cut))
            for trial, cut in zip(trials, cuts, strict=True)
        ]
    print("Per cent: accepted and right / right, counting asked back / accepted and wrong / asked back\n")
    print(f"| Set | Trials | {' | '.join(verdicts)} |\n" + "|---" * (len(verdicts) + 2) + "|")
    for name, sets in {**{name: [name] for name in SETS}, "all answers": SETS[:-1]}.items():
        rows = [at for at, trial in enumerate(trials) if trial.set in sets]
        cells = (
            score([trials[at].expected for at in rows], [each[at] for at in rows])
            for each in verdicts.values()
        )
        print(f"| {name} | {len(rows)} | {' | '.join(map(str, cells))} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parts = {part.__name__: part for part in (gap, hearing, over)}
    parser.add_argument("part", choices=parts)
    parser.add_argument("--turns", type=int, default=5)
    parser.add_argument("--speech", type=Path, default=SPEECH, help="the folder that holds trials.tsv")
    parser.add_argument("--tuning", action="store_true", help="take the speakers that are for tuning")
    parser.add_argument("--each", type=int, default=30, help="at most so many trials from each set")
    parser.add_argument("--captures", type=lambda text: text.split(","), default=["shipped"])
    parser.add_argument("--routes", type=lambda text: text.split(","), default=["local", *ROUTES])
    options = parser.parse_args()
    parts[options.part](options)


if __name__ == "__main__":
    main()
