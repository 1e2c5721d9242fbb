"""How the players have been answering, from one question to the next."""

from collections.abc import Iterable

from voice_games.games.questions import Question, Style
from voice_games.understanding.expectation import Verdict


class Answering:
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._last_answer: str | None = None
        self.last_was_secret = False
        self._silences = 0
        self._in_words: set[str | None] = set()
        self.warmed_up: tuple[str, ...] = ()  # those who have taught the host their own words
        self.wrong_names: tuple[str, ...] = ()  # misheard, and not to be heard again just now

    def repeats_last(self, verdict: Verdict) -> bool:
        return verdict.answer == self._last_answer

    def uses_words(self, player: str | None) -> bool:
        """Such a player needs no yes-or-no questions, whatever the setting."""
        return player in self._in_words

    def note_heard(self, verdict: Verdict) -> None:
        if verdict.meaning != "chatter":
            self.reset_silences()
        if (verdict.outcome, verdict.meaning) == ("accepted", "command"):
            self._last_answer = None  # the same answer after a command is a new one

    def note_answer(self, question: Question, answer: str) -> None:
        self._last_answer, self.last_was_secret = answer, question.style is Style.SECRET

    def count_silence(self) -> int:
        """Gives the number of silences since anybody spoke."""
        self._silences += 1
        return self._silences

    def reset_silences(self) -> None:
        self._silences = 0

    def note_words(self, player: str | None) -> None:
        self._in_words.add(player)

    def note_yes_or_no(self, player: str | None) -> None:
        self._in_words.discard(player)

    def reset_ways(self) -> None:
        self._in_words.clear()

    def note_warm_up(self, names: Iterable[str]) -> None:
        self.warmed_up += tuple(names)

    def note_wrong_name(self, name: str) -> None:
        self.wrong_names += (name,)

    def reset_wrong_names(self) -> None:
        self.wrong_names = ()
