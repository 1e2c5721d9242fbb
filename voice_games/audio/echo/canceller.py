"""Follows the echo path, removes what it can, and says whether a voice is left."""

import logging
from collections import deque
from dataclasses import dataclass
from statistics import median

import numpy as np

from voice_games.audio.echo import bands, noise
from voice_games.audio.echo.finder import COMPARED, Finder
from voice_games.audio.echo.history import History
from voice_games.audio.echo.path import LONGEST_DELAY, EchoPath, find_slip
from voice_games.audio.echo.residue import Residue
from voice_games.audio.echo.subtractor import EARLY, MEMORY, Subtractor
from voice_games.audio.samples import FRAME, HEARING_RATE, Samples, decibels

log = logging.getLogger(__name__)

# Times are in frames.
_SEARCH_EVERY = 20
_TRAINING = 30  # of loud echo, before the prediction of what is left is relied on
_SLIP_COMPARED, _LONGEST_SLIP = 14, 5
# Powers.
_DECAY = 0.85  # the reverberation of a bare room, which takes 0.8 s to fall 60 dB
_MARGIN = 4.0  # what is left varies, so only what passes this much of its prediction counts
_DEEPEST_CUT = 0.1  # of a band's level; a deeper cut takes the consonants of a word with it


@dataclass(frozen=True)
class Cancelled:
    samples: Samples  # with the echo removed, for the recogniser
    level: float  # of what neither the echo nor the noise explains
    excess: float  # how far the bands stand above what was predicted, as the mean of the logarithms
    echo: float  # the most that the echo's own level is likely to be


