"""A read-only copy of what decides the words that are listened for. It holds nothing hidden."""

from collections.abc import Mapping
from dataclasses import dataclass

from voice_games.family.seats import Seats
from voice_games.games.pictures import Picture
from voice_games.games.protocol import AnyGame, Public
from voice_games.host.context import Context
from voice_games.settings.model import Settings
from voice_games.understanding.language import Language
from voice_games.wording.wording import Script


@dataclass(frozen=True)
class View:
    language: Language
    script: Script
    settings: Settings
    answer_by: str
    family: Seats  # everybody who is remembered, with a seat or without
    packs: Mapping[str, tuple[str, ...]]  # the phrases that ask for each
    warmed_up: tuple[str, ...]
    wrong_names: tuple[str, ...]
    in_menu: bool
    games: tuple[AnyGame, ...]  # the game in play, or those that the menu is asking about
    game: AnyGame | None  # the one that "this game" would mean
    # The rest is empty unless a game is in play.
    public: Public | None
    seats: Seats
    pictures: tuple[Picture, ...]
    second_thoughts: tuple[str, ...]


def view_of(ctx: Context) -> View:
    activity, match = ctx.activity, ctx.activity.match()
    return View(
        language=ctx.language,
        script=ctx.speech.script,
        settings=ctx.prefs.settings,
        answer_by=ctx.prefs.answer_by,
        family=ctx.prefs.habits.family,
        packs={name: pack.phrases for name, pack in ctx.options.packs.items()},
        warmed_up=ctx.answering.warmed_up,
        wrong_names=ctx.answering.wrong_names,
        in_menu=activity.menu is not None,
        games=activity.games,
        game=activity.game,
        public=match.public if match else None,
        seats=activity.seats(),
        pictures=tuple(match.game.pictures(match.public)) if match else (),
        second_thoughts=match.second_thoughts() if match and match is activity.top else (),
    )
