"""The product with its real storage, typed to inside the test's own process, which is quick."""

import tempfile
from pathlib import Path
from unittest import mock

from tests.support.command import read_events
from tests.support.table import Reply
from voice_games.cli import play
from voice_games.loop import keyboard
from voice_games.settings.model import Settings


def typed(*lines, **request):
    """The events of one run. A function among the lines is called while the host waits for the next one."""
    waiting = list(lines)

    def read_line(_):
        while waiting and callable(waiting[0]):
            waiting.pop(0)()
        return waiting.pop(0) if waiting else None

    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(keyboard, "read_line", read_line),
        mock.patch.object(keyboard, "is_terminal", lambda: False),
        mock.patch("os.fsync"),
    ):
        events = Path(folder, "events")
        assert play.run(play.Request(events=events, **request), Settings.of(offer_again=False)) == 0
        return Reply(read_events(events))