class Canceller:
    def __init__(self) -> None:
        self.path: EchoPath | None = None
        self.finder = Finder()
        self.leftover = 1.0  # the share of the echo's level that subtraction usually leaves
        self._trained_frames = 0  # frames of loud echo that it has learned from
        self.steady_for = 0  # frames since the path was found, or changed
        self._skipped_frames = 0  # frames of silence that were not fed to it, since the last that was
        self._expected = History(COMPARED * FRAME)
        self._subtractor, self._residue, self._equaliser = Subtractor(0.0), Residue(0.0), bands.Equaliser()
        self._delay = 0  # of what the subtractor is given
        self._frames = self._since_slip = 0
        self._echo = self._heard_power = self._rest_power = 0.0
        self._shared, self._estimated = np.zeros((2, bands.BANDS))
        self._diverged = False
        self._noise = noise.Noise()
        self._left: deque[float] = deque(maxlen=150)  # the share left in each recent frame of loud echo

    @property
    def no_echo(self) -> bool:
        return self.finder.searched and self.path is None

    @property
    def reliable(self) -> bool:
        """Whether a voice can be told from what is left of the echo."""
        return self.path is not None and self._trained_frames >= _TRAINING and not self._diverged

    def __call__(self, heard: Samples, played: Samples, speech: bool, voice: bool) -> Cancelled:
        """`voice` is whether a player was speaking a moment ago."""
        if self._skipped_frames:  # the two clocks drifted apart meanwhile
            self._shift(self._subtractor.drift * self._skipped_frames)
            self._skipped_frames = 0
            self._noise.start_from(self.finder.heard.last(noise.FRAMES * FRAME))
        self.finder.add(heard, played, speech)
        self._frames += 1
        self.steady_for += 1
        self._since_slip += 1
        frame = self._cancel(self.path, 0, voice) if self.path else Cancelled(heard, 0.0, 0.0, 0.0)
        if self.path and self._frames % 3 == 0 and self._rest_power > 0.03 * self._heard_power:
            self._follow_slip(self.path)
        if self._frames % (_SEARCH_EVERY * (2 if self.reliable or self.no_echo else 1)) == 0:
            self.search()
        return frame

    def skip(self, heard: Samples) -> None:
        """Called in place of cancelling, once every echo has died away."""
        self._skipped_frames += 1
        self.finder.heard.add(heard)

    def search(self) -> None:
        # A filter that has only just diverged is given time to find that the echo has slipped.
        known = None if self._diverged and self.steady_for > 60 else self.path
        found = self.finder.search(known)
        if found is None:
            if not self._diverged or self.steady_for > 4 * COMPARED:
                self.path, self._diverged = None, False
        elif known and found.delay == known.delay:
            self.path = found
        else:
            self._begin(found)

    def _cancel(self, path: EchoPath, ago: int, voice: bool) -> Cancelled:
        heard, played = self.finder.heard.last(2 * FRAME, ago), self.finder.played
        rest = self._subtractor(heard[FRAME:], played.last(FRAME, ago + self._delay))
        self._expected.add(heard[FRAME:] - rest)
        estimate = self._expected.last(2 * FRAME)
        due = (played.last(2 * FRAME, ago + max(0, path.delay + off)) for off in (-EARLY, 0))
        spectra = bands.spectra(np.array((heard - estimate, estimate, heard, *due)))
        left, estimated, whole, coming, direct = bands.powers(spectra)
        self._measure(path.gain**2 * float(direct.sum()), float(whole.sum()), float(left.sum()))
        due_now = path.gain**2 * float(np.maximum(coming, direct).sum())
        self._echo = max(self._echo * _DECAY, due_now, float(estimated.sum()))

        # An echo that has grown or shrunk leaves a copy of its estimate. A voice is unrelated to it.
        self._shared += 0.15 * (bands.in_phase(spectra[0], spectra[1]) - self._shared)
        self._estimated += 0.15 * (estimated - self._estimated)
        copy = float(self._shared.sum() / (self._estimated.sum() + noise.SILENT)) ** 2 * estimated
        residue = self._residue.predict(estimated, direct, coming)
        self._residue.learn(left, residue + self._noise.powers, voice)
        residue = residue + copy
        self._echo = max(self._echo, float(residue.sum()))
        self._noise.add(left)

        kept = np.maximum(left - residue, np.minimum(left, self._noise.powers))
        gains = np.sqrt(np.maximum(kept / (left + noise.SILENT), _DEEPEST_CUT**2))
        expected = residue + self._noise.powers
        level = float(np.maximum(left - _MARGIN * expected, 0).sum()) ** 0.5
        excess = float(np.log(np.maximum(left / expected, 1)).sum()) / bands.BANDS
        return Cancelled(self._equaliser(spectra[0], gains), level, excess, self._echo**0.5)

    def _measure(self, direct: float, heard: float, left: float) -> None:
        if direct > max(0.25 * self._echo, self._noise.total, 1e-6):
            self._trained_frames += 1
            self._left.append(max(0.0, left - self._noise.total) / direct)
            if self._trained_frames % 10 == 0:  # a median, because a child who talks is not poor cancellation
                self.leftover = median(self._left) ** 0.5
        self._heard_power += 0.1 * (heard - self._heard_power)
        self._rest_power += 0.1 * (left - self._rest_power)
        # No voice in the room can make a good filter add sound. Only an echo that has moved can.
        added = self._rest_power > 1.4 * self._heard_power + 0.04 * self._echo + 1e-6
        if added and self.leftover < 0.3 and not self._diverged:
            log.debug("the echo has changed")
            self._diverged, self.steady_for = True, 0
        elif self._rest_power < 0.1 * self._heard_power:
            self._diverged = False  # it was only a moment in which the microphone was overloaded

    def _follow_slip(self, path: EchoPath) -> None:
        """A busy machine drops a few samples now and then. The room is the same, so the filter is kept."""
        count, most = _SLIP_COMPARED * FRAME, _LONGEST_SLIP * FRAME
        if self._since_slip < _SLIP_COMPARED + 2 * _LONGEST_SLIP or self._echo < 0.004**2:
            return
        if self._trained_frames < 3 * _TRAINING or self.leftover > 0.3:
            return  # a filter that has learned little matches by chance
        heard, spoke = (
            self.finder.heard.last(count, most),
            self.finder.spoke(path.delay // FRAME + _SLIP_COMPARED),
        )
        if heard @ heard < 0.04 * self._echo * count or not spoke:
            return  # The echo is too faint, or is a musical note, which matches itself at any delay.
        slip = find_slip(heard, self._expected.last(count + 2 * most), most)
        if slip is not None and self._shift(slip):
            log.debug("the echo has slipped by %.1f ms", 1000 * slip / HEARING_RATE)
            self._diverged, self._since_slip, self._rest_power = False, 0, 0.0

    def _shift(self, slip: float) -> bool:
        """Expect the echo so many samples later, if that is within reach."""
        path = self.path
        if path is None or not 0 <= self._delay + round(slip) <= LONGEST_DELAY - EARLY:
            return False
        self._delay += round(slip)
        self._subtractor.realign(self.finder.played.last(MEMORY, self._delay), slip - round(slip))
        self.path = EchoPath(max(0, min(LONGEST_DELAY, path.delay + round(slip))), path.gain)
        return True

    def _begin(self, path: EchoPath) -> None:
        """Start a new filter, and let it learn from the sound in which the path was found."""
        log.debug("echo after %d ms, at %.0f dB", 1000 * path.delay // HEARING_RATE, decibels(path.gain))
        self.path, self._diverged, self.leftover = path, False, 1.0
        self._since_slip = self.steady_for = self._trained_frames = 0
        self._left.clear()
        self._subtractor, self._residue = Subtractor(path.gain, self._subtractor.drift), Residue(path.gain)
        self._delay = max(0, path.delay - EARLY)
        self._noise.start_from(self.finder.heard.last(noise.FRAMES * FRAME))
        for ago in range((COMPARED - 1) * FRAME, -1, -FRAME):
            self._cancel(path, ago, voice=False)
