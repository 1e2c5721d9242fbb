"""Finds which kind of sentence a line is, and what it is about."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from voice_games.language.expectation import Expectation
from voice_games.language.language import Language
from voice_games.language.lexicon import Words
from voice_games.language.patterns import Node
from voice_games.language.people import Line, People
from voice_games.language.phrasebook import NO_COMMANDS
from voice_games.language.tokens import Token

LONGEST = 20  # words; more than this is a speech, and is not meant for the host
_ANYTHING = 4  # words
_SLIP = 3  # a sentence needs so many right words to bear a wrong one
_POLITE = ("padding", "correction")
_SPARE_TYPED = 4  # strange words beside a sentence, and never more than it has itself
_PLAIN_SPOKEN = 4  # a spoken sentence of so many words may have one strange word beside it


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    meaning: str = ""
    row: int = 0
    own: bool = False  # from a row for this occasion
    loose: int = 0  # words that could have been anything
    subject: str | None = None
    about: Words = ()  # the words of a {subject}, until the command is known
    names: tuple[str, ...] = ()
    strangers: int = 0
    slip: int | None = None  # where one word was added, dropped or misheard

    @property
    def size(self) -> int:
        return self.end - self.start - self.loose


class Sentences:
    def __init__(self, expectation: Expectation, language: Language, people: People) -> None:
        self._expectation, self._people = expectation, people
        self._lexicon, self._book = language.lexicon, language.lexicon.phrasebook
        self._tree = self._book.tree(expectation.occasion)
        self._meanings = {*expectation.commands, *NO_COMMANDS}
        self._subjects: dict[Words, list[str]] = {}
        for key, phrases in expectation.subjects.items():
            for words in dict.fromkeys(map(self._lexicon.words, (key, *phrases))):
                # A picture may share its key with a piece, but never the name of that piece's player.
                if people.seated.get(words) != key or words == self._lexicon.words(key):
                    self._subjects.setdefault(words, []).append(key)
        self._longest = max(map(len, (*self._subjects, *people.seated, *self._lexicon.minutes)))

    def find(self, line: Line, tokens: Sequence[Token], called: set[int]) -> Sentence | None:
        """The sentence that accounts for the line. `called` is where somebody else is called by name."""
        if len(line.words) > LONGEST:
            return None
        found = [
            sentence
            for start in range(len(line.words))
            for node, so_far in self._walk(self._tree, line, Sentence(start, start))
            for sentence in self._ended(node, so_far)
        ]
        at_word = [token for token in tokens for _ in range(token.length)]
        fitting = [fit for each in found if (fit := self._fitted(each, found, line, at_word, called))]
        return min(fitting, key=_rank, default=None)

    def may_go_on(self, line: Line) -> bool:
        """Whether these words are also how a longer sentence starts."""
        return len(line.words) <= LONGEST and any(
            so_far.end == len(line.words) and so_far.slip is None and (node.edges.words or node.edges.slots)
            for node, so_far in self._walk(self._tree, line, Sentence(0, 0))
        )

    def subject_in(self, line: Line, command: str) -> str | None:
        """The last thing named that the command can be about."""
        named = (
            self._subject(command, line.words[start:end])
            for end in range(min(len(line.words), LONGEST), 0, -1)
            for start in range(max(end - self._longest, 0), end)
        )
        return next(filter(None, named), None)

    def _walk(self, node: Node, line: Line, so_far: Sentence) -> Iterator[tuple[Node, Sentence]]:
        yield node, so_far
        if so_far.end == len(line.words):
            return
        word = line.words[so_far.end]
        for each in (word,) if line.typed is not None else self._book.alike.get(word, (word,)):
            if onward := node.edges.words.get(each):
                yield from self._walk(onward, line, replace(so_far, end=so_far.end + 1))
        if so_far.slip is None:
            yield from self._slipping(node, line, so_far)
        for slot, onward in node.edges.slots.items():
            for filled in self._fill(slot, line, so_far):
                yield from self._walk(onward, line, filled)

    def _slipping(self, node: Node, line: Line, so_far: Sentence) -> Iterator[tuple[Node, Sentence]]:
        """People add a word or drop a slight one, and the recogniser mishears the slight ones."""
        passed = replace(so_far, end=so_far.end + 1, loose=so_far.loose + 1, slip=so_far.end)
        if so_far.size:
            yield from islice(self._walk(node, line, passed), 1, None)
        for slight in self._book.slight & node.edges.words.keys():
            onward = node.edges.words[slight]
            yield from islice(self._walk(onward, line, replace(so_far, slip=-1)), 1, None)
            if line.typed is None:
                yield from islice(self._walk(onward, line, passed), 1, None)

    def _fill(self, slot: str, line: Line, so_far: Sentence) -> Iterator[Sentence]:
        start = so_far.end
        if slot == "name":
            for end, name in self._people.announced(line, start):
                yield replace(so_far, end=end, names=(name,))
        elif slot in ("known", "known's"):
            word = line.words[start]
            bare = word if slot == "known" else word.removesuffix(self._lexicon.possessive)
            if (slot == "known" or bare != word) and (known := self._people.known(line, bare)):
                yield replace(so_far, end=start + 1, names=(known,))
        elif slot == "names":
            if self._people.known(line, line.words[start]):
                for end in range(start + 2, len(line.words) + 1):
                    party = self._people.party(line, start, end)
                    if party and party.count == len(party.names) > 1:
                        yield replace(so_far, end=end, names=party.names)
        elif slot == "anything":
            for end in range(start + 1, min(start + _ANYTHING, len(line.words)) + 1):
                yield replace(so_far, end=end, loose=so_far.loose + end - start)
        else:
            for end in range(start + 1, min(start + self._longest, len(line.words)) + 1):
                words = line.words[start:end]
                if slot == "subject" and words in self._subjects:
                    yield replace(so_far, end=end, about=words)
                elif subject := self._named(slot, words):
                    yield replace(so_far, end=end, subject=subject)

    def _named(self, slot: str, words: Words) -> str | None:
        if slot == "player":
            return self._people.seated.get(words)
        if slot == "player's" and words[-1].endswith(ending := self._lexicon.possessive):
            return self._people.seated.get((*words[:-1], words[-1].removesuffix(ending)))
        if slot == "game":
            return self._subject("wake" if "wake" in self._expectation.commands else "play", words)
        return self._lexicon.in_minutes(words) if slot == "minutes" else None

    def _subject(self, command: str, words: Words) -> str | None:
        keys = self._subjects.get(words, ())
        return next((key for key in keys if key in self._expectation.subjects_of(command)), None)

    def _ended(self, node: Node, so_far: Sentence) -> Iterator[Sentence]:
        for number in node.edges.ends:
            row = self._book.rows[number]
            subject = self._subject(row.meaning, so_far.about) if so_far.about else so_far.subject
            if so_far.slip is not None and (so_far.size < _SLIP or row.at or row.meaning in self._book.exact):
                continue
            listened = row.meaning in self._meanings or (row.at and row.meaning in self._expectation.answers)
            if listened and so_far.size and (subject or not so_far.about):
                yield replace(so_far, meaning=row.meaning, row=number, own=bool(row.at), subject=subject)

    def _fitted(
        self, sentence: Sentence, found: list[Sentence], line: Line, at_word: list[Token], called: set[int]
    ) -> Sentence | None:
        """The sentence, unless the words round it change or drown its meaning."""
        if sentence.slip is not None and sentence.slip >= 0:
            slipped = at_word[sentence.slip]
            if slipped.role == "negation" or slipped.answer or slipped.subject or sentence.slip in called:
                return None
        clauses = [sentence]
        for other in sorted(found, key=_rank):
            if (
                other.size > 1
                and other.slip is None
                and all(other.end <= each.start or other.start >= each.end for each in clauses)
            ):
                clauses.append(other)
        strangers, small = 0, self._lexicon.small_words(line.words)
        for at, token in enumerate(at_word):
            if any(clause.start <= at < clause.end for clause in clauses):
                continue
            if at in called and sentence.meaning in self._book.overheard:
                continue
            if at in called or (token.answer and not token.weak) or token.role == "negation":
                return None
            # A row for one occasion is often a single small word, which means nothing among others.
            if sentence.own and sentence.size == 1 and (token.command or token.role not in _POLITE):
                return None
            strangers += not (token.role or token.command or at in small)
        if sentence.own and len(clauses) > 1 and sentence.size < max(each.size for each in clauses):
            return None
        if sentence.meaning in self._book.exact or sentence.own or sentence.size == 1:
            spare = 0
        elif line.typed is None:
            spare = sentence.size >= _PLAIN_SPOKEN and sentence.slip is None
        else:
            spare = min(sentence.size, _SPARE_TYPED) if sentence.slip is None else 1
        return replace(sentence, strangers=strangers) if strangers <= spare else None


def _rank(sentence: Sentence) -> tuple[int, ...]:
    """The best comes first. A seated player is likelier than a new one of the same name."""
    return (
        -sentence.size,
        sentence.slip is not None,
        sentence.strangers,
        not sentence.own,
        len(sentence.names),
        sentence.row,
    )
