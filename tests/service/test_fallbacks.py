import pytest

from voice_games.errors import UsageError
from voice_games.service.fallbacks import settings_to_play_with
from voice_games.settings.model import Settings
from voice_games.understanding.language import Language


def play_with(home, text, unattended=True, **flags):
    (home / "settings.toml").write_text(text)
    settings, notices = settings_to_play_with(flags, unattended)
    assert all(notice.key in Language.load().book("doctor").say for notice in notices)
    return settings, [notice.key for notice in notices]


def test_a_box_plays_on_with_broken_settings_and_no_louder(home, caplog):
    assert play_with(home, "volume_limit = 0.3")[1] == []
    settings, notices = play_with(home, "volume_limt = 0.3\nplayers = Mia", mode="car")
    assert (settings.volume_limit, settings.players, settings.mode) == (0.3, ("Mia",), "car")
    assert notices == ["notice-settings"]
    assert "line 1" in caplog.text
    with pytest.raises(UsageError, match="line 1"):
        play_with(home, "volume_limt = 0.3", unattended=False)


@pytest.mark.parametrize("unattended", [True, False])
def test_a_pack_that_has_gone_is_left_out_unless_it_was_just_asked_for(home, caplog, unattended):
    settings, notices = play_with(home, 'pack = "gone.txt"', unattended)
    assert (settings.pack, notices, caplog.text.count("gone.txt")) == (None, ["notice-pack"], 1)
    settings, notices = play_with(home, 'pack = "gone.txt"', unattended, pack="typo.txt")
    assert (settings.pack, notices) == ("typo.txt", [])


def test_a_box_whose_voice_has_gone_uses_the_usual_one(home):
    settings, notices = play_with(home, 'voice = "gone.onnx"')
    assert (settings.voice, notices) == (Settings().voice, ["notice-voice"])
