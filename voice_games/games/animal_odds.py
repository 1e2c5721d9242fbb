"""Which animal the answers point to, and which question would tell most. It knows only what was said."""

from functools import lru_cache
from math import log2, prod

from voice_games.games.animal_facts import REPLIES, SOMETIMES, Trait, zoo
from voice_games.games.dice import Dice
from voice_games.games.questions import NO, YES

Known = tuple[tuple[str, str], ...]  # each question, and its reply

# The chance of each of `REPLIES`, by what is true. The host's own answers are all but sure.
_CHILD = {YES: (0.91, 0.04, 0.05), NO: (0.03, 0.94, 0.03), SOMETIMES: (0.33, 0.33, 0.34)}
_HOST = {YES: (0.998, 0.001, 0.001), NO: (0.001, 0.998, 0.001), SOMETIMES: (0.001, 0.001, 0.998)}
_BEST_KNOWN = 2  # times as likely as the others to be thought of
_WORTH_A_GUESS = 0.45
_LOTTERY = 20  # steps of a half per cent, so that questions which tell about as much take turns


def odds(known: Known, by_child: bool, last_try: bool = False) -> dict[str, float]:
    """Answers are weighed, since children get some wrong. A failed guess is left out until the last try."""
    asked = [(zoo().traits[question], REPLIES.index(reply)) for question, reply in known if reply in REPLIES]
    guessed = {zoo().traits[question].animal for question, _ in known}
    weights = {
        animal: (_BEST_KNOWN if animal in zoo().best_known else 1)
        * prod(_chances(trait, animal, by_child)[reply] for trait, reply in asked)
        for animal in zoo().animals
        if last_try or animal not in guessed
    }
    total = sum(weights.values())
    return {animal: weights[animal] / total for animal in sorted(weights, key=lambda each: -weights[each])}


@lru_cache(maxsize=64)  # a question is looked at many times while it is open
def best_questions(known: Known, by_child: bool, seed: int) -> tuple[Trait, ...]:
    """Those not asked yet, the most telling first. A likely animal is named at once."""
    chances, asked, dice = odds(known, by_child), dict(known), Dice(seed, stream=f"question {len(known)}")
    traits = [trait for trait in zoo().plain_traits if trait.question not in asked]
    worth = {
        trait.question: _information(trait, chances) * (1 + dice.below(_LOTTERY) / 200) for trait in traits
    }
    likely = [zoo().guesses[animal] for animal, chance in chances.items() if chance >= _WORTH_A_GUESS]
    return (*likely, *sorted(traits, key=lambda trait: -worth[trait.question]))


def _chances(trait: Trait, animal: str, by_child: bool) -> tuple[float, float, float]:
    if by_child:
        return _CHILD[SOMETIMES if animal in trait.arguable else trait.of(animal)]
    return _HOST[trait.of(animal)]


def _information(trait: Trait, chances: dict[str, float]) -> float:
    """The bits that its reply is expected to tell. A "sometimes" tells a child little, whoever says it."""
    shares: dict[tuple[float, ...], float] = {}
    for animal, chance in chances.items():
        row = _chances(trait, animal, by_child=True)
        shares[row] = shares.get(row, 0) + chance
    replies = [sum(row[at] * share for row, share in shares.items()) for at in range(len(REPLIES))]
    return _entropy(tuple(replies)) - sum(share * _entropy(row) for row, share in shares.items())


def _entropy(chances: tuple[float, ...]) -> float:
    return -sum(chance * log2(chance) for chance in chances)
