"""Decides, frame by frame, what the recogniser may hear while the host's own sound is in the room."""

import logging
from collections import deque
from typing import NamedTuple

import numpy as np

from voice_games.audio.echo.bands import spectrogram
from voice_games.audio.echo.canceller import Cancelled, Canceller
from voice_games.audio.echo.history import History
from voice_games.audio.echo.path import DELAY_FRAMES, LONGEST_DELAY, envelope_match, waveform_match
from voice_games.audio.samples import FRAME, Samples, rms

log = logging.getLogger(__name__)

# Times are in frames.
_LOOK_BACK = 36  # A word is noticed at its vowel, and "stop" without its first hiss is heard as "talk".
_STAY_OPEN, _WORD_END = 48, 8
_AFTER_SPEECH = 4
_NEARLY_GONE = 6  # the last frames of an echo are too faint to matter, and may hold the start of a word
_ECHO_GONE = DELAY_FRAMES + 80  # by now every echo has died away
_TURN_TAKING = 1500  # Once it has heard itself, the host takes turns for this much of its speech.
_LONGEST_CHECKED = 380
_OVER_ECHO = 0.12  # how loud a voice must be to be let through, as a share of the echo
_OVER_UNCANCELLED = 1.6
_EVIDENCE, _SYLLABLE = 8, 20  # how long a voice must last to open the gate, and to be believed
# The mean excess over that time. Leftover echo seldom gets so far, and a voice as loud as the echo gives 3.
_VOICE_EXCESS, _MOST_EXCESS = 0.8, 3.0  # The cap keeps a click from passing for a voice.
_PLAIN_EXCESS = 2.5  # Even an urgent word needs this much, if it is like what was played.
_INAUDIBLE = 0.001
_SAME_WAVEFORM, _SAME_WAVEFORM_WITH_NO_ECHO = 0.4, 0.55
_LIKE_WAVEFORM = 0.18  # What is left of an echo is a poor copy, yet few other voices come so near.
_SAME_ENVELOPE = 0.6
_SILENCE = np.zeros(FRAME, np.float32)


class _FrameRecord(NamedTuple):
    level: float  # after cancellation
    excess: float
    speech: bool  # the host's voice was in the room


