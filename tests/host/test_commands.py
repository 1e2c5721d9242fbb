"""What can be said at any time."""

import re

import pytest

from tests.support.table import LANGUAGE, NAMES, RULE_SETS, Table
from voice_games.family.habits import Habits
from voice_games.host import effects, events


def manner(table):
    return table.last(effects.Say).manner


@pytest.mark.parametrize("words", ["again", "what?"])
def test_the_last_thing_said_is_repeated_with_the_question(words):
    table = Table().play("guess")
    told = table.say(table.wrong_picture)
    for _ in range(2):
        reply = table.say(words)
        assert told.of("say")[-2]["text"] in reply.text
        assert reply.of("ask") == told.of("ask")
        assert reply.facts() == told.facts("shown")


def test_a_roll_is_repeated_in_words_but_not_as_an_event():
    table = Table("bird")
    colour = table.say("roll").facts("rolled")[0]["colour"]
    reply = table.say("again")
    assert colour in reply.of("say")[0]["text"] and not reply.facts()


def test_help_gives_the_options_and_the_rules_are_short():
    table = Table().play("place")
    for words in ("help", "what can I say?"):
        assert all(place in table.say(words).of("say")[0]["text"] for place in table.ask["choices"])
    assert "Dig up four things to win." in table.say("how do you play?").text


@pytest.mark.parametrize(
    ("game", "variant", "words", "answer"),
    [
        ("dog", None, "whose turn is it?", "It's Mia's turn."),
        ("dog", None, "who's winning?", "It's a tie so far."),
        ("bird", None, "where am I?", "Mia is four hops from the nest, and needs red."),
        (
            "bird",
            "together",
            "who's winning?",
            "We have no birds in the nest, and the fox is twenty-one steps away.",
        ),
        (
            "flower",
            None,
            "what do I need?",
            "Mia has no flowers, and needs red, yellow, blue, orange and white.",
        ),
        ("castle", None, "where am I?", "Mia is by the start."),
        (
            "bones",
            None,
            "what's showing?",
            "There are bowls by the pond, the tree, the sandpit, the bucket, ",
        ),
    ],
)
def test_questions_about_the_board(game, variant, words, answer):
    table = Table(game, variant)
    ask, reply = table.ask, table.say(words)
    assert reply.text.startswith(answer)
    assert reply.of("ask") == [ask]


def test_the_leader_is_named():
    table = Table().play("guess")
    player = table.ask["player"]
    table.say(table.buried_picture)
    assert table.say("who's winning?").text.startswith(f"{player} is in the lead, with one.")


def test_a_buried_tile_is_a_secret_and_a_showing_one_is_not():
    table = Table().play("guess")
    reply = table.say(f"what's under the {table.ask['place']}?")
    assert "secret" in reply.text and not reply.facts()
    place, picture = next(iter(table.match.public.face_up.items()))
    assert picture in table.say(f"what's under the {place}?").text
    assert "secret" in Table("bones").say("what's under the swing?").text


@pytest.mark.parametrize("words", ["undo", "that's not what I said"])
def test_the_last_answer_is_taken_back_with_the_same_roll(words):
    table = Table().play("place")
    ask = table.ask
    table.say(ask["choices"][0])
    reply = table.say(words)
    assert reply.of("ask") == [ask] and not reply.facts("rolled")


def test_a_roll_that_is_taken_back_comes_up_the_same():
    table = Table("bird")
    rolled = table.say("roll").facts("rolled")
    table.say("undo")
    assert table.say("roll").facts("rolled") == rolled


@pytest.mark.parametrize("players", [NAMES[:1], NAMES[:2], NAMES[:3]])
def test_a_missed_guess_earns_one_more_roll_once_a_game(players):
    def mias_guess(ask):
        return (ask["kind"], ask["player"]) == ("guess", "Mia")

    table = Table(players=players, seed=2).play(mias_guess)
    table.say(table.wrong_picture)
    waiting = table.ask["player"]
    assert "Sorry" in table.say("that's not what I said").text
    assert (table.ask["kind"], table.ask["player"]) == ("roll", "Mia")
    assert table.say("skip").of("ask")[0]["player"] == waiting
    table.play(mias_guess).say(table.wrong_picture)
    assert "the move stands" in table.say("undo").text


def test_after_any_other_reveal_the_move_stands():
    for table, words in ((Table("bones"), "pond"), (dog := Table().play("guess"), dog.buried_picture)):
        table.say(words)
        state = table.match.state
        assert "the move stands" in table.say("undo").text
        assert table.match.state == state


@pytest.mark.parametrize("words", ["wait", "pause", "I need a wee"])
def test_a_pause_is_silent_until_carry_on(words):
    table = Table().play("guess")
    ask = table.ask
    table.say(words)
    assert not (table.wait(3600).text + table.say("ball").text + table.say("help").text)
    reply = table.say("carry on")
    assert reply.of("say")[0]["text"] == f"We're playing the dog game, and it's {ask['player']}'s turn."
    assert reply.of("ask") == [ask]


@pytest.mark.parametrize("words", ["stop", "be quiet"])
def test_stop_is_silence_at_once_and_loses_no_news(words):
    table = Table()
    table.instant = False
    colour = table.say("roll").facts("rolled")[0]["colour"]
    table.say(words)
    assert (table.last(effects.Say).lines, table.host.state) == ((), "asleep")
    assert not any(isinstance(effect, effects.Quit) for effect in table.effects)
    assert colour in Table.resumed(table.saved).all.text
    assert not table.wait(3600)


