"""Words to a verdict. Typed lines and the recogniser's transcripts go through the same rules."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import Literal

from voice_games.games.questions import ROLL
from voice_games.understanding.address import Address, Mood
from voice_games.understanding.expectation import Expectation, Reading, Verdict
from voice_games.understanding.language import Language
from voice_games.understanding.lexicon import Lexicon, Words
from voice_games.understanding.lists import Lists
from voice_games.understanding.moves import moves_of
from voice_games.understanding.people import People
from voice_games.understanding.phrasebook import ASIDE, IDLE, MISSED, THINKING
from voice_games.understanding.replies import CHATTER, DENIAL, MISS, POLAR, Replies
from voice_games.understanding.sentences import Sentences
from voice_games.understanding.slots import LONGEST, Sentence, Walker
from voice_games.understanding.tokens import Line, Token, Tokeniser

__all__ = ["ANY_SOUND", "CHATTER", "MISS", "ROLL", "Matcher", "Reading", "match"]

# Where words come from. A grammar knows few words, an open transcript has any, and only keys never mishear.
Source = Literal["grammar", "transcript", "keyboard"]

ANY_SOUND = Verdict("accepted", "answer")
_NO_COMMAND = {THINKING: DENIAL, MISSED: MISS, IDLE: CHATTER}
_CACHED_READINGS = 512  # the ear reads the same words several times as they come in


def match(text: str, expectation: Expectation, language: Language, source: Source = "keyboard") -> Verdict:
    """Judge a line that may hold any words."""
    # Two keys may differ only in their accents, or have no letters at all.
    if (line := text.strip()) in expectation.answers or (line := text) in expectation.answers:
        return Verdict("accepted", "answer", line)
    return _matcher(expectation, language).read(text, source).verdict


@lru_cache(maxsize=8)  # a game goes round the same few questions
def _matcher(expectation: Expectation, language: Language) -> "Matcher":
    return Matcher(expectation, language)


@cache
def _command_prefixes(lexicon: Lexicon) -> frozenset[Words]:
    """Phrases that one command shares with the start of another. "Stop" cannot wait to find out."""
    named = {lexicon.words(phrase): name for name, phrases in lexicon.plain.items() for phrase in phrases}
    return frozenset(
        words[:end]
        for words, name in named.items()
        for end in range(1, len(words))
        if named.get(words[:end], name) not in (name, "stop")
    )


def _asked_back(reading: Reading) -> Reading:
    return replace(reading, verdict=replace(reading.verdict, outcome="unsure"))


def _replies_first(tokens: list[Token]) -> bool:
    """Whatever follows a plain yes or no is only a reason for it."""
    return tokens[0].answer in POLAR and tokens[0].length == 1 and not tokens[0].weak


class Matcher:
    """Reads any number of lines as replies to one question."""

    def __init__(self, expectation: Expectation, language: Language) -> None:
        self._expectation, self._lexicon = expectation, language.lexicon
        self._tokeniser = Tokeniser(expectation, language.lexicon)
        self._replies = Replies(expectation, language.lexicon)
        self._people = People(expectation, language)
        self._address = Address(expectation, language, self._people)
        self._counting = expectation.occasion == language.lexicon.phrasebook.counting
        self._spoken = lru_cache(_CACHED_READINGS)(lambda words: self._read(words))

    # These are built late, since most replies are one plain answer and need neither.

    @cached_property
    def _walker(self) -> Walker:
        return Walker(self._expectation, self._lexicon, self._people)

    @cached_property
    def _sentences(self) -> Sentences:
        return Sentences(self._expectation, self._lexicon, self._walker)

    @cached_property
    def _lists(self) -> Lists:
        return Lists(self._expectation, self._lexicon, self._tokeniser)

    def read(self, text: str, source: Source = "grammar") -> Reading:
        words = self._lexicon.words(text)
        if source == "grammar":
            reading = self._spoken(words)
        else:
            reading = self._read(words, self._lexicon.as_typed(text), exact=source == "keyboard")
        if self._expectation.any_sound and reading.verdict.outcome != "accepted":
            return replace(reading, verdict=ANY_SOUND)
        return reading

    def _read(self, words: Words, written: Mapping[str, str] | None = None, exact: bool = False) -> Reading:
        line, phrasing = self._tokeniser.line(words, written, exact), self._expectation.phrasing
        if self._expectation.recital:
            return self._lists.read(line, self._as_usual)
        usual = self._as_usual(line)
        return moves_of(phrasing, self._lexicon).read(line, usual) if phrasing else usual

    def _as_usual(self, line: Line) -> Reading:
        plain = self._by_phrases(line)
        if not line.words or (len(line.tokens) == 1 and self._is_offered(plain.verdict)):
            return plain
        return self._as_answer_if_offered(self._as_a_whole(line, plain))

    def _as_a_whole(self, line: Line, plain: Reading) -> Reading:
        """What the line means as a sentence. `plain` is what its phrases mean one by one."""
        called = self._address.called(line, ordering=plain.verdict.answer in ("stop", "pause"))
        sentence = self._sentences.find(line, called)
        if (party := self._as_party(line, plain)) and (sentence is None or len(party.verdict.names) > 1):
            return party
        if sentence and self._outranks(sentence, plain, line):
            return self._as_sentence(sentence, line, plain)
        if plain.verdict.meaning == "command" and plain.verdict.subject in self._expectation.players:
            return plain  # they are spoken of, as in "Sam is not playing"
        mood = self._mood(line)
        vague = plain.verdict.meaning != "command" and (
            mood == "questions" or self._names_nothing(plain, line.tokens)
        )
        if vague and (gist := self._sentences.by_key_words(line, called)):
            return self._as_sentence(gist, line, plain)
        if len(called) == len(line.words):  # a name alone, as in "Sam...", has more to come
            player = line.words in self._people.seated
            return Reading(CHATTER, plain.length, 0 if player else plain.strangers, player, unfinished=True)
        asks = mood not in (None, "asides") and len(line.words) - 1 not in called
        if asks and plain.names and plain.verdict.meaning in ("answer", "several", "denial"):
            return self._question(line, plain, open_ended=mood == "questions")
        if called or (mood == "asides" and plain.verdict.meaning == "answer"):
            return self._aside(plain)
        picks = plain.verdict.meaning == "answer" and plain.names and not _replies_first(line.tokens)
        return _asked_back(plain) if picks and self._address.is_remark(line, plain.verdict.answer) else plain

    def _mood(self, line: Line) -> Mood | None:
        mood, guessing = self._address.mood(line), self._expectation.stakes == "costly"
        if mood == "wants":  # "can I have a poodle?" picks a piece, but "can I have a banana?" may be hunger
            return "asides" if guessing else None
        # "Is the ball there?" is a guess, and "is the ball by the pond?" is not.
        bare = all(token.role or token.answer for token in line.tokens)
        return None if mood == "checks" and guessing and bare else mood

    def _names_nothing(self, plain: Reading, tokens: list[Token]) -> bool:
        """It names nothing on offer, or has only a wording such as "throw" or "I don't" among other words."""
        if plain.verdict.answer is None and not plain.names:
            return True
        shared = all(token.answer in self._lexicon.answers for token in tokens if token.answer)
        return shared and plain.strangers > 0 and not _replies_first(tokens)

    def _is_offered(self, verdict: Verdict) -> bool:
        return verdict.meaning == "answer" and verdict.answer in self._expectation.answers

    def _is_request(self, command: str | None) -> bool:
        return self._expectation.occasion in self._lexicon.phrasebook.requests.get(command or "", ())

    def _as_answer_if_offered(self, reading: Reading) -> Reading:
        """A request for the bird game is only an answer, wherever the bird game is on offer."""
        verdict, expectation = reading.verdict, self._expectation
        if verdict.meaning == "command" and verdict.subject and self._is_request(verdict.answer):
            for name in (verdict.subject, *expectation.subjects.get(verdict.subject, ())):
                if name in expectation.answers:
                    return replace(reading, verdict=Verdict("accepted", "answer", name), names=True)
        return reading

    def _by_phrases(self, line: Line) -> Reading:
        words, tokens, replies = line.words, line.tokens, self._replies
        strangers = sum(token.strange for token in tokens)
        verdict = (
            replies.command(tokens, strangers)
            or replies.answer(tokens, strangers)
            or replies.no_answer(line, strangers)
        )
        if verdict.meaning != "command":
            strangers += sum(bool(t.command) and not (t.role or t.answer) for t in tokens)
        names = any(token.answer and not token.weak for token in tokens)
        return Reading(
            verdict,
            len(words),
            strangers,
            names=names,
            ends_with=tokens[-1].answer if tokens and not tokens[-1].weak else None,
            unfinished=replies.unfinished(tokens, verdict),
            opening=self._may_open(line, verdict),
        )

    def _may_open(self, line: Line, verdict: Verdict) -> bool:
        if verdict.meaning == "answer":
            # A wording such as "go on" may become "go on, Leo". A picture or a place ends the reply.
            worded = verdict.answer in self._lexicon.answers and len(line.words) > 1
            return self._counting or (worded and self._sentences.may_go_on(line))
        if verdict.meaning != "command":
            return False
        if verdict.answer == "stop":  # "stop it" may turn out to be "stop it, Sam"
            return len(line.words) > 1 and bool(self._expectation.players)
        return (
            line.words in _command_prefixes(self._lexicon)
            or bool(line.tokens[-1].command and line.tokens[-1].role)
            or verdict.answer in self._lexicon.phrasebook.patient
            or self._sentences.may_go_on(line)
        )

    def _outranks(self, sentence: Sentence, plain: Reading, line: Line) -> bool:
        """Whether the line is this sentence, rather than the answer or plain command that it holds."""
        verdict, tokens = plain.verdict, line.tokens
        if verdict.meaning == "command":
            if sentence.meaning == verdict.answer:
                return verdict.subject is None and bool(sentence.subject or plain.strangers)
            longest = max(token.length for token in tokens if token.command == verdict.answer)
            exact = not sentence.strangers and sentence.slip is None
            return exact and sentence.size + sentence.local > longest
        named = any(token.answer and not (token.ordinal or token.weak) for token in tokens)
        if named and self._is_offered(verdict) and self._is_request(sentence.meaning):
            return False
        if verdict.meaning == "answer" and sentence.slip is not None and not plain.strangers:
            return False
        if verdict.meaning != "answer" or not plain.names:
            return True
        if sentence.local:  # but "the one that is a ball" is no mere description
            return not (sentence.gaps and plain.ends_with)
        if _replies_first(tokens):
            return False
        if sentence.size > 1 and not named:
            return True  # "last turn" and "hang on a second" pick nothing from the list
        if sentence.slip is None and (self._address.names_player(line) or any(t.command for t in tokens)):
            return True  # "wait for Sam" and "is it Sam's turn" give him nothing
        # "My turn" is a way to say "roll", but not in "no, it's my turn".
        return bool(plain.strangers) or verdict.answer in self._lexicon.answers

    def _as_sentence(self, sentence: Sentence, line: Line, plain: Reading) -> Reading:
        meaning, length = sentence.meaning, len(line.words)
        if meaning == ASIDE:
            return self._aside(plain)
        if meaning in _NO_COMMAND:
            verdict = _NO_COMMAND[meaning]
            return Reading(verdict, length, names=verdict is not MISS, unfinished=verdict is DENIAL)
        if sentence.local and meaning in self._expectation.answers:
            return Reading(Verdict("accepted", "answer", meaning), length, opening=True)
        book = self._lexicon.phrasebook
        about = meaning in book.with_subject or meaning in book.with_detail
        verdict = Verdict(
            "accepted", "command", meaning, subject=sentence.subject if about else None, names=sentence.names
        )
        # Any talk fits a pattern that is mostly a gap, so in speech such words count against it.
        strangers = sentence.gaps if sentence.gaps >= sentence.size else 0
        return Reading(verdict, length, strangers, names=plain.names, opening=True)

    def _as_party(self, line: Line, plain: Reading) -> Reading | None:
        """A list of people, where the host has asked who is playing."""
        expectation, length = self._expectation, len(line.words)
        if not (self._counting or expectation.names) or length > LONGEST:
            return None
        party = self._people.party(line)
        if not party or (self._is_offered(plain.verdict) and not plain.strangers and len(party) == 1):
            return None
        if line.tokens[-1].role == "joiner" and line.written is None:
            return Reading(DENIAL, length, unfinished=True)
        if any(party) and expectation.names and "players_are" in expectation.commands:
            verdict = Verdict("accepted", "command", "players_are", names=party)
        elif self._counting and (number := self._number(len(party))):
            verdict = Verdict("accepted", "answer", number)
        else:
            return None
        return Reading(verdict, length, opening=True)

    def _number(self, count: int) -> str | None:
        numbers = self._lexicon.phrasebook.numbers
        listened = (*self._expectation.answers, *self._expectation.barred)
        return next((answer for answer in listened if numbers.get(answer) == count), None)

    def _aside(self, plain: Reading) -> Reading:
        """Words for somebody else cost no turn. A child often tells the answer to a parent, though."""
        verdict, expectation = plain.verdict, self._expectation
        if verdict.meaning == "answer" and verdict.answer not in (*POLAR, ROLL):
            return _asked_back(plain)
        if verdict.answer == ROLL and "whose_turn" in expectation.commands:
            return Reading(Verdict("accepted", "command", "whose_turn"), plain.length, opening=True)
        if verdict.answer:  # it then outvotes the transcripts in which the called name was missed
            return Reading(CHATTER, plain.length, names=True)
        return replace(plain, verdict=CHATTER)

    def _question(self, line: Line, plain: Reading, open_ended: bool) -> Reading:
        """A question that names a choice is never a move. The host says what it knows of that choice."""
        verdict = plain.verdict
        # A small child's "I want the car" is easily heard as "what are the car".
        may_be_guess = not (open_ended and line.exact)
        if verdict.meaning == "answer" and self._expectation.stakes == "costly" and may_be_guess:
            return _asked_back(plain)
        for command in self._lexicon.phrasebook.tell_about:
            if command in self._expectation.commands and (subject := self._walker.subject_in(line, command)):
                asked = Verdict("accepted", "command", command, subject=subject)
                return Reading(asked, plain.length, plain.strangers, opening=True)
        return Reading(CHATTER, plain.length, plain.strangers)
