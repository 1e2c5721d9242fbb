"""Keeps the ear's examples on disk for as long as `remember_voices` is on."""

import logging

from voice_games.hearing.examples import Examples, latest
from voice_games.host.effects import Effect, Forget, KeepVoices
from voice_games.storage import paths
from voice_games.storage.store import Store, delete
from voice_games.storage.voices import Example, read_voices, write_voices

log = logging.getLogger(__name__)


class VoiceKeeper:
    """A sink. The ear learns on its own thread, and what is new is stored at the host's next effect."""

    def __init__(self, store: Store, examples: Examples, wanted: bool) -> None:
        self._store, self._examples = store, examples
        self._stored: tuple[Example, ...] = ()  # as this copy last read or wrote them
        self._switch(wanted)

    def __call__(self, effect: Effect) -> None:
        if isinstance(effect, KeepVoices):
            self._switch(effect.wanted)
        elif isinstance(effect, Forget):  # the store deletes the file
            self._examples.clear()
            self._stored = ()
        if self._keeping and (kept := self._examples.kept) != self._stored:
            with self._store.lock():
                if not self._store.foreign_mark():
                    self._write(kept)

    def _switch(self, wanted: bool) -> None:
        """Turned off, it leaves nothing on disk. What the ear knows lasts until the program ends."""
        self._keeping, self._stored = False, ()
        if wanted:
            with self._store.lock():
                stored = read_voices()
            self._keeping, self._stored = stored is not None, stored or ()
            self._examples.kept = latest((*self._stored, *self._examples.kept))
        elif files := [path for path in paths.voices_places() if path.exists()]:
            with self._store.lock():
                delete(files)

    def _write(self, kept: tuple[Example, ...]) -> None:
        """Only this copy's changes are written, so that another copy's are not lost."""
        on_disk, before, self._stored = read_voices(), set(self._stored), kept
        if on_disk is None:
            self._keeping = False
            return
        dropped, learnt = before - set(kept), [each for each in kept if each not in before]
        try:
            write_voices(latest([*(each for each in on_disk if each not in dropped), *learnt]))
        except OSError as error:
            self._keeping = False
            log.warning(
                "Voices cannot be kept in %s: %s. Free some space.", paths.voices_file(), error.strerror
            )
