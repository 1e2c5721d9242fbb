"""Animal's rules, its facts about animals, and the ways in which children ask."""

import random
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.games.playouts import said
from tests.support.table import LANGUAGE, NAMES, Board, Table
from voice_games.games.animal_facts import UNANSWERABLE, zoo
from voice_games.games.protocol import Public, State
from voice_games.understanding.matcher import match

ZOO = zoo()
WRITTEN = [trait for trait in ZOO.traits.values() if not trait.animal and " as " not in trait.question]
WRITTEN = [trait for trait in WRITTEN if " than " not in trait.question or not trait.rare]
DULL = ("is it purple", "is it a fly", "has it got antlers", "does it eat cheese", "does it go tweet")
DULL += ("is it an amphibian", "can it trumpet", "does it live in a cave")  # none tells a cow from a horse


def hiding(animal, players=NAMES[:2], **options):
    table = Table("animal", "guess", players, **options)
    table.match.state = State(table.match.public, type(table.match.state.secret)(animal))
    return table


@pytest.fixture(scope="module")
def listening():
    return Table("animal").expectation


def truth(cue, animal):
    if cue.kind == "animal":
        return "yes" if cue.about["animal"] == animal else "no"
    return ZOO.traits[cue.about["question"]].of(animal)


def questions_to_find(animal, seed, slip_at=None):
    board, asked = Board("animal", "think", 1, seed), 0
    board.answer("ready")
    while board.question.cue.kind != "what":
        reply = truth(board.question.cue, animal)
        if asked == slip_at:
            reply = "yes" if reply == "no" else "no"
        asked += 1
        if found := [told for told in board.answer(reply) if told.kind == "found"]:
            return asked if found[0].about["animal"] == animal else None
    return None


# The animals


def test_there_are_enough_animals_and_any_two_differ_plainly_in_two_traits():
    assert len(ZOO.animals) >= 48 and len(ZOO.best_known) == 20 and len(ZOO.plain_traits) >= 30
    for trait in WRITTEN:
        assert trait.yes | trait.sometimes | trait.arguable <= set(ZOO.animals), trait.question
        assert all(trait.told(trait.of(animal)) for animal in ZOO.animals), trait.question
    for one, other in combinations(ZOO.animals, 2):
        plain = [trait for trait in ZOO.plain_traits if {trait.of(one), trait.of(other)} == {"yes", "no"}]
        assert len(plain) >= 2, (one, other)


@pytest.mark.parametrize(
    ("one", "rules_out"),
    [
        ("has it got legs", "has it got no legs"),
        ("has it got a tail", "has it got no tail"),
        ("has it got four legs", "has it got two legs"),
        ("has it got feathers", "has it got fur"),
        ("is it big", "is it small"),
        ("is it fast", "is it slow"),
        ("does it eat meat", "does it eat only plants"),
        ("is it bigger than you", "is it smaller than you"),
    ],
)
def test_no_animal_has_two_traits_that_contradict(one, rules_out):
    traits = ZOO.traits[one], ZOO.traits[rules_out]
    assert [each for each in ZOO.animals if all(trait.of(each) == "yes" for trait in traits)] == []


@pytest.mark.parametrize(
    ("animal", "question", "yes"),
    [
        ("penguin", "Has it got wings?", True),
        ("penguin", "can it fly", False),
        ("bat", "is it a bird", False),
        ("whale", "is it a fish", False),
        ("shark", "is it a fish", True),
        ("spider", "is it an insect", False),
        ("cow", "does it go moo", True),
        ("cow", "has it got horns", None),
        ("dog", "is it bigger than me", None),
        ("dog", "is it bigger than a dog", False),
        ("elephant", "is it bigger than our car", True),
        ("cat", "is it smaller than a mouse", False),
        ("snake", "does it have no legs", True),
    ],
)
def test_the_host_answers_truly(animal, question, yes):
    (answered,) = hiding(animal).say(question).facts("answered")
    assert answered["yes"] is yes


