"""The host with a pretend clock and a pretend speaker, and games with loaded dice."""

import random
from dataclasses import replace

from voice_games.games.catalogue import all_games, find_game, find_variant
from voice_games.games.dice import Dice
from voice_games.games.protocol import Public, State
from voice_games.host import effects, events
from voice_games.host.activity import Stage
from voice_games.host.host import Host
from voice_games.host.play import snapshot
from voice_games.host.start_options import options_for
from voice_games.loop.starting import with_packs
from voice_games.settings.model import Settings
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.language import Language
from voice_games.understanding.matcher import match

LANGUAGE = Language.load()
NAMES = ("Mia", "Sam", "Leo", "Ava", "Kit", "Zoe")
RULE_SETS = [(name, variant.name) for name, game in all_games().items() for variant in game.variants]
OFFERED = [(name, variant) for name, variant in RULE_SETS if find_game(name).variant(variant).offered]
SEATINGS = [
    (name, variant, count)
    for name, variant in RULE_SETS
    for count in range(1, len(find_game(name).variant(variant).pieces) + 1)
]


def seatable(game, variant, count):
    """So many names, or as many as the game has seats for."""
    return NAMES[: min(count, len(find_game(game).variant(variant).pieces)) if game else count]


def book_of(game):
    return LANGUAGE.book(game.name, game.prompts)


class Table:
    """Speech and breaths pass at once, unless `instant` is off. Other time passes only in `wait`."""

    def __init__(
        self, game="dog", variant=None, players=NAMES[:2], seed=1, opening=None, family=(), **settings
    ):
        """`players` are named on the command line, and `family` in the settings."""
        start = replace(
            with_packs(options_for(game, variant, tuple(players), seed), LANGUAGE), **(opening or {})
        )
        settings |= {"players": family} if family else {}
        self.host = Host(Settings.of(**settings), start, LANGUAGE)
        self.instant = True
        self.effects, self.events = [], []
        self.now = 0.0
        self._timers, self._unspoken = [], []
        self.send(events.Started())

    @classmethod
    def resumed(cls, data, **settings):
        return cls(
            None, players=(), opening={"unfinished": snapshot.from_data(data), "resume": True}, **settings
        )

    def send(self, event):
        """Hand the host an event, and give back everything recorded as a result."""
        before = len(self.events)
        self._handle(event)
        while self.instant and (self._unspoken or self._beat()):
            self._handle(self._unspoken.pop(0)) if self._unspoken else self.wait(self._beat() - self.now)
        return Reply(self.events[before:])

    def say(self, words):
        return self.hear(match(words, self.expectation, LANGUAGE))

    def hear(self, verdict):
        return self.send(events.Heard(self.last(effects.Listen).id, verdict))

    def mumble(self, answer, meaning="answer"):
        return self.hear(Verdict("unsure", meaning, answer))

    def begin_talking(self):
        return self.send(events.SpeechBegan(self.last(effects.Listen).id))

    def press(self):
        return self.send(events.Pressed())

    def wait(self, seconds):
        before, until = len(self.events), self.now + seconds
        self._handle(events.TimePassed(seconds))
        while self._timers and min(self._timers)[0] <= until + 1e-9:
            self._timers.remove(timer := min(self._timers))
            self.now = timer[0]
            self.send(events.TimedOut(timer[1]))
        self.now = max(self.now, until)
        return Reply(self.events[before:])

    def speak(self, lines=None):
        """With `instant` off: let the host begin so many more lines, or finish."""
        before = len(self.events)
        for _ in range(len(self._unspoken) if lines is None else lines):
            self._handle(self._unspoken.pop(0))
        return Reply(self.events[before:])

    def last(self, kind):
        return next(effect for effect in reversed(self.effects) if isinstance(effect, kind))

    @property
    def expectation(self):
        return self.last(effects.Listen).expectation

    @property
    def ask(self):
        return next(event for event in reversed(self.events) if event["event"] == "ask")

    @property
    def all(self):
        return Reply(self.events)

    @property
    def ctx(self):
        return self.host._ctx

    @property
    def match(self):
        return self.ctx.activity.match(Stage.UNFINISHED)

    @property
    def saved(self):
        return self.last(effects.Save).game

    @property
    def buried_picture(self):
        return self.match.state.secret.face_down[self.match.public.place]

    @property
    def wrong_picture(self):
        return next(choice for choice in self.ask["choices"] if choice != self.buried_picture)

    def play(self, until=None, seed=0, limit=3000):
        """Answer at random until the game ends, or `until` (a kind of question, or a test of it) is asked."""
        chance, start = random.Random(seed), len(self.events)
        reached = until if callable(until) else lambda ask: ask["kind"] == until
        for _ in range(limit):
            news, start = Reply(self.events[start:]), len(self.events)
            if news.of("end"):
                assert until is None, f"the game ended before {until}"
                return self
            if reached(self.ask):
                return self
            remembers = self.ask["kind"] == "guess" and chance.random() < 0.6
            self.say(self.buried_picture if remembers else chance.choice(self.ask["choices"]))
        raise AssertionError("the game did not end")

    def _beat(self):
        return min((due for due, _, beat in self._timers if beat), default=None)

    def _handle(self, event):
        for effect in self.host.handle(event):
            self.effects.append(effect)
            if isinstance(effect, effects.Record):
                self.events.append(dict(effect.event))
            elif isinstance(effect, effects.StartTimer):
                self._timers.append((self.now + effect.seconds, effect.id, effect.beat))
            elif effect == effects.Forget():
                self._unspoken.append(events.Forgotten(complete=True))
            elif isinstance(effect, effects.Say):
                # New speech replaces the old, but the disk's answer still comes.
                self._unspoken = [each for each in self._unspoken if isinstance(each, events.Forgotten)]
                self._unspoken += [events.LineBegan(effect.id, at) for at in range(len(effect.lines))]
                self._unspoken += [events.Spoke(effect.id)] if effect.lines else []


class Reply(list):
    @property
    def text(self):
        return " ".join(event["text"] for event in self.of("say"))

    def of(self, name):
        return [event for event in self if event["event"] == name]

    def facts(self, kind=None):
        return [event for event in self.of("fact") if kind in (None, event["kind"])]


class Loaded(Dice):
    def __init__(self, *colours):
        super().__init__(seed=0)
        self.colours = list(colours)

    def roll(self):
        return self.colours.pop(0)


class Board:
    """One game's rules alone, with no host."""

    def __init__(self, name, variant=None, count=2, seed=0):
        self.game = find_game(name)
        way = find_variant(self.game, variant)
        self.players = way.pieces[:count]
        self.dice = Dice(seed)
        table = Public(variant=way.name, players=self.players)
        self.state, _ = self.game.start(table, book_of(self.game).pictures, self.dice)

    @property
    def public(self):
        return self.state.public

    @property
    def secret(self):
        return self.state.secret

    @property
    def question(self):
        return self.game.question(self.public)

    def set(self, **changes):
        self.state = State(replace(self.public, **changes), self.secret)
        return self

    def hide(self, **changes):
        self.state = State(self.public, replace(self.secret, **changes))
        return self

    def roll(self, colour):
        self.state, facts = self.game.apply(self.state, "roll", Loaded(colour))
        return facts

    def answer(self, answer):
        self.state, facts = self.game.apply(self.state, answer, self.dice)
        return facts
