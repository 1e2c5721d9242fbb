"""Follows a line through the patterns, filling their slots from what the host listens for."""

from collections.abc import Iterator
from typing import NamedTuple

from voice_games.understanding.expectation import Expectation
from voice_games.understanding.lexicon import Lexicon, Words
from voice_games.understanding.patterns import Node
from voice_games.understanding.people import People
from voice_games.understanding.tokens import Line

LONGEST = 20  # words; a longer line is not meant for the host
DROPPED = -1  # the place of a slip that left a word out
_SLIPS_FROM = 2  # a sentence with a slip must start within this many words
_ANYTHING = 5  # words


class Sentence(NamedTuple):
    """A stretch of a line. It is a tuple because thousands are made for each utterance."""

    start: int
    end: int
    meaning: str = ""
    row: int = 0
    local: bool = False  # from a row that is only for this kind of question
    gaps: int = 0  # words that filled an {anything}, or were passed over
    subject: str | None = None
    about: Words = ()  # the words of a {subject}, until the command is known
    names: tuple[str, ...] = ()
    strangers: int = 0
    slip: int | None = None  # where one word was added, dropped or misheard

    @property
    def size(self) -> int:
        return self.end - self.start - self.gaps


class Walker:
    def __init__(self, expectation: Expectation, lexicon: Lexicon, people: People) -> None:
        self._expectation, self._people = expectation, people
        self._lexicon, self._book = lexicon, lexicon.phrasebook
        self._subjects: dict[Words, list[str]] = {}
        for key, phrases in expectation.subjects.items():
            for words in dict.fromkeys(map(self._lexicon.words, (key, *phrases))):
                # A picture may share its key with a piece, but never the name of that piece's player.
                if people.seated.get(words) != key or words == self._lexicon.words(key):
                    self._subjects.setdefault(words, []).append(key)
        named = [words for words in (*self._subjects, *people.seated) if words]
        self._longest = max(map(len, named), default=0)
        self._starts = {words[0] + ending for words in named for ending in ("", lexicon.possessive)}

    def everywhere(self, tree: Node, line: Line, slips: bool) -> Iterator[tuple[int, Sentence]]:
        """Each stretch of the line that completes a pattern, and that pattern's number."""
        for start in range(len(line.words)):
            for node, so_far in self.walk(tree, line, Sentence(start, start), slips and start <= _SLIPS_FROM):
                if node.edges.ends and so_far.size:
                    yield from ((number, so_far) for number in node.edges.ends)

    def subject_in(self, line: Line, command: str) -> str | None:
        """The last thing named that the command can be about."""
        named = (
            self.subject(command, line.words[start:end])
            for end in range(min(len(line.words), LONGEST), 0, -1)
            for start in range(max(end - self._longest, 0), end)
        )
        return next(filter(None, named), None)

    def walk(self, node: Node, line: Line, so_far: Sentence, slips: bool) -> Iterator[tuple[Node, Sentence]]:
        """Every place in the patterns that the line can reach from here."""
        yield node, so_far
        if so_far.end < len(line.words):
            yield from self._step(node, line, so_far, slips)
            if slips:
                yield from self._slipping(node, line, so_far)

    def _step(self, node: Node, line: Line, so_far: Sentence, slips: bool) -> Iterator[tuple[Node, Sentence]]:
        word = line.words[so_far.end]
        for each in (word,) if line.exact else self._book.alike.get(word, (word,)):
            if onward := node.edges.words.get(each):
                yield from self.walk(onward, line, so_far._replace(end=so_far.end + 1), slips)
        for slot, onward in node.edges.slots.items():
            for filled in self._fill(slot, line, so_far):
                yield from self.walk(onward, line, filled, slips)

    def _slipping(self, node: Node, line: Line, so_far: Sentence) -> Iterator[tuple[Node, Sentence]]:
        """People add a word or drop a slight one, and the recogniser mishears the slight ones."""
        at, begun = so_far.end, so_far.size > 0
        if not begun and at > 0:
            return
        slight = [node.edges.words[word] for word in self._book.slight if word in node.edges.words]
        ways = [
            (onward, so_far._replace(slip=DROPPED))
            for onward in slight
            if line.words[at] in onward.edges.words or onward.edges.slots
        ]
        if at + 1 < len(line.words):
            passed = so_far._replace(end=at + 1, gaps=so_far.gaps + 1, slip=at)
            ways += [(node, passed)] * begun + [(onward, passed) for onward in slight if not line.exact]
        for onward, slipped in ways:
            yield from self._step(onward, line, slipped, slips=False)

    def _fill(self, slot: str, line: Line, so_far: Sentence) -> Iterator[Sentence]:
        start = so_far.end
        if slot == "name":
            for end, name in self._people.announced(line, start):
                yield so_far._replace(end=end, names=(name,))
        elif slot in ("known", "known's"):
            word = line.words[start]
            bare = word if slot == "known" else word.removesuffix(self._lexicon.possessive)
            if (slot == "known" or bare != word) and (known := self._people.known(line, bare)):
                yield so_far._replace(end=start + 1, names=(known,))
        elif slot == "newcomer":
            word = line.words[start]
            familiar = (word,) in self._people.seated or word in self._lexicon.family
            if not familiar and (known := self._people.known(line, word)):
                yield so_far._replace(end=start + 1, names=(known,))
        elif slot == "names":
            for end in range(start + 2, len(line.words) + 1) if self._people.opens_list(line, start) else ():
                if len(party := self._people.party(line, start, end)) > 1 and any(party):
                    yield so_far._replace(end=end, names=party)
        elif slot == "minutes":
            if start in line.durations:
                end, minutes = line.durations[start]
                yield so_far._replace(end=end, subject=str(minutes))
        elif slot == "anything":
            for end in range(start + 1, min(start + _ANYTHING, len(line.words)) + 1):
                yield so_far._replace(end=end, gaps=so_far.gaps + end - start)
        elif line.words[start] in self._starts:
            for end in range(start + 1, min(start + self._longest, len(line.words)) + 1):
                words = line.words[start:end]
                if slot == "subject" and words in self._subjects:
                    yield so_far._replace(end=end, about=words)
                elif subject := self._named(slot, words):
                    yield so_far._replace(end=end, subject=subject)

    def about(self, command: str, stretch: Sentence) -> Sentence | None:
        """The stretch with its subject settled, unless the command cannot be about that."""
        if not stretch.about:  # a player may be named in passing, as in "can Sam help me?"
            allowed = self._expectation.slots.get(command, (stretch.subject,))
            return stretch if stretch.subject in allowed else stretch._replace(subject=None)
        subject = self.subject(command, stretch.about)
        return stretch._replace(subject=subject) if subject else None

    def _named(self, slot: str, words: Words) -> str | None:
        if slot == "player":
            return self._people.seated.get(words)
        if slot == "player's" and words[-1].endswith(ending := self._lexicon.possessive):
            return self._people.seated.get((*words[:-1], words[-1].removesuffix(ending)))
        if slot == "game":
            return self.subject("play" if "play" in self._expectation.commands else "wake", words)
        return None

    def subject(self, command: str, words: Words) -> str | None:
        keys = self._subjects.get(words, ())
        slots = self._expectation.slots
        if slots and command not in slots and command not in self._book.with_detail:
            return None
        return next((key for key in keys if key in self._expectation.subjects_of(command)), None)
