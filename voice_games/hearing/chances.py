"""The fitted model: how likely it is that each answer was said. benchmarks/hearing_fit.py fits it."""

import math
import tomllib
from collections.abc import Mapping
from pathlib import Path

from voice_games.hearing.likeness import Likeness
from voice_games.hearing.votes import Tally

Cues = Mapping[str, float]
Weights = Mapping[str, Cues]  # one set for before the answers-only pass, and one for after it

WEIGHTS_FILE = Path(__file__).with_name("weights.toml")
WEIGHTS: Weights = tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
_FAINTEST_SHARE = 0.003  # a lone word has hundreds of decoys, so a share counts from here, by its logarithm
_OTHER_THING_STEPS = 1.5  # of likeness, which an own sound loses when a thing not on offer is plainly heard


def cues(
    tally: Tally,
    shortlisted: Tally,
    likeness: Likeness | None,
    other_thing: float,
    smeared: bool,
    offered: int,
) -> Cues:
    """What speaks for one answer. Each is about 0 to 3, so that one penalty suits all their weights.

    `other_thing` is the share of things not on offer, and `offered` is how many answers are.
    """
    evidence, own = (likeness.evidence, likeness.nearest.own) if likeness else (0, False)
    return {
        "bias": 1,
        "few_answers": 3 / max(offered, 1),
        "smeared": smeared,
        "log_share": _logarithm(tally.total),
        "log_plain_share": _logarithm(tally.plain),
        "share": 3 * (tally.plain + tally.ending),
        "log_shortlist_share": _logarithm(shortlisted.total),
        "shortlist_share": 3 * shortlisted.total,
        "likeness": evidence * (not own),
        "likeness_lead": likeness.lead if likeness else 0,
        "own_sound": own,
        "own_likeness": (evidence - _OTHER_THING_STEPS * other_thing) * own,
    }


def chances(answers: Mapping[str, Cues], weights: Cues) -> dict[str, float]:
    """They add up to less than 1, and the rest is the chance that none of the answers was said."""
    odds = {
        answer: math.exp(sum(weight * each[name] for name, weight in weights.items()))
        for answer, each in answers.items()
    }
    return {answer: each / (1 + sum(odds.values())) for answer, each in odds.items()}


def _logarithm(share: float) -> float:
    return 3 * math.log1p(share / _FAINTEST_SHARE) / math.log1p(1 / _FAINTEST_SHARE)