class EchoGate:
    """Three defences: cancellation, a gate on what is left, and `was_own_voice` on what got through.

    Until the echo has been learnt, and whenever it changes, the host takes turns: nothing is let
    through while its voice is in the room. Sound effects hold no words, so a louder voice may interrupt them.
    """

    def __init__(self, talk_over: bool = True) -> None:
        self.canceller = Canceller()
        self._talk_over = talk_over
        self._passed = History(_LONGEST_CHECKED * FRAME)
        self._held: deque[Samples] = deque()
        self._levels: deque[float] = deque(maxlen=200)
        self._noise = self._offset = 0.0
        self._since_sound = self._since_speech = _ECHO_GONE
        self._open_for = self._taking_turns_for = 0
        self._records = deque([_FrameRecord(0, 0, False)] * _EVIDENCE, maxlen=_LONGEST_CHECKED)
        self.deaf = False  # Nothing is let through, since the host is speaking and cannot be talked over.

    @property
    def talks_over(self) -> bool:
        """Whether a word said over the host would be heard."""
        safe = self.canceller.reliable or self.canceller.no_echo
        return safe and self._talk_over and not self._taking_turns_for

    def feed(self, heard: Samples, played: Samples, speech: bool) -> list[Samples | None]:
        """One frame in; out come the frames now decided, in order, with None for each that is blocked."""
        self._since_sound = 0 if played.any() else self._since_sound + 1
        self._since_speech = 0 if speech else self._since_speech + 1
        self._taking_turns_for -= speech and self._taking_turns_for > 0
        heard = self._without_offset(heard)
        self._follow_noise(rms(heard))
        if self._since_sound > _ECHO_GONE:
            self.canceller.skip(heard)
            return [heard]
        frame = self.canceller(heard, played, speech, self._open_for > _STAY_OPEN - _WORD_END)
        self._record(frame)
        self.deaf = not self.talks_over and self._speech_is_in_the_room()
        if self.deaf:
            self._open_for = 0
            # The voice may have ended, and only its echo remain. An answer begun in that time is kept.
            if self.canceller.reliable and not speech:
                return self._hold(frame.samples)
            return self._decide([*[None] * len(self._held), None])
        if frame.echo < max(_INAUDIBLE, 0.2 * self._noise):
            self._open_for = 0  # or the start of the next echo would pass for the rest of this word
            kept = list(self._held)[-_NEARLY_GONE:]
            return self._decide([*[None] * (len(self._held) - len(kept)), *kept, frame.samples])
        return self._gate(frame)

    def spoke_within(self, frames: int) -> bool:
        """Whether the host's voice has lately been echoing in the microphone."""
        return self.canceller.path is not None and self._since_speech < frames

    def was_own_voice(self, frames: int, urgent: bool = False) -> bool:
        """Whether the last frames let through were the host itself, as when its speaker has been moved.

        An `urgent` word gets the benefit of the doubt.
        """
        if self._since_speech > min(frames + DELAY_FRAMES, _ECHO_GONE):
            return False
        self.canceller.search()
        records = list(self._records)[-frames - len(self._held) :]
        over_the_host = max(records).speech
        if over_the_host and not urgent and self.canceller.steady_for < frames:
            log.debug("the echo changed during an utterance, which is dropped")
            return True
        passed = self._passed.last(min(frames, _LONGEST_CHECKED) * FRAME)
        played = self.canceller.finder.played.last(len(passed) + LONGEST_DELAY, ago=len(self._held) * FRAME)
        waveform = waveform_match(passed, played)
        # A child who says the host's last word after it has the same envelope, so only overlap counts.
        in_step = (
            over_the_host and envelope_match(spectrogram(passed), spectrogram(played)).max() >= _SAME_ENVELOPE
        )
        same = _SAME_WAVEFORM_WITH_NO_ECHO if self.canceller.no_echo else _SAME_WAVEFORM
        if waveform >= (_LIKE_WAVEFORM if in_step else same):
            log.debug("heard its own voice, and will take turns for a while")
            self._taking_turns_for = _TURN_TAKING
            return True
        excess = np.convolve([each.excess for each in records], np.ones(_SYLLABLE)).max() / _SYLLABLE
        like = waveform >= _LIKE_WAVEFORM
        doubtful = (like and excess < _PLAIN_EXCESS) if urgent else (like or excess < _VOICE_EXCESS)
        if in_step or (over_the_host and self.canceller.path and doubtful):
            log.debug("an utterance hardly stood out from the echo, and is dropped")
            return True
        return False

    def _gate(self, frame: Cancelled) -> list[Samples | None]:
        excesses = [self._records[-1 - ago].excess for ago in range(_EVIDENCE)]
        voice = excesses[0] and sum(excesses) >= _VOICE_EXCESS * _EVIDENCE
        self._open_for = _STAY_OPEN if voice else max(0, self._open_for - 1)
        return self._decide([*self._held, frame.samples]) if self._open_for else self._hold(frame.samples)

    def _record(self, frame: Cancelled) -> None:
        share = _OVER_ECHO if self.canceller.reliable else _OVER_UNCANCELLED
        loud = frame.level > max(share * frame.echo, 2 * _INAUDIBLE)
        excess = min(frame.excess, _MOST_EXCESS) if loud else 0.0
        self._records.append(_FrameRecord(rms(frame.samples), excess, self._speech_is_in_the_room()))

    def _hold(self, samples: Samples) -> list[Samples | None]:
        self._held.append(samples)
        if len(self._held) <= _LOOK_BACK:
            return []
        self._held.popleft()
        self._passed.add(_SILENCE)
        return [None]

    def _decide(self, frames: list[Samples | None]) -> list[Samples | None]:
        self._held.clear()
        for frame in frames:
            self._passed.add(_SILENCE if frame is None else frame)
        return frames

    def _speech_is_in_the_room(self) -> bool:
        path = self.canceller.path
        delay = path.delay // FRAME if path else 0 if self.canceller.finder.searched else DELAY_FRAMES
        return self._since_speech <= delay + _AFTER_SPEECH

    def _without_offset(self, heard: Samples) -> Samples:
        """A cheap microphone's steady offset would pass for loud noise."""
        self._offset += 0.01 * (float(heard.sum()) / FRAME - self._offset)
        return heard - np.float32(self._offset) if abs(self._offset) > _INAUDIBLE else heard

    def _follow_noise(self, level: float) -> None:
        """The noise is a low level among the last two seconds, which have a pause in them somewhere."""
        self._levels.append(level)
        if len(self._levels) == self._levels.maxlen:
            self._noise = sorted(self._levels)[10]
            for _ in range(50):
                self._levels.popleft()
