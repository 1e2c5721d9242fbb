import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from tests.support.voices import RATE, pause, speak
from voice_games.audio.samples import frame_levels, peak, rms
from voice_games.voice.shaping import evened, levelled, limited, trimmed

any_sound = arrays(
    np.float32, st.integers(0, 2000), elements=st.floats(-4, 4, width=32, allow_subnormal=False)
)


@given(any_sound, st.floats(0, 1))
def test_no_sample_passes_the_ceiling(samples, ceiling):
    result = limited(samples, RATE, ceiling)
    assert len(result) == len(samples)
    assert peak(result) <= ceiling + 1e-30


def test_limiting_leaves_the_rest_of_the_sound_alone():
    samples = np.full(RATE, 0.2, np.float32)
    samples[8000] = 1
    result = limited(samples, RATE, 0.5)
    assert np.array_equal(result[:7800], samples[:7800])
    assert np.abs(np.diff(result[:8000])).max() < 0.005


@given(any_sound)
def test_any_sound_can_be_shaped(samples):
    for shape in (trimmed, levelled, evened):
        result = shape(samples, RATE)
        assert result.dtype == np.float32
        assert np.isfinite(result).all()


def test_trimming_takes_the_silence_and_keeps_the_word():
    word = speak("fish")
    result = trimmed(np.concatenate([pause(0.3), word, pause(0.5)]), RATE)
    assert abs(len(result) - len(word)) < 0.02 * RATE


def test_a_faint_sentence_and_a_loud_one_come_out_alike():
    word = speak("the rabbit")
    assert np.isclose(rms(levelled(word * np.float32(0.05), RATE)), rms(levelled(word, RATE)), rtol=0.01)


def test_even_speech_has_less_between_its_loud_and_soft_syllables():
    def spread(samples):
        levels = frame_levels(samples, RATE // 50)
        return np.percentile(levels, 90) / np.percentile(levels, 30)

    sentence = speak("The pond is showing, and the swing is buried.", "ljspeech")
    assert spread(evened(sentence, RATE)) < 0.7 * spread(sentence)
