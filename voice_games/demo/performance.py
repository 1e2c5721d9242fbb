"""A game or a journey between the host and the pretend children, and its transcript."""

from collections.abc import Callable

from voice_games.demo.players import Event, Players, script
from voice_games.errors import Failure
from voice_games.games.catalogue import all_games
from voice_games.host.effects import Effect, Record
from voice_games.host.events import Started
from voice_games.host.host import Host
from voice_games.host.start_options import StartOptions
from voice_games.loop.runner import Inbox, Runner
from voice_games.settings.model import Settings
from voice_games.understanding.language import Language

_MOST_TRIES = 4  # at one question, before a player says that they are stuck
_MOST_FAILED_ANSWERS = 100  # in a row, with no move made


class Performance:
    """The runner calls it with each of the host's effects, so that the players can follow the game."""

    def __init__(self, settings: Settings, options: StartOptions, language: Language) -> None:
        self.host, self.inbox = Host(settings, options, language), Inbox()
        self.transcript: list[str] = []
        self.answers = 0
        books = map(language.book_of, all_games().values())
        self._players = Players(options.seed, [picture for book in books for picture in book.pictures])
        self._names = options.players
        self._ask: Event = {}
        self._tries = self._failed_answers = 0
        self._speaker = ""

    def __call__(self, effect: Effect) -> None:
        if not isinstance(effect, Record):
            return
        event = effect.event
        self._players.observe(event)
        if event["event"] == "say":
            self._write("Host", event["text"])
        elif event["event"] == "fact":
            self._tries = self._failed_answers = 0
        elif event["event"] == "ask":
            if event != self._ask:
                self._tries = 0
            self._ask = event

    def play(self, runner: Runner, say: Callable[[str, str], None]) -> None:
        self.inbox.post(Started())
        runner.settle()
        while not runner.over:
            if self._failed_answers > _MOST_FAILED_ANSWERS:
                raise Failure(
                    "The synthetic players could not make themselves heard. Run: voice-games doctor"
                )
            stuck = self._tries == _MOST_TRIES
            text = script()["stuck"] if stuck else self._players.sentence(self._ask, self._tries)
            if self.host.state in ("asleep", "paused"):
                text = script()["wake"]
            player = self._ask["player"] if self._ask["player"] in self._names else self._names[0]
            self._tries = 0 if stuck else self._tries + 1
            self.answers += 1
            self._failed_answers += 1
            self._write(player, text)
            say(text, player)
            runner.settle()

    def _write(self, speaker: str, text: str) -> None:
        if speaker == self._speaker:
            self.transcript[-1] += f" {text}"
        else:
            self.transcript.append(f"{speaker:<{max(6, *map(len, self._names))}} {text}")
        self._speaker = speaker
