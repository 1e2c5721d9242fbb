"""Loads the settings file. A mistake in it stops a command, but not the always-on speaker."""

import contextlib
import json
import logging
import os
from pathlib import Path

from voice_games.errors import UsageError
from voice_games.settings.model import Settings
from voice_games.settings.reading import read_settings
from voice_games.storage import disk, paths
from voice_games.storage.text_file import clean_lines, read_text

log = logging.getLogger(__name__)


def load_settings(path: Path | None = None) -> Settings:
    """What the file says, or the defaults if there is none. Raises UsageError for a mistake in it."""
    settings, faults = _load(path or paths.settings_file())
    if faults:
        raise UsageError(faults[0])
    return settings


def load_unattended(path: Path | None = None) -> tuple[Settings, list[str]]:
    """What can be read of the file, and its mistakes. It never raises, and no mistake makes it louder."""
    path = path or paths.settings_file()
    settings, faults = _load(path)
    last_good = _last_good_limit()
    if not faults and last_good < 1 and _is_lost(path):
        faults = [f"{path} is empty, so the last volume limit holds. To lift it, set volume_limit there."]
    if faults and last_good < settings.volume_limit:
        settings = settings.but(volume_limit=last_good)
    return settings, faults


def _load(path: Path) -> tuple[Settings, list[str]]:
    settings, faults = Settings.of(), []
    if os.path.exists(path):  # noqa: PTH110 (never raises)
        try:
            reading = read_settings(path, clean_lines(path, read_text(path)))
        except UsageError as error:
            return settings, [str(error)]
        for doubt in reading.doubts:
            log.warning("%s", doubt)
        settings, faults = Settings.of(**reading.chosen()), reading.faults
    if not faults and path == paths.settings_file() and not _is_lost(path):
        _remember_limit(settings.volume_limit)
    return settings, faults


def _is_lost(path: Path) -> bool:
    """A power cut while an editor saves leaves an empty file, and a missing disk leaves a link to nothing."""
    try:
        return path.stat().st_size == 0
    except OSError:
        return os.path.lexists(path)


def _last_good_limit() -> float:
    try:
        limit = json.loads(paths.volume_limit_file().read_bytes())
    except (OSError, ValueError, RecursionError):
        return 1.0
    return limit if isinstance(limit, float) and 0 < limit < 1 else 1.0


def _remember_limit(limit: float) -> None:
    if limit != _last_good_limit():
        path = paths.volume_limit_file()
        with contextlib.suppress(OSError):  # a disk that cannot be written must not stop play
            path.parent.mkdir(parents=True, exist_ok=True)
            with disk.replacing(path) as file:
                file.write(json.dumps(limit).encode())
