"""The settings in force, and what is remembered of the family.

A choice made by voice outranks a grown-up's setting. That outranks how the saved game was being played,
which outranks what was chosen by voice on an earlier day.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from voice_games.family.habits import Habits
from voice_games.games.pictures import Picture
from voice_games.host.effects import Remember
from voice_games.host.outbox import Outbox
from voice_games.settings.model import MODES, Settings

_SAVED_WITH_GAME = ("mode", "answer_by", "scan_seconds")
_SETTINGS_IN_HABITS = ("hints", "answer_by")
_HABITS_CHOSEN = (*_SETTINGS_IN_HABITS, "pack", "louder", "faster")


@dataclass(frozen=True)
class Choices:
    """All that has been chosen by voice, as it stood at one moment."""

    settings: Mapping[str, Any]
    habits: Mapping[str, Any]
    pack: tuple[Picture, ...]


class Preferences:
    def __init__(self, given: Settings, habits: Habits, pack: tuple[Picture, ...], outbox: Outbox) -> None:
        self._given, self._outbox = given, outbox
        self.habits = habits
        self.pack = pack  # with none, a game uses its own pictures
        for name, level in given.levels.items():
            self.habits = self.habits.with_member(replace(self.habits.member(name), level=level))
        earlier = {name: getattr(habits, name) for name in _SETTINGS_IN_HABITS}
        self._stored = {name: value for name, value in earlier.items() if value is not None}
        self._by_voice: dict[str, Any] = {}
        self._for_touch: Mapping[str, Any] = {}
        self._ruled_out: tuple[str, ...] = ()
        self._bedtime_counted = False
        self._merge()

    @property
    def answer_by(self) -> str:
        return self.settings.answer_by if self.can_answer_by(self.settings.answer_by) else "yes-no"

    @property
    def scans(self) -> bool:
        return self.answer_by in ("switch", "key")

    def can_answer_by(self, way: str) -> bool:
        return way not in self._ruled_out

    def allows_mode(self, mode: str) -> bool:
        """No voice can end a bedtime that a grown-up set."""
        return not self._given.calm or bool(MODES[mode].get("calm"))

    def rule_out(self, ways: tuple[str, ...]) -> None:
        self._ruled_out = ways

    def choose(self, **settings: Any) -> None:
        self._by_voice |= settings
        self._merge()

    def adjust(self, changes: Mapping[str, Any], for_touch: Mapping[str, Any] | None) -> None:
        """A grown-up's change is the latest word, so it replaces an earlier choice by voice."""
        self._given = self._given.but(**changes)
        self._for_touch = self._for_touch if for_touch is None else for_touch
        for name in (*changes, *(for_touch or ())):
            self._by_voice.pop(name, None)
        self._merge()

    def choose_pack(self, name: str | None, pictures: tuple[Picture, ...]) -> None:
        self.pack = pictures
        self.remember(pack=name)

    def choices(self) -> Choices:
        habits = {name: getattr(self.habits, name) for name in _HABITS_CHOSEN}
        return Choices(dict(self._by_voice), habits, self.pack)

    def restore(self, choices: Choices) -> None:
        self._by_voice, self.pack = dict(choices.settings), choices.pack
        self._merge()
        self.remember(**choices.habits)

    def for_save(self) -> dict[str, Any]:
        """Bedtime is left out, since the game may well go on in the morning."""
        chosen = {**self._stored, **self._given.chosen, **self._by_voice}  # the next device may lack a screen
        chosen["mode"] = None if self.settings.calm else self.settings.mode
        return {name: chosen[name] for name in _SAVED_WITH_GAME if chosen.get(name) is not None}

    def use_save(self, chosen: Mapping[str, Any], agreed: bool) -> None:
        """The save's mode waits until the family agrees to carry on, unless a player needs it to answer."""
        saved = {name: chosen[name] for name in _SAVED_WITH_GAME if name in chosen}
        mode = MODES.get(str(saved.get("mode")))
        if mode is None or not (agreed or "answer_by" in {*saved, *mode}):
            saved.pop("mode", None)
        self._stored |= saved
        self._merge()

    def count_bedtime(self) -> None:
        """One night is one bedtime, however often the host is woken."""
        if self.settings.calm and not self._bedtime_counted:
            self._bedtime_counted = True
            self.remember(bedtimes=self.habits.bedtimes + 1)

    def begin_new_day(self) -> None:
        self._bedtime_counted = False
        if self.settings.calm:
            self.choose(mode=self._given.mode)

    def remember(self, habits: Habits | None = None, **changes: Any) -> None:
        self.habits = replace(habits or self.habits, **changes)
        self._outbox.send(Remember(self.habits.to_data()))

    def remember_level(self, name: str, level: str) -> None:
        self.remember(self.habits.with_member(replace(self.habits.member(name), level=level)))

    def forget(self) -> None:
        self.habits = Habits()

    def _merge(self) -> None:
        given = self._given
        # No voice can raise the volume of a bedtime that a grown-up set.
        limit = {"volume_limit": min(given.volume_limit, given.volume)} if given.calm else {}
        chosen = {**self._stored, **given.chosen, **limit, **self._for_touch, **self._by_voice}
        self.settings: Settings = Settings.of(**chosen)