@pytest.mark.parametrize("question", ZOO.open)
def test_a_question_such_as_what_colour_gets_something_that_is_so(question):
    for animal in ZOO.animals:
        assert Board("animal").hide(animal=animal).answer(question)[0].about["yes"] is not False, animal


def test_every_question_that_the_host_puts_or_says_back_is_understood_as_itself(listening):
    for text in (*(trait.question for trait in WRITTEN), *ZOO.open):
        assert match(f"Um, {text}?", listening, LANGUAGE).answer == text
    for picture in ZOO.pictures:
        for name in (picture.name, *picture.other_names):
            assert match(f"I think it's a {name}", listening, LANGUAGE).answer == picture.name


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("does your animal have any wings", "has it got wings"),
        ("is it a teeny tiny one", "is it tiny"),
        ("would I see it on a farm", "does it live on a farm"),
        ("is its neck long", "has it got a long neck"),
        ("does it hop like a bunny", "does it hop"),
        ("doesn't it have a tail", "has it got a tail"),
        ("is it bigger than dogs", "is it bigger than a dog"),
        ("is it big, no wait, is it small", "is it small"),
        ("does it eat fish", "does it eat fish"),
        ("has it got a great big trunk at the front", "has it got a trunk"),
        ("what noise does it do", "what noise does it make"),
        ("how many legs", "how many legs has it got"),
        ("wings", "has it got wings"),
        ("are they bunnies", "rabbit"),
        ("is it a baby elephant", "elephant"),
        ("is it a cow, no, a pig", "pig"),
        ("is it a sea lion", "sea lion"),
        ("does it chase cats", UNANSWERABLE),
        ("does it have blue eyes", UNANSWERABLE),
        ("is it scared of water", UNANSWERABLE),
        ("how fast can it run", UNANSWERABLE),
        ("is it hungry", UNANSWERABLE),
        ("is it my turn", "whose_turn"),
        ("it's too fast", "slower"),
        ("quiet", "pause"),
        ("I can't do it", "too_hard"),
        ("not a cow", None),
        ("does it have a", None),
        ("is it big and grey", None),
    ],
)
def test_a_childs_words_are_never_taken_for_another_question(listening, words, meant):
    assert match(words, listening, LANGUAGE).answer == meant


# Both ways round


@pytest.mark.parametrize("variant", ["guess", "think"])
def test_players_take_turns_over_three_animals_with_no_die_and_nobody_asked_to_start(variant):
    table = Table("animal", variant, players=(), family=NAMES[:3]).play()
    asks = table.all.of("ask")
    turns = [ask["player"] for ask in asks if ask["kind"] in ("question", "ready")]
    assert turns == [NAMES[at % 3] for at in range(len(turns))] and len(turns) >= 3
    assert len(table.all.facts("found") + table.all.facts("stumped")) == 3
    assert not table.all.facts("rolled") and "starter" not in {ask["kind"] for ask in asks}


def test_no_animal_comes_twice_in_an_evening_even_after_a_game_that_was_left():
    table = Table("animal", "guess", ["Mia"])
    for words in ("I give up", "new game", "yes", "animal", "guess", *(["I give up"] * 3 + ["yes"]) * 15):
        table.say(words)
    found = [told["animal"] for told in table.all.facts("found")]
    assert len(found) == len(set(found)) == 46


def test_a_little_player_gets_the_best_known_twenty_and_all_of_them_before_any_comes_again():
    game, heard = Board("animal").game, ()
    for seed in range(9):
        board = Board("animal", seed=seed)
        levels = {"detective": "little"}
        table = Public(variant="guess", players=board.players, help_levels=levels, riddles_heard=heard)
        board.state, _ = game.start(table, (), board.dice)
        for _ in range(3):
            (found, *_) = board.answer("we give up")
            assert found.about["animal"] not in (heard if len(heard) < 20 else heard[5:])
            heard = board.public.riddles_heard
    assert sorted(heard) == sorted(ZOO.best_known)


