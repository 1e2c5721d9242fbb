"""What children do when they answer, and what the host does about it."""

from itertools import pairwise
from statistics import median

import pytest

from tests.support.table import LANGUAGE, Table
from voice_games.games.pictures import Picture
from voice_games.host import effects, events
from voice_games.packs.library import load_pack, shipped
from voice_games.understanding.expectation import Verdict


def guessing(**settings):
    return Table(**settings).play("guess")


def choosing(**settings):
    """Asked to pick one of two places, of which one is buried."""
    return Table(**settings).play(lambda ask: len(ask.get("buried", ())) == len(ask.get("showing", ())) == 1)


def said_back(reply):
    return reply.of("say")[0]["text"]


@pytest.mark.parametrize(
    ("words", "picture"),
    [("ball", "ball"), ("the ball", "ball"), ("I think it's the ball", "ball"), ("is it a bunny?", "rabbit"),
     ("um, maybe… ball", "ball")],
)  # fmt: skip
def test_an_answer_is_taken_wherever_it_stands(words, picture):
    assert said_back(guessing().say(words)) == f"The {picture}?"


def test_the_last_answer_in_one_breath():
    assert said_back(guessing().say("fish… no, ball")) == "The ball?"


def test_a_correction_after_a_pause_counts_up_to_the_reveal():
    table = guessing()
    right, table.instant = table.buried_picture, False
    assert not table.say(table.wrong_picture).facts() + table.speak().facts()
    table.begin_talking()
    assert not table.wait(3)  # the reveal waits for the child to finish
    table.instant = True
    assert table.say(f"no, the {right}").facts("collected")


def test_a_bare_no_stops_the_reveal_and_the_same_word_again_does_not():
    table = guessing()
    table.instant = False
    table.say("pig")
    table.speak()
    table.say("no")
    assert table.speak().of("ask")[0]["kind"] == "guess"
    table.say("pig")
    table.speak()
    table.say("the pig")
    assert table.wait(1).facts("shown")


def test_a_place_can_be_changed_until_the_reveal():
    table = choosing()
    (buried,), (showing,) = table.ask["buried"], table.ask["showing"]
    table.say(buried)
    table.say(f"no, the {showing}")
    assert (table.ask["kind"], table.ask["place"]) == ("name", showing)


def test_a_denied_picture_is_no_answer():
    table = guessing()
    assert table.say("not the fish") == [{"event": "heard", "outcome": "ignored", "answer": None}]
    assert said_back(table.say("it's not the fish, it's the ball")) == "The ball?"


@pytest.mark.parametrize("words", ["ball or fish", "ball, banana, elephant, monkey, fish, cake"])
def test_a_list_gets_a_request_for_one(words):
    reply = guessing().say(words)
    assert "one" in said_back(reply)
    assert (reply.facts(), reply.of("ask")[0]["kind"]) == ([], "guess")


def test_the_host_does_not_talk_over_a_child_who_is_thinking_aloud():
    table = guessing()
    table.wait(7)
    table.begin_talking()
    assert not table.wait(4)
    assert said_back(table.say("I think it's the ball")) == "The ball?"


@pytest.mark.parametrize("words", ["I don't know", "I forgot", "you choose", "pass"])
def test_not_knowing_reveals_a_guess_and_picks_a_choice(words):
    assert guessing().say(words).facts("shown")
    table = choosing()
    choices = table.ask["choices"]
    assert "I'll pick" in table.say(words).text
    assert table.ask["place"] in choices


@pytest.mark.parametrize("seed", range(1, 5))
def test_places_by_their_order_or_their_state(seed):
    ask, offer = choosing(seed=seed).ask, choosing(seed=seed).events[-2]["text"]
    first, second = sorted(ask["choices"], key=offer.index)
    meanings = {"the first one": first, "the other one": second, "the buried one": ask["buried"][0]}
    for words, place in meanings.items():
        assert choosing(seed=seed).say(words).of("heard")[0]["answer"] == place


