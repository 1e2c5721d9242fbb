"""What is played with when a file that the settings rely on has gone wrong, and what is said about it."""

import logging
from collections.abc import Mapping
from typing import Any

from voice_games.errors import Failure, UsageError
from voice_games.games.questions import Fact
from voice_games.models.store import Models
from voice_games.packs.library import read_pack
from voice_games.settings.file import load_settings, load_unattended
from voice_games.settings.model import Settings
from voice_games.understanding.language import Language

log = logging.getLogger(__name__)


def settings_to_play_with(flags: Mapping[str, Any], unattended: bool) -> tuple[Settings, tuple[Fact, ...]]:
    """The settings, and the notices to be said once. The detail of each goes to the log."""
    troubles: dict[str, str] = {}
    settings, mistakes = load_unattended() if unattended else (load_settings(), [])
    if mistakes:
        troubles["settings"] = "\n".join(mistakes)
    settings = settings.but(**flags)
    # A pack that was asked for just now is refused. One in the settings may have been lost for weeks.
    if "pack" not in flags and (trouble := _pack_trouble(settings.pack)):
        troubles["pack"], settings = trouble, settings.but(pack=None)
    if unattended and (trouble := _voice_trouble(settings.voice)):
        troubles["voice"], settings = trouble, settings.but(voice=Settings.voice)
    for detail in troubles.values():
        log.warning("%s", detail)
    return settings, tuple(Fact(f"notice-{name}") for name in troubles)


def _pack_trouble(pack: str | None) -> str:
    try:
        if pack:
            read_pack(pack, Language.load())
    except UsageError as error:
        return f"{error} Until then, the usual pictures are used."
    return ""


def _voice_trouble(voice: str) -> str:
    if voice == Settings.voice:
        return ""
    try:
        Models.usual().ensure_voice(voice)
    except Failure as failure:
        return f"{failure} Until then, the usual voice is used."
    return ""
