"""What must hold for any game. A new one is found, and tested here, unasked."""

import json
import random
import re
from dataclasses import fields, replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.table import NAMES, RULE_SETS, SEATINGS, Reply, Table
from voice_games.games.catalogue import all_games
from voice_games.games.protocol import State
from voice_games.host import effects, snapshot
from voice_games.host.match import book_of
from voice_games.language.books import load_book
from voice_games.language.lexicon import Lexicon
from voice_games.voice import sounds

QUESTIONS = (
    "who's winning",
    "where am i",
    "what's showing",
    "the whole board",
    "whose turn is it",
    "help",
    "rules",
)
BOOKS = {"host": load_book("host")} | {name: book_of(game) for name, game in all_games().items()}


def wordings(book):
    entries = [*book.say.values(), *book.ask.values()]
    return [text for entry in entries for texts in entry.values() for text in texts]


@pytest.mark.parametrize(("game", "variant", "count"), SEATINGS)
def test_a_game_ends_and_every_offered_choice_is_taken(game, variant, count):
    for seed in range(3):
        everything = Table(game, variant, NAMES[:count], seed).play(seed=seed).all
        assert {heard["outcome"] for heard in everything.of("heard")} == {"accepted"}
        (end,) = everything.of("end")
        assert set(end["winners"]) <= {*NAMES[:count], "Buddy"}
        assert (
            end["winners"] in (list(NAMES[:count]), []) if variant == "together" else len(end["winners"]) == 1
        )
        assert not re.search(r"[{}<>_?]{2}|[{}<>_]| [,.]|  ", everything.text)


@pytest.mark.parametrize(("game", "variant", "count"), SEATINGS)
def test_questions_and_barred_moves_get_a_reply_and_change_nothing(game, variant, count):
    table, chance = Table(game, variant, NAMES[:count]), random.Random(count)
    while not table.all.of("end"):
        ask, state = table.ask, table.match.state
        barred = [option for option in table.match.question.barred if option not in ask["choices"]]
        reply = table.say(chance.choice([*QUESTIONS, *barred]))
        assert len(reply.of("say")) >= 2
        assert (table.match.state, reply.of("ask")) == (state, [ask])
        table.say(table.buried_picture if ask["kind"] == "guess" else chance.choice(ask["choices"]))


@pytest.mark.parametrize(("game", "variant", "count"), SEATINGS)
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


def shuffled(secret, chance):
    """The same hidden things, lying in other places."""
    changes = {}
    for field in fields(secret):
        value = getattr(secret, field.name)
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


@pytest.mark.parametrize(("game", "variant"), RULE_SETS)
@settings(max_examples=25)
@given(
    seed=st.integers(0, 999),
    moves=st.integers(0, 24),
    count=st.integers(1, 3),
    chance=st.randoms(use_true_random=False),
    words=st.lists(
        st.sampled_from(["{0}", "{1}", "{5}", "blah", "yes", "no", "hint", *QUESTIONS]),
        min_size=4,
        max_size=12,
    ),
)
def test_nothing_said_or_listened_for_depends_on_the_secret(game, variant, seed, moves, count, chance, words):
    table = Table(game, variant, NAMES[:count], seed)
    saved = table.saved
    for _ in range(moves):
        if table.say(chance.choice(table.ask["choices"])).of("end"):
            break
        saved = table.saved
    true = snapshot.from_data(saved)
    true.match.state = State(true.match.public, shuffled(true.match.state.secret, chance))
    first, second = Table.resumed(saved), Table.resumed(snapshot.to_data(true))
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


@pytest.mark.parametrize(("game", "variant", "count"), SEATINGS)
def test_nine_times_in_ten_there_are_at_most_35_words_between_questions(game, variant, count):
    games = (Table(game, variant, NAMES[:count], seed).play(seed=seed).all for seed in range(6))
    counts = [count for everything in games for count in words_between_questions(everything)]
    assert sum(count <= 35 for count in counts) >= 0.9 * len(counts)


@pytest.mark.parametrize(("game", "variant"), RULE_SETS)
def test_the_question_comes_last_and_never_in_the_same_words_twice_running(game, variant):
    everything = Table(game, variant, ["Mia"]).play().all
    rolls = [Reply(everything[:at]).of("say")[-1]["text"] for at, event in enumerate(everything)
             if event["event"] == "ask" and event["kind"] in ("roll", "bowl")]  # fmt: skip
    assert all(text != following for text, following in pairwise(rolls))
    for entry in BOOKS[game].ask.values():
        assert all(text.endswith("?") for text in entry["usual"] if "?" in text)


@pytest.mark.parametrize("name", all_games())
def test_a_game_replaces_only_those_of_the_hosts_lines_that_are_meant_for_it(name):
    shared = {key.partition("-")[0] for key in BOOKS[name].say.keys() & BOOKS["host"].say.keys()}
    assert shared <= {"rolled", "echo", "chose", "picked", "only", "digging", "standings", "won"}


@pytest.mark.parametrize("name", BOOKS)
def test_every_line_is_kind_and_every_sound_exists(name):
    for text in wordings(BOOKS[name]):
        assert not re.search(r"\b(wrong|invalid|error|lose[rs]?)\b", text.lower())
        assert set(re.findall(r"\((\w+)\)", text)) <= set(sounds.NAMES)


@pytest.mark.parametrize(("game", "variant"), RULE_SETS)
def test_the_recogniser_knows_every_word_listened_for(recogniser, game, variant):
    count = len(all_games()[game].variant(variant).pieces)
    table = Table(None, players=())
    for words in (game, variant, str(count)):
        table.say(words)
    table.play()
    lexicon, phrases = Lexicon.load(), set()
    for effect in table.effects:
        if isinstance(effect, effects.Listen):
            heard = effect.expectation
            for group in (heard.answers, heard.barred, heard.follow_ups, heard.subjects):
                phrases.update(group)
    phrases.update(
        other for book in (BOOKS[game], BOOKS["host"]) for others in book.words.values() for other in others
    )
    assert {
        word for phrase in phrases for word in lexicon.spoken(phrase) if not recogniser.knows(word)
    } == set()
