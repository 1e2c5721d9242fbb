"""Follows a speaker who names, denies and takes back answers, to find which ones still stand."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from voice_games.understanding.expectation import Expectation
from voice_games.understanding.tokens import Token

# "Not a big red fish" is a denial; a "not" further back is about something else.
_NEGATION_REACH = 2


@dataclass
class Mentions:
    answers: list[str] = field(default_factory=list)
    follow_ups: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)  # denied or taken back


class _Tracker:
    def __init__(self, expectation: Expectation) -> None:
        self.mentions = Mentions()
        self._expectation = expectation
        self._latest = self.mentions.answers  # the list that was added to last
        self._negated = False
        self._just_denied = False
        self._correcting = False
        self._retracting = False
        self._strangers = 0

    def hear(self, token: Token) -> None:
        if token.other:
            self._name_other()
        elif token.answer is not None:
            self._name(token.answer, self.mentions.answers)
        elif token.follow_up is not None:
            self._name(token.follow_up, self.mentions.follow_ups)
        elif token.role == "negation":
            self._negated, self._strangers = True, 0
        elif token.role in ("joiner", "alternative"):
            self._negated = self._negated or self._just_denied
        elif token.role in ("retraction", "correction"):
            self._correcting = True
            self._retracting = self._retracting or token.role == "retraction"
            self._negated = self._just_denied = False
        elif token.role == "opener":
            # "Fish, it isn't, it's the ball": the denial was about what came before.
            self._correcting = self._correcting or (self._negated and not self._strangers)
            self._negated = self._just_denied = False
        elif token.strange:
            self._strangers += 1
            self._negated = self._negated and self._strangers <= _NEGATION_REACH

    def finish(self) -> Mentions:
        if self._retracting or (self._negated and not self._strangers):
            self._take_back(self._latest)
        return self.mentions

    def _name(self, key: str, named: list[str]) -> None:
        if self._negated:
            named[:] = [other for other in named if other != key]
            self.mentions.dropped.append(key)
        else:
            if self._correcting:
                if named and named[-1] != key and named is self.mentions.answers:
                    self.mentions.follow_ups.clear()  # they went with the answer taken back
                self._take_back(named)
            # Further repeats would change nothing, and would make a long line slow to read.
            if named.count(key) <= self._expectation.most:
                named.append(key)
            self._latest = named
        self._just_denied = self._negated
        self._negated = self._correcting = self._retracting = False

    def _name_other(self) -> None:
        options = list(self._expectation.answers)
        ruled_out = {*self.mentions.dropped, *self.mentions.answers} & set(options) or set(options[:1])
        left = [option for option in options if option not in ruled_out] or options[-1:]
        self._correcting = True
        if left:
            self._name(left[0], self.mentions.answers)

    def _take_back(self, named: list[str]) -> None:
        keep = len(named) - 1 if self._expectation.most > 1 else 0
        self.mentions.dropped.extend(named[keep:])
        del named[keep:]


def follow(tokens: Iterable[Token], expectation: Expectation) -> Mentions:
    tracker = _Tracker(expectation)
    for token in tokens:
        tracker.hear(token)
    return tracker.finish()