def test_a_place_that_is_not_allowed_is_explained_and_costs_nothing():
    table = choosing()
    ask = table.ask
    reply = table.say("the doghouse")
    assert said_back(reply) == f"You rolled {ask['colour']}, and the doghouse is orange."
    assert reply.of("ask") == [ask]
    assert all(place in reply.of("say")[-1]["text"] for place in ask["choices"])


def test_a_bowl_that_has_gone_and_a_bird_that_cannot_move():
    bones = Table("bones").play(lambda ask: len(ask["choices"]) < 9)
    (gone,) = bones.match.question.barred
    assert "has gone" in bones.say(gone).text
    assert "puffin is resting" in Table("bird", "together").play("bird").say("the puffin").text


def test_a_place_and_a_guess_in_one_breath():
    table = choosing()
    (place,) = table.ask["buried"]
    assert table.say(f"the {place}, it's the {table.match.state.secret.face_down[place]}").facts("collected")


def test_unsure_speech_is_checked():
    table = guessing()
    reply = table.mumble("ball")
    assert reply.text == "Did you say ball?"
    assert {"kind": "confirm", "choices": ["yes", "no"], "answer": "ball"}.items() <= table.ask.items()
    assert not table.say("no").facts()
    assert table.ask["kind"] == "guess"
    table.mumble(table.buried_picture)
    assert table.say("yes").facts("collected")


def test_the_right_word_can_be_given_in_place_of_no():
    table = guessing()
    table.mumble(table.wrong_picture)
    assert table.say(f"no, {table.buried_picture}").facts("collected")


def test_an_unsure_command_is_checked_too():
    table = guessing()
    assert table.mumble("stop", "command").text == "Did you say stop?"
    table.say("yes")
    assert table.host.state == "asleep"


def answer_by_yes_and_no(table, meant):
    for questions in range(1, 16):
        ask = table.ask
        reply = table.say("yes" if meant in ask.get("among", [ask.get("answer")]) else "no")
        if ask.get("answer") == meant:
            return reply, questions
    raise AssertionError(f"{meant} was never offered")


def test_a_short_list_is_offered_one_by_one():
    table = choosing()
    first, second = table.ask["choices"]
    table.say("blah")
    assert table.ask["kind"] == "place"
    table.say("blah")
    assert table.ask["answer"] == first
    table.say("no")
    table.say("yes")
    assert table.ask["place"] == second


def test_groups_narrow_down_whatever_the_child_means():
    saved, buried = guessing().saved, guessing().match.public.buried
    for picture in guessing().ask["choices"]:
        table = Table.resumed(saved)
        table.say("blah")
        assert "yes or no" in table.say("blah").text
        reply, questions = answer_by_yes_and_no(table, picture)
        assert (said_back(reply), questions <= (4 if picture in buried else 4 + 9)) == (
            f"The {picture}?",
            True,
        )


def test_a_child_who_is_never_understood_on_a_guess_still_wins():
    table = Table(players=["Mia"])
    while not table.all.of("end"):
        if table.ask["kind"] == "guess":
            meant = table.buried_picture
            table.hear(Verdict("ignored", "miss"))
            table.mumble(table.wrong_picture)
            table.say("no")
            answer_by_yes_and_no(table, meant)
        else:
            table.say((table.ask.get("buried") or table.ask["choices"])[0])
    assert table.all.of("end")[0]["winners"] == ["Mia"]


def test_no_to_everything_is_never_a_guess():
    table = guessing()
    state = table.match.state
    for words in ("blah", "blah", *["no"] * 40):
        table.say(words)
    assert table.match.state == state
    assert answer_by_yes_and_no(table, "pass")[0].facts("shown")


def test_a_child_who_is_only_ever_taken_for_chatter_is_helped_too():
    table = guessing()
    table.hear(Verdict("ignored", "chatter"))
    table.wait(16)
    assert "among" in table.ask


def test_chatter_is_ignored_with_no_nagging():
    table = guessing()
    for _ in range(20):
        table.begin_talking()
        reply = table.say("mum can we go to the shops after lunch today") + table.wait(4)
        assert [event["event"] for event in reply] == ["heard"]


def test_a_no_on_the_last_moment_of_the_question_is_heard():
    table = guessing()
    table.instant = False
    table.mumble("ball")
    table.speak(2)
    table.say("no")
    assert table.speak().of("ask")[0]["kind"] == "guess"


