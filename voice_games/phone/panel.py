"""The grown-up's panel: each change is written to the settings file, and handed to the host."""

import logging
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec

from voice_games.errors import Failure, UsageError
from voice_games.family import seats
from voice_games.games.catalogue import all_games
from voice_games.games.pictures import Picture
from voice_games.host.events import Adjusted, Requested
from voice_games.host.host import Host
from voice_games.host.start_options import StartOptions, options_for
from voice_games.loop.channel import Post
from voice_games.packs.library import parse_pack, read_pack, shipped
from voice_games.phone.links import Page, Pages
from voice_games.settings.file import load_unattended
from voice_games.settings.model import LONGEST_JOURNEY, NO_LIMIT, Level, Settings
from voice_games.settings.player_names import check_names, fold
from voice_games.settings.warnings import name_warnings
from voice_games.settings.writing import write_settings
from voice_games.storage import disk, paths
from voice_games.storage.store import delete
from voice_games.understanding.language import Language

log = logging.getLogger(__name__)

_OWN_PACK = "my-words-{}.txt"


class _Set(msgspec.Struct, tag="set"):
    name: Literal["mode", "volume_limit", "sleep_timer", "remember_voices", "pack"]
    value: str | bool  # as it would be typed in the settings file; empty unsets it


class _Players(msgspec.Struct, tag="players"):
    names: tuple[str, ...]


class _Level(msgspec.Struct, tag="level"):
    name: str
    level: Level


class _Paste(msgspec.Struct, tag="paste"):
    text: str


class _Ask(msgspec.Struct, tag="request"):
    what: Literal["game", "journey", "story", "pause", "carry_on", "forget"]
    game: str = ""
    variant: str = ""
    minutes: Annotated[int, msgspec.Meta(ge=1, le=LONGEST_JOURNEY)] = 1


Request = _Set | _Players | _Level | _Paste | _Ask


