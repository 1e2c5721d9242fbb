"""A journey with the real games and wording but no host, so that hundreds can be played in a moment."""

import random
from dataclasses import dataclass, field

from voice_games import story
from voice_games.games.catalogue import all_games
from voice_games.games.dice import Dice
from voice_games.games.protocol import Public
from voice_games.games.questions import PASS, Style
from voice_games.understanding.language import Language
from voice_games.wording.lines import Manner
from voice_games.wording.wording import Script, Wording

NAMES = ("Mia", "Sam", "Leo", "Ava", "Tom", "Zoe")
LANGUAGE = Language.load()


def seated(game, variant, levels):
    pieces = game.variant(variant).pieces
    players = [story.Player(*seat) for seat in zip(pieces, NAMES, levels, strict=False)]
    if len(players) == 1 and not game.variant(variant).together:
        players.append(story.Player(pieces[1], "Buddy", companion=True))
    return players


def begun(game, variant, players, dice):
    table = Public(variant=variant, players=tuple(player.piece for player in players))
    return game.start(table, LANGUAGE.book(game.name, game.prompts).pictures, dice)[0]


def script_for(wording, game, players, journey=None):
    books = [LANGUAGE.book(game.name, game.prompts)] if game else []
    books += [*story.books(LANGUAGE, journey), LANGUAGE.host]
    return Script(wording, books, {player.piece: player.name for player in players})


@dataclass
class Rehearsal:
    journey: story.Journey
    levels: tuple
    nearly_there: float | None = None  # seconds
    answers: list = field(default_factory=list)  # the question behind each
    facts: list = field(default_factory=list)
    lines: list = field(default_factory=list)
    endings: list = field(default_factory=list)  # each game's winners
    hurried: float | None = None

    def play(self):
        wording = Wording(random.Random(self.journey.seed))
        players = [story.Player(name, name, level) for name, level in zip(NAMES, self.levels, strict=False)]
        self._script = script_for(wording, None, players, self.journey)
        while option := self.journey.next_game(all_games(), players):
            game, variant = option
            players = seated(game, variant.name, self.levels)
            self._script = script_for(wording, game, players, self.journey)
            self.journey, facts = self.journey.begin_chapter(option, players)
            self._tell(facts)
            public = self._game(game, variant.name, players)
            self.endings.append(public.winners)
            self.journey, facts = self.journey.chapter_over(game, public, players)
            self._tell(facts)
        self._tell(self.journey.ending(players))
        return self

    def _game(self, game, variant, players):
        dice = Dice(self.journey.seed + len(self.endings))
        state, notes = begun(game, variant, players, dice), {}
        while state.public.winners is None:
            question = game.question(state.public)
            if question.opens_turn and self.journey.out_of_time:
                break
            player = next(player for player in players if player.piece == state.public.player)
            if not player.companion and (len(question.choices) > 1 or question.style is not Style.CHOICE):
                self._ask(question)
            answer = game.choose(state.public, notes, Dice(dice.seed, stream=str(len(self.facts))))
            state, facts = game.apply(state, answer, dice)
            notes |= {told.about["place"]: told for told in facts if told.kind in game.memorable}
            aside = None
            if state.public.winners is not None or game.question(state.public).opens_turn:
                self.journey, aside = self.journey.aside(game, state.public, facts, player)
            if aside:
                before, after = story.around(aside, facts)
                self._tell(before)
                self._ask(aside)
                facts = (*self.journey.after_aside(aside, _any_answer(aside, len(self.facts))), *after)
            self._tell(facts)
        return state.public

    def _ask(self, question):
        self.answers.append(question)
        self._say(self._script.tell(question.cue, section="ask"), story.ANSWER_SECONDS)
        if self.nearly_there is not None and not self.hurried and self.journey.seconds > self.nearly_there:
            self.hurried = self.journey.seconds
            self.journey = self.journey.shorten(story.NEARLY_THERE_MINUTES)

    def _tell(self, facts):
        self.facts += facts
        for told in facts:
            self._say(self._script.tell(told))

    def _say(self, lines, then=0):
        self.lines += lines
        self.journey = self.journey.passed(story.seconds_to_say(lines, Manner()) + then)


def _any_answer(question, count):
    options = (*question.choices, PASS)
    return options[count % len(options)]


def rehearse(minutes, levels, seed, told=0, nearly_there=None):
    return Rehearsal(story.Journey.plan(LANGUAGE, minutes, seed, told), tuple(levels), nearly_there).play()
