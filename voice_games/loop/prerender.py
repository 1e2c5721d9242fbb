"""Finds what the host is likely to say, by playing pretend games, so that it can be rendered early.

A pretend game has its own seed and is told nothing of the real one but its name and players. So what is
rendered, and when, cannot depend on a hidden tile.
"""

import logging
import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from voice_games.games.catalogue import all_games, find_game
from voice_games.games.pictures import Picture
from voice_games.host.effects import Effect, Listen, Record, Say, Show
from voice_games.host.events import Heard, Started
from voice_games.host.host import Host
from voice_games.host.start_options import StartOptions, options_for
from voice_games.loop.runner import Inbox, Runner
from voice_games.loop.typed import TypedChannel
from voice_games.settings.model import Settings
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.language import Language
from voice_games.wording.lines import Line, Manner
from voice_games.wording.template import Filler

log = logging.getLogger(__name__)

ANSWERS = 300  # given in each kind of pretend game
# After so many more answers, so many of the likeliest sentences are rendered.
_ROUNDS = ((30, 25), (ANSWERS, 400), (2 * ANSWERS, 650))
_LONGEST_GAME = 60  # answers
_SECONDS_A_LETTER, _SOUND_SECONDS = 0.07, 0.4
_RECALL_CHANCE = 0.6
_SLOT = "\0"

LikelyLines = Iterator[tuple[Line, Manner] | None]


@dataclass
class PretendGames:
    """Pretend games of one kind, or with no `game`, from the menu on."""

    settings: Settings
    language: Language
    game: str | None
    variant: str | None
    players: tuple[str, ...]
    pack: tuple[Picture, ...] = ()
    _need: Counter[Line] = field(default_factory=Counter, init=False)

    def answers(self) -> Iterator[None]:
        """Play on without end, an answer a step."""
        chance = random.Random(0)
        while True:
            options = options_for(self.game, self.variant, self.players, chance.getrandbits(32))
            yield from self._play(replace(options, pack=self.pack), chance)

    def need(self) -> dict[Line, float]:
        """Single sentences, with how much each is needed. One that any picture can be in is there for all."""
        need: dict[Line, float] = dict(self._need)
        for wordings, lines in self._with_pictures():
            share = sum(self._need[line] for line in lines) / len(wordings)
            need |= {replace(lines[0], sentences=(wording,)): share for wording in wordings}
        return need

    def _with_pictures(self) -> Iterator[tuple[list[str], list[Line]]]:
        """Each sentence that was said of some pictures: how it goes for every picture, and those said."""
        if self.game is None:
            return
        game, filler = find_game(self.game), Filler([self.language.host], {})
        pictures = (game.takes_packs and self.pack) or self.language.book(game.name, game.prompts).pictures
        names = [picture.name for picture in pictures]
        with_articles = [filler.lines("- {name:a}", {"name": name}, {})[0].text[2:] for name in names]
        left = [line for line in self._need if names]
        for forms in (with_articles, names):
            mention = re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(forms, key=len, reverse=True)))})\b")
            frames: defaultdict[tuple[str, str], list[Line]] = defaultdict(list)
            for line in left:
                if mention.search(line.sentences[0]):
                    frames[mention.sub(_SLOT, line.sentences[0], count=1), line.voice].append(line)
            for (frame, _), lines in frames.items():
                yield [frame.replace(_SLOT, form) for form in forms], lines
            left = [line for line in left if not mention.search(line.sentences[0])]

    def _play(self, options: StartOptions, chance: random.Random) -> Iterator[None]:
        inbox, player = Inbox(), _Player(chance)
        channel = TypedChannel(inbox.post, self.language)
        host = Host(self.settings, options, self.language)
        runner = Runner(host, inbox, channel, [player, self._note], clock=False)
        inbox.post(Started())
        for _ in range(_LONGEST_GAME):
            runner.settle()
            yield
            if runner.over or (answer := player.answer()) is None:
                return
            inbox.post(Heard(player.listen_id, Verdict("accepted", "answer", answer)))

    def _note(self, effect: Effect) -> None:
        """The sooner in a reply a sentence comes, the less time there is to render it then."""
        if isinstance(effect, Say):
            before_s = 0.0
            for line in effect.lines:
                before_s += _SOUND_SECONDS if line.sound else 0
                for sentence in line.sentences:
                    self._need[Line(sentences=(sentence,), voice=line.voice)] += round(100 / (1 + before_s))
                    before_s += _SECONDS_A_LETTER * len(sentence)


class _Player:
    """Answers at random, but often remembers what was seen at a place."""

    def __init__(self, chance: random.Random) -> None:
        self.listen_id = 0
        self._chance = chance
        self._ask: Mapping[str, Any] | None = None
        self._seen: dict[str, str] = {}
        self._ended = False

    def __call__(self, effect: Effect) -> None:
        if isinstance(effect, Listen):
            self.listen_id = effect.id
        elif isinstance(effect, Record):
            event = effect.event
            self._ended |= event["event"] == "end"
            if event["event"] == "ask":
                self._ask = event
            elif "place" in event and "picture" in event:
                self._seen[event["place"]] = event["picture"]

    def answer(self) -> str | None:
        ask, self._ask = self._ask, None
        if ask is None or self._ended or not ask["choices"]:
            return None
        seen = self._seen.get(ask.get("place", ""))
        remembers = seen in ask["choices"] and self._chance.random() < _RECALL_CHANCE
        return str(seen if remembers else self._chance.choice(ask["choices"]))


class Prerenderer:
    """A sink: whenever the game, the players or the speed changes, it hands over the lines to render."""

    def __init__(
        self,
        settings: Settings,
        language: Language,
        pack: tuple[Picture, ...],
        when_idle: Callable[[LikelyLines], None],
    ) -> None:
        self._settings, self._language, self._pack, self._when_idle = settings, language, pack, when_idle
        self._manner = Manner()
        self._prepared_for: object = None

    def __call__(self, effect: Effect) -> None:
        if isinstance(effect, Say):
            self._manner = effect.manner
        elif isinstance(effect, Show) and effect.game in all_games():
            companions = self._language.host.grammar["companions"]
            players = tuple(name for name in effect.names.values() if name not in companions)
            if (table := (effect.game, effect.variant, players, self._manner.speed)) != self._prepared_for:
                self._prepared_for = table
                settings = replace(self._settings, calm=self._manner.calm)
                games = PretendGames(
                    settings, self._language, effect.game, effect.variant, players, self._pack
                )
                self._when_idle(_likely_lines(games, self._manner))


def _likely_lines(games: PretendGames, manner: Manner) -> LikelyLines:
    steps = games.answers()
    try:
        for answers, sentences in _ROUNDS:
            for _ in range(answers):
                yield next(steps)
            yield from ((line, manner) for line in _most_needed(games.need(), sentences))
    except Exception:  # a fault that only a pretend game has met must not end the real one
        log.debug("a pretend game failed", exc_info=True)


def common_lines(kinds: Sequence[PretendGames], most: int) -> list[Line]:
    """The sentences most needed over all of these."""
    need: defaultdict[Line, float] = defaultdict(float)
    for games in kinds:
        steps = games.answers()
        for _ in range(ANSWERS):
            next(steps)
        for line, weight in games.need().items():
            need[line] += weight
    return _most_needed(need, most)


def _most_needed(need: Mapping[Line, float], most: int) -> list[Line]:
    """About so many. Those that tie with the last are kept, so that no picture is left out."""
    lines = sorted(need, key=lambda line: -need[line])
    return [line for line in lines if need[line] >= need[lines[min(most, len(lines)) - 1]]]
