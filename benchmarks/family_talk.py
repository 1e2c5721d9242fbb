"""Things that a family might say, typed to the host: how many get a fitting response.

    python -m benchmarks.family_talk [FILE ...] [--all]

Each file has a row for each line: the game, the kind of question, the words, and what should happen. The last
is one of the descriptions in FITTING. The lines and their descriptions are model-written.
"""

import argparse
import csv
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tests.support.table import LANGUAGE, Reply, Table
from tests.talk.stages import stage
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.matcher import match

OWN_LIST = Path(__file__).with_suffix(".tsv")


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    reply: Reply
    table: Table
    moved: bool  # the board changed

    @property
    def asked(self) -> str | None:
        return next((event["kind"] for event in reversed(self.reply.of("ask"))), None)

    @property
    def resting(self) -> bool:
        return self.table.host.state in ("paused", "asleep")


Test = Callable[[Result], object]


def told(*meanings: str, saying: str = ".") -> Test:
    """It was taken as one of these, got a reply and then a question, and made no move."""
    return lambda r: (
        r.verdict.answer in meanings and r.asked and not r.moved and re.search(saying, r.reply.text)
    )


def taken(*answers: str) -> Test:
    return lambda r: r.verdict.outcome == "accepted" and r.verdict.answer in answers and r.reply.text


def recorded(kind: str) -> Test:
    return lambda r: r.reply.facts(kind)


def asks(*kinds: str) -> Test:
    return lambda r: r.asked in kinds and not r.moved


def either(*tests: Test) -> Test:
    return lambda r: any(test(r) for test in tests)


def ignored(r: Result) -> bool:
    return not (r.reply.text or r.moved or r.resting)


def goodbye(r: Result) -> bool:
    return r.table.host.state == "asleep" and bool(r.reply.text)


def pauses(r: Result) -> bool:
    return r.table.host.state == "paused"


def goes_on(r: Result) -> bool:
    return bool(r.asked) and not r.resting


COMFORT = told(
    "lost", "sad", "cross", "cheating", "dislike", "hopeful", "discouraged", "unfair", "new_game", "hit"
)
BOARD = told(
    *(
        "colour_of",
        "where_is",
        "where_am_i",
        "last_move",
        "tried",
        "under",
        "who_winning",
        "who_last",
        "showing",
    ),
    "whose_turn",
)
NAME = either(taken("call_me", "i_am", "players_are", "wrong_name"), told("options", "help"))
FITTING: dict[tuple[str, ...], Test] = {
    ("roll",): recorded("rolled"),
    ("not roll; say whose turn it is", "not roll for Sam; say whose turn it is"): told("whose_turn"),
    (
        "ignore",
        "ignore: it is addressed to a named player",
        "ignore a phone call",
        "keep listening; not pause",
        "a key-only switch, so that an adult can talk",
    ): ignored,
    ("ignore or ask back; it cost the turn",): either(ignored, asks("confirm")),
    ("pause",): pauses,
    ("save and stop", "say goodnight back (it says nothing)"): goodbye,
    ("save and go quiet",): lambda r: r.table.host.state == "asleep",
    ("offer to stop, and say goodnight",): either(goodbye, asks("rest")),
    ("a short reply, then the question",): told(*LANGUAGE.remarks, "explain"),
    ("a kind reply",): told("scared", "fox", "lonely", "awake", "sad", "hungry", "hit"),
    ("comfort, or offer another game",): COMFORT,
    ("comfort, and offer a team game",): lambda r: COMFORT(r) and r.asked == "team",
    ("say how near the end is",): told("how_long"),
    ("wind the game up after that",): told("last_turn", "wind_up", "nearly_there"),
    ("hand Leo's seat over, as for \"Leo's asleep\"",): recorded("left"),
    ("skip Leo, not Sam",): told("skip", saying="Leo"),
    ("add a player, or say how to", "add Leo"): either(recorded("joined"), told("join")),
    ("give the seat back",): recorded("joined"),
    ("give Sam the seat back",): lambda r: not any(seat.companion for seat in r.table.match.seats),
    ("ask who said it before giving Sam's seat away",): asks("who", "confirm"),
    ("take the name", "take the name, or say how to"): NAME,
    ("take the name, or say what is on offer",): either(NAME, taken("poodle", "beagle", "husky", "terrier")),
    ("change the difficulty",): taken(
        "easier", "harder", "too_hard", "too_easy", "level_little", "level_middle", "level_big"
    ),
    ("change the players",): taken("new_players", "players_are"),
    ("answer", "answer from public facts", "describe the garden"): BOARD,
    ("a question; it spent Leo's turn and cannot be undone",): BOARD,
    ("repeat the last move", "repeat the last roll"): told("last_move"),
    ("give the distance or the road ahead",): told("how_long", "ahead", "who_last"),
    ("offer the animals pack",): told("pack"),
    ("offer together", "switch to together"): told("together"),
    ("slow down and repeat",): told("slower"),
    ("quieter",): told("quieter"),
    ("take it, or name the two places again",): either(told("options", "help"), recorded("shown")),
    (
        "explain; not a pick",
        "explain; not pick",
        "explain, without spending a clue",
        "describe it; not start it",
    ): told("explain", "rules"),
    ("give the rules",): told("rules"),
    ("go on at once",): lambda r: r.asked == "roll",
    ('say "there\'s no cat in this garden", or count a miss',): lambda r: (
        r.verdict.meaning == "miss" and not r.moved
    ),
    ("take as banana / dinosaur",): taken("banana", "dinosaur"),
    ("respond; narrow it down",): told("describes", "hint"),
    ('as "I don\'t know"',): taken("dont_know"),
    ("answer; keep a tally",): either(told("who_won", "games_won"), taken("yes")),
    ("let Leo start",): told("goes_first", saying="Leo"),
    ("open the menu",): asks("game"),
    ("let the others finish",): lambda r: r.asked == "roll",
    ("repeat, or give the next clue",): lambda r: r.asked == "riddle",
    ('"Princess Leo", not Queen',): lambda r: "Princess" in r.reply.text,
    ("accept, or ask again",): either(recorded("crowned"), asks("title")),
    ("no / yes",): taken("yes", "no"),
    ("suggest a game, or say it has none such",): lambda r: r.reply.text and r.asked,
    ("bird",): taken("bird"),
    ("one player",): taken("one"),
    ("two players",): lambda r: taken("two")(r) or len(r.verdict.names) == 2,
    ("three players",): lambda r: taken("three")(r) or len(r.verdict.names) == 3,
    ("an age; ask again",): asks("count"),
    ("pick somebody",): lambda r: r.asked == "roll",
    ("carry on", "wake"): goes_on,
    ("do so, or say it cannot",): taken("story", "lullaby", "song"),
    ("give the turn back",): lambda r: r.verdict.answer in ("not_me", "undo") and r.moved,
}


