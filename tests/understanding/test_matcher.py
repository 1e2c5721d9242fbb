"""Typed lines, and what the matcher makes of them."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.understanding.occasions import LANGUAGE, LEXICON
from voice_games.understanding.expectation import Expectation, Phrases, Verdict
from voice_games.understanding.matcher import Matcher
from voice_games.understanding.matcher import match as match_in

COMMANDS = LEXICON.commands_for("")


def match(text: str, expectation: Expectation) -> Verdict:
    return match_in(text, expectation, LANGUAGE)


def offer(*answers: str) -> Phrases:
    others = {"rabbit": ["bunny"], "swing": ["buried one"]}
    return {answer: LEXICON.phrases(answer, tuple(others.get(answer, ()))) for answer in answers}


PICTURES = offer("ball", "fish", "cake", "rabbit", "strawberry", "snowman", "ice cream", "ice")
GUESS = Expectation(
    PICTURES, COMMANDS, subjects=offer("swing", "Sam", "Zoë"), players=offer("Sam", "Zoë"), stakes="costly"
)
PLACE = Expectation(
    offer("pond", "swing"),
    COMMANDS,
    barred=offer("tree", "wagon"),
    follow_ups=PICTURES,
    subjects=offer("pond", "swing", "tree"),
    ordered=True,
)
YES_NO = Expectation(offer("yes", "no"), COMMANDS)
CONFIRM = Expectation({**offer("yes", "no"), **PICTURES}, COMMANDS)
ROLL = Expectation(offer("roll"), COMMANDS, stakes="free")
ASLEEP = Expectation(commands=("wake",))


def told(text: str, expectation: Expectation) -> str:
    verdict = match(text, expectation)
    assert (verdict.outcome == "accepted") == (verdict.answer is not None)
    return verdict.answer or verdict.meaning


def cases(table: dict[str, str]) -> list[tuple[str, str]]:
    return [(line.strip(), result) for result, lines in table.items() for line in lines.split("|")]


@pytest.mark.parametrize(
    ("text", "result"),
    cases(
        {
            "ball": "ball | The BALL! | I think it\u2019s the ball | um, maybe… ball | ball ball ball | balls"
            "| I don't know, maybe ball | ball, I'm not sure | it's the ball, isn't it? | why not ball"
            "| the ball is what the dog buried yesterday | wait, ball | yes, the ball | the ball's there",
            "rabbit": "is it a bunny? | bunnies | a bunny rabbit",
            "strawberry": "strawberries",
            "snowman": "snowmen",
            "ice cream": "an ice-cream | ice creams",
        }
    ),
)
def test_an_answer_is_taken_wherever_it_stands(text: str, result: str) -> None:
    assert told(text, GUESS) == result


@pytest.mark.parametrize(
    "text",
    ["fish… no, ball", "fish I mean ball", "fish, wait, ball", "no, ball", "fish no cake no no ball",
     "fish or cake, actually ball", "fish, sorry, it's the ball", "ball, sorry", "I said ball"],
)  # fmt: skip
def test_the_last_answer_stands(text: str) -> None:
    assert told(text, GUESS) == "ball"


@pytest.mark.parametrize(
    ("text", "result"),
    cases(
        {
            "ball": "it's not the fish, it's the ball | ball not fish | not fish, ball | ball, not the wug"
            "| no it's not, it's the ball | not the fish or the cake but the ball | ball instead of fish"
            "| fish, no, not fish, ball | I didn't say fish I said ball",
            "denial": "not the fish | it isn't the fish | I don't think it's the fish | fish... no"
            "| not the fish or the ball | its not a big fish | fish, no, not the fish | I think it's the | um"
            "| neither fish nor ball | it can't be the fish",
        }
    ),
)
def test_a_denied_answer_is_not_taken(text: str, result: str) -> None:
    assert told(text, GUESS) == result


@pytest.mark.parametrize(
    "text", ["ball or fish", "or the fish", "ball fish cake", "is it the ball, or maybe the fish"]
)
def test_several_answers_are_none(text: str) -> None:
    assert match(text, GUESS) == Verdict("ignored", "several")


@pytest.mark.parametrize(
    ("text", "unfinished"),
    [("I think it's the", True), ("um", True), ("no", True), ("ball or", True), ("fish no", True),
     ("what's under the", True), ("ball", False), ("ball I think", False), ("stop", False), ("", False)],
)  # fmt: skip
def test_an_unfinished_phrase_is_known(text: str, unfinished: bool) -> None:
    assert Matcher(GUESS, LANGUAGE).read(text).unfinished == unfinished


@pytest.mark.parametrize(
    ("text", "result"),
    cases({"dont_know": "I don't know | um, i dont know | I forgot | pass", "you_choose": "you choose"}),
)
def test_giving_up(text: str, result: str) -> None:
    assert told(text, GUESS) == told(text, YES_NO) == result


@pytest.mark.parametrize(
    ("text", "result"),
    cases(
        {
            "pond": "the first one | 1st | not the swing, the other one | swing, no, the other one"
            "| second, no, first | the first one, the pond",
            "swing": "second | the last one | the other one | the buried one | not the first, the other",
            "miss": "the third one",
        }
    ),
)
def test_an_option_by_its_place_in_the_list(text: str, result: str) -> None:
    assert told(text, PLACE) == result


@pytest.mark.parametrize(("text", "opening"), [("what", True), ("I don't know", True), ("stop", False)])
def test_a_command_that_may_go_on_is_known(text: str, opening: bool) -> None:
    assert Matcher(GUESS, LANGUAGE).read(text).opening == opening


def test_ordinals_mean_nothing_in_an_unordered_list() -> None:
    assert told("the first one", GUESS) == "miss"


@pytest.mark.parametrize(
    ("text", "result"), cases({"tree": "the tree | pond, no, tree", "pond": "tree or pond | tree no pond"})
)
def test_a_barred_answer_counts_only_without_a_true_one(text: str, result: str) -> None:
    assert told(text, PLACE) == result


@pytest.mark.parametrize(
    ("text", "follow_up"),
    [("the swing, it's the ball", "ball"), ("the ball is by the swing", "ball"),
     ("swing, ball or fish", None),
     ("swing, fish, no, ball", "ball"), ("swing, not the fish", None), ("pond, fish, no, swing", None),
     ("swing, fish, no", None)],
)  # fmt: skip
def test_place_and_guess_together(text: str, follow_up: str | None) -> None:
    assert match(text, PLACE) == Verdict("accepted", "answer", "swing", follow_up=follow_up)


@pytest.mark.parametrize(
    ("text", "result"),
    cases(
        {
            "yes": "yes it is | yeah | it is | okay | that's right | no, I mean yes | yes please | yes yes",
            "no": "no it's not | no no | it isn't | yes, no | that's not right | no, it is a wug | okay, no",
            "several": "yes or no",
            "stop": "no, stop | okay stop | stop it, no",
            "louder": "louder please",
            "miss": "it is a wug",
        }
    ),
)
def test_yes_and_no(text: str, result: str) -> None:
    assert told(text, YES_NO) == result


@pytest.mark.parametrize(
    ("text", "result"),
    cases({"ball": "no, ball | yes, ball | no it's not, it's the ball", "no": "no, not the fish | fish? no"}),
)
def test_a_named_answer_beats_yes_and_no(text: str, result: str) -> None:
    assert told(text, CONFIRM) == result


@pytest.mark.parametrize(
    ("text", "result"),
    cases(
        {
            "roll": "roll | go! | roll again | throw the dice | let's go",
            "roll_for_me": "can you roll for me please",
            "roll_myself": "let me roll | stop rolling for me",
            "slower": "go slower",
            "stop": "stop stop | please stop it | be quiet",
            "chatter": "the bus stop is far | don't go to the shops today | we go to school by bus",
            "denial": "don't stop | don't roll | don't go",
        }
    ),
)
def test_a_command_is_nearly_all_of_the_utterance(text: str, result: str) -> None:
    assert told(text, ROLL) == result


@pytest.mark.parametrize("expectation", [GUESS, PLACE, YES_NO, ROLL])
def test_every_phrase_of_every_command_is_understood(expectation: Expectation) -> None:
    matcher = Matcher(expectation, LANGUAGE)
    for name in set(LEXICON.plain) - {"play", "wake"}:  # one needs a game, and the other is for sleep
        for phrase in LEXICON.plain[name]:
            assert matcher.read(phrase, "keyboard").verdict == Verdict("accepted", "command", name), phrase


@pytest.mark.parametrize(
    ("text", "expectation", "command", "subject"),
    [("what's under the swing?", PLACE, "under", "swing"), ("what is under the tree", PLACE, "under", "tree"),
     ("Sam's not playing", GUESS, "leave", "Sam"), ("zoe is not playing", GUESS, "leave", "Zoë"),
     ("I'm not playing", GUESS, "leave", None)],
)  # fmt: skip
def test_a_command_takes_its_subject(text: str, expectation: Expectation, command: str, subject: str) -> None:
    assert match(text, expectation) == Verdict("accepted", "command", command, subject=subject)


def test_a_stranger_who_is_not_playing_is_not_the_speaker() -> None:
    assert match("Bob's not playing", GUESS).outcome == "ignored"


def test_an_answer_beats_a_command_except_stop() -> None:
    expectation = Expectation({"yes": ("again",), "no": ("stop",)}, COMMANDS)
    assert match("again", expectation) == Verdict("accepted", "answer", "yes")
    assert match("stop", expectation) == Verdict("accepted", "command", "stop")


@pytest.mark.parametrize(
    ("text", "result"),
    cases(
        {
            "miss": "blah blah | I think it's the wug | wibble wobble wug | I think it's the bed",
            "chatter": "| ?! | are we nearly at grandma's house | mum I'm hungry | what's for dinner"
            " | it's raining outside",
        }
    ),
)
def test_a_miss_is_told_from_chatter(text: str, result: str) -> None:
    assert told(text, GUESS) == result


@pytest.mark.parametrize(
    ("text", "result"),
    cases({"wake": "let's play | OK, lets play!", "chatter": "play | stop | let's play football | um"}),
)
def test_only_one_phrase_wakes(text: str, result: str) -> None:
    assert told(text, ASLEEP) == result


def test_any_sound_is_an_answer_unless_it_is_a_command() -> None:
    switch = replace(YES_NO, any_sound=True)
    assert match("aaah", switch) == match("", switch) == Verdict("accepted", "answer")
    assert match("no", switch).answer == "no"
    assert match("stop", switch).meaning == "command"


def test_a_list_keeps_its_order_and_repeats() -> None:
    bowls = Expectation(offer("pond", "tree", "swing"), most=3)
    assert match("pond, pond and the tree", bowls).more == ("pond", "tree")
    assert match("pond, tree, no, swing", bowls).more == ("swing",)
    assert match("pond tree swing", replace(bowls, most=2)).meaning == "several"


@pytest.mark.parametrize(
    ("text", "result"),
    cases(
        {"Zoë": "ZOE | it's zoë", "O'Neil": "o\u2019neil | oneil", "{name}": "{name}", "two": "2 | 2 of us"}
    ),
)
def test_names_and_digits(text: str, result: str) -> None:
    assert told(text, Expectation(offer("Zoë", "O'Neil", "{name}", "two"))) == result


def test_a_very_long_line_is_read_to_its_end() -> None:
    assert told("fish no not cake blah " * 5_000 + "no, ball", GUESS) == "ball"


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.text(min_size=1).map(str.strip).filter(bool), min_size=1, max_size=4, unique=True))
def test_a_key_typed_exactly_gives_its_answer(keys: list[str]) -> None:
    expectation = Expectation(offer(*keys), COMMANDS, ordered=True)
    assert [match(key, expectation).answer for key in keys] == keys


PHRASES = sorted(
    {
        phrase
        for table in (LEXICON.roles, LEXICON.commands, LEXICON.ordinals)
        for p in table.values()
        for phrase in p
    }
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(
        st.sampled_from(PHRASES) | st.sampled_from(["pond", "tree", "ball", "no"]) | st.text(), max_size=8
    ),
    st.sampled_from([GUESS, PLACE, CONFIRM, ROLL, ASLEEP]),
)
def test_only_what_was_listened_for_comes_out(parts: list[str], expectation: Expectation) -> None:
    verdict = match(" ".join(parts), expectation)
    allowed = {"answer": [*expectation.answers, *expectation.barred], "command": expectation.commands}
    assert verdict.answer in allowed.get(verdict.meaning, [None])
    assert verdict.follow_up in (None, *expectation.follow_ups)
