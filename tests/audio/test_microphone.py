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


def test_one_loud_voice_shows_for_good_that_the_microphone_is_not_low():
    booster = Booster()
    boosted(booster, np.concatenate((hiss(1e-5), 0.001 * TONE)))
    assert booster.gain > 1
    assert rms(boosted(booster, 0.1 * TONE)) == pytest.approx(0.1, abs=0.001)
    boosted(booster, np.concatenate((hiss(1e-5), 0.001 * TONE)))
    assert booster.gain == 1


def picked_from(left, right, frames_in_a_block):
    picker, stereo = ChannelPicker(2), np.column_stack((left, right)).astype(np.float32)
    size = frames_in_a_block * FRAME
    return joined([picker(stereo[at : at + size].ravel()) for at in range(0, len(stereo), size)])


@given(st.sampled_from([1, 8]), st.sampled_from([1, 2, 30]), st.integers(0, 60 * FRAME), st.floats(0, 1e-3))
def test_a_crackle_on_a_dead_channel_does_not_cost_the_next_word(block, frames, start, dead_hiss):
    left = np.concatenate((hiss(1e-4), 0.05 * TONE))
    right = np.resize(hiss(dead_hiss)[::-1], len(left))
    right[start : start + frames * FRAME] = hiss(0.5)[: frames * FRAME]
    word = slice(-len(TONE) + 4 * FRAME, None)
    assert np.allclose(picked_from(left, right, block)[word], left[word])


def test_a_dead_channel_that_hisses_is_not_chosen_between_words():
    left = np.concatenate((hiss(0), 0.1 * TONE, hiss(0), hiss(0)))
    assert not picked_from(left, np.resize(hiss(1e-3), len(left)), 1)[-200 * FRAME :].any()


@given(st.floats(-72, -52), st.floats(-50, 0), st.floats(0.005, 0.06), st.booleans())
def test_a_knock_neither_stops_nor_undoes_the_turning_up(voice_db, knock_db, decay_s, spoke_before):
    booster, level = Booster(), 10 ** (voice_db / 20)
    quiet, word = hiss(level / 30), level * TONE
    knock = quiet + hiss(10 ** (knock_db / 20)) * np.exp(-np.arange(100 * FRAME) / (decay_s * 100 * FRAME))
    boosted(booster, np.concatenate((quiet, word if spoke_before else quiet, quiet, knock, quiet)))
    assert 0.03 < rms(boosted(booster, word)[15 * FRAME :]) < 0.3
