"""Reads another recogniser's transcript, which may spell a choice as something that sounds like it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from voice_games.games.questions import Phrasing
from voice_games.understanding.expectation import Expectation, Verdict
from voice_games.understanding.language import Language
from voice_games.understanding.matcher import match
from voice_games.understanding.moves import moves_of
from voice_games.understanding.tokens import Line, Tokeniser

# Distances run from 0, for the same sounds, to 1. They were chosen by benchmarks/hearing_transcripts.py.
SAME, NEAR, MARGIN = 0.13, 0.42, 0.1
_MOST_STRANGE = 2  # words for each answer that is wanted; a line with more is only talk
_EASILY_SWAPPED = 0.5
# Phonemes that are easily heard as each other: the vowels, and then kinds of consonant.
_ALIKE = ("aeiouæɐɑɒɔəɚɛɜɪʊʌᵻ", "pb", "tdɾ", "kɡ", "ptk", "bdɡ", "fθs", "vðbw", "szʃʒ", "mnŋ", "lɹw")  # noqa: RUF001
_PAIRS = {(one, other) for kind in _ALIKE for one in kind for other in kind}
_NOISES = re.compile(r"\[.*?\]|\(.*?\)|\*.*?\*")  # as in "[BLANK_AUDIO]" and "(music)"
_FIRST_LETTER = re.compile(r"(?:^|[.!?]\s)\W*\w")


class _Likeness(NamedTuple):
    distance: float
    start: int
    end: int
    meaning: str
    phrase: str


class SoundsLike:
    def __init__(self, language: Language, phonemes: Callable[[str], str]) -> None:
        self._language, self._phonemes = language, lru_cache(4096)(phonemes)

    def read(self, transcript: str, expectation: Expectation) -> Verdict:
        # A capital marks a name, but not at the start of a sentence.
        text = _FIRST_LETTER.sub(lambda first: first[0].lower(), _NOISES.sub("", transcript))
        text = text.lower() if transcript.isupper() else text
        plain = match(text, expectation, self._language, "transcript")
        if (phrasing := expectation.phrasing) and plain.answer in (None, phrasing.otherwise):
            plain = match(self._respelt(text, phrasing), expectation, self._language, "transcript")
        lexicon = self._language.lexicon
        if (
            plain.answer in lexicon.checked
            and match(text, expectation, self._language).answer != plain.answer
        ):
            return replace(plain, outcome="unsure")  # It is a command only if a word was misheard.
        understood = plain.outcome != "ignored" or plain.meaning == "several"
        if understood and not (plain.meaning == "answer" and expectation.most > 1):
            return plain
        line = Tokeniser(expectation, lexicon).line(lexicon.words(text))
        if sum(token.strange for token in line.tokens) > _MOST_STRANGE * expectation.most:
            return plain
        words, sure = list(line.words), True
        for best, clear in self._replacements(line, expectation):
            words[best.start : best.end] = [best.phrase, *[""] * (best.end - best.start - 1)]
            # "Goat" may be just what was said, though only "coat" is on offer.
            sure = sure and clear and not (best.distance and line.words[best.start] in lexicon.things)
        mended = match(" ".join(words), expectation, self._language, "transcript")
        if tuple(words) == line.words or (mended.outcome == "ignored" and mended.meaning != "denial"):
            return plain
        return mended if sure or mended.outcome == "ignored" else replace(mended, outcome="unsure")

    def _respelt(self, text: str, phrasing: Phrasing) -> str:
        """Where a whole sentence is a move, its key words are given the game's spelling: "is it a bare?"."""
        words, by_sound = self._key_words(phrasing)

        def respelt(word: re.Match[str]) -> str:
            return word[0] if word[0] in words else by_sound.get(self._phonemes(word[0]), word[0])

        return re.sub(r"[\w']+", respelt, text)

    @lru_cache(maxsize=4)  # noqa: B019  (it lasts as long as the program)
    def _key_words(self, phrasing: Phrasing) -> tuple[set[str], dict[str, str]]:
        words = " ".join(moves_of(phrasing, self._language.lexicon).expected).split()
        return set(words), {self._phonemes(word): word for word in words}

    def _replacements(self, line: Line, expectation: Expectation) -> Iterator[tuple[_Likeness, bool]]:
        """The best likenesses that do not overlap, and whether each is beyond doubt."""
        found = sorted(each for each in self._likenesses(line, expectation) if each.distance <= NEAR)
        for _ in range(expectation.most):
            if not found:
                return
            best = found[0]
            rival = min((each.distance for each in found if _is_rival(each, best)), default=1)
            yield best, best.distance <= SAME and rival - best.distance > MARGIN
            found = [each for each in found if not _overlap(each, best)]

    def _likenesses(self, line: Line, expectation: Expectation) -> Iterator[_Likeness]:
        lexicon = self._language.lexicon
        named = {**expectation.barred, **expectation.answers}
        # Of the many ways to say a yes, a roll or a command, only the first are worth mishearing.
        phrases = {key: row[:2] if key in lexicon.answers else row for key, row in named.items()}
        phrases |= {
            name: lexicon.plain[name][:1] for name in expectation.commands if name in ("stop", "wake")
        }
        # Outside a list, a likeness must explain every strange word, or the line is other talk.
        least = 1 if expectation.most > 1 else max(1, sum(token.strange for token in line.tokens))
        for start in range(len(line.words)):
            for end in range(start + 1, min(start + 2, len(line.words)) + 1):
                tokens = line.at_word[start:end]
                # A small word such as "for" may be a choice only when it stands alone.
                odd = len(line.words) == 1 or sum(token.strange for token in tokens) >= least
                if odd and not any(token.answer for token in tokens):
                    heard = self._phonemes(" ".join(line.words[start:end]))
                    for key, row in phrases.items():
                        for phrase in row:
                            yield _Likeness(distance(heard, self._phonemes(phrase)), start, end, key, phrase)


def _overlap(one: _Likeness, other: _Likeness) -> bool:
    return one.start < other.end and other.start < one.end


def _is_rival(one: _Likeness, other: _Likeness) -> bool:
    return one.meaning != other.meaning and _overlap(one, other)


@lru_cache(maxsize=4096)
def distance(heard: str, meant: str) -> float:
    """The share of the phonemes that must be added, dropped or swapped."""
    longest = max(len(heard), len(meant), 1)
    if abs(len(heard) - len(meant)) > NEAR * longest:
        return 1.0
    row = [float(count) for count in range(len(meant) + 1)]
    for one in heard:
        above, row = row, [row[0] + 1]
        for at, other in enumerate(meant):
            swap = 0 if one == other else _EASILY_SWAPPED if (one, other) in _PAIRS else 1
            row.append(min(above[at] + swap, above[at + 1] + 1, row[at] + 1))
    return row[-1] / longest
