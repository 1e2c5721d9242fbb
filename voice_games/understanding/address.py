"""Who a line is meant for, and whether it asks or remarks rather than answers."""

from collections.abc import Iterator
from typing import Literal

from voice_games.understanding.expectation import Expectation
from voice_games.understanding.language import Language
from voice_games.understanding.people import People
from voice_games.understanding.replies import POLAR
from voice_games.understanding.tokens import Line

Mood = Literal["asides", "questions", "doubts", "checks", "wants"]
_MOODS: tuple[Mood, ...] = ("asides", "doubts", "checks", "questions")
_LONGEST = 3  # words in a name or an opening


class Address:
    def __init__(self, expectation: Expectation, language: Language, people: People) -> None:
        self._picks_players = expectation.stakes == "normal"  # a picture may have the name of a piece
        self._lexicon, self._lists = language.lexicon, language.lexicon.address
        self._players = people.seated.keys() - self._lists["host"]

    def called(self, line: Line, ordering: bool) -> set[int]:
        """Where somebody else is called by name: "Sam, stop it", but not "roll for Sam".

        Beside an order such as "stop", any name at all is taken as a call.
        """
        words, tokens, at_word = line.words, line.tokens, line.at_word
        content = [
            at for at, token in enumerate(at_word) if token.role not in ("padding", "lead", "retraction")
        ]
        # In "yes, but Leo goes first" the reply comes before anything about Leo.
        replied = tokens[0].answer in POLAR and not tokens[0].weak
        places: set[int] = set()
        for start, end in _spans(len(words)):
            if replied and start > tokens[0].length and end < len(words):
                continue
            name = words[start:end]
            # A grown-up is often spoken of, or misheard, so only one at an end of the line is called.
            outer = name in self._lists["others"] and (
                not content or start <= content[0] + line.exact or end > content[-1]
            )
            if not (outer or name in self._players) or at_word[start].answer or at_word[start].follow_up:
                continue
            before, after = words[start - 1 : start], words[end : end + 1]
            if ordering or not (before in self._lists["before"] or after in self._lists["after"]):
                places.update(range(start, end))
        return places

    def mood(self, line: Line) -> Mood | None:
        """How the line starts, after any small words. "What about the ball?" is no question."""
        start = 0
        for token in line.tokens:
            openings = {line.words[start : start + n] for n in range(1, _LONGEST + 2)}
            if openings & self._lists["wants"]:
                return "wants"
            if token.role == "opener":
                return None
            if mood := next((mood for mood in _MOODS if openings & self._lists[mood]), None):
                return None if token.answer and not token.weak else mood
            if token.role is None:
                return None
            start += token.length
        return None

    def names_player(self, line: Line) -> bool:
        """Whether the answer in the line is a player."""
        named = (word for word, token in zip(line.words, line.at_word, strict=True) if token.answer)
        bare = {(each,) for word in named for each in (word, word.removesuffix(self._lexicon.possessive))}
        return self._picks_players and bool(bare & self._players)

    def is_remark(self, line: Line, answer: str | None) -> bool:
        """Whether the answer is only spoken of, as in "Sam has my teddy" and "I fell off the swing"."""
        words, at_word = line.words, line.at_word
        at = max((at for at, token in enumerate(at_word) if token.answer == answer), default=0)
        others = [at_word[n] for n in self._clause(line, at) if not self._helps_to_choose(line, n)]
        if self.names_player(line):
            return any(token.command or not token.role for token in others)
        # In speech most stray words are misheard ones, which the judge weighs.
        if line.written is None or answer in self._lexicon.answers or len(words) <= 2:
            return False
        lead_in = [token.role for token in at_word[:at] if token.role not in ("lead", None)]
        return lead_in[-1:] != ["opener"] and any(not token.role for token in others)

    def _clause(self, line: Line, at: int) -> range:
        """The words round one place in the line, from the last "no" up to any denial or reason."""
        start = max((n for n in range(at) if line.at_word[n].role == "retraction"), default=0)
        for end in range(at + 1, len(line.words)):
            if line.at_word[end].role == "negation" or line.words[end : end + 1] in self._lists["reasons"]:
                return range(start, end)
        return range(start, len(line.words))

    def _helps_to_choose(self, line: Line, at: int) -> bool:
        token = line.at_word[at]
        small = (line.words[at],) in self._lists["choosing"] or at in self._lexicon.small_words(line.words)
        return bool(token.answer or token.follow_up or token.other or small)


def _spans(length: int) -> Iterator[tuple[int, int]]:
    for start in range(length):
        for end in range(start + 1, min(start + _LONGEST, length) + 1):
            yield start, end
