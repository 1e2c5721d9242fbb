"""What comes next: menu, game, farewell. It plays every move that needs nobody's answer."""

import random
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import Any

from voice_games.games.dice import Dice
from voice_games.games.protocol import AnyGame
from voice_games.games.questions import NO, PASS, ROLL, YES, Fact, Question, Style, fact
from voice_games.host import seats, snapshot
from voice_games.host.effects import Remember, Save, Show, StartTimer
from voice_games.host.floor import Floor
from voice_games.host.match import Match, book_of
from voice_games.host.menu import Menu
from voice_games.host.opening import Opening
from voice_games.host.setup import Plan, Setup, Table
from voice_games.host.snapshot import Unfinished
from voice_games.language.lines import Manner
from voice_games.language.wording import Tone, Wording
from voice_games.settings import MODES, NO_LIMIT, Settings


class Interval(Enum):
    """A reason to speak without asking anything."""

    BETWEEN_TURNS = auto()
    SLEEP = auto()
    LEAVE = auto()


class Programme:
    def __init__(self, settings: Settings, opening: Opening) -> None:
        self.settings, self.opening, self.habits = settings, opening, opening.habits
        respellings = {name.casefold(): said for name, said in settings.pronounce.items()}
        self._wording = Wording(random.Random(opening.seed), settings.calm, respellings)
        self.floor = Floor(self._wording.narrator())
        self.match = opening.unfinished.match if opening.unfinished else None  # until it ends
        self.menu: Menu | None = None  # while it is open, the match waits
        self.sore = False  # somebody found this game unfair
        self.lights_out_id: int | None = None
        self.lights_out = False
        self._untold = opening.unfinished.untold if opening.unfinished else ()  # until the match goes on
        self._seed = opening.seed
        self._has_played = False
        self._saved: object = None
        self._introduced: object = None
        self._last_moves = 0  # a faded voice stays faded for the goodnight

    @property
    def playing(self) -> Match | None:
        return None if self.menu else self.match

    @property
    def manner(self) -> Manner:
        return self.habits.manner(self.settings, self.playing.moves if self.playing else self._last_moves)

    # Ways in

    def open(self) -> None:
        self.set_lights_out()
        if self.opening.game:
            self._open_menu(self._setup().this_game, *self.opening.game)
        elif self.opening.resume and self.match:
            self._carry_on(self.match)
        else:
            self.welcome(fact("greeting"))

    def welcome(self, greeting: Fact) -> None:
        if self.playing:
            self._untold += self.floor.take_untold()
        self.lay(Table())
        latest = self.match and self.habits.last_seed in (None, self.match.dice.seed)
        self._open_menu(self._setup().welcome, greeting, self.match if latest else None)
        self.floor.catch_up()

    def change_game(self, game: AnyGame | None = None) -> None:
        if match := self.playing:
            self._open_menu(self._setup().change, match, game)
        else:
            self._open_menu(self._setup().any_game)

    def recap(self) -> None:
        if (match := self.playing) and match.question:
            self.floor.remark(fact("recap", game=match.game.name, player=match.public.player))

    # Settings and habits

    def change_settings(self, **changes: Any) -> None:
        self.settings = self.settings.but(**changes)
        self._wording.calm = self.settings.calm
        if "mode" in changes:
            self.set_lights_out()

    def set_lights_out(self) -> None:
        self.lights_out, self.lights_out_id = False, self.floor.new_id()
        if self.settings.sleep_timer < NO_LIMIT:
            self.floor.effects.append(StartTimer(self.lights_out_id, self.settings.sleep_timer * 60))

    def remember(self, **changes: Any) -> None:
        self.habits = replace(self.habits, **changes)
        self.floor.effects.append(Remember(self.habits.to_data()))

    def remember_players(self, match: Match) -> None:
        self.remember(family=seats.people(match.seats), last_seed=match.dice.seed)

    # Moving on

    def advance(self) -> Question | Interval:
        while True:
            question = self.menu.question if self.menu else self.match.question if self.match else None
            if question is None:
                if (interval := self._next_scene()) is not None:
                    return interval
            elif self.lights_out and (self.menu or question.opens_turn):
                self.floor.remark(fact("goodnight" if self.match else "goodbye"))
                return Interval.SLEEP
            elif not self._needs_nobody(question):
                return question
            elif question.opens_turn and self.floor.has_lines:
                return Interval.BETWEEN_TURNS
            else:
                self._play_unasked(question)

    def take(self, answer: str) -> None:
        """A player's answer to the open question."""
        if self.menu:
            self.menu.answer(answer)
        elif self.match:
            # After news that was cut off, it must be clear whose move this is.
            self.floor.announce(self.match.answer(answer), "watched" if self.floor.untold else "")

    def pick(self, question: Question) -> None:
        """Answer for a player who does not know, or leaves it to the host."""
        if question.style is Style.ROLL:
            return self.take(ROLL)
        if question.style in (Style.GUESS, Style.RIDDLE, Style.ECHO):
            return self.take(PASS)
        match = self.playing
        chance = Dice(self._seed, stream=f"menu {question.cue.key}")
        answer = question.default or (match.choose() if match else chance.pick(question.choices))
        if question.style is Style.SECRET:
            self.floor.acknowledge(fact("secret-taken"))
        elif answer in (YES, NO):
            self.floor.remark(fact("picked-for-you"))
        else:
            self.floor.tell(fact(f"picked-{question.cue.kind}", answer=answer))
        return self.take(answer)

    def keep(self, fresh: bool = False) -> None:
        """Save and show the game, if it has changed."""
        # A game from the disk has no wording until its players sit down to it.
        if (match := self.playing) is None or not self._has_played:
            return
        # Bedtime is left behind, since the game may well go on in the morning.
        chosen = {} if self.settings.calm else {"mode": self.settings.mode}
        now = (match.state, match.dice.drawn, match.seats, self.floor.untold, chosen)
        if now == self._saved:
            return
        self._saved = now
        self.floor.effects.append(Save(snapshot.to_data(Unfinished(match, self.floor.untold, chosen)), fresh))
        quote = self.floor.narrator.quote
        rows = tuple(line.text for seen in match.game.board(match.public) for line in quote(seen))
        self.floor.effects.append(Show(quote(fact("title", game=match.game.name))[0].text, rows))

    def lay(self, table: Table) -> None:
        books = [book_of(game) for game in table.games]
        self.floor.narrator = self._wording.narrator(books, seats.names(table.seats))
        self.floor.retold = frozenset().union(*(game.retold for game in table.games))

    def _needs_nobody(self, question: Question) -> bool:
        if len(question.choices) == 1 and question.style in (Style.CHOICE, Style.SECRET):
            return True
        seat = self.playing.seat(question.player) if self.playing else seats.Seat()
        return seat.companion or (seat.rolls_by_itself and question.style is Style.ROLL)

    def _play_unasked(self, question: Question) -> None:
        match, kind = self.playing, question.cue.kind
        watched = match is not None and (
            question.style is Style.ROLL or match.seat(question.player).companion
        )
        tone: Tone = "watched" if watched else ""
        if len(question.choices) == 1 and question.style in (Style.CHOICE, Style.SECRET):
            answer = question.choices[0]
            self.floor.tell(fact(f"only-{kind}", **question.cue.about, answer=answer), tone=tone, news=True)
        elif match:
            answer = match.choose(self.settings.companion)
            if question.style is not Style.SECRET:
                self.floor.tell(fact(f"chose-{kind}", **question.cue.about, answer=answer), news=True)
        if self.menu:
            self.menu.answer(answer)
        elif match:
            self.floor.announce(match.move(answer), tone)

    def _setup(self) -> Setup:
        calm, known = self.settings.calm, self.habits.family
        if self._has_played:
            return Setup(known, settled=True, certain=True, calm=calm)
        if named := self.opening.players or self.settings.players:
            returning = {seat.name for seat in known} == set(named)
            return Setup(seats.named(named), bool(self.opening.players) or returning, certain=True, calm=calm)
        return Setup(known, settled=bool(known), calm=calm)

    def _open_menu(self, flow: Any, *arguments: object) -> None:
        self.menu = Menu(partial(flow, *arguments), self.floor.tell, self.lay)

    def _next_scene(self) -> Interval | None:
        if self.menu is None:
            assert self.match is not None
            return self._finish(self.match)
        outcome, self.menu = self.menu.outcome, None
        if isinstance(outcome, Plan):
            self._begin(outcome)
        elif isinstance(outcome, Match):
            self._carry_on(outcome)
        else:
            return self._farewell()
        return None

    def _begin(self, plan: Plan) -> None:
        self.floor.close_news()  # this game's save and wording know nothing of the last one
        seated = seats.with_companion(plan.seats, plan.variant)
        self.match, facts = Match.begin(plan.game, plan.variant, seated, self._seed, self.opening.pack)
        self._seed, self.sore, self._untold = self._seed + 1, False, ()
        self._sit_down(self.match)
        if self._introduced != (plan.game, plan.variant):
            self._introduced = (plan.game, plan.variant)
            self.floor.tell(fact(f"intro-{plan.variant.name}"))
            if len(seated) > len(plan.seats):
                self.floor.tell(fact("companion", player=seated[0].piece, other=seated[1].piece))
            elif any(seat.name for seat in plan.seats):
                self.floor.tell(fact("pieces", players=tuple(seat.piece for seat in seated)))
        self.floor.announce(facts)
        self.keep(fresh=True)

    def _carry_on(self, match: Match) -> None:
        stored = self.opening.unfinished
        from_disk = stored is not None and stored.match is match and not self._has_played
        self._sit_down(match)
        if stored and from_disk and "mode" not in self.settings.chosen and stored.chosen.get("mode") in MODES:
            self.change_settings(mode=stored.chosen["mode"])
        self.floor.tell(*self._untold, tone="watched", news=True)
        self._untold = ()
        self.recap()

    def _sit_down(self, match: Match) -> None:
        self._has_played, self._saved = True, None
        self.lay(Table((match.game,), match.seats))
        self.remember_players(match)

    def _finish(self, match: Match) -> Interval | None:
        self.keep()  # so that a kill now cannot play the last move twice
        winners = match.public.winners
        self.floor.record("end", winners=[match.seat(piece).called for piece in winners])
        self.floor.effects.append(Save(None))
        if winners:
            self.floor.tell(
                fact("won-together" if match.variant.together else "won", player=winners[0]), news=True
            )
        self.floor.tell(*_praise(match))
        self.match, self._last_moves = None, match.moves
        if not self.settings.offer_again:
            return self._farewell()
        self._open_menu(self._setup().after, match, self.sore)
        return None

    def _farewell(self) -> Interval:
        self.floor.remark(fact("goodbye"))
        if self.opening.game or self.opening.resume:
            return Interval.LEAVE
        if not self.settings.calm:
            self.floor.remark(fact("resting"))
        return Interval.SLEEP


def _praise(match: Match) -> list[Fact]:
    """Players who did equally well hear it together."""
    losers = [
        seat.piece for seat in match.seats if not seat.companion and seat.piece not in match.public.winners
    ]
    praise = {piece: match.game.praise(match.public, piece) for piece in losers}
    kinds = [told for at, told in enumerate(praise.values()) if told not in list(praise.values())[:at]]
    return [
        fact(told.key, **told.about, players=tuple(piece for piece in losers if praise[piece] == told))
        for told in kinds
    ]
