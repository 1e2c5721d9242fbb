"""What must hold for any game's prompts."""

import re
from collections import Counter

import pytest

from tests.games.playouts import entry_for, positions, worded
from tests.support.table import LANGUAGE, NAMES, RULE_SETS, Board, Table, book_of
from voice_games.games.catalogue import all_games
from voice_games.games.dice import COLOURS
from voice_games.games.questions import NO, YES, Style, fact
from voice_games.voice import sounds

BOOKS = {"host": LANGUAGE.host} | {name: book_of(game) for name, game in all_games().items()}
OCCASIONS = {
    "usual",
    "first",
    "brief",
    "calm",
    "calm-first",
    "watched",
    "companion",
    "again",
    "offered",
    "offered-brief",
}
each_rule_set = pytest.mark.parametrize(("game", "variant"), RULE_SETS)


def texts(entries):
    return [text for entry in entries.values() for wordings in entry.values() for text in wordings]


def everything_told(game, variant):
    """A board, and one of each fact and question that a few games on it give."""
    told = {}
    for seed in range(12):
        board = Board(game, variant, 2 + seed % 2, seed)
        board.set(help_levels={board.players[0]: "little"})
        for news in positions(board, seed):
            question = board.question
            facts = (*news, *question.barred.values(), *board.game.help_for_little(board.state))
            told |= {("say", each.key): each for each in facts} | {("ask", question.cue.key): question.cue}
            chose = fact(f"chose-{question.cue.kind}", **question.cue.about, answer=question.choices[0])
            told["say", chose.key] = chose
        told |= {("say", each.key): each for each in board.last}
    return board, told


@each_rule_set
def test_every_wording_of_every_line_can_be_filled_in(game, variant):
    board, told = everything_told(game, variant)
    for (section, key), each in told.items():
        for wording in texts({key: entry_for(board, section, key)}):
            assert not re.search(r"[{}<>_()]| [,.]|  ", worded(board, wording, each)), wording


@each_rule_set
def test_nothing_is_frightening_at_bedtime(game, variant):
    board, told = everything_told(game, variant)
    keys = {*told, ("say", f"intro-{variant}"), ("say", f"rules-{variant}")}
    for section, key in keys:
        entry = entry_for(board, section, key)
        calm = ("calm", "calm-first") if "calm" in entry else ("usual", "first", "brief", "calm-first")
        for wording in (text for occasion in (*calm, "watched") for text in entry.get(occasion, ())):
            assert not re.search(
                r"creep|hungry|snack\.|quick|against|safe|\((noise|fanfare|bump)", wording.lower()
            )


@pytest.mark.parametrize("name", BOOKS)
def test_every_line_is_kind_and_every_sound_exists(name):
    for text in texts(BOOKS[name].say) + texts(BOOKS[name].ask):
        assert not re.search(r"\b(wrong|invalid|error|lose[rs]?)\b", text.lower())
        named = {sound for sound in re.findall(r"\((\w+)\)", text) if not sound.startswith("theme_")}
        assert named <= {*sounds.NAMES, "buddy", "host"}


@pytest.mark.parametrize("name", all_games())
def test_each_wording_is_for_an_occasion_that_comes_and_only_the_companion_has_its_voice(name):
    for entry in (*BOOKS[name].say.values(), *BOOKS[name].ask.values()):
        assert "usual" in entry and set(entry) <= OCCASIONS
        assert not any(
            "(buddy)" in text for occasion in set(entry) - {"companion"} for text in entry[occasion]
        )


@pytest.mark.parametrize("name", all_games())
def test_a_noise_follows_its_name_and_is_never_part_of_a_question(name):
    assert not any("(" in text for text in texts(BOOKS[name].ask))
    for text in texts(BOOKS[name].say):
        for noise in re.finditer(r"\(noise:\{(\w+)\}\)", text):
            assert f"{{{noise[1]}" in text[: noise.start()]


@pytest.mark.parametrize(("game", "variant"), [way for way in RULE_SETS if BOOKS[way[0]].explained])
def test_every_word_on_offer_is_explained_in_a_breath(game, variant):
    book, board = BOOKS[game], Board(game, variant)
    words = {game, variant, *board.game.variant(variant).pieces, *board.game.things_in_sight(board.public)}
    for _ in positions(board):
        words |= {*board.question.choices, *board.game.things_won(board.public, board.public.player)}
    # A picture is explained by its clue, and a whole question is no word.
    words -= {picture.name for picture in board.game.pictures(board.public) if game in ("animal", "market")}
    words = {word for word in words if game != "animal" or " " not in word}
    assert words - {YES, NO} - set(book.explained) == set()
    for word in book.explained:
        assert len(book.say[f"meaning-{word}"]["usual"][0].split()) <= 22, word


@each_rule_set
def test_no_long_sentence_wears_thin_in_a_game(game, variant):
    """Half an hour holds a rule set twice at most."""
    table = Table(game, variant, NAMES[:2], seed=3).play()
    table.say("yes")
    sentences = re.split(r"(?<=[.!?]) ", table.play().all.text)
    sentence, count = Counter(text for text in sentences if len(text.split()) >= 5).most_common(1)[0]
    assert count <= 8, sentence


def needed(cue):
    """The colours worth listening for: Bird's next one, Flower's last two, and the one that wins Castle."""
    if "wanted" in cue.about:
        return {cue.about["wanted"]}
    return {"green"} if cue.key == "roll-close" else set() if cue.key == "roll" else set(cue.about["needs"])


@pytest.mark.parametrize(
    ("game", "variant"), [way for way in RULE_SETS if way[0] in ("bird", "flower", "castle")]
)
def test_a_dice_game_names_only_a_colour_that_is_needed_and_asks_for_nothing_but_the_roll(game, variant):
    board = Board(game, variant)
    for _ in positions(board):
        cue = board.question.cue
        if board.question.style is Style.ROLL:
            entry = entry_for(board, "ask", cue.key)
            for occasion in set(entry) - {"again"}:
                for text in (worded(board, wording, cue) for wording in entry[occasion]):
                    named = {colour for colour in COLOURS if colour in re.findall(r"\w+", text.lower())}
                    assert named == needed(cue) and "?" not in text