def test_silence_is_met_with_other_words_then_help_then_sleep():
    table = guessing()
    state, first = table.match.state, table.events[-2]["text"]
    assert not table.wait(7.9)
    again = table.wait(0.1)
    assert again.of("ask") and again.text != first
    assert "I don't know" in table.wait(8).text
    assert "let's play" in table.wait(8).text
    assert (table.host.state, table.match.state) == ("asleep", state)
    assert Table.resumed(table.saved).ask["kind"] == "guess"
    assert not table.wait(3600)


def test_late_events_from_an_old_question_are_dropped():
    table = Table()
    listen, say, timer = (table.last(kind).id for kind in (effects.Listen, effects.Say, effects.StartTimer))
    table.say("roll")
    late = [
        events.Heard(listen, Verdict("accepted", "answer", "roll")),
        events.Spoke(say),
        events.TimedOut(timer),
    ]
    assert [table.send(event) for event in late] == [[], [], []]


@pytest.mark.parametrize("near", [False, True])
def test_doubt_twice_over_is_still_doubt_unless_the_voice_is_plainly_a_players(near):
    table = Table("bird")
    for _ in range(2):
        table.hear(Verdict("unsure", "answer", "roll", near=near))
    assert bool(table.all.facts("rolled")) == near


def test_a_picture_with_the_name_of_a_piece_is_no_player():
    pack = (Picture("poodle"), *Table().match.public.pictures[1:])
    table = guessing(opening={"pack": pack})
    assert not table.say("Mia").facts()
    assert table.mumble("poodle").text == "Did you say poodle?"
    assert said_back(table.say("yes")) == "The poodle?"


def test_a_guess_that_is_no_picture_is_explained_and_costs_nothing():
    table = guessing()
    ask, reply = table.ask, table.say("a cat")
    assert "cat" in said_back(reply) and (reply.facts(), reply.of("ask")) == ([], [ask])


@pytest.mark.parametrize("until", ["roll", "place", "guess"])
def test_a_short_try_never_meets_silence_twice_running(until):
    table = Table().play(until)
    replied = [bool(table.say("blah").text) for _ in range(8)]
    assert all(first or second for first, second in pairwise(replied))


def test_what_was_just_done_is_told_without_giving_away_a_buried_picture():
    table = Table().play("name")
    player, picture, place = (table.ask[name] for name in ("player", "picture", "place"))
    table.say(picture)
    told = table.say(f"what did {player} just do").text
    assert "rolls" in told and place in told and picture not in told


@pytest.mark.parametrize("pack", [None, *shipped(LANGUAGE), "plain"])
def test_by_yes_and_no_the_median_guess_takes_at_most_four_prompts(pack):
    pictures = load_pack(pack, LANGUAGE) if pack not in (None, "plain") else ()
    if pack == "plain":  # a family's own list, with no groups
        pictures = tuple(Picture(picture.name) for picture in load_pack("food", LANGUAGE))
    prompts = []
    for seed in range(4):
        table = Table(seed=seed, answer_by="yes-no", opening={"pack": pictures})
        while not table.all.of("end"):
            if table.ask.get("of") == "guess":
                prompts.append(answer_by_yes_and_no(table, table.buried_picture)[1])
            else:
                table.say("yes")
    assert median(prompts) <= 4


def test_the_only_buried_picture_is_offered_among_others():
    firsts = []
    for seed in range(12):
        table = guessing(seed=seed)
        table.say("yes or no questions")
        firsts.append(table.ask.get("answer") == table.buried_picture)
    assert sum(firsts) < 8


@pytest.mark.parametrize("noise", ["chatter", "miss"])
@pytest.mark.parametrize("kind", ["place", "guess", "replay"])
def test_a_noise_and_then_an_empty_room_end_in_sleep(kind, noise):
    table = Table().play(None if kind == "replay" else kind)
    assert table.ask["kind"] == kind
    table.hear(Verdict("ignored", noise))
    assert len(table.wait(600).of("ask")) <= 5
    assert table.host.state == "asleep"
