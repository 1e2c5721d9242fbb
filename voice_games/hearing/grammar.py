"""What the recogniser is told to expect. Vosk makes a bigram of these sentences, so repeats are weights."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from voice_games.language.expectation import Expectation, Phrases
from voice_games.language.lexicon import Lexicon

ANSWERS = 2400
MOST = 600
TALK = 4
STOP = 150
PLURAL = 2
THING = 8
ASIDE = 12  # a barred answer, a follow-up or a subject
COMMAND = 12  # a command's first wording
WORDING = 4
FRAME = 2


@lru_cache(maxsize=4096)
def _spelled(phrase: str) -> str:
    return " ".join(Lexicon.load().spoken(phrase))


def sentences(expectation: Expectation, knows: Callable[[str], bool]) -> tuple[str, ...]:
    """Every answer is weighted alike. Phrases with a word outside the vocabulary are left out."""
    lexicon = Lexicon.load()
    weights: dict[str, int] = {}

    def add(phrases: Iterable[str], weight: int) -> None:
        for phrase in map(_spelled, phrases):
            weights[phrase] = max(weight, weights.get(phrase, 0))

    def add_names(table: Phrases, first: int, rest: int) -> None:
        add(table, first)
        for phrases in table.values():
            plurals = {lexicon.plural(phrase) for phrase in phrases} - set(phrases[:1])
            add(phrases, PLURAL)
            add((phrase for phrase in phrases if phrase not in plurals), rest)

    def frame(kind: str, names: Iterable[str]) -> None:
        add((each.replace("*", name) for name in names for each in lexicon.frames[kind]), FRAME)

    each = min(max(ANSWERS // max(len(expectation.answers), 1), 60), MOST)
    add_names(expectation.answers, each, each // 6)
    for aside in (expectation.barred, expectation.follow_ups, expectation.subjects):
        add_names(aside, ASIDE, PLURAL)
    frame("answer", (name for name in expectation.answers if name not in lexicon.answers))
    frame("follow_up", expectation.follow_ups)
    frame("barred", expectation.barred)
    for command in expectation.commands:
        phrases = lexicon.commands[command]
        add(phrases[:1], STOP if command == "stop" else COMMAND)
        add(phrases, WORDING)
        if command in lexicon.frames:
            frame(command, expectation.subjects)
    if expectation.ordered:
        for phrases in lexicon.ordinals.values():
            add(phrases, ASIDE)
            frame("barred", phrases)
    for phrases in lexicon.roles.values():
        add(phrases, 1)
    add(lexicon.frames["alone"], ASIDE)
    add(lexicon.decoys, 1)
    add(lexicon.frames["talk"], TALK)
    add(lexicon.things, THING)
    known = {word for word in {word for phrase in weights for word in phrase.split()} if knows(word)}
    return tuple(
        phrase
        for phrase, weight in weights.items()
        if phrase and known.issuperset(phrase.split())
        for _ in range(weight)
    )
