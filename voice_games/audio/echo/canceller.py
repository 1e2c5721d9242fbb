"""Follows the echo path, removes what it can, and says how well that is going."""

import logging
from collections import deque
from dataclasses import dataclass
from statistics import median
from typing import Any

from voice_games.audio.echo.history import History
from voice_games.audio.echo.path import LONGEST_DELAY, EchoPath, find_path, find_slip
from voice_games.audio.echo.subtractor import MEMORY, Subtractor
from voice_games.audio.samples import FRAME, HEARING_RATE, Samples, decibels, rms

log = logging.getLogger(__name__)

# Times are in frames.
LATEST = LONGEST_DELAY // FRAME
_COMPARED = 80  # how much sound one search for the path looks at
_SEARCH_EVERY = 40
_SEARCHES_TO_FORGET = 6
_PROOF = 25  # frames of loud echo that must have been cancelled before that is relied on
_DYING_AWAY = 0.92  # the reverberation of a bare room, which takes 0.8 s to fall 60 dB
_SLIP_COMPARED, _LONGEST_SLIP = 14, 5
_EARLY = FRAME // 2  # samples of the filter that come before the echo's peak
_SAME_DELAY = 8  # samples
_PLAIN_COPY = 0.45  # likeness; another voice saying the same word reaches 0.3
# What is left of the echo, as a share of it.
_GOOD_SUPPRESSION = 0.05
_GOOD_SUBTRACTION = 0.25
_UNRELATED = 0.3  # an echo that has moved gives 0.5
_OVERRULING = 0.3  # without WebRTC's word for it, a voice counts for less


@dataclass(frozen=True)
class Cancelled:
    samples: Samples  # the best there is for the recogniser
    level: float  # of what cannot be put down to the echo
    echo: float  # the most that the echo's own level is likely to be
    dying_away: bool  # only reverberation is left


