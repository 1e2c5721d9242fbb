import random

import pytest

from tests.story.rehearsal import LANGUAGE, begun, script_for, seated
from voice_games.games.bird import Bird
from voice_games.games.catalogue import all_games
from voice_games.games.dice import Dice
from voice_games.story import Chapter, Player, bedtime
from voice_games.wording.wording import Wording

GAMES = all_games()
RULE_SETS = [(game, variant.name) for game in GAMES.values() for variant in game.variants]


def played(game, variant, players, seed, moves=5000):
    dice = Dice(seed)
    state = begun(game, variant, players, dice)
    for move in range(moves):
        if state.public.winners is not None:
            break
        state, _ = game.apply(state, game.choose(state.public, {}, Dice(seed, move, "pick")), dice)
    return state.public


def said(facts, players=()):
    script = script_for(Wording(random.Random(0)), None, players)
    return " ".join(line.text or line.sound for told in facts for line in script.tell(told))


@pytest.mark.parametrize("first", range(0, 72, 5))
def test_any_seven_evenings_running_differ_in_greeting_tale_and_tune(first):
    week, players = range(first, first + 7), [Player("owl", "Mia")]
    assert len({said([bedtime.greeting(evening)]) for evening in week}) == 7
    assert len({said([bedtime.lullaby(evening)]).split()[-1] for evening in week}) == 7
    tales = [bedtime.tale(evening, None, None, players) for evening in week]
    assert len({said([part], players) for tale in tales for part in tale}) == 7 * 3


@pytest.mark.parametrize(("game", "variant"), RULE_SETS, ids=lambda value: getattr(value, "name", value))
def test_every_game_is_retold_with_every_child_in_it(game, variant):
    for evening in range(6):
        players = seated(game, variant, ["middle"] * (1 + evening % 4))
        public = played(game, variant, players, evening, moves=7 if evening == 5 else 5000)
        middle = bedtime.tale(evening, game, public, players)[1:-1]
        own, lines = f"tale-place-{game.name}-1", LANGUAGE.book("bedtime").say
        assert middle[0].key in lines or own not in lines  # a game has a place in every telling, or in none
        assert all(player.name in said(middle, players) for player in players if not player.companion)
        assert (middle[-1].key == "tale-unfinished") == (public.winners is None)


@pytest.mark.parametrize("game", ["dog", "bird", "flower", "castle", "bones"])
def test_these_games_have_their_own_place_in_a_tale(game):
    assert f"tale-place-{game}-1" in LANGUAGE.book("bedtime").say


def test_the_tale_names_what_the_child_dug_up():
    dog = GAMES["dog"]
    players = seated(dog, "little", ["middle"] * 2)
    public = played(dog, "little", players, 1)
    text = said(bedtime.tale(0, dog, public, players), players)
    assert all(f"the {thing}" in text for thing in public.won[public.winners[0]])


def test_a_game_from_another_package_gets_no_other_games_tale():
    class Sled(Bird):
        name = "bird-sled"

    players = seated(GAMES["bird"], "race", ["middle"] * 2)
    text = said(bedtime.tale(0, Sled(), played(GAMES["bird"], "race", players, 1), players), players)
    assert "they stopped to play a game" in text and "bird" not in text
    assert bedtime.short_game(0, [Sled()], players).game == "bird-sled"


def test_a_story_can_be_told_before_anybody_has_a_name():
    assert len({said(bedtime.tale(evening, None, None, [])) for evening in range(3)}) == 3


def test_the_short_game_changes_nightly_and_has_no_fox_or_bump():
    def week(*levels):
        players = [Player(str(at), level=level) for at, level in enumerate(levels)]
        return [bedtime.short_game(evening, GAMES, players) for evening in range(7)]

    assert len(set(week("middle"))) == 4
    assert not {Chapter("bird", "together"), Chapter("castle", "classic")} & set(week("middle", "big"))
    assert {GAMES[each.game].variant(each.variant).age for each in week("little")} == {3}
    assert set(week(*["middle"] * 6)) == {Chapter("bird", "race")}
