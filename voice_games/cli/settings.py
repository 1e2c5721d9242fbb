"""`voice-games settings`: show where the settings file is, start one, and check it."""

import os

from voice_games.errors import Failure
from voice_games.models.store import Models
from voice_games.settings.file import load_settings
from voice_games.settings.model import Settings
from voice_games.settings.warnings import name_warnings, pack_warnings, word_warnings
from voice_games.settings.writing import write_settings
from voice_games.storage import paths
from voice_games.understanding.language import Language


def run() -> int:
    path = paths.settings_file()
    print(path, flush=True)
    if not os.path.lexists(path):
        write_settings({})
        print("This is a new file, with every setting explained. Open it in any text editor.")
        return 0
    settings, language = load_settings(path), Language.load()
    print(f"It sets {', '.join(settings.chosen)}." if settings.chosen else "It sets nothing yet.")
    if settings.players:
        print(f"The players are: {'; '.join(settings.players)}")
    for warning in (
        *name_warnings(settings),
        *pack_warnings(settings, language),
        *_unheard(settings, language),
    ):
        print(f"Warning: {warning}")
    return 0


def _unheard(settings: Settings, language: Language) -> list[str]:
    if not settings.own_words:
        return []
    from voice_games.hearing.recogniser import Recogniser

    model = Models.usual().check_recogniser()
    if not model.ok:
        return [f"own_words could not be checked. {model.problem} {model.mend}"]
    try:
        return word_warnings(settings, language, Recogniser(model.path, paths.cache_folder()).knows)
    except Failure as failure:
        return [f"own_words could not be checked. {failure}"]
