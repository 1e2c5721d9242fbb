"""Reads a line by a game's own patterns, where a whole sentence is a move: "has it got a long neck?"."""

from functools import cache, cached_property
from itertools import chain

from voice_games.games.questions import Phrasing
from voice_games.understanding.expectation import Reading, Verdict
from voice_games.understanding.lexicon import Lexicon, Words
from voice_games.understanding.patterns import Node, Parser, examples, words_in
from voice_games.understanding.replies import DENIAL, SEVERAL
from voice_games.understanding.slots import LONGEST
from voice_games.understanding.tokens import Line

_LONGEST_PHRASE = 3  # words
# Weights for the recogniser, where a common word has 1.
_SENTENCE, _KEY_WORDS = 30, 3


class Moves:
    def __init__(self, phrasing: Phrasing, lexicon: Lexicon) -> None:
        self._phrasing = phrasing
        self._answers = tuple(phrasing.patterns)
        self._patterns = tuple(map(Parser(phrasing.classes).parse, phrasing.patterns.values()))
        self._tree = Node([(number, (pattern,)) for number, pattern in enumerate(self._patterns)], {})
        self._phrases = {kind: frozenset(map(lexicon.words, each)) for kind, each in phrasing.words.items()}
        known = {*chain(*map(words_in, self._patterns)), *chain(*chain(*self._phrases.values()))}
        self._singular = {plural: word for word in known if (plural := lexicon.plural(word)) not in known}

    def read(self, line: Line, usual: Reading) -> Reading:
        """`usual` is what the line would mean at any other question."""
        words, verdict = tuple(self._singular.get(word, word) for word in line.words), usual.verdict
        if len(words) > LONGEST or verdict.answer == "stop":
            return usual
        openings = self._starts("opening", words)
        answer, size = self._find(words, openings)
        # "Is it fast?" is a move, but "it's too fast" is a command.
        if answer and (openings or 2 * size > len(words) or verdict.answer is None):
            return Reading(Verdict("accepted", "answer", answer), len(words), names=True, opening=True)
        if not (openings and self._phrasing.otherwise) or verdict.answer in self._phrasing.commands:
            return usual
        if any(self._whole(words[:at]) and self._whole(words[at + 1 :]) for at in self._starts("or", words)):
            return Reading(SEVERAL, len(words), names=True)
        if usual.names and not usual.strangers:  # "is it a cow, no, a pig"
            return usual
        reached = self._reach(words[0 if self._starts("wh", words) else openings[-1] :])
        if self._tree in reached:  # there are only small words so far
            return Reading(DENIAL, len(words), unfinished=True)
        otherwise = Verdict("accepted", "answer", self._phrasing.otherwise)
        return Reading(otherwise, len(words), unfinished=bool(reached), opening=True)

    @cached_property
    def expected(self) -> dict[str, int]:
        """What the recogniser is told to expect, and how much."""
        # The recogniser joins any words that it has been given, so one example of each is enough.
        wordings = (tuple(map(str, each)) for pattern in self._patterns for each in examples(pattern))
        keys = {word: " ".join(each) for each in reversed([*wordings]) for word in each}.values()
        small = (phrase for phrases in self._phrasing.words.values() for phrase in phrases)
        return dict.fromkeys((*keys, *small), _KEY_WORDS) | dict.fromkeys(self._phrasing.heard, _SENTENCE)

    def _find(self, words: Words, openings: list[int]) -> tuple[str | None, int]:
        """The move in the whole line. Failing that, a false start or a trailing remark is left off."""
        bound = min((*self._starts("wh", words), *self._starts("or", words)), default=len(words))
        for start in dict.fromkeys((0, *(at for at in reversed(openings) if at <= bound))):
            for end in (len(words), *reversed(self._starts("trailing", words) if openings else ())):
                if found := self._whole(words[start:end]):
                    return found
        return None, 0

    def _whole(self, words: Words) -> tuple[str, int] | None:
        """The move that takes in most words, and how many. Any other word must be a small one."""
        ends = [(-size, number) for node, size in self._reach(words).items() for number in node.edges.ends]
        return (self._answers[min(ends)[1]], -min(ends)[0]) if ends else None

    def _reach(self, words: Words) -> dict[Node, int]:
        """Each place in the patterns that the words lead to, and how many of them were key words."""
        reached: list[dict[Node, int]] = [{self._tree: 0}, *({} for _ in words)]
        for at, word in enumerate(words):
            passed = self._ends("small", words, at)
            for node, size in reached[at].items():
                steps = [(end, node, size) for end in passed]
                steps += [(at + 1, node.edges.words[word], size + 1)] if word in node.edges.words else []
                for end, onward, keys in steps:
                    reached[end][onward] = max(keys, reached[end].get(onward, 0))
        return reached[-1]

    def _starts(self, kind: str, words: Words) -> list[int]:
        return [at for at in range(len(words)) if self._ends(kind, words, at)]

    def _ends(self, kind: str, words: Words, at: int) -> list[int]:
        ends = range(at + 1, min(at + _LONGEST_PHRASE, len(words)) + 1)
        return [end for end in ends if words[at:end] in self._phrases.get(kind, ())]


@cache
def moves_of(phrasing: Phrasing, lexicon: Lexicon) -> Moves:
    return Moves(phrasing, lexicon)
