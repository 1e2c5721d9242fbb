"""Asks a child for one word, from where they will sit, and sets the microphone's level by it."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

from voice_games.audio.local import server
from voice_games.audio.local.stream import Stream
from voice_games.doctor.finding import Finding
from voice_games.doctor.recording import Announcer, Recording
from voice_games.doctor.sound_check import OVERLOADED
from voice_games.hearing.ear import Ear
from voice_games.hearing.listener import Listener
from voice_games.understanding.expectation import Expectation, Verdict

PATIENCE_S = 6.0
ECHO_TAIL_S = 0.4
LOW_DB, GOOD_DB = -28, -14  # a voice's peak; the rest of the scale is for shouts and for the echo
_LOUDEST_ECHO_DB = -3
_OVERLOAD_STEP_DB = -9


@dataclass(frozen=True)
class VoiceTrial:
    announcer: Announcer
    ear: Ear

    def run(self, stream: Stream, tries: int) -> Generator[Finding, None, bool]:
        """Returns whether the word was heard."""
        (word,) = self.announcer.language.book("doctor").words["setup-word"]
        yield Finding("next", "Voice", f'When it stops talking, have a child say "{word}" from their seat.')
        for key in ("setup-ask", *["setup-again"] * (tries - 1)):
            if (asking := self.announcer.say(stream, key, before_s=0.3, after_s=ECHO_TAIL_S)) is None:
                break
            understood, recording = self._listen(stream, word)
            if understood:
                self.announcer.say(stream, "setup-heard", before_s=0, after_s=0.3)
                yield Finding("ok", "Voice", f'"{word}" was understood, at {recording.level:.0f} dB')
                yield from set_level(stream, recording, asking, advise=True)
                return True
            # Silence may only mean that nobody spoke, but a word far too loud or soft is worth mending.
            if recording.overloaded or recording.level > recording.noise + 20:
                yield from set_level(stream, recording, asking, advise=False)
        return False

    def _listen(self, stream: Stream, word: str) -> tuple[bool, Recording]:
        self.ear.reset()
        self.ear.expect(Expectation({word: (word,)}))
        listener = Listener(self.ear)
        listener.begin(stream.rate, stream.microphone_rate or stream.rate)
        blocks, waited_s, understood = [], 0.0, False
        for block in stream.blocks():
            blocks.append(block)
            waited_s += len(block.played) / stream.rate
            events = listener.feed(block)
            understood = any(isinstance(event, Verdict) and event.answer == word for event in events)
            if understood or waited_s > PATIENCE_S:
                break
        return understood, Recording(blocks, stream)


def set_level(stream: Stream, recording: Recording, echo: Recording, advise: bool) -> Iterator[Finding]:
    """Turns the microphone up or down, but never above 100%, where a sound server only magnifies the hiss."""
    if not recording.overloaded and recording.level >= LOW_DB:
        return
    headroom_db = max(0, min(GOOD_DB - recording.level, _LOUDEST_ECHO_DB - echo.level))
    change_db = _OVERLOAD_STEP_DB if recording.overloaded else headroom_db
    route = stream.routes.get("microphone")
    before = server.volume("microphone", route)
    if before is not None and (change_db < 0 or (change_db and before < 1)):
        after = min(1.0, before * 10 ** (change_db / 60)) or 1.0  # the servers' scale is cubic
        if server.set_volume("microphone", route, after):
            yield Finding("ok", "Microphone", f"Its level was {before:.0%}, and is now {after:.0%}.")
            return
    if advise:
        faint = "The voice is faint. Move the microphone nearer, or turn it up."
        yield Finding("note", "Microphone", OVERLOADED if recording.overloaded else faint)
