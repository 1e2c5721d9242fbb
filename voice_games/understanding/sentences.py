"""Finds which kind of sentence a line is: by its wording, or failing that by its key words."""

from voice_games.understanding.expectation import Expectation
from voice_games.understanding.lexicon import Lexicon
from voice_games.understanding.patterns import Choice
from voice_games.understanding.phrasebook import NO_COMMANDS, Row
from voice_games.understanding.slots import DROPPED, LONGEST, Sentence, Walker
from voice_games.understanding.tokens import Line

_POLITE = ("padding", "correction")
_LONGEST_SPOKEN = 11  # words
_MOST_UNKNOWN = 2  # spoken words that no pattern has
_SHORTEST_WITH_SLIP = 3  # matching words, in a sentence that has one wrong word too
_MOST_STRAY_TYPED = 4  # stray words beside a sentence, and never more than it has itself
_SHORTEST_WITH_STRAY = 4  # words, in a spoken sentence that has one stray word beside it


class Sentences:
    def __init__(self, expectation: Expectation, lexicon: Lexicon, walker: Walker) -> None:
        self._lexicon, self._book, self._walker = lexicon, lexicon.phrasebook, walker
        self._tree = self._book.tree(expectation.occasion)
        meanings = {*expectation.commands, *NO_COMMANDS}
        self._rows = {
            number: row
            for number, row in self._book.rows_at(expectation.occasion).items()
            if row.meaning in meanings or (row.at and row.meaning in expectation.answers)
        }
        self._keyed = {number: row for number, row in self._rows.items() if row.keys}

    def find(self, line: Line, called: set[int]) -> Sentence | None:
        """The sentence that accounts for the line. `called` is where somebody else is called by name."""
        if self._is_too_long(line):
            return None
        found = [
            each
            for pair in self._walker.everywhere(self._tree, line, slips=True)
            if (each := self._ended(*pair))
        ]
        found.sort(key=_rank)
        fitting = [fit for each in found if (fit := self._fitted(each, found, line, called))]
        return min(fitting, key=_rank, default=None)

    def by_key_words(self, line: Line, called: set[int]) -> Sentence | None:
        """The row whose key words are all in the line, in any order, and leave least of it unexplained."""
        if not self._keyed or self._is_too_long(line):
            return None
        present: dict[Choice, list[Sentence]] = {}
        for number, stretch in self._walker.everywhere(self._book.key_tree, line, slips=False):
            present.setdefault(self._book.keys[number], []).append(stretch)
        fitting = []
        for number, row in self._keyed.items():
            if not all(key in present for key in row.keys) or not (keys := self._keys(row, present)):
                continue
            strangers = self._strangers(row.meaning, keys, line, called)
            size = sum(key.size for key in keys)
            lenient = line.written is not None and row.meaning not in self._book.exact
            spare = min(size + 1, _MOST_STRAY_TYPED) if lenient else 0
            # In speech, a key word or two can be misheard out of any talk.
            too_few = line.written is None and 2 * size < len(line.words)
            if strangers is not None and strangers <= spare and not too_few:
                subject = next((key.subject for key in keys if key.subject), None)
                names = next((key.names for key in keys if key.names and not subject), ())
                fitting.append(
                    Sentence(0, size, row.meaning, number, subject=subject, names=names, strangers=strangers)
                )
        return min(fitting, key=_rank, default=None)

    def may_go_on(self, line: Line) -> bool:
        """Whether these words are also how a longer sentence starts."""
        return len(line.words) <= LONGEST and any(
            so_far.end == len(line.words) and so_far.size and (node.edges.words or node.edges.slots)
            for node, so_far in self._walker.walk(self._tree, line, Sentence(0, 0), slips=False)
        )

    def _is_too_long(self, line: Line) -> bool:
        """Most overheard talk is too long or too strange for any pattern, and is not worth the search."""
        if line.written is not None:
            return len(line.words) > LONGEST
        # A length of time counts as one word, since its numbers are in no pattern.
        timed = {at for start, (end, _) in line.durations.items() for at in range(start, end)}
        rest = [at for at in range(len(line.words)) if at not in timed]
        known = self._book.bare_vocabulary
        unknown = sum(line.at_word[at].strange and line.words[at] not in known for at in rest)
        return len(rest) + bool(timed) > _LONGEST_SPOKEN or unknown > _MOST_UNKNOWN

    def _ended(self, number: int, stretch: Sentence) -> Sentence | None:
        if (row := self._rows.get(number)) is None:
            return None
        may_slip = stretch.size >= _SHORTEST_WITH_SLIP and not row.at and row.meaning not in self._book.exact
        if stretch.slip is not None and not may_slip:
            return None
        return self._walker.about(
            row.meaning, stretch._replace(meaning=row.meaning, row=number, local=bool(row.at))
        )

    def _keys(self, row: Row, present: dict[Choice, list[Sentence]]) -> list[Sentence]:
        """A stretch of the line for each of the row's keys, or none at all."""
        taken: list[Sentence] = []
        for key in row.keys:
            settled = (self._walker.about(row.meaning, stretch) for stretch in present[key])
            free = [each for each in settled if each and _apart(each, taken)]
            if not free:
                return []
            taken.append(min(free, key=_rank))
        return taken

    def _fitted(
        self, sentence: Sentence, found: list[Sentence], line: Line, called: set[int]
    ) -> Sentence | None:
        """The sentence, unless the words round it change its meaning, or are too many."""
        if sentence.slip is not None and sentence.slip != DROPPED:
            slipped = line.at_word[sentence.slip]
            if slipped.role == "negation" or slipped.answer or slipped.subject or sentence.slip in called:
                return None
            # Nothing typed was misheard, and "this traffic is horrible" is not "this is horrible".
            small = slipped.role or sentence.slip in self._lexicon.small_words(line.words)
            if line.exact and sentence.size == _SHORTEST_WITH_SLIP and not small:
                return None
        clauses = [sentence]
        for other in found:
            if other.size > 1 and other.slip is None and _apart(other, clauses):
                clauses.append(other)
        if sentence.local and sentence.size < max(each.size for each in clauses):
            return None
        # A row for one occasion is often a single small word, which means nothing among others.
        beside = (*line.at_word[: sentence.start], *line.at_word[sentence.end :])
        if sentence.local and sentence.size == 1 and any(t.command or t.role not in _POLITE for t in beside):
            return None
        strangers = self._strangers(sentence.meaning, clauses, line, called)
        if strangers is None or strangers > self._strays_allowed(sentence, line):
            return None
        return sentence._replace(strangers=strangers)

    def _strangers(self, meaning: str, stretches: list[Sentence], line: Line, called: set[int]) -> int | None:
        """How many words play no part, or None if one of them denies, answers or calls somebody else."""
        start, end = min(each.start for each in stretches), max(each.end for each in stretches)
        address = self._lexicon.address
        size = sum(each.size for each in stretches)
        exact = meaning in self._book.exact or size == 1
        if line.words[end : end + 1] in address["objects"] and size <= _SHORTEST_WITH_SLIP:
            return None
        if meaning in self._book.statements and line.words[start - 1 : start] in address["asking"]:
            return None
        if called and meaning in self._book.exact and any(each.gaps for each in stretches):
            return None  # the gap in "... bye bye" may hold the name of whoever it is said to
        strangers, small = 0, self._lexicon.small_words(line.words)
        for at, token in enumerate(line.at_word):
            if any(each.start <= at < each.end for each in stretches):
                continue
            if at in called and meaning in self._book.overheard:
                continue
            answers = (
                token.answer
                and not token.weak
                and not (at in small and token.answer in self._lexicon.answers)
            )
            if at in called or answers or token.role == "negation":
                return None
            harmless = token.command in ("stop", "pause", meaning) if exact else token.command
            linking = not exact and (line.words[at],) in address["linking"]
            strangers += not (token.role or harmless or linking or at in small)
        return strangers

    def _strays_allowed(self, sentence: Sentence, line: Line) -> int:
        if sentence.meaning in self._book.exact or sentence.local or sentence.size == 1:
            return 0
        if line.written is None:
            return sentence.size >= _SHORTEST_WITH_STRAY and sentence.slip is None
        return min(sentence.size, _MOST_STRAY_TYPED) if sentence.slip is None else 1


def _apart(stretch: Sentence, others: list[Sentence]) -> bool:
    return all(stretch.end <= each.start or stretch.start >= each.end for each in others)


def _rank(sentence: Sentence) -> tuple[int, ...]:
    """The best comes first. A seated player is likelier than a new one of the same name."""
    return (
        -sentence.size,
        sentence.slip is not None,
        sentence.strangers,
        not sentence.local,
        len(sentence.names),
        sentence.row,
    )
