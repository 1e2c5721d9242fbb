import re

import numpy as np
import pytest

from tests.support.voices import RATE
from voice_games.audio.samples import frame_levels, peak, resampled, rms
from voice_games.commands.hear import question
from voice_games.hearing.recording import judge_samples
from voice_games.resources import PROMPTS
from voice_games.voice import sounds

TEN_MS = sounds.RATE // 100
every_sound = pytest.mark.parametrize("name", sounds.NAMES)


@every_sound
@pytest.mark.parametrize("calm", [False, True])
def test_a_sound_starts_at_once_and_ends_without_a_click(name, calm):
    samples = sounds.sound(name, calm)
    assert rms(samples[:TEN_MS]) > 0.012
    assert samples[0] == samples[-1] == 0
    assert len(samples) / sounds.RATE < {"cue": 0.1, "fanfare": 1.7, "lullaby": 1.7}.get(name, 0.65)


@every_sound
def test_a_calm_sound_is_softer_and_has_no_sudden_peak(name):
    calm = sounds.sound(name, calm=True)
    assert peak(calm) <= min(sounds.CALM_PEAK, 0.75 * peak(sounds.sound(name)))
    assert np.diff(frame_levels(calm, TEN_MS), prepend=0).max() < 0.15


def test_there_is_no_fanfare_at_bedtime():
    assert np.array_equal(sounds.sound("fanfare", calm=True), sounds.sound("lullaby", calm=True))


@every_sound
def test_no_sound_is_taken_for_a_word(name, recogniser):
    samples = resampled(sounds.sound(name), sounds.RATE, RATE)
    assert judge_samples(recogniser, question(["roll", "yes", "no", "ball"]), samples).outcome == "ignored"


def test_every_sound_that_the_prompts_call_for_exists():
    called = {
        name
        for path in PROMPTS.glob("*.toml")
        for name in re.findall(r"[\"!?.] ?\(([a-z]+)\)", path.read_text())
    }
    assert {"rattle", "cue"} <= called <= set(sounds.NAMES)
