import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.support.voices import RATE, pause, speak
from voice_games.audio.samples import rms
from voice_games.hearing.reverb import without_echoes


def said():
    return np.concatenate([pause(0.3), speak("Has it got a long neck, and does it eat leaves?"), pause(0.4)])


def test_a_sentence_in_a_bare_room_comes_out_more_like_its_direct_sound():
    time = np.arange(RATE * 7 // 10) / RATE
    response = np.random.default_rng(0).normal(0, 0.06, len(time)) * 10 ** (-3 * time / 0.7)
    response[0], dry = 1, said()
    heard, early = (np.convolve(dry, each)[: len(dry)] for each in (response, response[: RATE * 3 // 100]))

    def unexplained(sound):
        return 1 - np.corrcoef(sound, early)[0, 1] ** 2

    assert unexplained(without_echoes(heard)) < 0.9 * unexplained(heard)


def test_a_voice_with_no_echo_is_left_nearly_as_it_is():
    dry = said()
    assert rms(without_echoes(dry) - dry) < 0.25 * rms(dry)


@given(st.integers(0, 3000), st.sampled_from([0.0, 1e-9, 1.0]))
def test_silence_and_clicks_of_any_length_come_back_whole(length, level):
    result = without_echoes(np.full(length, level, np.float32))
    assert len(result) == length and np.isfinite(result).all()