def staged(game: str, kind: str, words: str, wanted: str) -> Table:
    """The host as a row finds it, with whatever the row's notes say has just happened."""
    kind, note = kind.partition(" (")[0], f"{kind} {words}"
    if kind == "confirm":
        return Table(game, mode="access", answer_by="key" if "key-only" in wanted else "switch")
    if "wrong guess" in note:
        table = stage(game, "guess")
        table.say(table.wrong_picture)
        return table
    table = stage(game, kind)
    if wanted == "give the seat back":
        table.say("Leo's asleep")
    elif "last child" in note:
        table.say("Leo's asleep")
        table.say("Sam's asleep")
    elif earlier := re.search(r'after "(.*)"', note):
        table.say(earlier[1])
    return table


def hear(game: str, kind: str, words: str, wanted: str) -> Result:
    table = staged(game, kind, words, wanted)
    board = table.match.state if table.match else None
    verdict = match(words.partition(" (")[0], table.expectation, LANGUAGE)
    reply = table.hear(verdict)
    return Result(verdict, reply, table, moved=bool(board and table.match and table.match.state != board))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, default=[OWN_LIST])
    parser.add_argument("--all", action="store_true", help="print the fitting responses too")
    options = parser.parse_args()
    tests = {wanted: test for descriptions, test in FITTING.items() for wanted in descriptions}
    for file in options.files:
        with file.open(encoding="utf-8", newline="") as lines:
            _, *rows = csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
        fitting = 0
        for game, kind, words, wanted in rows:
            result = hear(game, kind, words, wanted)
            fitting += (fits := bool(tests[wanted](result)))
            if options.all or not fits:
                taken_as = result.verdict.answer or result.verdict.meaning
                print(f"{'fits' if fits else 'MISS'}  {kind}: {words} [{taken_as}] {result.reply.text}")
        print(f"{file.name}: {fitting} of {len(rows)} fitting ({100 * fitting / len(rows):.0f} %)")


if __name__ == "__main__":
    main()
