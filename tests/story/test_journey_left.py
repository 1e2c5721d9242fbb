"""A journey that was left for another game is offered when somebody asks for an adventure."""

import pytest

from tests.support.household import Household
from tests.support.table import LANGUAGE, Reply
from voice_games.host import effects
from voice_games.host.play import snapshot
from voice_games.loop.starting import Request
from voice_games.settings.model import Settings
from voice_games.storage import paths
from voice_games.storage.saves import Saves

ADVENTURE = "let's go on an adventure"


def start(before=None, **request):
    if before:
        before.kill()
    home = Household(
        Request(players="Mia", seed=3 if before is None else 50, **request), Settings(), LANGUAGE
    )
    home.start()
    return home


def talk(home, *lines):
    """The events that the last line leads to."""
    for line in lines:
        home.let_it_finish()
        before = len(home.effects)
        home.say(line)
        home.let_it_finish()
    return Reply(dict(each.event) for each in home.effects[before:] if isinstance(each, effects.Record))


def latest_save(home):
    return next(each.game for each in reversed(home.effects) if isinstance(each, effects.Save))


def journeys_on_disk():
    found = []
    Saves(paths.saves_folder()).find(lambda game: snapshot.is_journey(game) and found.append(game))
    return found


def play_bird_to_its_end(home):
    assert talk(home, "roll for me").of("end")


@pytest.mark.parametrize("moves", [0, 1])
@pytest.mark.parametrize("meanwhile", ["same run", "finished", "finished and restarted", "unfinished"])
def test_it_goes_on_from_where_it_was_left_and_is_saved_once(meanwhile, moves):
    home = start(journey=True)
    talk(home, "snail", "the bird game", *["roll"] * moves)
    left = snapshot.from_data(latest_save(home))
    if meanwhile == "same run":
        talk(home, "stop", "let's play", "no", "bird", "race")
    else:
        home = start(home, game="bird")
    if meanwhile != "unfinished":
        play_bird_to_its_end(home)
    if meanwhile in ("finished and restarted", "unfinished"):
        home = start(home, asleep=True)
    assert "carry on with our adventure" in talk(home, ADVENTURE).text
    talk(home, "yes")
    now = snapshot.from_data(latest_save(home))
    assert (now.match.state, now.journey.stories) == (left.match.state, left.journey.stories)
    assert len(journeys_on_disk()) == 1
    home.kill()


def test_a_no_begins_a_new_story():
    home = start(journey=True)
    talk(home, "snail")
    left = latest_save(home)["journey"]
    home = start(home, game="bird")
    talk(home, ADVENTURE, "no")
    assert latest_save(home)["journey"]["stories"][0]["name"] != left["stories"][0]["name"]
    home.kill()


def test_it_is_forgotten_with_the_family():
    home = start(start(journey=True), asleep=True)
    talk(home, "let's play", "no", "bird", "race", "forget us", "yes")
    assert "carry on" not in (reply := talk(home, ADVENTURE)).text
    assert "paddling pool" in reply.text
    home.kill()
