"""The words listened for, from prompts/listening.toml, and how text is cut into words."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from voice_games.understanding.expectation import Expectation, Phrases
from voice_games.understanding.phrasebook import Phrasebook
from voice_games.understanding.remarks import Remark

Words = tuple[str, ...]

_APOSTROPHES = str.maketrans(dict.fromkeys("\u2018\u2019\u02bc`\u00b4", "'"))
_WORD = re.compile(r"\d+(?:[.,:]\d+)+|[^\W_]+(?:'[^\W_]+)*")


@dataclass(frozen=True, eq=False)
class Lexicon:
    roles: Phrases
    answers: Phrases
    ordinals: Phrases
    plain: Phrases  # the commands that are set phrases, and all of those phrases
    phrasebook: Phrasebook
    resting: Phrases
    nicknames: Phrases
    frames: Phrases
    decoys: Words
    things: Words
    same: Mapping[str, str]
    figures: list[list[str]]
    plurals: list[list[str]]
    possessive: str
    game: str  # how a game is spoken of, with {} for its name

    @staticmethod
    def read(folder: Path, remarks: Mapping[str, Remark]) -> "Lexicon":
        data = tomllib.loads((folder / "listening.toml").read_text(encoding="utf-8"))

        def table(name: str) -> Phrases:
            return {key: tuple(phrases) for key, phrases in data[name].items()}

        return Lexicon(
            roles=table("roles"),
            answers=table("answers"),
            ordinals=table("ordinals"),
            plain=table("commands"),
            phrasebook=Phrasebook(folder / "sentences.toml", remarks, tuple(data["resting"])),
            resting=table("resting"),
            nicknames=table("nicknames"),
            frames=table("frames"),
            decoys=tuple(data["recogniser"]["decoys"].split()),
            things=tuple(thing.replace("-", " ") for thing in data["recogniser"]["things"].split()),
            **data["spelling"],
        )

    @cached_property
    def commands(self) -> Phrases:
        """Every command and remark. The first phrase of each is how it is said back."""
        return {**self.plain, **self.phrasebook.wordings(), **self.plain}

    @cached_property
    def checked(self) -> frozenset[str]:
        """The commands that get a "Did you say...?" when they are heard unclearly. Others are ignored."""
        return frozenset((*self.plain, "goodbye"))

    @property
    def reserved(self) -> tuple[str, ...]:
        """Phrases that no picture may be called, since they must always work as commands."""
        return tuple(each for name, phrases in self.plain.items() if name != "play" for each in phrases)

    @lru_cache(maxsize=256)  # noqa: B019  (a lexicon lasts as long as the program)
    def commands_for(self, occasion: str) -> tuple[str, ...]:
        """The commands that are listened for at a kind of question, or when paused or asleep."""
        if occasion in self.resting:
            return self.resting[occasion]
        here = {row.meaning for row in self.phrasebook.rows_at(occasion).values()}
        return tuple(
            name for name in self.commands if name in here or (name in self.plain and name != "wake")
        )

    @cached_property
    def address(self) -> Mapping[str, frozenset[Words]]:
        return {kind: frozenset(map(self.words, each)) for kind, each in self.phrasebook.address.items()}

    @cached_property
    def family(self) -> frozenset[str]:
        return frozenset(words[0] for words in self.address["others"] if len(words) == 1)

    @cached_property
    def ordinary(self) -> frozenset[str]:
        """Words that are not to be taken for an unknown name."""
        tables = (self.roles, self.plain, self.answers, self.phrasebook.address, self.phrasebook.people)
        phrases = (*self.decoys, *(each for table in tables for row in table.values() for each in row))
        return frozenset(self.words(" ".join((*phrases, *self.phrasebook.vocabulary))))

    @lru_cache(maxsize=64)  # noqa: B019
    def small_words(self, words: Words) -> set[int]:
        """Where a line has words that add nothing to a sentence."""
        spans = ((start, start + n) for start in range(len(words)) for n in (1, 2, 3))
        return {
            at
            for start, end in spans
            if words[start:end] in self.address["small"]
            for at in range(start, end)
        }

    def as_typed(self, text: str) -> dict[str, str]:
        """Each word as it is compared, and as it was written."""
        written = _WORD.findall(unicodedata.normalize("NFC", text.translate(_APOSTROPHES)))
        return {"".join(self.words(word)): word for word in dict.fromkeys(written)}

    @lru_cache(maxsize=8192)  # noqa: B019
    def phrases(self, answer: str, others: tuple[str, ...] = ()) -> tuple[str, ...]:
        """Every way to give an answer: itself, its other names, and their plurals or shared wordings."""
        names = (answer, *others)
        more = self.answers[answer] if answer in self.answers else map(self.plural, names)
        return tuple(dict.fromkeys((*names, *more)))

    def nicknames_of(self, answers: Phrases) -> Phrases:
        return {answer: self.nicknames[answer] for answer in answers if answer in self.nicknames}

    def singulars(self, phrases: Words) -> Words:
        """Without the plurals that `phrases` adds."""
        plurals = {self.plural(phrase) for phrase in phrases} - set(phrases[:1])
        return tuple(phrase for phrase in phrases if phrase not in plurals)

    def framed(self, command: str, expectation: Expectation) -> Iterator[tuple[str, str]]:
        """Each whole sentence for a command with a slot, and the subject in it."""
        for frame in self.frames.get(command, ()):
            for subject in expectation.subjects_of(command):
                for name in self.singulars(expectation.subjects[subject]):
                    yield frame.replace("*", name), subject

    def spoken(self, text: str) -> Words:
        """The words of a text as the recogniser spells them."""
        letters = unicodedata.normalize("NFKD", text.translate(_APOSTROPHES)).casefold()
        if not letters.isascii():
            letters = "".join(letter for letter in letters if not unicodedata.combining(letter))
        if not letters.replace(" ", "").isalpha():
            for pattern, spelling in self.figures:
                letters = re.sub(pattern, spelling, letters)
        return tuple(part for word in _WORD.findall(letters) for part in self.same.get(word, word).split())

    @lru_cache(maxsize=8192)  # noqa: B019
    def words(self, text: str) -> Words:
        """The words of a text as they are compared: people type "dont" for "don't"."""
        return tuple(word.replace("'", "") for word in self.spoken(text))

    @lru_cache(maxsize=8192)  # noqa: B019
    def plural(self, name: str) -> str:
        for pattern, ending in self.plurals:
            plural, changes = re.subn(pattern, ending, name)
            if changes:
                return plural
        return name
