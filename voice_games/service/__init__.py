"""The always-on speaker, which has no screen: its systemd unit, its watchdog and its one button."""

from collections.abc import Callable
from contextlib import ExitStack, closing

from voice_games.loop.channel import Post
from voice_games.service.button import Button
from voice_games.service.watchdog import Watchdog
from voice_games.settings.model import Settings


def attach(settings: Settings, post: Post, stack: ExitStack) -> Callable[[], None]:
    """Start the button and the watchdog. The loop must call the result about once a second."""
    if settings.button:
        stack.enter_context(closing(Button(settings.button, post)))
    return stack.enter_context(closing(Watchdog())).beat
