"""What the host is started with: from the command line and the disk, or afresh after a fault."""

import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from voice_games.errors import Failure, UsageError
from voice_games.family import seats
from voice_games.games.pictures import Picture
from voice_games.games.questions import Facts, fact
from voice_games.host.play import snapshot
from voice_games.host.start_options import Pack, StartOptions, options_for
from voice_games.packs.library import load_pack, parse_pack, shipped
from voice_games.settings.model import USUAL_JOURNEY, Settings
from voice_games.settings.player_names import check_names
from voice_games.storage.store import Store
from voice_games.understanding.language import Language

log = logging.getLogger(__name__)

_MOST_FAULTS = 3  # in a row, with no move between them
_LONG_RUN_SECONDS = 60
_parse_once = cache(parse_pack)  # Market takes every shipped pack at each deal.


@dataclass(frozen=True)
class Request:
    game: str | None = None
    variant: str | None = None
    players: str | None = None
    seed: int | None = None
    resume: bool = False
    asleep: bool = False
    journey: bool = False
    minutes: float = USUAL_JOURNEY
    events: Path | None = None
    notices: Facts = ()


def with_packs(options: StartOptions, language: Language) -> StartOptions:
    """The shipped packs' files are read now, because the host opens none."""

    def pack(name: str, phrases: tuple[str, ...]) -> Pack:
        text = (language.folder / "packs" / f"{name}.csv").read_text(encoding="utf-8")
        return Pack(phrases, lambda: _parse_once(text, language, name).pictures)

    return replace(options, packs={name: pack(name, phrases) for name, phrases in shipped(language).items()})


def first_options(request: Request, settings: Settings, store: Store, language: Language) -> StartOptions:
    players = () if request.players is None else check_names(request.players.split(","))
    if request.journey and len(players) > seats.MOST:
        raise UsageError(f"A journey is for at most {seats.MOST} players, not {len(players)}. Name fewer.")
    options = with_packs(options_for(request.game, request.variant, players, request.seed), language)
    pack = load_pack(settings.pack, language) if settings.pack else ()
    _check_pack(options, pack)
    shelved = _shelved_journey(store)
    unfinished = None if request.game or request.journey else _unfinished(store, request.resume)
    return replace(
        options,
        unfinished=unfinished,
        shelved=shelved,
        resume=request.resume,
        asleep=request.asleep,
        journey=request.minutes if request.journey else None,
        notices=request.notices,
        pack=pack,
        habits=store.load_habits(),
    )


class Recovery:
    """The last defence. It goes back to the last save, and sets aside one that fails twice."""

    def __init__(self, store: Store, unattended: bool) -> None:
        self._store, self._unattended = store, unattended
        self._failed_at: object = None
        self.faults = 0  # in a row

    def options(self, before: StartOptions, awake: bool, lasted: float) -> StartOptions:
        """Raises Failure when starting again does not help, unless nobody is there to be told."""
        habits, shelved = self._store.load_habits(), _shelved_journey(self._store)
        stored = replace(
            before, resume=False, unfinished=_unfinished(self._store, needed=False), habits=habits
        )
        unfinished = stored.offered
        at = (unfinished.match.dice.seed, unfinished.match.moves) if unfinished else None
        again = at == self._failed_at if at else lasted < _LONG_RUN_SECONDS
        self.faults = self.faults + 1 if again else 1
        notice, self._failed_at = "mishap-mended", at
        if unfinished and self.faults > 1:
            place = self._store.saves.set_aside()
            log.error(
                "The saved game failed twice, and was %s.",
                f"set aside at {place}" if place else "passed over",
            )
            notice, unfinished = "mishap-lost", None
        if self.faults > _MOST_FAULTS and not self._unattended:
            raise Failure("Voice Games keeps failing, and has stopped. Run it with --verbose, and report it.")
        speaks = awake and self.faults <= _MOST_FAULTS  # a fault in the night must not wake anybody
        return replace(
            stored,
            game=None,
            journey=None,
            seed=before.seed + 1 if unfinished is None else unfinished.match.dice.seed + 1,
            unfinished=unfinished,
            shelved=None if notice == "mishap-lost" else shelved,
            resume=speaks and unfinished is not None,
            asleep=not speaks,
            stays=not before.exits,
            notices=(fact(notice),) if speaks else (),
        )


def _check_pack(options: StartOptions, pack: tuple[Picture, ...]) -> None:
    if options.game and options.game[0].takes_packs and 0 < len(pack) < options.game[1].fewest_pictures:
        game, variant = options.game
        smallest = min(game.variants, key=lambda each: each.fewest_pictures)
        raise UsageError(
            f"The pack has only {len(pack)} of the {variant.fewest_pictures} pictures needed. "
            f"Add more, or play with: --variant {smallest.name}"
        )


def _shelved_journey(store: Store) -> snapshot.Unfinished | None:
    with store.lock():
        data = store.saves.find(snapshot.is_journey)
    store.saves.begin()  # it is not being carried on yet
    with suppress(ValueError, Failure):  # the trouble is reported once this is the latest save
        return snapshot.from_data(data) if data else None
    return None


def _unfinished(store: Store, needed: bool) -> snapshot.Unfinished | None:
    try:
        data = store.latest_game(snapshot.from_data)
    except Failure as failure:
        if needed:
            raise
        log.warning("%s", failure)
        return None
    if data is None and needed:
        raise Failure("There is no unfinished game. Start one with: voice-games play dog")
    return None if data is None else snapshot.from_data(data)
