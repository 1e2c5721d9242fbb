"""`hear` on good files and bad, and on a sample of real recordings."""

import functools
import io
import json
import os
import struct
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr

from benchmarks import hearing_recordings as real
from tests.support.voices import RATE, pause, speak
from voice_games.cli import hear
from voice_games.errors import Failure, UsageError
from voice_games.hearing.recogniser import Recogniser
from voice_games.hearing.recording import read_recording, settle
from voice_games.settings.model import Settings


@pytest.fixture(autouse=True)
def _one_recogniser(recogniser, monkeypatch):
    """The command would load the same model again for every run."""
    monkeypatch.setattr(hear, "Recogniser", lambda *_: recogniser)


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


def judged(capsys, choices, *files, **options):
    assert hear.run(choices, [str(file) for file in files], Settings(), **options) == 0
    return [json.loads(line)["answer"] for line in capsys.readouterr().out.splitlines()]


def test_a_recording_is_heard_as_a_live_microphone_would_be(models_folder, tmp_path, capsys):
    word = speak("Elephant.")
    sound, crackle = np.pad(word, RATE // 2), np.zeros(len(word) + RATE)
    crackle[1000:1160:2] = 0.9
    odd = {
        "low": sound * 0.1 / 10 ** (45 / 20),
        "low and cut close": word * 0.1 / 10 ** (45 / 20),
        "cancelling": np.column_stack([sound, -sound]),
        "on the right": np.column_stack([crackle, sound]),
    }
    for name, samples in odd.items():
        soundfile.write(tmp_path / f"{name}.wav", samples, RATE, "FLOAT")
    assert judged(capsys, "ball,elephant", *(tmp_path / f"{name}.wav" for name in odd)) == ["elephant"] * 4


def as_a_recorder_pipes_it(kind, seconds=1):
    """With no length in the header, since that was not known when it was written."""
    sound = (np.sin(np.arange(seconds * RATE) / 9) * 9000).astype("<i2").tobytes()
    if kind == "flac":
        file = io.BytesIO()
        soundfile.write(file, np.frombuffer(sound, "<i2"), RATE, format="FLAC")
        content = bytearray(file.getvalue())
        content[22:26] = bytes(4)
        return bytes(content)
    size = struct.pack("<I", kind)
    return (
        b"RIFF"
        + size
        + b"WAVEfmt "
        + struct.pack("<IHHIIHH", 16, 1, 1, RATE, 2 * RATE, 2, 16)
        + b"data"
        + size
        + sound
    )


@pytest.mark.parametrize("kind", [0x7FFFFFFF, 0xFFFFFFFF, "flac"])
def test_a_recording_of_no_stated_length_is_read_from_a_file_or_a_pipe(tmp_path, kind):
    content = as_a_recorder_pipes_it(kind)
    (tmp_path / "file").write_bytes(content)
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_bytes, args=(content,), daemon=True).start()
    from_pipe = read_recording(tmp_path / "pipe")
    assert len(from_pipe) == RATE and from_pipe.max() > 0.25
    assert np.array_equal(read_recording(tmp_path / "file"), from_pipe)


def test_a_recorder_that_never_stops_is_refused(tmp_path):
    (tmp_path / "start").write_bytes(as_a_recorder_pipes_it(0x7FFFFFFF))
    with subprocess.Popen(["cat", tmp_path / "start", "/dev/zero"], stdout=subprocess.PIPE) as recorder:
        with pytest.raises(Failure, match="longer than 60 seconds"):
            read_recording(Path(f"/dev/fd/{recorder.stdout.fileno()}"))
        recorder.kill()


def test_an_example_gives_a_sound_its_meaning(models_folder, tmp_path, capsys):
    for name, pitch in (("example", 1.15), ("answer", 1.2)):
        soundfile.write(tmp_path / f"{name}.wav", np.pad(speak("motyl", "polish", pitch), RATE // 2), RATE)
    assert judged(capsys, "ball,Butterfly", tmp_path / "answer.wav") != ["Butterfly"]
    examples = [("butterfly", str(tmp_path / "example.wav"))]
    assert judged(capsys, "ball,Butterfly", tmp_path / "answer.wav", examples=examples) == ["Butterfly"]


@pytest.mark.parametrize(
    ("word", "file", "cause"),
    [
        ("cake", "quiet.wav", "not in --choices"),
        ("ball", "gone.wav", "cannot be opened"),
        ("ball", "quiet.wav", "silent"),
    ],
)
def test_a_bad_example_is_explained(tmp_path, word, file, cause):
    soundfile.write(tmp_path / "quiet.wav", pause(1), RATE)
    with pytest.raises((Failure, UsageError), match=cause):
        hear.run("ball,fish", ["a.wav"], Settings(), examples=[(word, str(tmp_path / file))])


def test_what_the_speaker_played_is_no_answer(models_folder, tmp_path, capsys):
    played = np.concatenate([pause(0.5), speak("Elephant.", "slt"), pause(1)])
    soundfile.write(tmp_path / "played.wav", played, RATE)
    soundfile.write(tmp_path / "heard.wav", np.roll(played, 800) * 0.5, RATE)
    assert judged(capsys, "ball,elephant", tmp_path / "heard.wav") == ["elephant"]
    assert judged(capsys, "ball,elephant", tmp_path / "heard.wav", played=str(tmp_path / "played.wav")) == [
        None
    ]


@functools.cache
def real_trials():
    return real.load_trials(real.SPEECH, tuning=True)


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
@pytest.mark.slow
def test_real_recordings(recogniser: Recogniser, name: str, least_right: int) -> None:
    """Ten from each set, so the bounds are loose. The benchmark holds the targets."""
    trials = [trial for trial in real_trials() if trial.set == name]
    trials = trials[:: max(len(trials) // 10, 1)][:10]
    heard = [settle(real.hear(recogniser, trial)) for trial in trials]
    figures = real.score([trial.expected for trial in trials], heard)
    assert figures.right >= least_right
    assert figures.wrong <= (10 if least_right else 0)
