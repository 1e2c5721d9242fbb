import contextlib
import queue

import pytest

from tests.support.voices import HOST_VOICE
from voice_games.hearing.ear import Ear
from voice_games.host.events import Broke
from voice_games.loop.spoken import SpokenChannel
from voice_games.settings.model import Settings
from voice_games.understanding.language import Language
from voice_games.voice.narrator import Narrator


@pytest.fixture(scope="session")
def narrator(models_folder, speech_cache):
    return Narrator(HOST_VOICE, speech_cache)


class Events(queue.SimpleQueue):
    def until(self, kind, meanwhile=None):
        """The events up to the next of this kind. `meanwhile` is called for as long as there is none."""
        found = []
        while not (found and isinstance(found[-1], kind)):
            assert not (found and isinstance(found[-1], Broke)), found
            for _ in range(20_000 if meanwhile else 0):
                if not self.empty():
                    break
                meanwhile()
            found.append(self.get(timeout=0.1 if meanwhile else 40))
        return found


@pytest.fixture
def connect(narrator, recogniser):
    """Gives a spoken channel on a transport, and the queue of its events."""
    with contextlib.ExitStack() as stack:

        def connect(audio, settings=None, **options):
            options.setdefault("load_ear", lambda: Ear(recogniser, Language.load()))
            events = Events()
            channel = SpokenChannel(settings or Settings(), events.put, audio, narrator, **options)
            stack.callback(channel.close)
            return channel, events

        yield connect
