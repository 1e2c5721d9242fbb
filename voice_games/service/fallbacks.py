"""Falls back on the usual pack and voice when the chosen ones cannot be loaded."""

import logging
from collections.abc import Mapping
from contextlib import closing
from typing import Any

from voice_games.errors import Failure, UsageError
from voice_games.games.questions import Fact
from voice_games.models.store import Models
from voice_games.packs.library import read_pack
from voice_games.service.watchdog import Watchdog
from voice_games.settings.file import load_settings, load_unattended
from voice_games.settings.model import Settings
from voice_games.understanding.language import Language

log = logging.getLogger(__name__)


def settings_to_play_with(flags: Mapping[str, Any], unattended: bool) -> tuple[Settings, tuple[Fact, ...]]:
    """The settings, and a notice to be said for each problem. The details go to the log."""
    settings, mistakes = load_unattended() if unattended else (load_settings(), [])
    problems = {"settings": "\n".join(mistakes)} if mistakes else {}
    settings = settings.but(**flags)
    # A bad --pack is refused later, but a pack in the settings may have been missing for weeks.
    if settings.pack and "pack" not in flags:
        try:
            read_pack(settings.pack, Language.load())
        except UsageError as error:
            problems["pack"] = f"{error} Until then, the usual pictures are used."
            settings = settings.but(pack=None)
    if unattended and settings.voice != Settings.voice:
        try:
            with closing(Watchdog()):  # a download may take longer than systemd waits
                Models.usual().ensure_voice(settings.voice)
        except Failure as failure:
            problems["voice"] = f"{failure} Until then, the usual voice is used."
            settings = settings.but(voice=Settings.voice)
    for detail in problems.values():
        log.warning("%s", detail)
    return settings, tuple(Fact(f"notice-{name}") for name in problems)
