"""What must hold for any game. A new one is found, and tested here, unasked."""

import json
import random
import re
from dataclasses import fields, replace
from functools import cache
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.table import (
    LANGUAGE,
    NAMES,
    RULE_SETS,
    SEATINGS,
    Board,
    Reply,
    Table,
    book_of,
    seatable,
    snapshot,
)
from voice_games.games.catalogue import all_games, find_game
from voice_games.games.levels import LEVELS
from voice_games.games.protocol import State, level_of
from voice_games.host import effects

QUESTIONS = (
    "who's winning",
    "where am i",
    "what's showing",
    "the whole board",
    "whose turn is it",
    "help",
    "rules",
)
GLANCES = ("where's the ball", "which ones have we tried", "where are my bones", "what's ahead of me")
BOOKS = {"host": LANGUAGE.host} | {name: book_of(game) for name, game in all_games().items()}


def seats(game, variant):
    return len(find_game(game).variant(variant).pieces)


# Alone, and with every seat taken. test_rules_contract.py plays every number between.
EXTREMES = [(game, variant, count) for game, variant, count in SEATINGS if count in (1, seats(game, variant))]


@cache
def played(game, variant, count):
    return Table(game, variant, NAMES[:count], seed=count).play(seed=count).all


@pytest.mark.parametrize(("game", "variant", "count"), SEATINGS)
def test_a_game_ends_and_every_offered_choice_is_taken(game, variant, count):
    everything = played(game, variant, count)
    assert {heard["outcome"] for heard in everything.of("heard")} == {"accepted"}
    (end,) = everything.of("end")
    assert set(end["winners"]) <= {*NAMES[:count], "Buddy"}
    way = find_game(game).variant(variant)
    team = [*NAMES[:count], *["Buddy"] * (way.needs_two and count == 1)]
    assert end["winners"] in (team, []) if way.together else len(end["winners"]) == 1
    assert not re.search(r"[{}<>_?]{2}|[{}<>_]| [,.]|  ", everything.text)


@pytest.mark.parametrize(("game", "variant", "count"), EXTREMES)
def test_questions_and_barred_moves_get_a_reply_and_change_nothing(game, variant, count):
    table, chance = Table(game, variant, NAMES[:count]), random.Random(count)
    for _ in range(20):
        ask, state = table.ask, table.match.state
        barred = [option for option in table.match.question.barred if option not in ask["choices"]]
        reply = table.say(chance.choice([*QUESTIONS, *barred]))
        assert len(reply.of("say")) >= 2
        assert (table.match.state, reply.of("ask")) == (state, [ask])
        if table.say(chance.choice(table.match.question.likely or ask["choices"])).of("end"):
            break


@pytest.mark.parametrize(("game", "variant", "count"), EXTREMES)
def test_a_game_saved_at_any_question_goes_on_the_same(game, variant, count):
    table, chance = Table(game, variant, NAMES[:count], seed=count), random.Random(count)
    for _ in range(25):
        again = Table.resumed(json.loads(json.dumps(table.saved)))
        assert again.ask == table.ask
        assert not again.all.facts("rolled") + again.all.facts("collected")
        answer = chance.choice(table.ask["choices"])
        reply = table.say(answer)
        assert again.say(answer).facts() == reply.facts()
        if reply.of("end"):
            break
        assert again.match.state == table.match.state


def shuffled(secret, other_deal, chance):
    """The same hidden things, lying in other places. A lone thing is swapped for that of another deal."""
    changes = {}
    for field in fields(secret):
        value = getattr(secret, field.name)
        if not isinstance(value, dict | tuple):
            changes[field.name] = getattr(other_deal, field.name)
            continue
        things = list(value.values() if isinstance(value, dict) else value)
        chance.shuffle(things)
        changes[field.name] = (
            dict(zip(value, things, strict=True)) if isinstance(value, dict) else tuple(things)
        )
    return replace(secret, **changes)


def until_a_reveal(table, words):
    """Every effect but saves, step by step, up to the step at which the game gives something out."""
    reveals, seen = table.match.game.reveals, []
    table.instant = False
    for text in words:
        for step in (lambda text=text: table.say(text.format(*table.ask["choices"] * 9)), table.speak,
                     lambda: table.wait(1), table.speak):  # fmt: skip
            before = len(table.effects)
            told = step().facts()
            if any("-".join(filter(None, (fact["kind"], fact.get("case")))) in reveals for fact in told):
                return seen
            seen += [effect for effect in table.effects[before:] if not isinstance(effect, effects.Save)]
    return seen