@pytest.mark.parametrize(
    ("words", "level", "way"),
    [("louder", "volume", 1), ("quieter", "volume", -1), ("faster", "speed", 1), ("slower", "speed", -1)],
)
def test_volume_and_pace_change_and_are_remembered(words, level, way):
    table = Table()
    before = getattr(manner(table), level)
    table.say(words)
    assert (getattr(manner(table), level) - before) * way > 0
    habits = Habits.from_data(table.last(effects.Remember).habits)
    assert manner(Table(opening={"habits": habits})) == manner(table)


def test_the_volume_limit_holds_and_quieter_still_works_at_it():
    table = Table(mode="car", volume_limit=0.4)
    assert "as loud as I go" in table.say("louder").text
    assert manner(table).volume == 0.4
    table.say("quieter")
    assert manner(table).volume < 0.4


@pytest.mark.parametrize("words", ["new game", "play something else"])
def test_a_new_game_is_checked_once(words):
    table = Table().play("guess")
    ask = table.ask
    assert table.say(words).of("ask")[0]["choices"] == ["yes", "no"]
    assert table.say("no").of("ask") == [ask]
    for answer in (words, "yes", "castle"):
        table.say(answer)
    assert (table.match.game.name, table.ask["player"]) == ("castle", "Mia")


@pytest.mark.parametrize(("game", "variant"), RULE_SETS)
def test_the_companion_takes_over_a_seat(game, variant):
    table = Table(game, variant)
    assert "Buddy will play for Sam" in table.say("Sam's not playing").text
    assert {ask["player"] for ask in table.play().all.of("ask")} == {"Mia", None}


@pytest.mark.parametrize(("game", "variant"), RULE_SETS)
def test_any_question_can_be_skipped(game, variant):
    table = Table(game, variant, seed=3)
    for _ in range(12):
        saved, player = table.saved, table.ask["player"]
        reply = Table.resumed(saved).say("skip")
        assert reply.of("end") or reply.of("ask")[0]["player"] != player
        if table.say(table.ask["choices"][0]).of("end"):
            break


def test_a_sore_player_is_comforted_and_offered_a_team_game():
    table = Table()
    reply = table.say("it's not fair")
    assert len(reply.of("say")) == 2 and reply.of("say")[0]["text"].count(".") == 1
    table.play()
    assert "same team" in table.events[-2]["text"]
    table.say("yes")
    assert table.match.variant.together


def test_only_lets_play_wakes_it():
    table = Table().play("guess")
    ask = table.ask
    table.say("stop")
    table.wait(60)
    others = [
        phrases[0] for name, phrases in LANGUAGE.lexicon.commands.items() if name not in ("wake", "journey")
    ]
    assert not any(table.say(words).text for words in ("ball", "yes", "roll", "play", *others))
    assert "carry on" in table.say("let's play").text
    assert table.say("yes").of("ask") == [ask]


def test_roll_for_me_lasts_until_let_me_roll():
    table = Table("bird", seed=4)
    table.say("roll for me")
    for _ in range(3):
        assert table.ask["player"] == "Sam"
        assert "Mia rolls" in table.say("roll").text
    table.say("let me roll")
    assert table.say("roll").of("ask")[0]["player"] == "Mia"


def test_a_game_that_rolls_by_itself_is_the_same_game_and_can_be_interrupted():
    table = Table("flower", "together", ["Mia"])
    assert table.say("roll for me").facts() == Table("flower", "together", ["Mia"]).play().all.facts()
    table = Table("flower", "together", ["Mia"])
    table.instant = False
    table.say("roll for me")
    table.speak()
    table.wait(0.5)
    table.say("let me roll")
    assert table.speak().of("ask")[0]["kind"] == "roll"


def test_a_lost_device_pauses_and_its_return_recaps():
    table = Table().play("guess")
    ask = table.ask
    assert "can't hear" in table.send(events.DeviceLost()).text
    assert not table.wait(3600)
    reply = table.send(events.DeviceBack())
    assert "dog game" in reply.text and reply.of("ask") == [ask]


@pytest.mark.parametrize("words", ["can we play the castle game", "let's play castle", "switch to castle"])
def test_another_game_can_be_asked_for_by_name(words):
    table = Table().play("guess")
    assert table.say(words).of("ask")[-1]["kind"] == "change"
    table.say("yes")
    assert table.match.game.name == "castle"


@pytest.mark.parametrize("words", ["I want to play", "let's play the dog game", "play on the swing"])
def test_other_talk_of_playing_leaves_the_game_alone(words):
    table = Table()
    table.say(words)
    assert table.ask["kind"] == "roll"


@pytest.mark.parametrize("words", ["the pond has gone", "I don't want to play the dog game"])
def test_only_a_player_can_leave(words):
    table = Table()
    table.say(words)
    assert not any(seat.companion for seat in table.match.seats)


@pytest.mark.parametrize(
    ("words", "player"),
    [("how many bones have I got", "Mia"), ("how many has Sam got", "Sam"), ("how many do I need", "Mia")],
)
def test_anybodys_position_can_be_asked_for(words, player):
    assert re.match(rf"{player} in \w+ has no bones", Table("bones", "easy").say(words).text)


@pytest.mark.parametrize("words", ["I want to roll", "let me roll", "it's my turn"])
def test_wanting_to_roll_is_a_roll_unless_the_host_is_rolling_for_somebody(words):
    assert Table().say(words).facts("rolled")
