import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voice_games.audio.microphone import Booster, ChannelPicker
from voice_games.audio.samples import FRAME, joined, rms

TONE = np.sin(np.arange(30 * FRAME) / 4).astype(np.float32) * np.float32(2**0.5)


def boosted(booster, samples):
    return joined([booster(frame) for frame in samples.astype(np.float32).reshape(-1, FRAME)])


def hiss(level):
    return np.random.default_rng(0).normal(0, level, 100 * FRAME)


@given(st.lists(st.sampled_from([0, 0.05, 1, -1]), min_size=2, max_size=6).filter(lambda gains: 1 in gains))
def test_a_voice_keeps_its_level_in_whichever_channels_it_comes(gains):
    picked = ChannelPicker(len(gains))(np.outer(TONE, gains).astype(np.float32).ravel())
    assert rms(picked) == pytest.approx(1, abs=0.01)


def test_a_channel_that_only_hums_is_not_chosen():
    hum = 0.3 * np.sin(np.arange(len(TONE)) / 150)
    assert rms(ChannelPicker(2)(np.column_stack((hum, 0.05 * TONE)).ravel())) == pytest.approx(
        0.05, abs=0.001
    )


@given(st.floats(-72, -50))
def test_a_low_microphone_is_turned_up_within_its_first_word(decibels):
    booster, level = Booster(), 10 ** (decibels / 20)
    boosted(booster, hiss(level / 30))
    assert 0.05 < rms(boosted(booster, level * TONE)[5 * FRAME :]) < 0.15


@given(st.floats(-90, -40))
def test_noise_alone_is_never_turned_up(decibels):
    booster = Booster()
    boosted(booster, hiss(10 ** (decibels / 20)))
    assert booster.gain == 1


def test_one_loud_sound_shows_for_good_that_the_microphone_is_not_low():
    booster = Booster()
    boosted(booster, np.concatenate((hiss(1e-5), 0.001 * TONE)))
    assert booster.gain > 1
    assert rms(boosted(booster, 0.1 * TONE)) == pytest.approx(0.1, abs=0.001)
    boosted(booster, np.concatenate((hiss(1e-5), 0.001 * TONE)))
    assert booster.gain == 1
