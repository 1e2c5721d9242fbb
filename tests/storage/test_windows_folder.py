"""On Windows, Vosk opens no path with a letter outside ASCII. This stands in for that Windows."""

import tempfile
from types import SimpleNamespace

from voice_games.hearing import recogniser


def test_a_user_called_jose_gets_the_model_by_a_plain_path(tmp_path, monkeypatch):
    user = tmp_path / "José"
    model = user / "model"
    for name in ("conf/model.conf", "conf/mfcc.conf", "am/final.mdl"):
        (model / name).parent.mkdir(parents=True, exist_ok=True)
        (model / name).write_text(name)
    monkeypatch.setattr(recogniser, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(tempfile, "tempdir", str(user))
    monkeypatch.setenv("PROGRAMDATA", str(tmp_path / "ProgramData"))
    with recogniser._stand_in(model, user / "cache") as given:
        assert str(given).isascii()
        assert (given / "am/final.mdl").read_text() == "am/final.mdl"
    assert not given.exists()