class Canceller:
    """WebRTC's canceller is the better judge of whether anyone is speaking; `Subtractor` keeps the words."""

    def __init__(self) -> None:
        self.path: EchoPath | None = None
        self.searched = False  # until then, having no path does not mean that there is no echo
        self.leftover = 1.0  # the share of the echo that subtraction usually leaves
        self.subtracts = False  # most of the echo is being taken away
        self.reliable = False  # and what is left can be told from a voice
        self.practice = 0  # frames of loud echo that this filter has learned from
        self.steady_for = 0  # frames since the path was found, or changed
        self.rested = 0  # frames of silence that were not fed to it, since the last that was
        self.played = History(LONGEST_DELAY + 4 * HEARING_RATE)
        self._heard = History(_COMPARED * FRAME)
        self._expected = History(_COMPARED * FRAME)
        self._suppressor = _webrtc()
        self._subtractor = Subtractor(0.0)
        self._subtractor_delay = 0
        self._speech: deque[bool] = deque([False] * (LATEST + _COMPARED), maxlen=LATEST + _COMPARED)
        self._frames = self._misses = self._since_slip = self._dying_for = 0
        self._echo = self._heard_power = self._rest_power = 0.0
        self._unexplained = self._shared = 0.0
        self._suspect = (-FRAME, 0)  # a delay that may be a new echo's, and when it was first seen
        self._astray = False
        # For each recent frame of loud echo, the share left by subtraction, and by both means.
        self._left: deque[tuple[float, float]] = deque(maxlen=150)

    def __call__(self, heard: Samples, played: Samples, speech: bool, noise: float) -> Cancelled:
        if self.rested:  # the two clocks drifted apart meanwhile
            self._shift(self._subtractor.drift * self.rested)
            self.rested = 0
        self._heard.add(heard)
        self.played.add(played)
        self._speech.append(speech)
        self._frames += 1
        self.steady_for += 1
        self._since_slip += 1
        rest = suppressed = heard
        if self._suppressor and (self.path or not self.searched):
            suppressed = self._suppressor.process(heard, played)
        level = rms(suppressed)
        if self.path:
            rest = self._subtractor(heard, self.played.last(FRAME, self._subtractor_delay))
            self._expected.add(heard - rest)
            level = min(level, rms(rest))
            self._measure(self.path, rms(heard), rms(rest), level, noise)
            if self._is_another_voice(rest, heard - rest):
                level = max(level, _OVERRULING * rms(rest))
        if self.path and self._frames % 3 == 0 and self._rest_power > 0.03 * self._heard_power:
            self._follow_slip(self.path)
        if self._frames % 10 == 0:
            self._review()
        if self._frames % _SEARCH_EVERY == 0:
            self.search()
        best = rest if self.subtracts else suppressed if self.reliable else heard
        return Cancelled(best, level, self._echo if self.path else 0.0, self._dying_for > 25)

    @property
    def no_echo(self) -> bool:
        return self.searched and self.path is None

    def search(self) -> None:
        """Look for the echo in the latest sound."""
        if not any(self._speech):
            return  # a note repeats itself, so it cannot show the delay
        heard = self._heard.last(_COMPARED * FRAME)
        found = find_path(heard, self.played.last(len(heard) + LONGEST_DELAY))
        if found is None:
            self._missed()
            return
        if self.no_echo and not self._is_confirmed(found):
            return
        self._misses, self.searched = 0, True
        moved = abs(found.delay - self._subtractor_delay - _EARLY) > _EARLY * 3 // 4
        # A filter that has only just gone astray is given time to find that the echo has slipped.
        lost = self.steady_for > 30 if self._astray else moved and not self._subtracting_now()
        if self.path is None or lost:
            self._begin(found)
        else:
            # Slow to rise, because a child's voice adds to the measure.
            gain = 0.7 * self.path.gain + 0.3 * min(found.gain, 2 * self.path.gain)
            self.path = EchoPath(self.path.delay, gain)

    def _is_confirmed(self, found: EchoPath) -> bool:
        """A child who answers "Say roll!" with "Roll!" is a little like an echo, but never twice on time."""
        delay, since = self._suspect
        if abs(found.delay - delay) > _SAME_DELAY:
            self._suspect = delay, since = found.delay, self._frames
        return found.likeness >= _PLAIN_COPY or self._frames - since >= _COMPARED

    def _measure(self, path: EchoPath, heard: float, rest: float, level: float, noise: float) -> None:
        direct = path.gain * rms(self.played.last(FRAME, path.delay))
        coming = path.gain * rms(self.played.last(FRAME, max(0, path.delay - FRAME)))
        self._dying_for = 0 if direct > 0.5 * self._echo else self._dying_for + 1
        self._echo = max(direct, coming, self._echo * _DYING_AWAY)
        if direct > max(0.5 * self._echo, 2 * noise, 0.002):
            self.practice += 1
            self._left.append((_above(rest, noise) / direct, _above(level, noise) / direct))
        self._heard_power = 0.9 * self._heard_power + 0.1 * heard**2
        self._rest_power = 0.9 * self._rest_power + 0.1 * rest**2
        # No voice in the room can make subtraction add sound. Only an echo that has moved can.
        if self._rest_power > 1.4 * self._heard_power + (0.2 * self._echo) ** 2 + 1e-6 and not self._astray:
            log.debug("the echo has changed")
            self._astray = True
            self._distrust()

    def _is_another_voice(self, rest: Samples, expected: Samples) -> bool:
        """WebRTC can suppress a whole short word. What a good filter leaves is a voice if it owes nothing
        to the echo: an echo that has moved or grown leaves something like itself.
        """
        self._unexplained = 0.8 * self._unexplained + float(rest @ rest)
        self._shared = 0.8 * self._shared + float(rest @ expected)
        proven = self.reliable and self.leftover < _GOOD_SUPPRESSION
        return proven and abs(self._shared) < _UNRELATED * self._unexplained

    def _follow_slip(self, path: EchoPath) -> None:
        """A busy machine drops a few samples now and then. The room is the same, so the filter is kept."""
        count, most = _SLIP_COMPARED * FRAME, _LONGEST_SLIP * FRAME
        if self._since_slip < _SLIP_COMPARED + 2 * _LONGEST_SLIP or self._echo < 0.004:
            return
        if self.practice < 3 * _PROOF:
            return  # a filter that has learned little matches by chance
        heard = self._heard.last(count, most)
        if (
            rms(heard) < 0.2 * self._echo
            or not self._speech[-1 - min(LATEST, path.delay // FRAME + _SLIP_COMPARED)]
        ):
            return  # too little to go on, or only a note, which matches itself anywhere
        slip = find_slip(heard, self._expected.last(count + 2 * most), most)
        if slip is not None and self._shift(slip):
            log.debug("the echo has slipped by %.1f ms", 1000 * slip / HEARING_RATE)
            self._astray, self._since_slip, self._rest_power = False, 0, 0.0

    def _shift(self, slip: float) -> bool:
        """Expect the echo so many samples later, if that is within reach."""
        path = self.path
        if path is None or not 0 <= self._subtractor_delay + round(slip) <= LONGEST_DELAY - _EARLY:
            return False
        self._subtractor_delay += round(slip)
        self._subtractor.realign(self.played.last(MEMORY, self._subtractor_delay), slip - round(slip))
        self.path = EchoPath(max(0, min(LONGEST_DELAY, path.delay + round(slip))), path.gain)
        return True

    def _review(self) -> None:
        """Medians, because a child who talks over the host is not poor cancellation."""
        proven = len(self._left) >= _PROOF and not self._astray
        self.leftover = median(left[0] for left in self._left) if proven else 1.0
        self.subtracts = self.leftover < _GOOD_SUBTRACTION
        suppresses = proven and median(left[1] for left in self._left) < _GOOD_SUPPRESSION
        reliable = suppresses and self._suppressor is not None
        if reliable != self.reliable:
            log.debug("echo cancellation is %s", "good" if reliable else "poor")
        self.reliable = reliable

    def _missed(self) -> None:
        """A miss counts only if an echo was due: at the known delay, or else at the longest."""
        start = LATEST - self.path.delay // FRAME if self.path else 0
        if sum(list(self._speech)[start : start + _COMPARED]) >= 20:
            self._misses += 1
            gone = self._misses >= (2 if self._astray else _SEARCHES_TO_FORGET)
            if not self.searched or (self.path and gone):
                log.debug("no echo")
                self.path, self.searched = None, True
                self.subtracts = self.reliable = False
                self._left.clear()

    def _subtracting_now(self) -> bool:
        lately = [left[0] for left in list(self._left)[-20:]]
        return bool(lately) and median(lately) < _GOOD_SUBTRACTION

    def _distrust(self) -> None:
        self._left.clear()
        self.subtracts = self.reliable = False
        self.steady_for = 0

    def _begin(self, path: EchoPath) -> None:
        """Start a new filter, and let it learn from the sound in which the path was found."""
        log.debug("echo after %d ms, at %.0f dB", 1000 * path.delay // HEARING_RATE, decibels(path.gain))
        self._distrust()
        self.path, self._astray, self._since_slip = path, False, 0
        self._subtractor = Subtractor(path.gain, self._subtractor.drift)
        self._subtractor_delay = max(0, path.delay - _EARLY)
        self._heard_power = self._rest_power = 0.0
        self.practice = 0
        for ago in range((_COMPARED - 1) * FRAME, -1, -FRAME):
            played = self.played.last(FRAME, ago + self._subtractor_delay)
            self._subtractor(self._heard.last(FRAME, ago), played)
            self._echo = max(path.gain * rms(played), self._echo * _DYING_AWAY)


def _above(level: float, noise: float) -> float:
    return float(max(0.0, level**2 - (1.5 * noise) ** 2) ** 0.5)


def _webrtc() -> Any:
    try:
        from pywebrtc_audio import EchoCanceller
    except ImportError:
        log.debug("pywebrtc_audio is not installed, so where there is an echo the host takes turns")
        return None
    return EchoCanceller(HEARING_RATE)
