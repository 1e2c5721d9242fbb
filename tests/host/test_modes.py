"""The car, bedtime and access."""

import random

import pytest

from tests.support.table import OFFERED, RULE_SETS, Table
from voice_games.host import effects
from voice_games.settings.model import Settings


def manners(table):
    return [effect.manner for effect in table.effects if isinstance(effect, effects.Say)]


def test_a_setting_outranks_its_modes_default_even_after_a_change_of_mode():
    settings = Settings.of(mode="car", speed=1.1).but(mode="bedtime")
    assert (settings.speed, settings.calm, settings.strict_hearing) == (1.1, True, False)


def test_the_car_is_stricter_louder_and_more_patient():
    car, home = Table(mode="car"), Table()
    assert car.expectation.strict and not home.expectation.strict
    manner = manners(car)[0]
    assert manner.volume > manners(home)[0].volume and manner.even and manner.lead_in
    assert not car.wait(13) and car.wait(1)


@pytest.mark.parametrize(("mode", "resumed"), [("car", "car"), ("access", "access"), ("bedtime", "home")])
def test_a_resumed_game_keeps_its_mode_unless_that_was_bedtime(mode, resumed):
    saved = Table(mode=mode).saved
    assert Table.resumed(saved).host.settings.mode == resumed
    assert Table.resumed(saved, mode="home").host.settings.mode == "home"


def test_bedtime_can_be_asked_for_by_voice():
    table = Table()
    table.say("it's bedtime")
    before, after = manners(table)
    assert after.speed < before.speed and after.volume < before.volume and after.calm


@pytest.mark.parametrize(("game", "variant"), RULE_SETS)
def test_bedtime_fades_has_no_fanfare_and_never_offers_another_game(game, variant):
    table = Table(game, variant, mode="bedtime").play().play()  # the game, and then the story
    volumes = [manner.volume for manner in manners(table)]
    assert volumes == sorted(volumes, reverse=True) and volumes[-1] < 0.9 * volumes[0]
    lines = [line for effect in table.effects if isinstance(effect, effects.Say) for line in effect.lines]
    assert "fanfare" not in {line.sound for line in lines}
    assert lines[-1].sound.startswith(("lullaby_", "rain")) and table.host.state == "gone"
    assert not any(ask["kind"] == "replay" for ask in table.all.of("ask"))


def test_bedtime_offers_together_games_first():
    table = Table(None, players=(), mode="bedtime")
    assert table.ask["games"][:2] == ["bird", "flower"]
    table.say("flower")
    assert table.ask["choices"][0] == "together"
    assert table.events[-2]["text"].lower().index("together") < table.events[-2]["text"].index("race")


def test_the_sleep_timer_finishes_the_turn_and_says_goodnight():
    table = Table(mode="bedtime", sleep_timer=0.1).play("guess")
    assert not table.wait(7)
    reply = table.say(table.buried_picture)
    assert reply.facts("collected") and "Goodnight" in reply.text and not reply.of("ask")
    assert (table.host.state, Table.resumed(table.saved).ask["kind"]) == ("asleep", "roll")


def test_two_silences_at_bedtime_mean_that_the_child_is_asleep():
    table = Table(mode="bedtime")
    assert table.wait(12).of("ask")
    assert not table.wait(3600)
    assert table.host.state == "asleep"


def test_access_has_no_time_limit_and_gives_the_board_in_full():
    table = Table(mode="access")
    assert not table.wait(86_400)
    assert len(table.say("read the board").facts("shown")) == 9


def wants(table, chance):
    """Whether the child says yes: they remember what is buried, and take other offers as they come."""
    ask = table.ask
    if ask.get("of") == "guess":
        return table.buried_picture in ask.get("among", [ask.get("answer")])
    return ask.get("of") in ("roll", "ready", "name") or chance.random() < 0.5


def from_the_menu(game, variant, **settings):
    table, chance = Table(None, players=(), mode="access", **settings), random.Random(1)
    for _ in range(3000):
        if table.all.of("end"):
            assert table.all.facts() and table.ctx.prefs.habits.family
            return
        if table.ask.get("of") in ("game", "variant"):
            yield table, table.ask["answer"] in (game, variant)
        else:
            assert not table.match or (table.match.game.name, table.match.variant.name) == (game, variant)
            yield table, wants(table, chance)
    raise AssertionError("the game did not end")


@pytest.mark.parametrize(("game", "variant"), OFFERED)
def test_every_rule_set_is_played_by_yes_and_no_alone(game, variant):
    for table, yes in from_the_menu(game, variant):
        assert table.ask["choices"] == ["yes", "no"]
        table.say("yes" if yes else "no")


@pytest.mark.parametrize("switch", ["key", "sound"])
@pytest.mark.parametrize(("game", "variant"), OFFERED)
def test_every_rule_set_is_played_by_one_switch_alone(game, variant, switch):
    for table, yes in from_the_menu(game, variant, answer_by="switch"):
        secret = table.expectation.secret
        if (yes or table.host.state == "paused") and switch == "key":
            table.press()
        elif yes or table.host.state == "paused":
            table.begin_talking()
            table.say("aah")
        if secret or not yes:
            assert table.wait(2.5).of("say")


def test_scanning_rests_after_three_rounds_and_a_press_restarts_it():
    table = Table("bones", mode="access", answer_by="switch")
    assert len(table.wait(3600).of("ask")) == 3 * 9 - 1
    assert table.press().of("ask")[0]["answer"] == "pond"


def test_a_player_who_answers_in_words_is_spared_the_yes_and_no_questions_until_they_ask():
    table = Table(mode="access")
    table.say("roll")
    assert table.ask["kind"] == "place"
    table.say("no")
    assert table.ask["kind"] == "confirm"


def test_a_players_own_words_count_for_that_player():
    table = Table("bird", own_words={"mia": {"roll": ("banana",)}})
    assert table.say("banana").facts("rolled")
    assert not table.say("banana").facts()


@pytest.mark.parametrize(
    ("mode", "lines"),
    [
        ("bedtime", ["stop", "let's play", "stop", "let's play"]),
        ("bedtime", ["tell me a story", "tell me a story"]),
        ("home", ["bedtime mode", "car mode", "bedtime mode", "stop", "let's play"]),
    ],
)
def test_one_night_is_one_bedtime(mode, lines):
    table = Table(None, mode=mode)
    for words in lines:
        assert table.say(words).of("heard")[0]["outcome"] == "accepted"
    assert table.last(effects.Remember).habits["bedtimes"] == 1


def test_the_next_night_is_another_bedtime():
    table = Table(None, mode="bedtime")
    table.say("stop")
    table.wait(90)
    table.wait(20 * 3600)
    table.say("let's play")
    assert table.last(effects.Remember).habits["bedtimes"] == 2


def test_left_to_choose_at_bedtime_the_host_picks_the_sleepy_game():
    chosen, left = Table(None, mode="bedtime"), Table(None, mode="bedtime")
    chosen.say("yes")
    assert "sleepy" in left.say("you choose").text
    assert left.match.variant == chosen.match.variant


@pytest.mark.parametrize(("game", "variant"), [way for way in RULE_SETS if way[0] == "bird"])
def test_a_roll_by_yes_or_no_is_asked_for_in_whole_sentences(game, variant):
    said = Table(game, variant, mode="access").play().all.of("say")
    assert not [event["text"] for event in said if ", for " in event["text"]]
