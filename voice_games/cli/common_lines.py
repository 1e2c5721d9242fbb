"""Fills the speech cache before the first game, for a computer that is slow to speak."""

from collections.abc import Callable, Iterable, Sequence

from voice_games.games.catalogue import all_games
from voice_games.loop.prerender import PretendGames, common_lines
from voice_games.models import store as models
from voice_games.packs.library import load_pack
from voice_games.settings.model import Settings
from voice_games.storage import paths
from voice_games.storage.store import Store
from voice_games.understanding.language import Language
from voice_games.voice.narrator import Narrator
from voice_games.wording.lines import Line

SENTENCES = 1000  # about half of what the cache holds


def render_common(
    settings: Settings,
    language: Language,
    players: Sequence[str] = (),
    progress: Callable[[Sequence[Line]], Iterable[Line]] = iter,
) -> int:
    """Render what this family is likeliest to hear, unless it is cached already, and give the count.

    `progress` is handed the lines and gives them back one by one, as `rich.progress.track` does.
    """
    narrator = Narrator(models.ensure_voice(settings.voice), paths.cache_folder())
    manner = Store().load_habits().manner(settings)
    lines = likely_lines(settings, language, tuple(players or settings.players))
    for line in progress(lines):
        narrator.store(line, manner)
    return len(lines)


def likely_lines(settings: Settings, language: Language, family: tuple[str, ...]) -> list[Line]:
    pack = load_pack(settings.pack, language) if settings.pack else ()
    kinds = [PretendGames(settings, language, None, None, family, pack)]
    kinds += [
        PretendGames(settings, language, name, variant.name, family[: len(variant.pieces)], pack)
        for name, game in all_games().items()
        for variant in game.variants
    ]
    return common_lines(kinds, SENTENCES)
