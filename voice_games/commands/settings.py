"""`voice-games settings`: show where the settings file is, start one, and check it."""

import os

from voice_games.errors import Failure
from voice_games.storage import disk, paths
from voice_games.storage.settings_file import TEMPLATE, load_settings


def run() -> int:
    path = paths.settings_file()
    print(path, flush=True)
    if os.path.lexists(path):
        settings = load_settings(path)
        print(f"It sets {', '.join(settings.chosen)}." if settings.chosen else "It sets nothing yet.")
        return 0
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with disk.replacing(path, disk.SHARED) as file:
            file.write(TEMPLATE.read_bytes())
    except OSError as error:
        raise Failure(
            f"Could not write {path}: {error.strerror}. Set VOICE_GAMES_HOME to a folder that can be written."
        ) from None
    print("This is a new file, with every setting explained. Open it in any text editor.")
    return 0
