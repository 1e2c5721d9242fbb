"""One open question: how it is being put, and what is listened for."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from voice_games.games.catalogue import all_games
from voice_games.games.questions import NO, PASS, YES, Fact, Question, Style, Value, fact
from voice_games.host.ladder import Ladder
from voice_games.host.programme import Programme
from voice_games.language.expectation import Expectation, Phrases, Stakes, Verdict
from voice_games.language.lexicon import Lexicon
from voice_games.settings import NO_LIMIT

ECHO_SECONDS = 5.0
_STAKES: dict[Style, Stakes] = {
    Style.ROLL: "free",
    Style.ECHO: "free",
    Style.RIDDLE: "free",
    Style.GUESS: "costly",
}
_LONGEST_ORDERED = 5  # longer lists are not read out, so they have no "first one"


@dataclass
class Exchange:
    question: Question
    programme: Programme
    ladder: Ladder | None = None
    checking: Verdict | None = None  # "Did you say ball?"
    held: str | None = None  # said back, and waiting for the reveal
    misses: int = 0
    silences: int = 0
    overheard: bool = False

    @property
    def secret(self) -> bool:
        return self.question.style is Style.SECRET

    @property
    def yes_or_no(self) -> bool:
        return self.question.choices == (YES, NO)

    @property
    def confirming(self) -> bool:
        return self.checking is not None or self.ladder is not None

    @property
    def scanning(self) -> bool:
        return self.programme.settings.answer_by == "switch" and self.ladder is not None

    @property
    def moves_on(self) -> bool:
        """Silence is an answer too."""
        return self.question.optional or self.question.style is Style.ECHO

    @property
    def patience(self) -> float:
        settings = self.programme.settings
        if self.scanning:
            return settings.scan_seconds if len(self.question.choices) > 1 else NO_LIMIT
        brisk = self.question.style is Style.ECHO and settings.patience < NO_LIMIT
        return ECHO_SECONDS if brisk else settings.patience

    def start_ladder(self) -> None:
        if not self.yes_or_no or self.programme.settings.answer_by == "switch":
            self.ladder = Ladder.of(
                self.question, self.programme.floor.narrator.groups(self.question.choices)
            )

    def opener(self, answer: str) -> Fact:
        """The first thing said to an answer. It never depends on anything hidden."""
        if self.secret:
            return fact("secret-taken")
        return fact("okay") if answer in (YES, NO) else fact(f"echo-{self.question.cue.kind}", answer=answer)

    def openers(self) -> list[Fact]:
        """Every way in which the next reply may start. All pictures are alike, so no delay tells one."""
        question = self.question
        own = [self.opener(answer) for answer in (*question.choices, *question.unlisted)]
        return own + [fact("echo-guess", answer=answer) for answer in question.follow_ups]

    def as_event(self) -> tuple[str, dict[str, Value | None]]:
        """The kind and the fields of its `ask` event."""
        question = self.question
        if not self.confirming:
            return question.cue.kind, {"player": None, **question.cue.about, "choices": question.choices}
        fields: dict[str, Value | None] = {
            "player": question.player,
            "choices": (YES, NO),
            "of": question.cue.kind,
        }
        if self.checking:
            return "confirm", {**fields, "answer": self.checking.answer, "check": True}
        assert self.ladder is not None
        among = self.ladder.offer.among
        if len(among) > 1:
            return "confirm", {**fields, "among": among}
        return "confirm", {**fields, "answer": "pass" if among[0] == PASS else among[0]}

    def expectation(self) -> Expectation:
        programme = self.programme
        question, settings, match = self.question, programme.settings, programme.playing
        words = _Words(programme, question)
        by_yes_and_no = self.held is None and (self.confirming or settings.answer_by != "words")
        answers = words.of((*question.choices, *question.unlisted))
        if by_yes_and_no:
            plain = words.of((YES, NO))
            answers = plain | _without(answers, plain)
        barred = words.of((*question.barred, *(match.second_thoughts() if match else ())))
        listed = 1 < len(question.choices) <= _LONGEST_ORDERED and not (question.unlisted or self.yes_or_no)
        return replace(
            between_questions(programme),
            answers=answers,
            barred=_without(barred, answers),
            follow_ups=words.of(question.follow_ups),
            stakes="normal" if self.confirming else _STAKES.get(question.style, "normal"),
            ordered=listed and question.style is Style.CHOICE and not by_yes_and_no,
            most=question.most,
            any_sound=self.scanning,
            secret=self.secret,
        )


def between_questions(programme: Programme) -> Expectation:
    lexicon, match = Lexicon.load(), programme.playing
    places, players = (tuple(match.game.places), match.public.players) if match else ((), ())
    games = {(called := lexicon.game.format(name)): (called, name) for name in all_games() if match}
    # Where nobody is being rolled for, "I want to roll" is simply a roll.
    rolled_for = match is not None and any(seat.rolls_by_itself for seat in match.seats)
    return Expectation(
        commands=tuple(name for name in lexicon.in_game if rolled_for or name != "roll_myself"),
        subjects=_Words(programme).of((*places, *players)) | games,
        slots={"under": places, "leave": players, "where_am_i": players, "play": tuple(games)},
        strict=programme.settings.strict_hearing,
    )


class _Words:
    """Every phrase for an answer: from the prompts, the pictures, the players' names and their own words."""

    def __init__(self, programme: Programme, question: Question | None = None) -> None:
        self._narrator = programme.floor.narrator
        self._traits = question.traits if question else {}
        match = programme.playing
        pictures = match.game.pictures(match.public) if match else ()
        self._pictures = {picture.name: picture.other_names for picture in pictures}
        player = self._narrator.names.get(question.player or "") if question else None
        self._own = [
            words
            for name, words in programme.settings.own_words.items()
            if player is None or name.casefold() == player.casefold()
        ]

    def of(self, answers: Iterable[str]) -> dict[str, tuple[str, ...]]:
        lexicon = Lexicon.load()
        phrases = {}
        for answer in answers:
            traits = [word for trait in self._traits.get(answer, ()) for word in self._plain(trait, lexicon)]
            phrases[answer] = tuple(dict.fromkeys((*self._plain(answer, lexicon), *traits)))
        return phrases

    def _plain(self, word: str, lexicon: Lexicon) -> tuple[str, ...]:
        others = self._pictures.get(word, self._narrator.other_words(word))
        name = (self._narrator.names[word],) if word in self._narrator.names else ()
        own = (phrase for words in self._own for phrase in words.get(word.casefold(), ()))
        return (*lexicon.phrases(word, others), *name, *own)


def _without(phrases: Phrases, stronger: Phrases) -> dict[str, tuple[str, ...]]:
    taken = {phrase for group in stronger.values() for phrase in group}
    return {
        answer: tuple(phrase for phrase in group if phrase not in taken)
        for answer, group in phrases.items()
        if answer not in stronger
    }
