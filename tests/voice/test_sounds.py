import itertools
import re
import tomllib

import numpy as np
import pytest

from tests.support.voices import RATE
from voice_games.audio.samples import frame_levels, joined, peak, resampled, rms, silence
from voice_games.cli.hear import question
from voice_games.games.catalogue import all_games
from voice_games.hearing.recording import judge_samples
from voice_games.resources import PROMPTS
from voice_games.voice import bedtime, noises, sounds, tunes

TEN_MS = sounds.RATE // 100
NOISES = [*{noise: f"noise_{thing}" for thing, noise in noises.makers().items() if noise != "none"}.values()]
THEMES = [name for name in tunes.load() if name.startswith(sounds.THEME)]
SHORT = [*sounds.NAMES, *NOISES, *THEMES]


@pytest.fixture(scope="module", params=SHORT)
def short(request):
    """Its scope keeps one sound's tests together, so that the sound is made once."""
    return request.param


def held_seconds(samples):
    """The longest that one tone stays loud and level, as a horn's does. It may slide, as a siren's does."""
    frames = samples[: len(samples) // (2 * TEN_MS) * 2 * TEN_MS].reshape(-1, 2 * TEN_MS)
    power = np.abs(np.fft.rfft(frames * np.hanning(2 * TEN_MS))) ** 2
    tonal = np.sort(power)[:, -12:].sum(axis=1) > 0.9 * power.sum(axis=1)
    levels = frame_levels(samples, 2 * TEN_MS)
    runs = itertools.groupby(tonal & (levels > 0.8 * levels.max()))
    return 0.02 * max((len(list(run)) for held, run in runs if held), default=0)


def test_a_sound_starts_at_once_and_ends_without_a_click(short):
    longest = 1.1 if short in NOISES else 4.2 if short in THEMES else 0.65
    for samples in filter(len, (sounds.sound(short), sounds.sound(short, calm=True))):
        assert rms(samples[: TEN_MS * (10 if short in NOISES else 1)]) > (0.005 if short in NOISES else 0.012)
        assert samples[0] == samples[-1] == 0
        assert len(samples) / sounds.RATE < {"cue": 0.1, "fanfare": 1.7, "lullaby": 1.7}.get(short, longest)


def test_a_calm_sound_is_softer_and_has_no_sudden_peak(short):
    calm = sounds.sound(short, calm=True)
    assert peak(calm) <= min(sounds.CALM_PEAK, 0.75 * peak(sounds.sound(short)))
    assert np.diff(frame_levels(calm, TEN_MS), prepend=0).max(initial=0) < 0.15


def test_nothing_is_held_like_a_horn_or_a_siren():
    time_s = np.arange(sounds.RATE // 2) / sounds.RATE
    horn = np.sin(2 * np.pi * 400 * time_s) + np.sin(2 * np.pi * 500 * time_s)
    siren = np.sin(2 * np.pi * (600 + 700 * time_s) * time_s)
    assert min(held_seconds(horn), held_seconds(siren)) > 0.4
    assert {name: held for name in SHORT if (held := held_seconds(sounds.sound(name))) > 0.3} == {}


def test_there_is_no_fanfare_or_growl_at_bedtime():
    assert np.array_equal(sounds.sound("fanfare", calm=True), sounds.sound("lullaby", calm=True))
    assert sounds.seconds("noise_lion", calm=True) == 0 < sounds.seconds("noise_lion")


@pytest.mark.slow
def test_no_effect_or_theme_is_taken_for_a_word(recogniser):
    asked = question(["roll", "yes", "no", "ball"])
    heard = {
        name: judge_samples(recogniser, asked, resampled(sounds.sound(name), sounds.RATE, RATE))
        for name in (*sounds.NAMES, *THEMES)
    }
    assert {name: verdict for name, verdict in heard.items() if verdict.outcome != "ignored"} == {}


@pytest.mark.parametrize(
    ("thing", "like"), [("polar bear", "lion"), ("pigs", "pig"), ("buses", "car"), ("fire engine", "car")]
)
def test_a_thing_is_found_by_its_last_word_and_in_the_plural(thing, like):
    assert sounds.seconds(f"noise_{thing}") > 0
    assert np.array_equal(sounds.sound(f"noise_{thing}"), sounds.sound(f"noise_{like}"))


@pytest.mark.parametrize("name", ["noise_cake", "noise_hot dog", "noise_hot dogs", "noise_", "theme_chess"])
def test_a_thing_with_no_noise_and_a_game_with_no_theme_are_silent(name):
    assert list(sounds.pieces(name)) == []


def test_every_noise_has_a_maker_and_every_game_its_own_theme():
    assert set(noises.makers().values()) - {"none"} == set(noises.RECIPES)
    assert {f"theme_{name}" for name in (*all_games(), "journey")} <= set(THEMES)
    intervals = {tuple(np.diff([note.pitch for note in tune.melody])) for tune in tunes.load().values()}
    assert len(intervals) == len(tunes.load())


def test_a_tune_is_read_as_written():
    tune = tunes.read("C: A4 - C#5:.5 C5:.5 | Am: E5:3", 120, "bell", transpose=12)
    assert [(note.beat, round(note.hertz)) for note in tune.melody] == [
        (0, 880),
        (2, 1109),
        (2.5, 1047),
        (3, 1319),
    ]
    assert [(note.beat, note.pitch) for note in tune.bass] == [(0, 60), (3, 69)]
    assert [note.pitch for note in tune.arpeggio] == [67, 64, 76, 72]


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=() if name == "lullaby_4" else pytest.mark.slow) for name in bedtime.names()],
)
def test_bedtime_music_lasts_minutes_stays_gentle_and_fades_to_nothing(name):
    levels, peaks, last = [], [], silence(0, sounds.RATE)
    for last in sounds.pieces(name):
        assert len(last) == sounds.RATE
        levels.append(rms(last))
        peaks.append(peak(last))
    assert len(levels) == sounds.seconds(name) >= 180
    assert levels[0] > 0.02 and max(peaks) < 0.35
    minutes = np.reshape(levels, (-1, 60)).mean(axis=1)
    assert list(minutes) == sorted(minutes, reverse=True)
    assert peak(last) < 0.0002 and last[-1] == 0


def test_a_lullaby_plays_its_own_notes():
    first_notes = joined(list(itertools.islice(bedtime.pieces("lullaby_1"), 6)))
    beat = round(tunes.load()["lullaby_1"].beat_s * sounds.RATE)
    tenths = (first_notes[at * beat :][: sounds.RATE // 10] for at in range(7))
    loudest = [10 * np.abs(np.fft.rfft(tenth)).argmax() for tenth in tenths]
    assert loudest == [520, 520, 780, 780, 880, 880, 780]


def texts(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from texts(each)


def test_every_sound_that_the_prompts_call_for_exists():
    files = [tomllib.loads(path.read_text(encoding="utf-8")) for path in PROMPTS.rglob("*.toml")]
    marks = {mark for text in texts(files) for mark in re.findall(r"(?:^| )\(([a-z_0-9:]+)\)", text)}
    called = {mark.replace(":", "_") for mark in marks} - {"buddy", "host"}
    assert {"rattle", "cue"} <= called
    assert [name for name in called if not sounds.seconds(name)] == []
