"""Animal, played to its end by voice with the real command and the real models."""

import pytest

from tests.support.app import App
from tests.support.family import Family
from tests.support.room import Room
from tests.support.table import Reply


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["guess", "think"])
def test_two_players_finish_animal_by_voice(models_folder, warm_home, variant):
    args = ("play", "animal", "--variant", variant, "--players", "Mia,Sam", "--seed", "5")
    with Room() as room, App(room, *args, home=warm_home) as app:
        family = Family(room, app, "animal")
        assert family.play()["winners"] == ["Mia", "Sam"]
        assert len(Reply(app.events).facts("found")) == 3
    assert family.first_tries >= 0.6 * family.answers
