"""Unfinished games on disk.

A save is the file `ORDER-GAME.json`, and is never rewritten. ORDER counts up across the folder,
because a Raspberry Pi's clock cannot be trusted. A game keeps its last two saves. Only the running
copy that holds `GAME.lock` may add or remove them; any other copy carries on under a new GAME.
Copies take turns at the folder through `Store.lock`.
"""

import contextlib
import logging
import os
import re
from collections.abc import Callable
from pathlib import Path

from voice_games.errors import Failure
from voice_games.storage import disk, save_format
from voice_games.storage.save_format import Game, NewerVersion

log = logging.getLogger(__name__)

GAMES_KEPT = 10
_SAVES_KEPT = 2
_NAME = re.compile(r"([0-9]+)-(\w+)\.json")


class Saves:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._game_id: str | None = None
        self._lock: contextlib.ExitStack | None = None
        self._resumed: Path | None = None

    def latest(self, validate: Callable[[Game], object] = dict) -> Game | None:
        """The last unfinished game, which the next `write` carries on.

        `validate` raises ValueError for a game that cannot be opened, which counts as damage.
        """
        self.begin()
        for saves in self._games().values():
            for path in saves:
                if (game := _open(path, validate)) is not None:
                    self._resumed = path
                    return game
        return None

    def find(self, wanted: Callable[[Game], object]) -> Game | None:
        """As `latest`, but for a game that may lie behind others. It leaves any damage for `latest`."""
        self.begin()
        for path, *_ in self._games().values():
            with contextlib.suppress(OSError, ValueError, NewerVersion):
                if wanted(game := _read(path)):
                    self._resumed = path
                    return game
        return None

    def begin(self) -> None:
        """The next `write` starts a new game. An unfinished one stays behind it."""
        if self._lock:
            self._lock.close()
        self._game_id = self._lock = self._resumed = None

    def write(self, game: Game) -> None:
        """Put the game on the disk. Raises OSError when it cannot, and may be tried again."""
        data = save_format.encode(game)
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        game_id = self._game_id or self._claim_resumed() or self._claim_new()
        games = self._games()
        order = 1 + max((_order(saves[0]) for saves in games.values()), default=0)
        with disk.replacing(self.folder / f"{order:08}-{game_id}.json") as file:
            file.write(data)
        with contextlib.suppress(OSError):  # the game is safe; the rest is tidying
            if game_id in games:
                _discard(games[game_id][_SAVES_KEPT - 1 :])
            else:
                self._remove_old_games()

    def finish(self) -> None:
        """This copy's game has ended, and is not to be offered again. Never fails."""
        with contextlib.suppress(OSError):
            if (game_id := self._game_id or self._claim_resumed()) and self._lock:
                self._remove_game(game_id, self._lock)
        self.begin()

    def set_aside(self) -> Path | None:
        """Take this copy's game, or else the latest, out of play, and say where it went. Never fails."""
        games, place = self._games(), None
        game_id = self._game_id or (_game_id(self._resumed) if self._resumed else next(iter(games), ""))
        with contextlib.suppress(OSError):
            for path in reversed(games.get(game_id, [])):
                place = _set_aside(path)
            disk.sync_folder(self.folder)
        self.begin()
        return place

    def _games(self) -> dict[str, list[Path]]:
        """Each game's saves. Both the games and their saves come newest first."""
        try:
            saves = [path for path in self.folder.iterdir() if _NAME.fullmatch(path.name)]
        except OSError:
            return {}
        games: dict[str, list[Path]] = {}
        for path in sorted(saves, key=lambda path: (_order(path), path.name), reverse=True):
            games.setdefault(_game_id(path), []).append(path)
        return games

    def _claim_resumed(self) -> str | None:
        """Take over the resumed game, unless another copy is playing it or has moved it on."""
        if not self._resumed:
            return None
        game_id = _game_id(self._resumed)
        if lock := disk.try_lock(self._lock_file(game_id)):
            if self._games().get(game_id, [])[:1] == [self._resumed]:
                self._game_id, self._lock = game_id, lock
                return game_id
            lock.close()
        return None

    def _claim_new(self) -> str:
        self._game_id = os.urandom(6).hex()
        self._lock = disk.try_lock(self._lock_file(self._game_id))
        return self._game_id

    def _remove_old_games(self) -> None:
        games = list(self._games())
        never_saved = {path.stem for path in self.folder.glob("*.lock")}.difference(games)
        for game_id in [*games[GAMES_KEPT:], *never_saved]:
            if lock := disk.try_lock(self._lock_file(game_id)):
                self._remove_game(game_id, lock)

    def _remove_game(self, game_id: str, lock: contextlib.ExitStack) -> None:
        with lock:
            _discard(self._games().get(game_id, []))
            for draft in self.folder.glob(f".*-{game_id}.json.*.part"):
                draft.unlink()
        self._lock_file(game_id).unlink(missing_ok=True)
        disk.sync_folder(self.folder)

    def _lock_file(self, game_id: str) -> Path:
        return self.folder / f"{game_id}.lock"


def _open(path: Path, validate: Callable[[Game], object]) -> Game | None:
    try:
        validate(game := _read(path))
        return game
    except NewerVersion:
        raise Failure(
            f"The saved game {path} comes from a newer Voice Games, and was left as it is. "
            "Upgrade to carry on with it, or start a new game."
        ) from None
    except ValueError:
        try:
            log.warning("A damaged save was set aside at %s.", _set_aside(path))
        except OSError:
            log.warning("The save %s is damaged, and was passed over.", path)
    except OSError as error:
        log.warning("The save %s cannot be read (%s), and was passed over.", path, error.strerror)
    return None


def _discard(saves: list[Path]) -> None:
    """The oldest goes first, so that a kill halfway cannot wind a game back."""
    for path in reversed(saves):
        try:
            _read(path)
        except NewerVersion:
            continue
        except ValueError:
            _set_aside(path)
        else:
            path.unlink()


def _set_aside(path: Path) -> Path:
    place = path.parent / "damaged" / f"{path.name}.{os.urandom(3).hex()}"
    place.parent.mkdir(mode=0o700, exist_ok=True)
    return path.rename(place)


def _read(path: Path) -> Game:
    with path.open("rb") as file:
        return save_format.decode(file.read(save_format.LARGEST))


def _order(path: Path) -> int:
    return int(path.stem.partition("-")[0])


def _game_id(path: Path) -> str:
    return path.stem.partition("-")[2]
