import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voice_games.audio.downsampler import Downsampler
from voice_games.audio.echo.history import History
from voice_games.audio.samples import joined, rms

RATES = [8000, 16000, 22050, 44100, 48000, 96000]


def tone(hertz, rate):
    return np.sin(2 * np.pi * hertz * np.arange(rate // 2) / rate).astype(np.float32)


@pytest.mark.parametrize("rate", RATES)
def test_speech_keeps_its_pitch_and_level_and_is_not_held_back(rate):
    result = Downsampler(rate)(tone(1000, rate))
    assert abs(len(result) - 8000) <= 8
    assert np.abs(np.fft.rfft(result, 16000)).argmax() == 1000
    assert rms(result) == pytest.approx(0.707, abs=0.02)


@pytest.mark.parametrize("rate", [44100, 48000])
def test_what_is_too_high_does_not_fold_down(rate):
    assert rms(Downsampler(rate)(tone(10000, rate))[100:]) < 0.002


@given(st.sampled_from(RATES), st.lists(st.integers(0, 4000), max_size=8))
def test_the_size_of_the_blocks_makes_no_difference(rate, cuts):
    sound, downsampler = tone(700, rate), Downsampler(rate)
    in_blocks = joined([downsampler(block) for block in np.split(sound, sorted(cuts))])
    assert np.allclose(in_blocks[:7900], Downsampler(rate)(sound)[:7900], atol=1e-4)


@given(st.lists(st.integers(0, 50), max_size=30), st.integers(0, 25), st.integers(0, 25))
def test_history_gives_back_any_recent_stretch(sizes, count, ago):
    history, everything = History(50), np.zeros(50, np.float32)
    for size in sizes:
        samples = np.arange(size, dtype=np.float32) + len(everything)
        history.add(samples)
        everything = np.append(everything, samples)
    end = len(everything) - ago
    assert np.array_equal(history.last(count, ago), everything[end - count : end])
