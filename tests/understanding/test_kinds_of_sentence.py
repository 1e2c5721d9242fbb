"""Family talk, typed: which kind of sentence each line is, and what it is about."""

import shutil
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.understanding.occasions import LANGUAGE, LEXICON, OCCASIONS, PICTURES, PLAYERS, at, offer
from voice_games.errors import Failure
from voice_games.understanding.language import Language
from voice_games.understanding.matcher import Matcher, match
from voice_games.understanding.patterns import Parser, examples, first_wording

MATCHERS = {occasion: Matcher(expectation, LANGUAGE) for occasion, expectation in OCCASIONS.items()}
SPEAKING = settings(derandomize=True, deadline=None, max_examples=150)


def told(text, expectation, language=LANGUAGE):
    """The verdict in short, with "?" before one that is asked back."""
    verdict = match(
        text, OCCASIONS.get(expectation) if isinstance(expectation, str) else expectation, language
    )
    parts = (verdict.answer or verdict.meaning, verdict.subject, *(name or "me" for name in verdict.names))
    return "?" * (verdict.outcome == "unsure") + " ".join(filter(None, parts))


def check(occasion, table):
    expected = {line.strip(): result for result, lines in table.items() for line in lines.split("|")}
    assert {line: told(line, occasion) for line in expected} == expected


def test_words_for_somebody_else_make_no_move_and_never_stop():
    check(
        "roll",
        {
            "chatter": "Sam, stop! | be quiet Leo | oh Mia stop it please | that's enough Sam | bye grandma"
            "| Leo will you stop"
            "| no, Leo"
            "| Leo hang on | hang on Mia | daddy, louder | yeah go ahead, that's fine",
            "whose_turn": "come on Sam, roll | Leo, throw the dice | she stole my go | hey it's my go",
            "stop": "stop | please stop now | Buddy, stop",
            "roll": "roll for Mia | Mia says roll | it's my turn",
        },
    )
    check(
        "guess",
        {
            "?fish": "dad, there's a fish | Leo you smell like a fish | look, a fish | does a fish swim"
            "| was the fish by the pond | is the fish a toy | can I have a fish | I need a fish",
            "fish": "Mia thinks it's the fish | is the fish there | what about the fish | I say fish",
        },
    )
    check("replay", {"chatter": "no, Sam!", "yes": "yes but Leo goes first"})
    check("replay", {"no": "no, I'm tired | I don't", "lost": "I don't like it when I lose"})


def test_some_things_count_whoever_they_are_said_to():
    check("roll", {"sick": "my tummy hurts, mummy", "wind_up 10": "ten more minutes, kids"})


def test_a_question_that_names_a_choice_is_never_a_move():
    check(
        "bowl",
        {
            "under pond": "what's in the pond | is the pond empty"
            "| was there a bone under the pond | why didn't anyone pick the pond",
            "explain wagon": "what is a wagon | what does wagon mean | tell me about the wagon",
            "colour_of tree": "which color is the tree | is the tree green",
            "tried": "have we looked in the bucket",
            "pond": "is it the pond | how about the pond | can I have the pond",
        },
    )
    check("game", {"explain castle": "what's the castle game like", "rules bones": "how do we play bones"})


def test_a_request_is_only_an_answer_where_that_is_on_offer():
    check("game", {"bird": "can we play the bird game | let's play bird", "castle": "the one with the king"})
    check("game", {"players_are Ava Tom": "Ava and Tom | we're Ava and Tom"})
    check("starter", {"beagle": "Leo goes first | can Leo start | number three", "you_choose": "no one"})
    check("roll", {"play bird": "can we play the bird game", "goes_first beagle": "can Leo start"})
    assert told("can we play the dog game", at("guess", "dog", "cat", stakes="costly")) == "play dog"


def test_pausing_and_going_on():
    check(
        "roll",
        {
            "pause": "shush | I have to take this call | someone's at the door | Sam needs the loo"
            "| give me a minute | Leo's gone to the toilet",
        },
    )
    check(
        "paused",
        {
            "carry_on": "we're ready now | okay let's play | let's play the dog game"
            "| I feel better | Sam's back",
            "chatter": "okay, bye | I'm sad about that | yes go on I'll call you back | I'm not ready",
        },
    )


def test_ending_and_winding_up():
    check(
        "roll",
        {
            "goodbye": "goodnight | that's all for today | time to go | we've had enough | see you tomorrow",
            "last_turn": "this is the last round | one more turn each then dinner",
            "wind_up 15": "15 more minutes | bedtime in fifteen minutes",
            "journey 30": "keep us busy for half an hour",
            "chatter": "we're not done with the washing | there is enough milk for today",
        },
    )


