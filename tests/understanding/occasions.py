"""What a host listens for on each kind of occasion, built without one."""

from dataclasses import replace

from voice_games.understanding.expectation import Expectation
from voice_games.understanding.language import Language

LANGUAGE = Language.load()
LEXICON = LANGUAGE.lexicon
PICTURES = (
    *("ball", "banana", "elephant", "monkey", "butterfly", "dinosaur", "fish", "cake", "spoon", "pizza"),
    *("umbrella", "rabbit", "spider", "strawberry", "toothbrush", "pig", "drum", "chicken", "giraffe"),
    *("crocodile", "tractor", "lion", "snowman", "kangaroo"),
)
PLACES = ("pond", "tree", "sandpit", "bucket", "doghouse", "swing", "flowers", "wagon", "bushes")
GAMES = ("dog", "bird", "flower", "castle", "bones")
PIECES = ("poodle", "terrier", "beagle")
PLAYERS = {"poodle": ("poodle", "Mia"), "terrier": ("terrier", "Sam"), "beagle": ("beagle", "Leo")}
NUMBERS = ("one", "two", "three", "four", "five", "six")
_SLOTS = {
    **dict.fromkeys(("leave", "where_am_i"), PIECES),
    **dict.fromkeys(("colour_of", "where_is"), (*PLACES, *PICTURES, *PIECES)),
    "under": PLACES,
    "play": GAMES,
    "wake": GAMES,
    "variant": ("race", "sharing"),
    "pack": ("animals", "food"),
    "describes": ("animal", "toy"),
    "explain": (*PLACES, *PICTURES, *PIECES, *GAMES, "buried", "riddle"),
}


def offer(*answers):
    others = {game: (f"{game} game",) for game in GAMES} | {"more": ("no", "something else")}
    return {answer: LEXICON.phrases(answer, tuple(others.get(answer, ()))) for answer in answers}


def at(occasion, *offered, **fields):
    subjects = offer(*dict.fromkeys(subject for row in _SLOTS.values() for subject in row)) | PLAYERS
    usual = Expectation(
        offer(*offered),
        LEXICON.commands_for(occasion),
        subjects=subjects,
        slots=_SLOTS,
        players=PLAYERS,
        occasion=occasion,
    )
    return replace(usual, **fields)


OCCASIONS = {
    "roll": at("roll", "roll", stakes="free"),
    "place": at("place", "pond", "wagon", barred=offer("tree"), follow_ups=offer(*PICTURES), ordered=True),
    "name": at("name", "ball", stakes="free"),
    "guess": at("guess", *PICTURES, stakes="costly"),
    "replay": at("replay", "yes", "no", *GAMES),
    "riddle": at("riddle", "frog", "boat", "horse", stakes="free"),
    "title": at("title", "king", "queen", ordered=True),
    "bowl": at("bowl", *PLACES),
    "gift": at("gift", "yes", "no"),
    "confirm": at("confirm", "yes", "no", *PICTURES),
    "game": at("game", *GAMES, "more"),
    "variant": at("variant", "race", "together", ordered=True),
    "count": at("count", *NUMBERS[:4], barred=offer(*NUMBERS[4:]), names=True, players={}),
    "piece": at("piece", *PIECES, ordered=True, names=True, players={}),
    "starter": replace(at("starter", ordered=True), answers=PLAYERS),
    "who": replace(at("who", ordered=True), answers=PLAYERS),
    "question": at("question"),
    "paused": at("paused"),
    "asleep": at("asleep"),
    "just-stopped": at("just-stopped"),
}
