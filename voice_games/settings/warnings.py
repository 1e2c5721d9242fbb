"""Settings that can be read, but will not do what their writer hopes."""

from collections.abc import Callable, Iterator

from voice_games.errors import UsageError
from voice_games.packs.library import read_pack
from voice_games.settings.model import Settings
from voice_games.settings.player_names import fold
from voice_games.storage.text_file import nearest, quoted
from voice_games.understanding.language import Language
from voice_games.wording.pronouncing import name_problem


def name_warnings(settings: Settings) -> list[str]:
    """Names that the voice may get wrong, and names under a heading that look like a player's, misspelt."""
    respelt = {fold(name): said for name, said in settings.pronounce.items()}
    problems = [name_problem(respelt.get(fold(name), name)) for name in settings.players]
    return [*filter(None, problems), *_strays(settings)]


def word_warnings(settings: Settings, language: Language, knows: Callable[[str], bool]) -> list[str]:
    """Own words that the recogniser does not know."""
    return [
        f"{quoted(phrase)} under [own_words.{player}] can never be heard, since the recogniser does not "
        f"know it. Use real English words that sound like it."
        for player, answers in settings.own_words.items()
        for phrases in answers.values()
        for phrase in phrases
        if not (words := language.lexicon.spoken(phrase)) or not all(map(knows, words))
    ]


def pack_warnings(settings: Settings, language: Language) -> list[str]:
    try:
        return list(read_pack(settings.pack, language).notes) if settings.pack else []
    except UsageError as error:
        return [f"{error} Until then, Dog uses its own pictures."]


def _strays(settings: Settings) -> Iterator[str]:
    players = {fold(name): name for name in settings.players}
    for table in ("pronounce", "levels", "own_words", "warm_up"):
        for name in getattr(settings, table):
            if fold(name) not in players and (near := nearest(fold(name), players)):
                yield f"{quoted(name)} in {table} is not a player. Did you mean {players[near]}?"
