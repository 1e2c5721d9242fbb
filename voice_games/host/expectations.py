"""What is listened for in each state. It is built from public facts only, and changes nothing."""

from collections.abc import Iterable
from dataclasses import replace

from voice_games.games.catalogue import all_games
from voice_games.games.questions import NO, YES, Question, Style
from voice_games.host.evening import Evening
from voice_games.host.states import Checking, Engaged, Holding, Offering, Scanning
from voice_games.language.expectation import Expectation, Phrases, Stakes

_STAKES: dict[Style, Stakes] = {
    Style.ROLL: "free",
    Style.ECHO: "free",
    Style.RIDDLE: "free",
    Style.GUESS: "costly",
}
_LONGEST_ORDERED = 5  # longer lists are not read out, so they have no "first one"


def during(evening: Evening, state: Engaged) -> Expectation:
    question, match = state.open.question, evening.playing
    words = _Words(evening, question)
    confirming = isinstance(state, Offering | Checking)
    by_yes_and_no = confirming or (evening.settings.answer_by != "words" and not isinstance(state, Holding))
    answers = words.of((*question.choices, *question.unlisted))
    if by_yes_and_no:
        plain = words.of((YES, NO))
        answers = plain | _without(answers, plain)
    barred = words.of((*question.barred, *(match.second_thoughts() if match else ())))
    listed = 1 < len(question.choices) <= _LONGEST_ORDERED and not (question.unlisted or state.open.yes_or_no)
    return replace(
        between_questions(evening),
        answers=answers,
        barred=_without(barred, answers),
        follow_ups=words.of(question.follow_ups),
        stakes="normal" if confirming else _STAKES.get(question.style, "normal"),
        ordered=listed and question.style is Style.CHOICE and not by_yes_and_no,
        most=question.most,
        any_sound=isinstance(state, Scanning),
        secret=state.open.secret,
    )


def between_questions(evening: Evening) -> Expectation:
    lexicon, match = evening.language.lexicon, evening.playing
    places, players = (tuple(match.game.places), match.public.players) if match else ((), ())
    games = {(called := lexicon.game.format(name)): (called, name) for name in all_games() if match}
    # Where nobody is being rolled for, "I want to roll" is simply a roll.
    rolled_for = match is not None and any(seat.rolls_by_itself for seat in match.seats)
    return Expectation(
        commands=tuple(name for name in lexicon.in_game if rolled_for or name != "roll_myself"),
        subjects=_Words(evening).of((*places, *players)) | games,
        slots={"under": places, "leave": players, "where_am_i": players, "play": tuple(games)},
        strict=evening.settings.strict_hearing,
    )


class _Words:
    """Every phrase for an answer: from the prompts, the pictures, the players' names and their own words."""

    def __init__(self, evening: Evening, question: Question | None = None) -> None:
        self._script, self._lexicon = evening.speech.script, evening.language.lexicon
        self._traits = question.traits if question else {}
        match = evening.playing
        pictures = match.game.pictures(match.public) if match else ()
        self._pictures = {picture.name: picture.other_names for picture in pictures}
        player = self._script.names.get(question.player or "") if question else None
        self._own = [
            words
            for name, words in evening.settings.own_words.items()
            if player is None or name.casefold() == player.casefold()
        ]

    def of(self, answers: Iterable[str]) -> dict[str, tuple[str, ...]]:
        phrases = {}
        for answer in answers:
            traits = [word for trait in self._traits.get(answer, ()) for word in self._plain(trait)]
            phrases[answer] = tuple(dict.fromkeys((*self._plain(answer), *traits)))
        return phrases

    def _plain(self, word: str) -> tuple[str, ...]:
        others = self._pictures.get(word, self._script.other_words(word))
        name = (self._script.names[word],) if word in self._script.names else ()
        own = (phrase for words in self._own for phrase in words.get(word.casefold(), ()))
        return (*self._lexicon.phrases(word, others), *name, *own)


def _without(phrases: Phrases, stronger: Phrases) -> dict[str, tuple[str, ...]]:
    taken = {phrase for group in stronger.values() for phrase in group}
    return {
        answer: tuple(phrase for phrase in group if phrase not in taken)
        for answer, group in phrases.items()
        if answer not in stronger
    }
