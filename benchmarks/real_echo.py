"""The echo path on recordings of real loudspeakers, alone and with "stop" said over them.

Usage: python -m benchmarks.real_echo STOPS_FOLDER MICROPHONE_FILE...

Each `NAME_mic.wav` has its `NAME_lpb.wav` beside it, as in Microsoft's AEC Challenge. STOPS_FOLDER holds
recordings of the one word.
"""

import itertools
import sys
from pathlib import Path

import numpy as np

from benchmarks.speed.echo import CACHE
from tests.support.voices import RATE, RECOGNISER_FOLDER
from voice_games.audio.samples import FRAME, frame_levels, rms
from voice_games.cli.hear import question
from voice_games.hearing.ear import Ear
from voice_games.hearing.listener import Listener
from voice_games.hearing.recogniser import Recogniser
from voice_games.hearing.recording import blocks, read_recording
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.language import Language

LOOPS = 3
FIRST_STOP, BETWEEN_STOPS, TO_ANSWER = 5 * RATE, round(3.7 * RATE), 2 * RATE
CHOICES = ["ball", "fish", "cake", "tractor", "boat", "apple", "kite"]


def loudness(samples):
    """The RMS of the frames within 20 dB of the loudest."""
    levels = frame_levels(samples, FRAME)
    return rms(levels[levels > 0.1 * levels.max()])


def listen(recogniser, heard, played):
    """(sample at which it came, verdict) for all that would be acted on or asked back."""
    listener = Listener(Ear(recogniser, Language.load()))
    listener.ear.expect(question(CHOICES))
    events = ((at, event) for at, block in enumerate(blocks(heard, played)) for event in listener.feed(block))
    return [(at * FRAME, e) for at, e in events if isinstance(e, Verdict) and e.outcome != "ignored"]


def measure(recogniser, path, stops):
    heard, played = read_recording(path), read_recording(path.with_name(path.name.replace("_mic", "_lpb")))
    heard, played = (np.tile(side[: min(len(heard), len(played))], LOOPS) for side in (heard, played))
    alone = [verdict.outcome for _, verdict in listen(recogniser, heard, played)]
    level, starts = loudness(heard), range(FIRST_STOP, len(heard) - TO_ANSWER, BETWEEN_STOPS)
    for start, stop in zip(starts, stops, strict=False):
        heard[start : start + len(stop)] += stop * level / loudness(stop)
    times = [
        at for at, v in listen(recogniser, heard, played) if (v.outcome, v.answer) == ("accepted", "stop")
    ]
    taken = sum(any(0 < at - start < TO_ANSWER for at in times) for start in starts)
    return len(heard) // RATE, alone.count("accepted"), alone.count("unsure"), taken, len(starts)


def main(stops_folder, *files):
    recogniser = Recogniser(RECOGNISER_FOLDER, CACHE)
    stops = itertools.cycle(map(read_recording, sorted(Path(stops_folder).iterdir())))
    rows = {Path(file).name[:8]: measure(recogniser, Path(file), stops) for file in files}
    rows["All"] = np.sum(list(rows.values()), axis=0)
    print(
        '| Recording | Seconds | Alone: accepted | Alone: asked back | "Stop" taken |\n|---|---|---|---|---|'
    )
    for name, (seconds, accepted, unsure, taken, said) in rows.items():
        print(f"| {name} | {seconds} | {accepted} | {unsure} | {taken} of {said} |")


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[2:] else sys.exit(__doc__)
