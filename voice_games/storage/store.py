"""What is kept of the family, as one running copy sees it. Several copies may run at once."""

import contextlib
import logging
import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from voice_games.family.habits import Habits
from voice_games.family.merging import merge
from voice_games.storage import disk, paths
from voice_games.storage.habits import read_habits, write_habits
from voice_games.storage.save_format import Game
from voice_games.storage.saves import Saves

log = logging.getLogger(__name__)

_LOCK_SECONDS = 10  # a copy that holds the lock for longer has been suspended


class Store:
    def __init__(self, saves_folder: Path | None = None) -> None:
        self.saves = Saves(saves_folder or paths.saves_folder())
        self._habits = Habits()  # as this copy last read or wrote them, without other copies' later changes
        self._writable = True
        self._known_marks = {_read_mark()}

    def lock(self) -> contextlib.ExitStack:
        """Hold this while saving, remembering or forgetting, so that copies take turns."""
        return disk.try_lock(paths.lock_file(), _LOCK_SECONDS) or contextlib.ExitStack()

    def latest_game(self, validate: Callable[[Game], object]) -> Game | None:
        with self.lock():
            return self.saves.latest(validate)

    def load_habits(self) -> Habits:
        with self.lock():
            habits = read_habits(self._habits)
        self._habits, self._writable = habits or Habits(), habits is not None
        return self._habits

    def remember(self, habits: Habits) -> None:
        """Store what has changed. Raises OSError when it cannot, and the next call then stores that too."""
        stored = read_habits(self._habits) if self._writable else None
        self._writable = stored is not None
        if stored is not None:
            write_habits(merge(stored, self._habits, habits))
            self._habits = habits

    def foreign_mark(self) -> bytes | None:
        """The mark of a "forget us" in another copy. Until `start_afresh`, this one must write nothing."""
        return None if (mark := _read_mark()) in self._known_marks else mark

    def forget(self) -> bool:
        """Delete the family from the disk, and say whether all of it went."""
        self.saves.begin()  # Windows cannot delete a lock that is held
        complete = delete(paths.family_places())
        self._known_marks.add(mark := os.urandom(8).hex().encode())
        with contextlib.suppress(OSError), disk.replacing(paths.forgotten_mark_file()) as file:
            file.write(mark)
        self.start_afresh()
        return complete

    def start_afresh(self) -> None:
        """This copy no longer knows anybody."""
        self.saves.begin()
        self._habits, self._writable = Habits(), True
        self._known_marks.add(_read_mark())


def delete(places: Iterable[Path]) -> bool:
    """Delete all that can be of these files and folders, name what is left, and say whether all went."""
    complete = True
    for place in places:
        try:
            _delete(place)
        except OSError as error:
            # A read-only disk refuses to delete even a file that is not there.
            if isinstance(error, PermissionError) or os.path.lexists(place):
                log.warning("%s could not be deleted: %s. Delete it by hand.", place, error.strerror)
                complete = False
        disk.sync_folder(place.parent)
    return complete


def _delete(place: Path) -> None:
    if place.is_symlink() and place.exists():
        raise OSError(0, "it is a link, and what it leads to may hold other things")
    if not place.is_dir():
        return place.unlink()
    shutil.rmtree(place, ignore_errors=True)  # one stubborn file must not save the others
    if any(place.iterdir()):  # an empty folder holds nothing, though its parent may not let it go
        shutil.rmtree(place)  # again, to learn the reason


def _read_mark() -> bytes | None:
    try:
        return paths.forgotten_mark_file().read_bytes()
    except OSError:
        return None