@pytest.mark.parametrize(
    ("game", "variant"), [way for way in RULE_SETS if fields(find_game(way[0]).secret_type)]
)
@settings(max_examples=25)
@given(
    seed=st.integers(0, 999),
    moves=st.integers(0, 24),
    count=st.integers(1, 3),
    latecomer=st.booleans(),
    level=st.sampled_from(LEVELS),
    chance=st.randoms(use_true_random=False),
    words=st.lists(
        st.sampled_from(["{0}", "{1}", "{5}", "blah", "yes", "no", "hint", *QUESTIONS, *GLANCES]),
        min_size=4,
        max_size=12,
    ),
)
def test_nothing_said_or_listened_for_depends_on_the_secret(
    game, variant, seed, moves, count, latecomer, level, chance, words
):
    table = Table(game, variant, seatable(game, variant, count), seed, levels={"Mia": level})
    if latecomer:
        table.say("Zoe wants to play")
    saved = table.saved
    for _ in range(moves):
        if table.say(chance.choice(table.ask["choices"])).of("end"):
            break
        saved = table.saved
    true = snapshot.from_data(saved)
    other_deal = Board(game, variant, len(true.match.seats), seed + 1).secret
    true.match.state = State(true.match.public, shuffled(true.match.state.secret, other_deal, chance))
    first, second = Table.resumed(saved), Table.resumed(snapshot.to_data(true))
    if first.all.facts("hint"):  # a little player's clue, which is given out on purpose
        assert level_of(first.match.public) == "little"
        return
    assert first.events == second.events
    assert until_a_reveal(first, words) == until_a_reveal(second, words)


def words_between_questions(everything):
    counts, words = [], 0
    for event in everything:
        if event["event"] == "say":
            words += len(event["text"].split())
        elif event["event"] == "ask":
            counts.append(words)
            words = 0
    return counts


@pytest.mark.parametrize(("game", "variant"), RULE_SETS)
def test_nine_times_in_ten_there_are_at_most_35_words_between_questions(game, variant):
    games = (played(game, variant, count + 1) for count in range(seats(game, variant)))
    counts = [count for everything in games for count in words_between_questions(everything)]
    assert sum(count <= 35 for count in counts) >= 0.9 * len(counts)


@pytest.mark.parametrize(("game", "variant"), RULE_SETS)
def test_the_question_comes_last_and_never_in_the_same_words_twice_running(game, variant):
    everything = played(game, variant, 1)
    rolls = [Reply(everything[:at]).of("say")[-1]["text"] for at, event in enumerate(everything)
             if event["event"] == "ask" and event["kind"] in ("roll", "bowl")]  # fmt: skip
    assert all(text != following for text, following in pairwise(rolls))
    for entry in BOOKS[game].ask.values():
        assert all(text.endswith("?") for text in entry["usual"] if "?" in text)


@pytest.mark.parametrize("name", all_games())
def test_a_game_replaces_only_those_of_the_hosts_lines_that_are_meant_for_it(name):
    shared = {key.partition("-")[0] for key in BOOKS[name].say.keys() & BOOKS["host"].say.keys()}
    assert shared <= {"rolled", "echo", "chose", "picked", "only", "digging", "standings", "won"}


@pytest.mark.parametrize(("game", "variant"), RULE_SETS)
def test_the_recogniser_knows_every_word_listened_for(recogniser, game, variant):
    table = Table(game, variant, players=())
    table.say(str(seats(game, variant)))
    table.play()
    lexicon, phrases = LANGUAGE.lexicon, set()
    for effect in table.effects:
        if isinstance(effect, effects.Listen):
            heard = effect.expectation
            for group in (heard.answers, heard.barred, heard.follow_ups, heard.subjects):
                phrases.update(group)
    phrases.update(
        (game, variant, *BOOKS[game].explained, *find_game(game).things_in_sight(Board(game, variant).public))
    )
    phrases.update(
        other for book in (BOOKS[game], BOOKS["host"]) for others in book.words.values() for other in others
    )
    assert {
        word for phrase in phrases for word in lexicon.spoken(phrase) if not recogniser.knows(word)
    } == set()
