"""Words to a verdict. Typed lines and the recogniser's transcripts go through the same rules."""

from dataclasses import dataclass, replace
from functools import cache

from voice_games.language.expectation import Expectation, Verdict
from voice_games.language.language import Language
from voice_games.language.lexicon import Lexicon, Words
from voice_games.language.mentions import follow
from voice_games.language.tokens import Token, Tokeniser

SEVERAL = Verdict("ignored", "several")
DENIAL = Verdict("ignored", "denial")
MISS = Verdict("ignored", "miss")
CHATTER = Verdict("ignored", "chatter")
ANY_SOUND = Verdict("accepted", "answer")

_POLAR = ("yes", "no")
_SLOTTED = Lexicon.load().with_subject - {"wake", "skip"}
_DANGLING = ("opener", "lead", "negation", "retraction", "correction", "joiner", "alternative")
_SHORT_TRY = 3  # words
_LONG_COMMAND = 3  # words; one strange word beside so many does not change their meaning


@dataclass(frozen=True)
class Reading:
    """A verdict, with what the spoken path needs to weigh it and to know whether more is coming."""

    verdict: Verdict
    length: int = 0  # in words
    strangers: int = 0  # words that play no part
    names: bool = False  # an answer was mentioned, if only to deny it
    ends_with: str | None = None  # the answer that is its last phrase
    other_thing: str | None = None  # all that it names is this, which is not on offer
    unfinished: bool = False  # more must follow
    opening: bool = False  # a command that often starts something else: "what", "I don't know"


def match(text: str, expectation: Expectation, language: Language | None = None) -> Verdict:
    """Judge a typed line."""
    # Two keys may differ only in their accents, or have no letters at all.
    if (line := text.strip()) in expectation.answers or (line := text) in expectation.answers:
        return Verdict("accepted", "answer", line)
    return Matcher(expectation, language).read(text).verdict


@cache
def _openings() -> frozenset[Words]:
    """Phrases that one command shares with the start of another. "Stop" cannot wait to find out."""
    lexicon = Lexicon.load()
    named = {
        lexicon.words(phrase): name
        for name in (*lexicon.in_game, "wake")
        for phrase in lexicon.commands[name]
    }
    return frozenset(
        words[:end]
        for words, name in named.items()
        for end in range(1, len(words))
        if named.get(words[:end], name) not in (name, "stop")
    )


@cache
def _everyday() -> frozenset[str]:
    lexicon = Lexicon.load()
    carriers = {word for phrases in lexicon.roles.values() for phrase in phrases for word in phrase.split()}
    return frozenset(lexicon.decoys) - carriers


class Matcher:
    """Reads any number of lines as replies to one question."""

    def __init__(self, expectation: Expectation, language: Language | None = None) -> None:
        self._expectation = expectation
        self._tokeniser = Tokeniser(expectation)

    def read(self, text: str) -> Reading:
        words = Lexicon.load().words(text)
        tokens = self._tokeniser.cut(words)
        strangers = sum(token.strange for token in tokens)
        verdict = (
            self._command(tokens, strangers)
            or self._answer(tokens, strangers)
            or self._no_answer(words, tokens, strangers)
        )
        if self._expectation.any_sound and verdict.outcome == "ignored":
            verdict = ANY_SOUND
        if verdict.meaning != "command":
            strangers += sum(bool(t.command) and not (t.role or t.answer) for t in tokens)
        names = any(token.answer and not token.weak for token in tokens)
        lone_stranger = strangers == 1 and not names and tokens[-1].strange
        return Reading(
            verdict,
            len(words),
            strangers,
            names=names,
            ends_with=tokens[-1].answer if tokens and not tokens[-1].weak else None,
            other_thing=words[-1] if lone_stranger and words[-1] in Lexicon.load().things else None,
            unfinished=self._unfinished(tokens, verdict),
            opening=verdict.meaning == "command" and self._may_open(words, tokens[-1]),
        )

    def _may_open(self, words: Words, last: Token) -> bool:
        return words in _openings() or bool(last.command and last.role)

    def _command(self, tokens: list[Token], strangers: int) -> Verdict | None:
        """A command, if it is nearly all of the utterance."""
        said = [t for t in tokens if t.command and (t.answer is None or t.command == "stop")]
        if not said:
            return None
        chosen = max(reversed(said), key=lambda t: (t.command == "stop", t.command in _SLOTTED, t.length))
        name = chosen.command or ""
        rest = [token for token in tokens if token.command is None or token.answer is not None]
        named = [token.subject for token in (*rest, chosen) if token.subject is not None]
        subjects = [subject for subject in named if subject in self._expectation.subjects_of(name)]
        # An unknown name in "Bob's not playing" must not be taken for the speaker's own.
        spare = name == "under" or (chosen.length >= _LONG_COMMAND and name not in ("leave", "wake"))
        if strangers + len(named) - len(subjects) > spare:
            return None
        for token in rest:
            if token.command == "stop" or (name in _SLOTTED and (token.subject or name == "under")):
                continue
            if token.role == "negation" and token.answer is None:
                return None
            names = token.other or (token.answer is not None and not token.weak)
            overruled = name == "stop" and (tokens[-1].command == "stop" or token.answer in _POLAR)
            if names and not overruled:
                return None
        subject = subjects[-1] if subjects and name in _SLOTTED else None
        if name == "play" and subject is None:
            return None
        return Verdict("accepted", "command", name, subject=subject)

    def _answer(self, tokens: list[Token], strangers: int) -> Verdict | None:
        # Beside another answer, "yes" and "no" are only the small words of "no, the ball".
        plain = [replace(t, answer=None) if t.answer in _POLAR or t.weak else t for t in tokens]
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
        said = [(at, t.answer) for at, t in enumerate(tokens) if t.answer in _POLAR and not t.weak]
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

    def _no_answer(self, words: Words, tokens: list[Token], strangers: int) -> Verdict:
        if not tokens or not self._expectation.answers:
            return CHATTER
        unplaced = strangers + sum(bool(t.follow_up or t.subject) for t in tokens)
        if not unplaced:
            return DENIAL if any(token.role in _DANGLING for token in tokens) else CHATTER
        if any(token.role == "negation" for token in tokens):
            return CHATTER
        # "Nice weather today" is as short as a try, but is made of the words that talk is made of.
        if len(words) >= _SHORT_TRY and unplaced > 1 and _everyday().intersection(words):
            return CHATTER
        carried = unplaced <= 2 and any(token.role == "opener" for token in tokens)
        return MISS if len(words) <= _SHORT_TRY or carried else CHATTER

    def _unfinished(self, tokens: list[Token], verdict: Verdict) -> bool:
        if not tokens:
            return False
        last = tokens[-1]
        if verdict.meaning == "command":
            return verdict.answer == "under" and verdict.subject is None and last.role != "padding"
        if verdict.meaning == "answer":
            return last.answer is None and last.role in ("joiner", "alternative", "correction")
        return verdict.meaning == "denial" and last.role in _DANGLING
