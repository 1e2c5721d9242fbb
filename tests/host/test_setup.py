"""From the greeting into a game, and on to the next."""

import pytest

from tests.support.table import NAMES, OFFERED, RULE_SETS, Table
from voice_games.family.habits import Habits
from voice_games.games.catalogue import all_games
from voice_games.host import effects
from voice_games.host.play import snapshot


def menu(**options):
    return Table(None, players=(), **options)


def kinds(table, *answers):
    return [table.say(words).of("ask")[-1]["kind"] for words in answers]


def returning(earlier, saved=False):
    unfinished = snapshot.from_data(earlier.saved) if saved else None
    return menu(
        opening={"habits": Habits.from_data(earlier.last(effects.Remember).habits), "unfinished": unfinished}
    )


def test_a_new_family_sets_up_by_voice():
    table = menu()
    assert table.all.text.startswith("Hello!")
    assert kinds(table, "the bird game", "a race", "two", "owl", "the duck", "duck") == [
        "variant", "count", "piece", "piece", "starter", "roll",
    ]  # fmt: skip
    assert [seat.called for seat in table.match.seats] == ["Duck", "Owl"]


@pytest.mark.parametrize(("game", "variant"), OFFERED)
def test_every_rule_set_can_be_chosen(game, variant):
    table = menu()
    if kinds(table, game) == ["variant"]:
        table.say(variant)
    table.say("just me")
    table.say("you choose")
    assert (table.match.game.name, table.match.variant.name) == (game, variant)


def test_games_are_offered_three_at_a_time():
    table = menu()
    assert table.ask["games"] == ["dog", "bird", "flower"]
    table.say("something else")
    assert table.ask["games"] == [*all_games(), "dog"][3:6]


def test_too_many_players_and_a_taken_piece_are_explained():
    table = menu()
    table.say("dog")
    assert "Up to four" in table.say("six").text
    kinds(table, "three", "husky")
    assert "Somebody is the husky already." in table.say("husky").text


def test_a_game_with_too_few_seats_is_explained():
    table = Table("bird", players=NAMES[:5])
    kinds(table, "new game", "yes")
    assert table.ask["choices"][:3] == ["bird", "castle", "animal"]
    assert "Only four can play the dog game" in table.say("dog").text
    assert kinds(table, "new players", "dog") == ["game", "count"]


def test_a_set_up_answer_can_be_taken_back_and_the_rules_asked_for():
    table = menu()
    assert kinds(table, "castle", "two", "undo", "undo", "bones") == [
        "count",
        "piece",
        "count",
        "game",
        "variant",
    ]
    assert "Pick a bowl" in table.say("how do you play?").text


def test_named_players_from_the_settings_are_asked_only_who_starts():
    table = Table(None, players=(), family=("Mia", "Zoë"))
    assert [table.ask["kind"], *kinds(table, "dog", "Zoë")] == ["game", "starter", "roll"]
    assert table.ask["player"] == "Zoë"


def test_a_returning_family_is_rolling_within_three_exchanges():
    assert kinds(returning(Table().play()), "yes", "flower", "sharing") == ["game", "variant", "roll"]
    table = returning(Table(), saved=True)
    assert kinds(table, "no", "flower", "sharing") == ["game", "variant", "roll"]
    assert table.ask["player"] == "Mia"


def test_a_saved_game_is_offered_first():
    earlier = Table().play("guess")
    table = returning(earlier, saved=True)
    assert "carry on with the dog game" in table.all.text
    assert table.say("carry on").of("ask") == [earlier.ask]


def test_play_again_needs_no_set_up_and_is_a_new_deal():
    table = Table().play()
    assert kinds(table, "play again") == ["roll"]
    assert table.ask["player"] == "Sam"
    assert table.match.public.face_up != Table().match.public.face_up


def test_players_without_names_get_the_new_games_pieces():
    table = menu()
    kinds(table, "dog", "two", "husky", "poodle", "husky")
    assert "Husky is now Unicorn. Poodle is now Tiger." in table.play().say("castle").text


def test_no_more_games_ends_play_but_leaves_the_menu_asleep():
    assert Table().play().say("no").text.endswith("Goodbye!")
    table = Table().play()
    table.say("no")
    assert isinstance(table.effects[-1], effects.Quit)
    table = menu().play()
    table.say("no")
    assert table.host.state == "asleep"
    assert kinds(table, "let's play") == ["game"]


def test_it_can_start_asleep():
    table = menu(opening={"asleep": True})
    assert not table.events
    assert kinds(table, "let's play") == ["game"]


@pytest.mark.parametrize(
    ("words", "game"), [("the first one", "castle"), ("the last one", [*all_games(), "dog"][5])]
)
def test_a_game_is_picked_by_its_place_among_those_read_out(words, game):
    table = menu()
    table.say("something else")
    assert table.say(words).text.startswith(f"The {game} game!")


def test_asking_what_games_there_are_names_them_all():
    told = menu().say("what games are there?").of("say")[0]["text"]
    assert all(game in told for game, _ in RULE_SETS)


@pytest.mark.parametrize(
    ("words", "count"),
    [("just me and my brother", "Two"), ("my friend and me", "Two"), ("me and my two sisters", "Three")],
)
def test_a_list_of_people_is_counted(words, count):
    table = menu()
    table.say("dog")
    assert table.say(words).text.startswith(f"{count} players.")