def test_feelings_and_small_talk():
    check(
        "roll",
        {
            "scared": "I'm really really frightened of the dark | it's too scary",
            "sick": "I think I am going to be sick | I don't feel very well",
            "lost": "oh no I lost again | it's not fair, Leo always wins",
            "tired": "I feel so sleepy now | I wanna go to bed",
            "robot": "are you a real person",
            "joke": "do you know any jokes",
            "awake": "I'm not tired",
        },
    )
    assert told("I'm not scared", "roll") != "scared"
    assert told("I'm scared of the spider", "guess") == "scared"
    assert told("pizza, I'm hungry", "guess") == "pizza"


def test_key_words_are_enough_in_any_order():
    check(
        "roll",
        {
            "sick": "I think I might throw up | my tummy is a bit sore",
            "pause": "mummy needs to make a phone call | can you be quiet for a minute",
            "last_turn": "after this turn we're stopping",
            "easier beagle": "Leo needs it easier",
            "chatter": "I lost my shoe | this traffic is horrible | I'm not going to be sick"
            "| Sam, are you tired | we're here to help | take the next turn",
        },
    )


def test_comings_and_goings():
    check(
        "roll",
        {
            "dozed beagle": "Leo has nodded off | I think Leo's asleep | Leo has just now fallen asleep",
            "back terrier": "Sam woke up | Sam is back now",
            "leave terrier": "Sam doesn't wanna play anymore | Sam's not playing"
            "| Sam is not playing | Sam has gone home",
            "back Noah": "Noah's back",
            "where_am_i terrier": "how many has Sam got | where is Sam",
            "skip poodle": "skip Mia's go",
            "join Noah": "can Noah have a turn",
            "join Grandma": "grandma would like a go",
            "join Zebedee": "zebedee wants to join in",
            "join terrier": "Sam wants to play",
            "chatter": "everybody wants to play",
        },
    )


def test_a_guess_that_is_no_picture():
    check(
        "guess",
        {
            "miss cat": "I think it's a cat | cats",
            "miss ice cream": "is it an ice-cream",
            "describes": "it has a long neck | it's yellow | something you eat | oink oink",
            "describes toy": "it's a toy",
            "elephant": "it's a big elephant | the one that is an elephant",
            "kangaroo": "roo",
            "denial": "hang on, I remember",
        },
    )


def test_who_is_playing():
    check(
        "count",
        {
            "one": "me | just me",
            "two": "me and my sister | two players | my little brother and I",
            "players_are Sam me": "my brother Sam and me | Sam and I",
            "players_are me Leo Mummy": "me and Leo and mummy | me, Leo and mummy | myself, Leo, mummy",
            "players_are me Leo": "I'm playing with Leo | me and my brother Leo",
            "players_are Mia": "it's me, Mia",
            "three": "it's me and my two sisters | there are three of us",
            "five": "four kids and one adult",
            "players_are Mia Sam Leo": "Mia, Sam and Leo",
            "players_are Mia Sam": "I am Mia and this is Sam",
            "players_are Zebedee Quillon": "zebedee and quillon",
            "age": "I'm four | I am five years old",
            "miss": "blah",
        },
    )
    assert told("Mia and Sam", replace(OCCASIONS["count"], names=False)) == "two"


def test_a_name_is_kept_as_it_was_typed():
    check(
        "roll",
        {
            "i_am Zoë": "my name is Zoë",
            "call_me McKenzie": "call me McKenzie",
            "call_me Captain Zog": "call me captain zog",
            "call_me terrier Tom": "my name is not Sam, it's Tom",
            "i_am Elsa": "I'm elsa",
            "call_me Elsa": "no, Elsa",
            "chatter": "call me later | call me " + "x" * 100 + " please",
        },
    )
    check("piece", {"poodle": "I'm the poodle", "players_are Will": "will"})


def test_spoken_names_that_sound_alike_are_one_name():
    asked = OCCASIONS["piece"]
    assert Matcher(asked, LANGUAGE).read("i'm sara").verdict.names == ("Sarah",)
    assert not Matcher(replace(asked, not_names=("Sarah",)), LANGUAGE).read("i'm sara").verdict.names
    assert told("Sara's back", at("roll", "roll", players={"poodle": ("poodle", "Sarah")})) == "back poodle"
    assert len(LANGUAGE.first_names.groups) >= 1000


def test_a_picture_that_shares_a_pieces_name_is_not_its_player():
    guess = at("guess", "poodle", "ball", stakes="costly")
    check(
        replace(guess, slots={**guess.slots, "where_is": ("poodle",)}),
        {
            "poodle": "poodle | it's a poodle, you know",
            "chatter": "Mia",
            "where_am_i poodle": "where's Mia",
            "where_is poodle": "where's the poodle",
            "?poodle": "Mia, it's the poodle",
        },
    )


