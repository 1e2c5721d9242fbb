"""Who a line is meant for, and whether it asks something rather than answers."""

from collections.abc import Iterator, Sequence
from typing import Literal

from voice_games.understanding.language import Language
from voice_games.understanding.lexicon import Words
from voice_games.understanding.people import Line, People
from voice_games.understanding.replies import POLAR
from voice_games.understanding.tokens import Token

Mood = Literal["asides", "questions", "doubts", "checks", "wants"]
_MOODS: tuple[Mood, ...] = ("asides", "doubts", "checks", "questions")
_LONGEST = 3  # words in a name or an opening


class Address:
    def __init__(self, language: Language, people: People) -> None:
        self._lists = language.lexicon.address
        self._players = people.seated.keys() - self._lists["host"]

    def called(self, line: Line, tokens: Sequence[Token], ordering: bool) -> set[int]:
        """Where somebody else is called by name: "Sam, stop it", but not "roll for Sam".

        Beside an order such as "stop", any name at all is taken as a call.
        """
        words = line.words
        at_word = [token for token in tokens for _ in range(token.length)]
        weighty = [
            at for at, token in enumerate(at_word) if token.role not in ("padding", "lead", "retraction")
        ]
        # In "yes, but Leo goes first" the reply comes before anything about Leo.
        replied = tokens[0].answer in POLAR and not tokens[0].weak
        typed = line.typed is not None
        places: set[int] = set()
        for start, end in _spans(len(words)):
            if replied and start > tokens[0].length and end < len(words):
                continue
            name = words[start:end]
            # A grown-up is often spoken of, or misheard, so only one at an end of the line is called.
            outer = name in self._lists["others"] and (
                not weighty or start <= weighty[0] + typed or end > weighty[-1]
            )
            if not (outer or name in self._players) or at_word[start].answer or at_word[start].follow_up:
                continue
            before, after = words[start - 1 : start], words[end : end + 1]
            if ordering or not (before in self._lists["before"] or after in self._lists["after"]):
                places.update(range(start, end))
        return places

    def mood(self, words: Words, tokens: Sequence[Token]) -> Mood | None:
        """How the line starts, after any small words. "What about the ball?" is no question."""
        start = 0
        for token in tokens:
            if any(words[start : start + n] in self._lists["wants"] for n in range(1, _LONGEST + 2)):
                return "wants"
            if token.role == "opener":
                return None
            for mood in _MOODS:
                if any(words[start : start + n] in self._lists[mood] for n in range(1, _LONGEST + 2)):
                    return None if token.answer and not token.weak else mood
            if token.role is None:
                return None
            start += token.length
        return None


def _spans(length: int) -> Iterator[tuple[int, int]]:
    for start in range(length):
        for end in range(start + 1, min(start + _LONGEST, length) + 1):
            yield start, end
