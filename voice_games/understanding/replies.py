"""Reads a line phrase by phrase, for a plain command or for an answer wherever it stands."""

from dataclasses import replace
from functools import cache

from voice_games.understanding.expectation import Expectation, Verdict
from voice_games.understanding.lexicon import Lexicon
from voice_games.understanding.mentions import follow
from voice_games.understanding.tokens import Line, Token

SEVERAL = Verdict("ignored", "several")
DENIAL = Verdict("ignored", "denial")
MISS = Verdict("ignored", "miss")
CHATTER = Verdict("ignored", "chatter")

POLAR = ("yes", "no")
_MORE_TO_COME = ("opener", "lead", "negation", "retraction", "correction", "joiner", "alternative")
_WITH_SUBJECT = ("under", "play", "leave", "where_am_i")  # among the plain commands
_SHORT_TRY = 3  # words
_LONG_COMMAND = 3  # words; one strange word beside so many does not change their meaning


@cache
def _everyday(lexicon: Lexicon) -> frozenset[str]:
    carriers = {word for phrases in lexicon.roles.values() for phrase in phrases for word in phrase.split()}
    return frozenset(lexicon.decoys) - carriers


@cache
def _things(lexicon: Lexicon) -> dict[str, str]:
    return {said: thing for thing in lexicon.things for said in (lexicon.plural(thing), thing)}


class Replies:
    def __init__(self, expectation: Expectation, lexicon: Lexicon) -> None:
        self._expectation, self._lexicon = expectation, lexicon

    def command(self, tokens: list[Token], strangers: int) -> Verdict | None:
        """A command, if it is nearly all of the utterance."""
        said = [t for t in tokens if t.command and (t.answer is None or t.command == "stop")]
        if not said:
            return None
        chosen = max(
            reversed(said), key=lambda t: (t.command == "stop", t.command in _WITH_SUBJECT, t.length)
        )
        name = chosen.command or ""
        rest = [token for token in tokens if token.command is None or token.answer is not None]
        named = [token.subject for token in (*rest, chosen) if token.subject is not None]
        subjects = [subject for subject in named if subject in self._expectation.subjects_of(name)]
        # An unknown name in "Bob's not playing" must not be taken for the speaker's own.
        spare = name == "under" or (chosen.length >= _LONG_COMMAND and name not in ("leave", "wake"))
        if strangers + len(named) - len(subjects) > spare:
            return None
        for token in rest:
            if token.command == "stop" or name == "under" or (name in _WITH_SUBJECT and token.subject):
                continue
            if token.role == "negation" and token.answer is None:
                return None
            in_passing = token.weak or (token.ordinal and chosen.length >= _LONG_COMMAND)
            names = token.other or (token.answer is not None and not in_passing)
            overruled = name == "stop" and (tokens[-1].command == "stop" or token.answer in POLAR)
            if names and not overruled:
                return None
        subject = subjects[-1] if subjects and name in _WITH_SUBJECT else None
        if name == "play" and subject is None:
            return None
        return Verdict("accepted", "command", name, subject=subject)

    def answer(self, tokens: list[Token], strangers: int) -> Verdict | None:
        # Beside another answer, "yes" and "no" are only the small words of "no, the ball".
        named = sum(bool(t.answer) and t.role != "retraction" for t in tokens)
        plain = [
            t._replace(answer=None)
            if t.answer in POLAR or t.weak or (t.ordinal and strangers) or (named and t.role == "retraction")
            else t
            for t in tokens
        ]
        mentions = follow(plain, self._expectation)
        if mentions.answers and tokens[0].role == "alternative":
            return SEVERAL  # the second half of "ball... or fish"
        if mentions.answers:
            return self._choose(mentions.answers, mentions.follow_ups)
        if polar := self._yes_or_no(tokens, bool(mentions.dropped)):
            return polar
        if mentions.dropped:
            return DENIAL
        if strangers or mentions.follow_ups:
            return None
        if weak := [t for t in tokens if t.weak]:
            # "It is" says yes, but "it is the" has more to come.
            if tokens[-1].role == "lead" or any(t.role in ("negation", "retraction") for t in tokens):
                return DENIAL
            return Verdict("accepted", "answer", weak[-1].answer)
        return None

    def _choose(self, named: list[str], follow_ups: list[str]) -> Verdict:
        named = [key for key in named if key in self._expectation.answers] or named
        if len(named) > self._expectation.most:
            named = list(dict.fromkeys(named))
        if len(named) > self._expectation.most:
            return SEVERAL
        follow_up = follow_ups[0] if len(set(follow_ups)) == 1 else None
        return Verdict("accepted", "answer", named[0], tuple(named[1:]), follow_up)

    def _yes_or_no(self, tokens: list[Token], denies: bool) -> Verdict | None:
        said = [(at, t.answer) for at, t in enumerate(tokens) if t.answer in POLAR and not t.weak]
        if not said:
            return None
        at, answer = said[-1]
        if len({key for _, key in said}) > 1 and tokens[at - 1].role == "alternative":
            return SEVERAL
        negated = at > 0 and tokens[at - 1].role == "negation"
        if answer == "yes" and negated:
            return DENIAL
        # "It's not the fish" is no reply to "Did you say ball?".
        if denies and all(tokens[at].role == "negation" for at, _ in said):
            return DENIAL
        return Verdict("accepted", "answer", answer)

    def no_answer(self, line: Line, strangers: int) -> Verdict:
        words, tokens = line.words, line.tokens
        if not tokens or not self._expectation.answers:
            return CHATTER
        unplaced = strangers + sum(bool(t.follow_up or t.subject) for t in tokens)
        if not unplaced:
            return DENIAL if any(token.role in _MORE_TO_COME for token in tokens) else CHATTER
        if any(token.role == "negation" for token in tokens):
            return CHATTER
        if thing := self._thing(line):
            return replace(MISS, subject=thing)
        # "Nice weather today" is as short as a try at answering, but its words are everyday ones.
        if len(words) >= _SHORT_TRY and unplaced > 1 and _everyday(self._lexicon).intersection(words):
            return CHATTER
        carried = unplaced <= 2 and any(token.role == "opener" for token in tokens)
        return MISS if len(words) <= _SHORT_TRY or carried else CHATTER

    def _thing(self, line: Line) -> str | None:
        """The thing that is not on offer, if it is all that the line names: "I think it's a cat"."""
        named = " ".join(word for word, token in zip(line.words, line.at_word, strict=True) if not token.role)
        return _things(self._lexicon).get(named)

    def unfinished(self, tokens: list[Token], verdict: Verdict) -> bool:
        if not tokens:
            return False
        last = tokens[-1]
        if verdict.meaning == "command":
            return verdict.answer == "under" and verdict.subject is None and last.role != "padding"
        if verdict.meaning == "answer":
            return last.answer is None and last.role in ("joiner", "alternative", "correction")
        return verdict.meaning == "denial" and last.role in _MORE_TO_COME