def test_only_lets_play_wakes_unless_it_has_just_stopped():
    check(
        "asleep",
        {
            "wake": "let's play | let's play a game now | let's play something",
            "wake castle": "okay let's play the castle game please",
            "chatter": "wake up | carry on | not you | let's play football | Sam, let's play",
        },
    )
    check("just-stopped", {"wake": "can we play again", "not_you": "I wasn't talking to you | stop it, Sam"})


def test_every_set_phrase_keeps_its_command_beside_the_sentences():
    phrases = {each: name for name in LEXICON.plain.keys() - {"play", "wake"} for each in LEXICON.plain[name]}
    matcher = Matcher(OCCASIONS["guess"], LANGUAGE)
    assert {phrase: matcher.read(phrase, "keyboard").verdict.answer for phrase in phrases} == phrases


def test_every_remark_is_heard_and_answered_in_one_breath():
    for name, remark in LANGUAGE.remarks.items():
        line = LEXICON.commands[name][0] + " walrus" * (name == "unknown_word")  # its pattern ends in a slot
        assert told(line, (*remark.at, "roll")[0]) == name
        assert remark.then in ("ask", "pause", "offer-stop", "offer-team", "offer-game", "offer-story")
        assert all(len(reply.split()) <= 18 and "?" not in reply for reply in remark.replies), name
    assert all("grown-up" in reply for name in ("sick", "scared") for reply in LANGUAGE.remarks[name].replies)


def test_a_new_remark_needs_no_python(tmp_path):
    folder = shutil.copytree(LANGUAGE.folder, tmp_path / "prompts")
    with (folder / "remarks.toml").open("a", encoding="utf-8") as file:
        file.write('[tooth]\nhear = ["my tooth (fell|came) out"]\nsay = ["What a big day!"]\n')
    language = Language.load(folder)
    expectation = at("roll", "roll", commands=language.lexicon.commands_for("roll"))
    assert told("my tooth came out", expectation, language) == "tooth"
    assert language.book("remarks").say["remark-tooth"]["usual"] == ("What a big day!",)


@pytest.mark.parametrize(
    ("occasion", "text", "waits"),
    [("guess", "i think it's the drum", False), ("roll", "roll", False), ("replay", "yes please", False),
     ("roll", "stop", False), ("roll", "stop it", True), ("roll", "go on", True), ("roll", "help", True),
     ("count", "two", True)],
)  # fmt: skip
def test_only_the_start_of_a_longer_sentence_waits_for_a_real_pause(occasion, text, waits):
    assert MATCHERS[occasion].read(text).opening == waits


def test_a_pattern_gives_examples_of_every_branch():
    pattern = Parser({"very": "so|very"}).parse("(i'm|we're) [<very>] tired")
    assert first_wording(pattern) == "i'm tired"
    assert {word for each in examples(pattern) for word in each} == {"i'm", "we're", "so", "very", "tired"}


@pytest.mark.parametrize("text", ["(a|b", "a] b", "(a]", "<nonsense> a"])
def test_a_broken_pattern_is_named(text):
    with pytest.raises(Failure, match=r"\. (Mend|Add)"):
        Parser({}).parse(text)


WORDS = st.sampled_from(sorted(LEXICON.phrasebook.vocabulary | {*PICTURES, "mia", "sam's", "elsa", "15"}))


@SPEAKING
@given(st.lists(WORDS | st.text(max_size=4), max_size=7), st.sampled_from(sorted(OCCASIONS)))
def test_only_what_was_listened_for_comes_out(words, occasion):
    expectation = OCCASIONS[occasion]
    allowed = {"answer": [*expectation.answers, *expectation.barred], "command": expectation.commands}
    for typed in (True, False):
        verdict = MATCHERS[occasion].read(" ".join(words), typed).verdict
        assert verdict.answer in allowed.get(verdict.meaning, [None])


@SPEAKING
@given(
    st.sampled_from([name for _, name in PLAYERS.values()]),
    st.sampled_from([*LEXICON.plain["stop"], "that's enough", "bye bye", "roll", "the ball", "skip"]),
    st.sampled_from(["{name}, {said}", "{said}, {name}", "oh {name} please {said}"]),
)
def test_calling_a_player_never_moves_or_sleeps(name, said, frame):
    verdict = match(frame.format(name=name, said=said), at("guess", answers=offer("roll", "ball")), LANGUAGE)
    assert verdict.answer not in ("stop", "goodbye")
    assert (verdict.outcome, verdict.meaning) != ("accepted", "answer")
