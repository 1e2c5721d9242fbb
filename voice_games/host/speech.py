"""Words what is to be said, follows it as it is spoken, and keeps the news that was cut off."""

import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from voice_games.family import seats
from voice_games.games.protocol import AnyGame
from voice_games.games.questions import Fact, Facts, Value
from voice_games.host.effects import Record
from voice_games.host.outbox import Outbox
from voice_games.host.preferences import Preferences
from voice_games.host.setup.menu import Cast
from voice_games.story import library
from voice_games.story.telling import STORY
from voice_games.understanding.expectation import Expectation
from voice_games.understanding.language import Language
from voice_games.wording.lines import Line, Manner
from voice_games.wording.template import BY, PLAYER_FIELDS
from voice_games.wording.wording import Script, Section, Tone, Wording


@dataclass(frozen=True)
class _Part:
    line: Line
    fact: Fact | None = None  # set for words that tell something
    news: bool = False  # it must not be lost if it is cut off


class Speech:
    def __init__(
        self, outbox: Outbox, language: Language, prefs: Preferences, seed: int, notices: Facts
    ) -> None:
        self._outbox, self._language, self._prefs, self._notices = outbox, language, prefs, notices
        respellings = {name.casefold(): said for name, said in prefs.settings.pronounce.items()}
        self.script = Script(Wording(random.Random(seed), pronounce=respellings), (), {})
        self._retold: frozenset[str] = frozenset()
        self._held: Facts = ()  # news that waits until its own game goes on
        self.save_has_news = False
        self._playing: tuple[Line, ...] = ()
        self._next: list[_Part] = []
        self._saying: list[_Part] = []
        self._at = self._question_at = 0
        self._cut_off: list[_Part] = []
        self._last_told: list[_Part] = []

    # Wording

    @property
    def names(self) -> Mapping[str, str]:
        """Those who are being talked to, by piece."""
        return self.script.names

    def set_cast(self, cast: Cast, on_journey: bool) -> None:
        own = (self._language.book(name) for name in ("journey", "bedtime", "remarks", "doctor", "host"))
        stories = (library.book(),) if on_journey or STORY in cast.games else ()
        books = (*map(self._language.book_of, cast.games), *stories, *own)
        self.script = Script(self.script.wording, books, seats.names(cast.seats))
        self._retold = frozenset().union(*(game.retold for game in cast.games))

    def lines(self, told: Fact, tone: Tone = "", section: Section = "say") -> tuple[Line, ...]:
        self.script.wording.calm = self._prefs.settings.calm
        return self.script.tell(told, tone, section)

    def quote(self, told: Fact) -> tuple[Line, ...]:
        return self.script.quote(told)

    # Gathering the next thing to say

    def give_notices(self) -> None:
        """Say, once, what went wrong before the host started."""
        for notice in self._notices:
            self.remark(notice)
        self._notices = ()

    def acknowledge(self, remark: Fact) -> None:
        """Open a reply with a line that was prepared."""
        self._next += map(_Part, self.quote(remark))

    def remark(self, remark: Fact, tone: Tone = "", section: Section = "say") -> None:
        """Something that is not worth repeating."""
        self._next += map(_Part, self.lines(remark, tone, section))

    def say_later(self, remark: Fact) -> None:
        """Fit this into whatever is said next."""
        self._cut_off += map(_Part, self.lines(remark))

    def tell(self, *facts: Fact, tone: Tone = "", news: bool = False) -> None:
        for told in facts:
            self._add(told, tone, news)
            if told.kind in self._retold:
                self.record_fact(told)

    def announce(self, facts: Facts, tone: Tone = "", news: bool = True) -> None:
        """Tell what has just happened in the game."""
        for told in facts:
            self._add(told, tone, news)
            self.record_fact(told)

    def tell_from(self, game: AnyGame, told: Fact) -> None:
        """Tell something in the words of a game that may not be the one in play."""
        usual = self.script
        self.script = replace(usual, books=(self._language.book_of(game), *usual.books))
        self._next += (_Part(line, told) for line in self.lines(told))
        self.script = usual

    def repeat(self) -> None:
        # What has been heard once is no longer news.
        self._next += _stale(part for part in self._last_told if part not in self._unsaid())
        self.catch_up()
        for told in _facts(self._next):
            if told.kind in self._retold:
                self.record_fact(told)

    def take_up_again(self) -> None:
        """Gather what is being said, from the sentence that is under way up to the question."""
        self._next += self._saying[self._at : self._question_at]
        self._at = len(self._saying)

    def catch_up(self) -> None:
        """Put whatever was cut off after what has been gathered so far."""
        self._next += self._take_unsaid()

    # News that has not been told yet

    def hold(self, news: Facts) -> None:
        self._held += news

    def hold_unsaid(self) -> None:
        """Keep the news that was cut off until its game goes on."""
        unsaid = self._take_unsaid()
        self._cut_off = [part for part in unsaid if not part.news]
        self.hold(_facts(part for part in unsaid if part.news))

    def tell_held(self, tone: Tone = "watched") -> None:
        self.tell(*self._held, tone=tone, news=True)
        self.drop_held()

    def drop_held(self) -> None:
        self._held = ()

    def news_for_save(self) -> Facts:
        news = self.untold + self._held
        self.save_has_news = bool(news)
        return news

    def close_news(self) -> None:
        """What is waiting will still be said, but no longer counts as untold."""
        self._cut_off, self._next = _stale(self._take_unsaid()), _stale(self._next)
        self.drop_held()

    def drop_unsaid(self) -> None:
        self._cut_off, self._at = [], len(self._saying)

    def change_subject(self) -> None:
        """What was told before is no longer what "again" means."""
        self._last_told = []

    def forget(self) -> None:
        self.drop_held()
        self.drop_unsaid()
        self.change_subject()

    @property
    def has_lines(self) -> bool:
        return bool(self._next)

    @property
    def untold(self) -> Facts:
        return _facts(part for part in (*self._unsaid(), *self._next) if part.news)

    # Saying it

    def speak(self, manner: Manner, expectation: Expectation, *question: Line, catch_up: bool = True) -> None:
        """Say what was gathered, and listen. News that was cut off comes right after the first sound."""
        self._cut_off = self._unsaid()
        parts, self._next = self._next, []
        if catch_up:
            opener = 1 if parts and parts[0].fact is None else 0
            parts[opener:opener], self._cut_off = self._cut_off, []
        self._last_told = [part for part in parts if part.fact] or self._last_told
        self._at, self._question_at = 0, len(parts)
        self._saying = [*parts, *map(_Part, question)]
        self._playing = tuple(part.line for part in self._saying)
        self._outbox.say(self._playing, manner, expectation)

    def record(self, event: str, about: Mapping[str, Value | None] | None = None, **fields: Any) -> None:
        fields |= {name: self._public(name, value) for name, value in (about or {}).items()}
        self._outbox.send(Record({"event": event, **fields}))

    def line_began(self, index: int) -> None:
        self._at = index
        if text := self._saying[index].line.text:
            self.record("say", text=text)

    def finished(self) -> None:
        self._at, self._playing = len(self._saying), ()

    @property
    def under_way(self) -> bool:
        return bool(self._playing)

    @property
    def before_question(self) -> bool:
        return self._at < self._question_at

    @property
    def just_replying(self) -> bool:
        return self.before_question and self._at < 2

    def _add(self, told: Fact, tone: Tone, news: bool) -> None:
        lines = self.lines(told, tone)
        self._next += (_Part(line, told, news) if line.text else _Part(line) for line in lines)

    def _unsaid(self) -> list[_Part]:
        return [*self._cut_off, *(part for part in self._saying[self._at :] if part.news)]

    def _take_unsaid(self) -> list[_Part]:
        unsaid = self._unsaid()
        self.drop_unsaid()
        return unsaid

    def record_fact(self, told: Fact) -> None:
        case = told.key.partition("-")[2]
        self.record("fact", told.about, kind=told.kind, **({"case": case} if case else {}))

    def _public(self, name: str, value: Value | None) -> Any:
        names = self.names if name in PLAYER_FIELDS or name.endswith(BY) else {}
        if isinstance(value, tuple):
            return [names.get(item, item) for item in value]
        return names.get(value, value) if isinstance(value, str) else value


def _stale(parts: Iterable[_Part]) -> list[_Part]:
    return [replace(part, news=False) for part in parts]


def _facts(parts: Iterable[_Part]) -> Facts:
    return tuple({id(part.fact): part.fact for part in parts if part.fact}.values())
