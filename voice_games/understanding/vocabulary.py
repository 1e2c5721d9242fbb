"""Every phrase for an answer: from the prompts, the pictures, the players' names and their own words."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from voice_games.understanding.expectation import Phrases
from voice_games.understanding.lexicon import Lexicon
from voice_games.wording.wording import Script


@dataclass(frozen=True)
class Vocabulary:
    lexicon: Lexicon
    script: Script
    pictures: Phrases  # each one's other names
    own_words: Sequence[Phrases]  # of those who may be speaking
    traits: Phrases = field(default_factory=dict)
    players: Mapping[str, str] = field(default_factory=dict)  # the pieces that a name may stand for

    def of(self, answers: Iterable[str]) -> dict[str, tuple[str, ...]]:
        return {answer: self._with_traits(answer) for answer in answers}

    def _with_traits(self, answer: str) -> tuple[str, ...]:
        phrases = self._plain(answer)
        for trait in self.traits.get(answer, ()):
            phrases += self._plain(trait)
        return tuple(dict.fromkeys(phrases))

    def _plain(self, word: str) -> tuple[str, ...]:
        phrases = self.lexicon.phrases(word, tuple(self.pictures.get(word, self.script.other_words(word))))
        if word in self.players:
            phrases += (self.players[word],)
        for words in self.own_words:
            phrases += tuple(words.get(word.casefold(), ()))
        return phrases


def without(phrases: Phrases, stronger: Phrases) -> dict[str, tuple[str, ...]]:
    """`phrases`, without the answers and the phrases that `stronger` has too."""
    taken = {phrase for group in stronger.values() for phrase in group}
    return {
        answer: tuple(phrase for phrase in group if phrase not in taken)
        for answer, group in phrases.items()
        if answer not in stronger
    }
