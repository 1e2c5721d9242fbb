"""The words listened for, from prompts/listening.toml, and how text is cut into words."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from voice_games.language.expectation import Expectation, Phrases
from voice_games.language.remarks import Remark

Words = tuple[str, ...]

_APOSTROPHES = str.maketrans(dict.fromkeys("\u2018\u2019\u02bc`\u00b4", "'"))
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")


@dataclass(frozen=True, eq=False)
class Lexicon:
    roles: Phrases
    answers: Phrases
    ordinals: Phrases
    commands: Phrases
    in_game: tuple[str, ...]
    occasions: Phrases
    with_subject: frozenset[str]  # the commands that take a subject
    frames: Phrases
    decoys: Words
    things: Words
    same: Mapping[str, str]
    plurals: tuple[tuple[str, str], ...]
    possessive: str
    game: str  # how a game is spoken of, with {} for its name

    @staticmethod
    def load() -> "Lexicon":
        from voice_games.language.language import Language

        return Language.load().lexicon

    @staticmethod
    def read(folder: Path, remarks: Mapping[str, Remark]) -> "Lexicon":
        data = tomllib.loads((folder / "listening.toml").read_text(encoding="utf-8"))

        def table(name: str) -> Phrases:
            return {key: tuple(phrases) for key, phrases in data[name].items()}

        return Lexicon(
            roles=table("roles"),
            answers=table("answers"),
            ordinals=table("ordinals"),
            commands={
                **table("commands"),
                **table("talk"),
                **{name: remark.triggers for name, remark in remarks.items()},
            },
            in_game=tuple(name for name in data["commands"] if name != "wake"),
            occasions=table("occasions"),
            with_subject=frozenset(data["subjects"]["taken_by"]),
            frames=table("frames"),
            decoys=tuple(data["recogniser"]["decoys"].split()),
            things=tuple(data["recogniser"]["things"].split()),
            same=data["spelling"]["same"],
            plurals=tuple((pattern, ending) for pattern, ending in data["spelling"]["plurals"]),
            possessive=data["spelling"]["possessive"],
            game=data["spelling"]["game"],
        )

    def commands_for(self, occasion: str) -> tuple[str, ...]:
        """The commands that are listened for at a kind of question, or when paused or asleep."""
        if occasion in self.occasions:
            return self.occasions[occasion]
        return tuple(name for name in self.commands if name not in ("wake", "not_you"))

    @property
    def reserved(self) -> tuple[str, ...]:
        """Phrases that no picture may be called, since they must always work as commands."""
        return tuple(
            each for name in (*self.in_game, "wake") if name != "play" for each in self.commands[name]
        )

    def phrases(self, answer: str, others: Iterable[str] = ()) -> tuple[str, ...]:
        """Every way to give an answer: itself, its other names, and their plurals or shared wordings."""
        names = (answer, *others)
        more = self.answers[answer] if answer in self.answers else map(self.plural, names)
        return tuple(dict.fromkeys((*names, *more)))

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
        return tuple(self.same.get(word, word) for word in _WORD.findall(letters))

    def words(self, text: str) -> Words:
        """The words of a text as they are compared: people type "dont" for "don't"."""
        return tuple(word.replace("'", "") for word in self.spoken(text))

    def plural(self, name: str) -> str:
        for pattern, ending in self.plurals:
            plural, changes = re.subn(pattern, ending, name)
            if changes:
                return plural
        return name
