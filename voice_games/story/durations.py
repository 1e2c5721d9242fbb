"""How long things take, for typed play, which has no clock. Fitted to the default voice."""

from collections.abc import Iterable

from voice_games.wording.lines import Line, Manner

ANSWER_SECONDS = 2.0  # to think, say a word or two, and be heard

_PER_LETTER, _PER_SENTENCE = 0.058, 0.27
_SOUND = 0.47
_OTHER_SOUNDS = {"theme": 3.2, "noise": 0.8, "fanfare": 1.3, "cue": 0.15}  # by family


def seconds_to_say(lines: Iterable[Line], manner: Manner) -> float:
    return sum(_sound(line.sound) + _words(line) / manner.speed for line in lines)


def _words(line: Line) -> float:
    return sum(_PER_SENTENCE + _PER_LETTER * len(sentence) for sentence in line.sentences)


def _sound(name: str) -> float:
    return _OTHER_SOUNDS.get(name.partition("_")[0], _SOUND) if name else 0.0
