"""Reads a line as part of a list that is said from memory, with its pauses, restarts and corrections."""

from collections.abc import Callable
from dataclasses import replace

from voice_games.games.questions import NO, PASS, UNHEARD, YES
from voice_games.understanding.expectation import Expectation, Reading, Verdict
from voice_games.understanding.lexicon import Lexicon, Words
from voice_games.understanding.replies import DENIAL, SEVERAL
from voice_games.understanding.tokens import Line, Token, Tokeniser

__all__ = ["UNHEARD", "Lists"]

_BETWEEN = ("lead", "joiner")
_TAKING_BACK = ("retraction", "correction", "negation")


class Lists:
    """A verdict holds the things that come next, and then at most one that does not."""

    def __init__(self, expectation: Expectation, lexicon: Lexicon, tokeniser: Tokeniser) -> None:
        assert expectation.recital is not None
        self._things, self._done = expectation.recital.things, expectation.recital.done
        self._lexicon, self._tokeniser = lexicon, tokeniser
        self._fillers = sorted(map(lexicon.words, expectation.fillers), key=len, reverse=True)

    def read(self, whole: Line, as_usual: Callable[[Line], Reading]) -> Reading:
        line = self._tokeniser.line(self._without_fillers(whole), whole.written, whole.exact)
        named = [token.answer for token in line.tokens if _is_thing(token)]
        if len(named) < 2 or line.tokens[-1].command == "stop":
            usual = as_usual(whole)
            gives_up = named and usual.verdict.answer == "dont_know"
            if usual.verdict.meaning == "command" and not gives_up:
                return usual
            if not line.words:
                return Reading(DENIAL, unfinished=bool(whole.words))
            usual = usual if line.words == whole.words else as_usual(line)
            if usual.verdict.meaning == "miss" and usual.verdict.subject and not self._is_finished:
                return replace(usual, verdict=Verdict("accepted", "answer", usual.verdict.subject))
            if not named or named != list(self._things[self._done :][:1]):
                return usual
        return self._follow(line)

    @property
    def _is_finished(self) -> bool:
        return self._done == len(self._things)

    def _without_fillers(self, line: Line) -> Words:
        kept, at = [], 0
        while at < len(line.words):
            size = next((len(each) for each in self._fillers if line.words[at : at + len(each)] == each), 0)
            if not size or any(map(_is_thing, line.at_word[at : at + size])):
                kept.append(line.words[at])
                size = 1
            at += size
        return tuple(kept)

    def _follow(self, line: Line) -> Reading:
        things, done, tokens = self._things, self._done, line.tokens
        strays: list[str] = []  # what has been said since the list went astray, or since its end
        repeated = odd = None  # `odd` stands for other words since the latest thing
        blurred: set[int] = set()  # places at which the recogniser may have turned a thing into other words
        denied, at = False, 0
        for place, token in enumerate(tokens):
            word, at = line.words[at], at + token.length
            if not (line.exact or strays or _is_thing(token) or token.role in _BETWEEN):
                blurred.add(done)
            if token.role in _TAKING_BACK:
                odd, denied = None, token.role == "negation"
                strays = strays if denied else []
            elif token.command == "dont_know":
                odd = PASS
            elif token.strange and not strays:
                odd = word if word in self._lexicon.things else odd or UNHEARD
            elif (thing := token.answer) is None or not _is_thing(token):
                continue
            elif denied:
                strays, denied = [each for each in strays if each != thing], False
            elif thing in things[:done]:
                repeated, odd = thing, None
            elif things[done:][:1] == (thing,) and _come_again(strays, tokens[place:]):
                done, strays, odd = done + 1, [], None
            else:
                strays.append(thing)
        right, strangers = things[self._done : done], sum(token.strange for token in tokens)
        unfinished = tokens[-1].role in ("lead", "joiner", "opener", *_TAKING_BACK)
        reading = Reading(DENIAL, len(line.words), strangers, names=True, unfinished=unfinished, opening=True)
        new = tuple(dict.fromkeys(strays))
        if done < len(things):
            # After a word that was not made out, the thing after next is no sign of a gap.
            skips = bool(new) and new[:1] == things[done + 1 : done + 2]
            lost = (odd == UNHEARD and (skips or not new)) or (skips and done in blurred)
            wrong = UNHEARD if lost else new[0] if new else odd
            said, follow_up = (*right, wrong) if wrong else right, None
        elif right:
            said, follow_up = right, new[0] if len(new) == 1 else None
        elif len(new) > 1:
            return replace(reading, verdict=SEVERAL)
        else:
            said, follow_up, repeated = new, None, None
        first, *more = [each for each in said if each] or [repeated or ""]
        if not first:
            return replace(reading, unfinished=True)
        return replace(reading, verdict=Verdict("accepted", "answer", first, tuple(more), follow_up))


def _is_thing(token: Token) -> bool:
    return token.answer not in (None, YES, NO) and not token.weak


def _come_again(strays: list[str], rest: list[Token]) -> bool:
    """A child who jumps ahead, and then goes back over it, has put the list right."""
    return set(strays) <= {token.answer for token in rest}
