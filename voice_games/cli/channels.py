"""Opens the best channel to be had: a spoken one, or else a voice for typed play."""

import gc
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from voice_games.audio import priority
from voice_games.audio.transport import OpenTransport, TransportFailure
from voice_games.errors import Failure
from voice_games.hearing.examples import Examples
from voice_games.host.effects import Effect, Forget, Say
from voice_games.loop.channel import Post
from voice_games.loop.typed import TypedChannel
from voice_games.models import store as models
from voice_games.settings.model import Settings
from voice_games.storage import paths
from voice_games.understanding.language import Language
from voice_games.wording.books import USUAL
from voice_games.wording.lines import Manner
from voice_games.wording.template import Filler

if TYPE_CHECKING:
    from voice_games.hearing.ear import Ear
    from voice_games.loop.spoken import SpokenChannel

log = logging.getLogger(__name__)

_NO_MICROPHONE = "notice-microphone"


class Channels:
    """The typed channel, and the spoken one once `open` has succeeded."""

    def __init__(self, settings: Settings, language: Language, post: Post, examples: Examples) -> None:
        self._settings, self._language, self._post, self._examples = settings, language, post, examples
        self.typed = TypedChannel(post, language)
        self.spoken: SpokenChannel | None = None
        self._opened: list[SpokenChannel] = []

    def open(self, open_transport: OpenTransport, unattended: bool, if_deaf: str = _NO_MICROPHONE) -> None:
        """Falls back on typing, unless nobody is there to type. `if_deaf` names a wording."""
        voice = None
        try:
            voice = models.ensure_voice(self._settings.voice)
            load_ear = partial(self._load_ear, models.ensure_recogniser())
            self.spoken = self._connect(open_transport, self._post, voice, load_ear, self._notice(if_deaf))
        except Failure as failure:
            if unattended or failure.exit_status != 1:
                raise
            self.fall_back(open_transport if voice else None, failure)

    def fall_back(self, open_transport: OpenTransport | None, failure: Failure) -> None:
        """Say why answers must be typed, and let the host go on speaking if it can."""
        self.close()
        reasons = [str(failure)]
        deaf = isinstance(failure, TransportFailure) and failure.lacks_microphone
        try:
            if open_transport:
                voice = models.ensure_voice(self._settings.voice)
                notice = self._notice(_NO_MICROPHONE) if deaf else None
                self.typed.voice = self._connect(open_transport, self.typed.from_voice, voice, None, notice)
        except Failure as no_voice:
            reasons.append(str(no_voice))
        log.warning(
            "%s\nI can't listen, so type your answers instead, one a line.", "\n".join(dict.fromkeys(reasons))
        )

    def forget(self, effect: Effect) -> None:
        """A sink. Sentences that were rendered hold the family's names."""
        if isinstance(effect, Forget):
            for channel in self._opened:
                channel.forget()

    def close(self) -> None:
        for channel in self._opened:
            channel.close()

    def _connect(
        self,
        open_transport: OpenTransport,
        post: Post,
        voice: Path,
        load_ear: "Callable[[], Ear] | None",
        notice: Say | None,
    ) -> "SpokenChannel":
        from voice_games.loop.spoken import SpokenChannel
        from voice_games.voice.narrator import Narrator

        narrator = Narrator(voice, paths.cache_folder())
        transport = open_transport(self._settings, load_ear is not None)
        self._opened.append(SpokenChannel(self._settings, post, transport, narrator, load_ear, notice))
        return self._opened[-1]

    def _load_ear(self, model_folder: Path) -> "Ear":
        from voice_games.hearing.ear import Ear
        from voice_games.hearing.recogniser import Recogniser

        recogniser = Recogniser(model_folder, paths.cache_folder())
        worker = ThreadPoolExecutor(1, initializer=priority.give_way, initargs=(priority.NEEDED_NOW,))
        ear = Ear(recogniser, self._language, self._examples, worker)
        gc.freeze()  # Otherwise a full collection goes through all that is loaded, in mid-reply.
        return ear

    def _notice(self, name: str) -> Say:
        settings, language = self._settings, self._language
        wording = language.book("doctor").say[name][USUAL][0]
        manner = Manner(settings.speed, min(settings.volume, settings.volume_limit), lead_in=settings.lead_in)
        return Say(0, Filler((language.host,), {}).lines(wording, {}, {}), manner)
