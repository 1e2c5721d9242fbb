"""The file that holds the family's habits: their names, levels, wins and choices."""

import json
import logging
from contextlib import suppress
from typing import Any

from voice_games.family.habits import Habits
from voice_games.storage import disk, paths

log = logging.getLogger(__name__)

VERSION = 1
LARGEST = 1_000_000  # bytes


def read_habits(known: Habits) -> Habits | None:
    """The stored habits, or None if the file has to be left alone.

    A damaged file is set aside. Whatever can still be read of it, or else `known`, takes its place.
    """
    path = paths.habits_file()
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST + 1)
        stored = json.loads(data if len(data) <= LARGEST else b"")
        if stored["version"] > VERSION:
            log.warning("%s is from a newer Voice Games. Upgrade to use it, or no wins are kept.", path)
            return None
        known = Habits.from_data(stored["habits"])
        if _holds(known.to_data(), stored["habits"]):
            return known
        fault = "is partly damaged"
    except (FileNotFoundError, NotADirectoryError):
        return Habits()
    except OSError as error:
        fault = f"cannot be read ({error.strerror})"
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        fault = "is damaged"

    try:
        place = disk.set_aside(path)
    except OSError:
        log.warning("The family's record %s %s. Mend or move it, or no wins are kept.", path, fault)
        return None
    log.warning("The family's record %s, and was set aside at %s.", fault, place)
    with suppress(OSError):
        write_habits(known)
    return known


def write_habits(habits: Habits) -> None:
    """Raises OSError when it cannot."""
    with disk.replacing(paths.habits_file()) as file:
        file.write(json.dumps({"version": VERSION, "habits": habits.to_data()}).encode() + b"\n")


def _holds(whole: Any, part: Any) -> bool:
    """Whether every value in `part` is in `whole`, which may have more fields."""
    if isinstance(part, dict) and isinstance(whole, dict):
        return all(name in whole and _holds(whole[name], value) for name, value in part.items())
    if isinstance(part, list) and isinstance(whole, tuple):
        return len(whole) == len(part) and all(map(_holds, whole, part))
    return bool(whole == part)
