"""What is told of the scores in a race: who leads, who is last, and how near the end is."""

from collections.abc import Mapping

from voice_games.games.questions import Fact, fact


def leaders(scores: Mapping[str, int]) -> tuple[str, ...]:
    best = max(scores.values())
    return tuple(player for player, score in scores.items() if score == best)


def takes_lead(player: str, before: Mapping[str, int], after: Mapping[str, int]) -> bool:
    return leaders(after) == (player,) != leaders(before)


def lead(scores: Mapping[str, int]) -> Fact:
    """Who is ahead, with their score as `count`."""
    ahead, count = leaders(scores), max(scores.values())
    if len(ahead) == 1:
        return fact("standings-lead", player=ahead[0], count=count)
    return fact(
        "standings-level" if len(ahead) == len(scores) else "standings-tie", players=ahead, count=count
    )


def last(scores: Mapping[str, int]) -> Fact:
    """Who has the furthest to go."""
    behind = leaders({player: -score for player, score in scores.items()})
    return lead(scores) if len(behind) == len(scores) else fact("look-last", players=behind)


def nearest_win(scores: Mapping[str, int], goal: int) -> Fact:
    return fact("look-end", players=leaders(scores), left=goal - max(scores.values()))


def score_case(player: str, before: Mapping[str, int], after: Mapping[str, int], goal: int) -> str:
    """Which line tells of a higher score. The standings are told only near the end, or for a new leader."""
    if after[player] >= goal:
        return "all"
    if after[player] == goal - 1:
        return "close"
    return "lead" if takes_lead(player, before, after) and any(before.values()) else "more"