# The host thinks of one


def test_the_question_is_said_back_and_a_name_finds_the_animal():
    table = hiding("duck")
    assert table.say("does it have wings").text.startswith("Has it got wings? Yes")
    assert "What colour is it? It comes in different colours." in table.say("what colour is he").text
    assert table.say("a duckling").facts("found")[0]["animal"] == "duck"


@pytest.mark.parametrize("stuck", ["does it like pizza", "I don't know", "is it a banana", None])
def test_a_player_who_is_stuck_loses_nothing_and_is_offered_two_questions(stuck):
    table = hiding("duck")
    ask, state = table.ask, table.match.state
    reply = table.say(stuck) if stuck else table.wait(8)
    assert (reply.of("ask"), table.match.state) == ([ask], state)
    assert len(ask["choices"]) == 2 and all(choice.lower() in reply.text.lower() for choice in ask["choices"])
    assert stuck in ("I don't know", None) or "can't" in reply.text
    assert table.say("the second one").facts("answered")[0]["text"].lower() == f"{ask['choices'][1]}?".lower()


@pytest.mark.parametrize("variant", ["guess", "think"])
def test_silence_is_never_an_answer_and_ends_in_sleep(variant):
    table = Table("animal", variant)
    table.say(table.ask["choices"][0])
    state = table.match.state
    table.wait(60)
    assert (table.host.state, table.match.state) == ("asleep", state)


def test_the_offers_come_from_the_answers_alone():
    cow, horse = hiding("cow"), hiding("horse")
    for question in ("does it live on a farm", "is it big", "does it eat grass"):
        assert cow.say(question).of("ask") == horse.say(question).of("ask")


@settings(max_examples=15)
@given(animal=st.sampled_from(ZOO.animals), seed=st.integers(0, 999))
def test_the_offers_lead_to_the_animal(animal, seed):
    board = Board("animal", seed=seed).hide(animal=animal)
    assert any(board.answer(board.question.choices[0])[0].key == "found-guessed" for _ in range(11))


def test_asking_what_it_is_gives_nothing_away():
    reply = hiding("duck").say("what is it?")
    assert "secret" in reply.text and "duck" not in str(reply)


def test_it_sums_up_on_request_and_after_every_fourth_answer():
    table = hiding("duck")
    replies = [table.say(words) for words in ("can it fly", "is it big", "can it swim", "has it got fur")]
    assert [len(reply.facts("summary")) for reply in replies] == [0, 0, 0, 1]
    for reply in (replies[-1], table.say("what do we know?")):
        assert "can fly, can swim, isn't big and hasn't got fur" in reply.text


def test_a_name_that_misses_gets_a_reason_only_from_what_is_known():
    table = hiding("swan")
    assert "reason" not in table.say("a pig").facts("missed")[0]
    table.say("can it fly")
    assert "a cow can't fly!" in table.say("is it a cow").text.lower()
    assert table.say("a goose").facts("missed")[0]["case"] == "near"


@pytest.mark.parametrize("animal", ["cow", "horse"])
def test_after_eight_questions_each_turn_brings_a_true_clue_and_then_the_animal(animal):
    board = Board("animal").hide(animal=animal)
    turns = [board.answer(DULL[at % len(DULL)]) for at in range(11)]
    assert [sum(told.kind == "hint" for told in facts) for facts in turns] == [0] * 7 + [1] * 4
    assert all(ZOO.traits[question].of(animal) == reply for question, reply in board.public.known)
    assert f"It's a {animal}!" in said(board, board.answer(DULL[0]))


def test_an_answer_cannot_be_unheard_but_undo_gives_the_turn_back():
    table = hiding("duck")
    table.say("can it fly")
    assert table.say("that's not what I said").of("ask")[0]["player"] == "Mia"
    assert table.match.public.known == (("can it fly", "yes"),)


