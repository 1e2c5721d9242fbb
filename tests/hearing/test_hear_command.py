"""`hear` on good files and bad, and on a sample of real recordings."""

import json
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr

from benchmarks import hearing_recordings as real
from tests.support.voices import RATE, pause, speak
from voice_games.commands import hear
from voice_games.errors import UsageError
from voice_games.hearing.recogniser import Recogniser
from voice_games.hearing.recording import read_recording
from voice_games.settings import Settings


def test_bad_files_are_explained_and_the_rest_are_judged(
    models_folder: Path, tmp_path: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    stereo = soxr.resample(speak("It's a bunny."), RATE, 44100)[:, None].repeat(2, axis=1)
    soundfile.write(tmp_path / "bunny.ogg", stereo, 44100)
    soundfile.write(tmp_path / "stop.flac", speak("Stop."), RATE)
    soundfile.write(tmp_path / "quiet.wav", pause(0.001), RATE)
    soundfile.write(tmp_path / "none.wav", pause(0), RATE)
    soundfile.write(tmp_path / "long.wav", np.zeros(61 * 8000), 8000)
    (tmp_path / "text.wav").write_text("not sound")
    (tmp_path / "empty.wav").touch()
    bad = {"none.wav": "no sound", "long.wav": "60 seconds", "text.wav": "not sound", "empty.wav": "empty"}
    bad |= {"gone.wav": "cannot be opened", "": "cannot be opened"}
    good = {"bunny.ogg": "Rabbit", "stop.flac": "stop", "quiet.wav": None}

    assert hear.run("ball, Rabbit,", [str(tmp_path / name) for name in (*bad, *good)], Settings()) == 1
    out, err = capsys.readouterr()
    assert [json.loads(line) for line in out.splitlines()] == [
        {"file": str(tmp_path / name), "outcome": "accepted" if answer else "ignored", "answer": answer}
        for name, answer in good.items()
    ]
    for line, (name, cause) in zip(err.splitlines(), bad.items(), strict=True):
        assert line.startswith(str(tmp_path / name))
        assert cause in line


@pytest.mark.parametrize(("choices", "cause"), [(" , ", "empty"), ("ball,xqzzt,?", "'xqzzt', '\\?'")])
def test_bad_choices_are_explained(models_folder: Path, choices: str, cause: str) -> None:
    with pytest.raises(UsageError, match=cause):
        hear.run(choices, ["a.wav"], Settings())


@pytest.mark.skipif(not real.SPEECH.is_dir(), reason="the recordings are not part of the project")
@pytest.mark.parametrize(
    ("name", "least_right"),
    [
        ("adult", 85),
        ("child", 75),
        ("child-road", 60),
        ("yes-no", 90),
        ("stop", 90),
        ("talk", 0),
        ("noise", 0),
    ],
)
def test_real_recordings(recogniser: Recogniser, name: str, least_right: int) -> None:
    """A dozen from each set, so the bounds are loose. The benchmark holds the targets."""
    trials = [trial for trial in real.load_trials(real.SPEECH) if trial.set == name]
    trials = trials[:: len(trials) // 12][:12]
    heard = [real.hear(recogniser, trial, read_recording(trial.file)) for trial in trials]
    figures = real.score([trial.expected for trial in trials], heard)
    assert figures.right >= least_right
    assert figures.wrong <= (10 if least_right else 0)
