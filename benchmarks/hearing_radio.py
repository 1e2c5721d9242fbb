"""One ear through minutes of talk, as in a game: a minute with no player, rolls over it, and another minute.

    python -m benchmarks.hearing_radio [--speech FOLDER] [--sets radio,cafe]

The players are synthetic, and the talk is real. Delays are in sound and processor time together.
The exit status is 1 if the room moves anything, or fewer than nine rolls in ten are taken within a second.
"""

import sys
import time

import numpy as np

from benchmarks.hearing_recordings import gets_a_reply, parser_for
from benchmarks.hearing_scenes import SCENES, Stage, levelled
from tests.hearing.questions import ROLL
from tests.support.voices import RECOGNISER_FOLDER, speak
from voice_games.audio.samples import FRAME, HEARING_RATE, Samples
from voice_games.hearing.ear import Began, Ear
from voice_games.hearing.recogniser import Recogniser
from voice_games.storage.paths import cache_folder
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.language import Language

_ROLLS = [
    (text, voice, pitch)
    for text in ("Roll!", "Roll.", "Roll the dice.")
    for pitch in (1.0, 1.15, 1.25)
    for voice in ("john", "cori", "slt")
]
_MINUTE, _TURN = 60 * HEARING_RATE, 4 * HEARING_RATE


def listen(ear: Ear, sound: Samples) -> list[tuple[float, Began | Verdict]]:
    """Each event, with the second at which it came."""
    events, busy_until = [], 0.0
    for at in range(FRAME, len(sound) + 1, FRAME):
        started = time.process_time()
        heard = ear.feed(sound[at - FRAME : at])
        busy_until = max(busy_until, at / HEARING_RATE) + time.process_time() - started
        events += [(busy_until, event) for event in heard]
    return events


def main() -> int:
    options = parser_for(__doc__, ["radio", "cafe", "living-room", "car"]).parse_args()
    stage = Stage(options.speech.parent / "acoustics")
    recogniser = Recogniser(RECOGNISER_FOLDER, cache_folder())
    print(
        "| Noise | Rolls within a second | Median delay | Two minutes alone: begun / replies / moves | CPU |"
    )
    print("|---" * 5 + "|")
    met = True
    for name in options.sets:
        sound, ends = stage.noise(SCENES[name], 2 * _MINUTE + len(_ROLLS) * _TURN), []
        for turn, roll in enumerate(_ROLLS):
            speech, at = levelled(speak(*roll)), _MINUTE + turn * _TURN
            sound[at : at + len(speech)] += speech
            ends.append((at + len(speech)) / HEARING_RATE)
        ear = Ear(recogniser, Language.load())
        ear.expect(ROLL)
        started = time.process_time()
        events = listen(ear, sound)
        cost = (time.process_time() - started) * HEARING_RATE / len(sound)
        taken = [when for when, event in events if event == Verdict("accepted", "answer", "roll")]
        delays = [min(soon) for end in ends if (soon := [t - end for t in taken if -0.5 < t - end <= 1])]
        alone = [event for when, event in events if not _MINUTE / HEARING_RATE < when < ends[-1] + 2]
        verdicts = [event for event in alone if isinstance(event, Verdict)]
        replies = sum(gets_a_reply([verdict]) for verdict in verdicts)
        moves = sum(verdict.outcome == "accepted" for verdict in verdicts)
        print(
            f"| {name} | {len(delays)} of {len(ends)} | {1000 * np.median(delays or [np.nan]):.0f} ms "
            f"| {alone.count(Began())} / {replies} / {moves} | {100 * cost:.0f} % |",
            flush=True,
        )
        met = met and not moves and len(delays) >= 0.9 * len(ends)
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
