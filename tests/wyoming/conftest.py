from itertools import count
from types import SimpleNamespace

import pytest

from voice_games.loop.starting import Request
from voice_games.settings.model import Settings
from voice_games.understanding.language import Language
from voice_games.understanding.sounds_like import SoundsLike
from voice_games.voice.synthesiser import phonemiser
from voice_games.wyoming.conversation import Setup
from voice_games.wyoming.speakers import Speakers


@pytest.fixture(scope="session")
def read():
    return SoundsLike(Language.load(), phonemiser()).read


@pytest.fixture
def clock():
    return SimpleNamespace(now=0.0)


@pytest.fixture
def speakers(read, clock, monkeypatch):
    """Starts the service's games afresh, as a restart does, with a clock that the test moves."""
    seeds, started = count(1), []

    def speakers(players="Mia,Sam", **settings):
        for earlier in started:
            for conversation in earlier._open.values():
                conversation.close()
        request = Request(players=players, asleep=True, seed=next(seeds))
        setup = Setup(request, Settings.of(**settings), Language.load(), read, lambda: clock.now)
        started.append(Speakers(setup))
        return started[-1]

    return speakers
