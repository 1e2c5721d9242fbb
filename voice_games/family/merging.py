"""Adding one running copy's changes to the stored habits, which other copies may have changed too."""

from dataclasses import replace
from itertools import dropwhile
from typing import TypeVar

from voice_games.family.habits import Habits
from voice_games.family.members import FINDS_KEPT, Member

T = TypeVar("T")


def merge(stored: Habits, before: Habits, after: Habits) -> Habits:
    """`stored`, with whatever changed from `before` to `after`. Counts add up, and a later choice wins."""
    changes = {name: value for name, value in vars(after).items() if value != getattr(before, name)}
    # These belong to the latest game, even if they are the same as in this copy's game before it.
    if "last_seed" in changes:
        changes["family"] = after.family
    if "played" in changes:
        changes["last_result"] = after.last_result

    played = dict(stored.played)
    for game, times in after.played.items():
        if more := times - before.played.get(game, 0):
            played[game] = played.pop(game, 0) + more
    return replace(
        replace(stored, **changes),
        members=_members(stored, before, after),
        played=played,
        counted=_items(stored.counted, before.counted, after.counted),
        riddles=_items(stored.riddles, before.riddles, after.riddles),
        longest_list=max(stored.longest_list, changes.get("longest_list", 0)),
        journeys=stored.journeys + after.journeys - before.journeys,
        bedtimes=stored.bedtimes + after.bedtimes - before.bedtimes,
        nights=max(stored.nights, after.nights),  # two copies may have told the same one
        story_flags={**stored.story_flags, **dict(after.story_flags.items() - before.story_flags.items())},
    )


def _members(stored: Habits, before: Habits, after: Habits) -> tuple[Member, ...]:
    """The old name of a renamed player stays only if another copy has counted games under it."""
    renamed = [Member(each.name) for each in before.members if after.member(each.name) not in after.members]
    for member in (*renamed, *(each for each in after.members if each not in before.members)):
        stored = stored.with_member(_member(stored.member(member.name), before.member(member.name), member))
        stored = replace(stored, members=tuple(each for each in stored.members if each not in renamed))
    return stored.members


def _member(stored: Member, before: Member, after: Member) -> Member:
    return replace(
        after,
        level=stored.level if after.level == before.level else after.level,
        played=max(stored.played + after.played - before.played, 0),
        wins=max(stored.wins + after.wins - before.wins, 0),
        found=_items(stored.found, before.found, after.found)[-FINDS_KEPT:],
        last_find=stored.last_find if after.played == before.played else after.last_find,
    )


def _items(stored: tuple[T, ...], before: tuple[T, ...], after: tuple[T, ...]) -> tuple[T, ...]:
    """For a list whose latest items come last."""
    unread = iter(before)  # `in` reads on through it, so an item that moved to the end counts as added
    added = tuple(dropwhile(lambda item: item in unread, after))
    replaced = {*added, *(item for item in before if item not in after)}
    return (*(item for item in stored if item not in replaced), *added)