# A player thinks of one


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 12))])
def test_with_true_answers_it_finds_every_animal_within_twelve(seed):
    assert [animal for animal in ZOO.animals if (questions_to_find(animal, seed) or 99) > 12] == []


@pytest.mark.parametrize("where", ["anywhere", "at the right guess"])
def test_with_one_answer_that_is_not_so_it_finds_nine_in_ten(where):
    chance, found = random.Random(0), 0
    for animal in ZOO.animals:
        asked = questions_to_find(animal, 0)
        slip_at = chance.randrange(asked) if where == "anywhere" else asked - 1
        found += questions_to_find(animal, 0, slip_at) is not None
    assert found >= 0.9 * len(ZOO.animals)


@pytest.mark.parametrize(
    ("words", "told"),
    [
        ("what's a walrus?", "can't explain"),
        ("what is a mammal", "drink milk"),
        ("what's a penguin", "waddles"),
        ("what can I ask?", "where it lives"),
    ],
)
def test_a_question_about_a_word_or_the_game_gets_a_reply_and_costs_nothing(words, told):
    table = hiding("duck")
    assert told in table.say(words).text and table.match.public.asked == 0


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        ("yes it does", "yes"),
        ("it can", "yes"),
        ("it hasn't", "no"),
        ("no, it has stripes", "no"),
        ("only sometimes", "sometimes"),
        ("a little bit", "sometimes"),
        ("I don't know", "not sure"),
    ],
)
def test_it_takes_yes_no_sometimes_and_i_dont_know_and_undo_takes_them_back(words, reply):
    table = Table("animal", "think")
    table.say("I've got one")
    ask = table.ask
    assert ask["text"] == table.all.of("say")[-1]["text"]
    assert table.say(words).of("ask")[0]["text"] != ask["text"]
    assert [each for _, each in table.match.public.known] == [reply]
    assert table.say("undo").of("ask") == [ask]


def test_it_waits_for_a_child_who_is_not_ready_or_who_blurts_it_out():
    table = Table("animal", "think")
    assert table.say("not yet").of("ask")[0]["kind"] == "ready"
    assert "don't tell me" in table.say("a cow").text and table.ask["kind"] == "ready"


@pytest.mark.parametrize(("words", "told"), [("it was a badger", "A badger!"), ("an axolotl", "new one")])
def test_after_fifteen_it_gives_up_and_asks_what_it_was(words, told):
    table = Table("animal", "think")
    table.say("ready")
    replies = [table.say("no") for _ in range(15)]
    asked = [ask.get("text") or ask["animal"] for ask in table.all.of("ask")[1:-1]]
    assert len(set(asked)) == 15
    assert replies[-1].facts("stumped") and "You win" in replies[-1].text and table.ask["kind"] == "what"
    assert told in table.say(words).text
    assert (table.ask["kind"], table.ask["player"]) == ("ready", "Sam")


def test_the_companion_passes_the_turn_of_a_thinker_who_has_left():
    table = Table("animal", "think")
    for words in ("ready", "yes", "Mia is not playing"):
        table.say(words)
    assert (table.ask["kind"], table.ask["player"], table.match.public.known) == ("ready", "Sam", ())


@pytest.mark.parametrize(
    "words", ["the animal game", "can we play the animal game", "the guessing game", "twenty questions"]
)
@pytest.mark.parametrize(("way", "kind"), [("I want to guess", "question"), ("guess my animal", "ready")])
def test_it_is_picked_from_the_menu_and_not_taken_for_the_animal_pictures(words, way, kind):
    table = Table(None, players=["Mia"])
    table.say(words)
    assert table.say(way).of("ask")[0]["kind"] == kind
    assert match("can we do the animal pictures", table.expectation, LANGUAGE).subject == "animals"
