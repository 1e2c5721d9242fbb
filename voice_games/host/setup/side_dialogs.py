"""Short exchanges that leave the game or the menu waiting: a check, a name, or a player's own words."""

from collections.abc import Sequence

from voice_games.games.questions import NO, PASS, YES, Question, Style, fact
from voice_games.host.setup.menu import Flow

LEARN = "warmup"  # the kind of question at which any sound stands for a word
_TRIES = 2  # two examples of a word are much better than one
_GIVEN_UP = 2  # silences in a row


def ask(question: Question) -> Flow[str]:
    return (yield question)


def name_question(key: str, piece: str) -> Question:
    """A piece is always the way out."""
    return Question(fact(key, piece=piece), (piece, NO), optional=True, default=piece)


def warm_up(names: Sequence[str], words: Sequence[str], pictures: Sequence[str], kept: bool) -> Flow[None]:
    for name in names:
        yield fact("warm-up", who=name)
        if (yield from _learn(name, words, _TRIES)):
            more = Question(fact("pictures-too", who=name), (YES, NO), optional=True, default=NO)
            if pictures and (yield more) == YES:
                yield from _learn(name, pictures, 1)
            yield fact("warmed-up", who=name)
            if name == names[-1]:
                yield fact("voices-kept" if kept else "voices-not-kept")


def _learn(name: str, words: Sequence[str], tries: int) -> Flow[bool]:
    silences = 0
    for word in words:
        for key in (f"{LEARN}-word", f"{LEARN}-again")[:tries]:
            answer = yield Question(fact(key, who=name, word=word), (word,), Style.ECHO)
            silences = silences + 1 if answer == PASS else 0
            if silences == _GIVEN_UP:
                yield fact("warm-up-later")
                return False
    return True