class Panel:
    def __init__(self, pages: Pages, language: Language, publish: Callable[..., None]) -> None:
        self._pages, self._language, self._publish = pages, language, publish
        self._worker = ThreadPoolExecutor(1)  # the server's thread carries the sound, and must not wait
        self._post: Post | None = None
        self._settings, self._options = Settings(), StartOptions(0)
        self._changes: dict[str, Any] = {}
        self._pictures: tuple[Picture, ...] | None = None
        self._in_force: Mapping[str, Any] = {}  # what can also be changed by voice

    def begin(self, settings: Settings, options: StartOptions) -> None:
        """There is no host until Start is pressed, and the panel can be used before that."""
        self._post, self._in_force = None, {}
        self._settings, self._options = settings.but(**self._changes), options
        self._worker.submit(self._show)

    def applied(self) -> tuple[Settings, StartOptions]:
        """What the host starts with, after the changes that were made before Start or before a fault."""
        options = self._options
        players = () if "players" in self._changes else options.players
        pack = options.pack if self._pictures is None else self._pictures
        return self._settings, replace(options, players=players, pack=pack)

    def attach(self, post: Post) -> None:
        self._post = post

    def follow(self, host: Host) -> None:
        in_force = {"mode": host.settings.mode, "players": list(host.levels.items())}
        if in_force != self._in_force:
            self._in_force = in_force
            self._worker.submit(self._show)

    def take(self, page: Page, request: Request) -> None:
        self._worker.submit(self._answer, page, request)

    def _show(self) -> None:
        settings, options = self.applied()
        timer, member = settings.chosen.get("sleep_timer"), options.habits.member
        names = options.players or settings.players or [seat.called for seat in options.habits.family]
        stored = {
            "mode": settings.mode,
            "players": [(name, settings.levels.get(name, member(name).level)) for name in names],
            "volume_limit": round(settings.volume_limit * 100),
            "sleep_timer": "" if timer is None else "off" if timer == NO_LIMIT else f"{timer:g}",
            "remember_voices": settings.remember_voices,
            "pack": Path(settings.pack or "").name,
            "packs": list(self._packs()),
            "games": {name: [way.name for way in game.variants] for name, game in all_games().items()},
        }
        self._publish("panel", **{**stored, **self._in_force})

    def _answer(self, page: Page, request: Request) -> None:
        try:
            done, notes = True, self._obey(request)
        except Failure as failure:
            done, notes = False, [str(failure)]
        except Exception as error:  # on this thread it would pass in silence
            log.error("The panel failed: %r", error)
            done, notes = False, [f"That did not work: {error}"]
        self._show()
        page.send({"type": "answer", "done": done, "notes": notes})

    def _obey(self, request: Request) -> list[str]:
        match request:
            case _Set("pack", name):
                if name and name not in self._packs():
                    raise UsageError("That pack is no longer there. Choose another.")
                self._use_pack(self._packs().get(str(name), ""))
            case _Set(name, value):
                self._change({name: None if value == "" else value})
                if not (self._post or self._settings.remember_voices):  # there is no host yet to do it
                    delete(paths.voices_places())
            case _Players(names):
                if len(names) > seats.MOST:
                    raise UsageError(f"At most {seats.MOST} can play. Take somebody off the list.")
                self._change({"players": check_names(names) or None})
                return name_warnings(self._settings)
            case _Level(name, level):
                (name,), levels = check_names([name]), self._settings.levels
                others = {other: levels[other] for other in levels if fold(other) != fold(name)}
                self._change({"levels": {**others, name: level}}, levels={name: level})
            case _Paste(text):
                return self._keep_list(text)
            case _Ask():
                self._ask(request)
        return []

    def _change(
        self, changes: Mapping[str, Any], pictures: tuple[Picture, ...] | None = None, **told: Any
    ) -> None:
        """The host gets the values as they are read back. `told` stands in for some of them."""
        write_settings(changes)
        written = load_unattended()[0].chosen
        values = {name: written.get(name) for name in changes}
        self._changes |= values
        self._settings = self._settings.but(**values)
        if self._post:
            self._post(Adjusted(values | told, pictures))

    def _ask(self, request: _Ask) -> None:
        if not (self._post and any(page.listener for page in list(self._pages.values()))):
            raise UsageError("First press Start on the device that will do the talking.")
        if request.what == "game":
            options_for(request.game, request.variant, (), 0)
        if request.what == "forget" and (self._settings.players or self._settings.levels):
            try:
                self._change({"players": None, "levels": None})
            finally:  # a settings file that cannot be written must not keep the rest
                self._post(Requested("forget"))
        else:
            self._post(Requested(**msgspec.structs.asdict(request)))

    def _packs(self) -> dict[str, str]:
        """What the page calls each, and where it is. A page never names a path."""
        own = sorted(map(str, paths.settings_file().parent.glob(_OWN_PACK.format("*"))))
        return {
            Path(each).name: each for each in (*shipped(self._language), *own, self._settings.pack) if each
        }

    def _use_pack(self, where: str) -> None:
        pictures = read_pack(where, self._language).pictures if where else ()
        beside = Path(where).parent == paths.settings_file().parent
        self._change({"pack": (Path(where).name if beside else where) or None}, pictures)
        self._pictures = pictures

    def _keep_list(self, text: str) -> list[str]:
        pack, folder = parse_pack(text, self._language), paths.settings_file().parent
        path = next(path for n in count(1) if not (path := folder / _OWN_PACK.format(n)).exists())
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with disk.replacing(path, disk.SHARED) as file:
                file.write(text.encode("utf-8-sig"))
        except OSError as error:
            raise Failure(f"Could not write {path}: {error.strerror}. Free some space there.") from None
        self._use_pack(str(path))
        names = ", ".join(picture.name for picture in pack.pictures)
        return [f"{len(pack.pictures)} pictures: {names}.", *pack.notes]
