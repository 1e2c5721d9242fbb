"""For those who look: what was said, what was heard, and the public state of the game."""

import logging
import os
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from voice_games.host.effects import Effect, Record, Show
from voice_games.loop.keyboard import is_terminal

if TYPE_CHECKING:
    from rich.live import Live

log = logging.getLogger(__name__)


def captions_for(plain: bool, typed: bool) -> "Captions":
    dumb = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or not sys.stdout.isatty()
    return Captions(typed) if plain or dumb else RichCaptions(typed)


class Captions:
    """Plain lines. In typed play they are the host's words alone."""

    def __init__(self, typed: bool) -> None:
        self.typed = typed
        self._board: Show | None = None
        self._shown: Show | None = None
        self._failed = False

    def __call__(self, effect: Effect) -> None:
        if isinstance(effect, Show):
            self._board = effect
        elif isinstance(effect, Record) and not self._failed:
            try:
                self._event(effect.event)
            except OSError as error:
                if self.typed and isinstance(error, BrokenPipeError):
                    raise  # Typed play ends when its reader has left.
                self._failed = True
                log.warning("No more captions can be written: %s. The game goes on.", error.strerror)

    def close(self) -> None:
        pass

    def _event(self, event: Mapping[str, Any]) -> None:
        if event["event"] == "say":
            self._said(event["text"])
        elif (
            event["event"] == "heard" and event["outcome"] != "ignored" and event["answer"] and not self.typed
        ):
            self._heard(event["answer"].replace("_", " ") + ("?" if event["outcome"] == "unsure" else ""))
        elif event["event"] == "heard" and event["outcome"] == "ignored" and self.typed and is_terminal():
            print("(not taken as an answer)", file=sys.stderr)
        elif event["event"] == "ask" and self._board and self._board != self._shown:
            # Only now, so that the screen never runs ahead of the voice.
            self._shown = self._board
            self._show(self._board)

    def _said(self, text: str) -> None:
        print(text, flush=True)

    def _heard(self, words: str) -> None:
        print(f"> {words}", flush=True)

    def _show(self, board: Show) -> None:
        if not self.typed:
            print(f"  [{' '.join(board.rows)}]", flush=True)


class RichCaptions(Captions):
    """Everything is printed as `Text`, so that a name such as [red] is never markup."""

    def __init__(self, typed: bool) -> None:
        super().__init__(typed)
        self._live: Live | None = None

    def close(self) -> None:
        if self._live:
            self._live.stop()

    def _said(self, text: str) -> None:
        self._print(text, "bold")

    def _heard(self, words: str) -> None:
        self._print(f"> {words}", "green")

    def _print(self, text: str, style: str) -> None:
        # Imported late, so that it does not hold up the first word.
        from rich import get_console
        from rich.text import Text

        get_console().print(Text(text, style))

    def _show(self, board: Show) -> None:
        from rich import get_console
        from rich.live import Live

        from voice_games.loop.board import framed

        panel = framed(board)
        if self.typed:  # a live panel would fight with the line being typed
            get_console().print(panel)
        elif self._live:
            self._live.update(panel, refresh=True)
        else:
            self._live = Live(panel, auto_refresh=False)
            self._live.start(refresh=True)
