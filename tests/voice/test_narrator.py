import itertools
import shutil
import threading
import time
import tracemalloc
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.voices import HOST_VOICE, RATE
from voice_games.audio.samples import joined, peak, resampled, rms
from voice_games.errors import Failure
from voice_games.voice import bedtime, noises, sounds
from voice_games.voice.ahead import RenderAhead
from voice_games.voice.narrator import Narrator
from voice_games.voice.synthesiser import LONGEST_CLAUSE, Synthesiser, clauses
from voice_games.wording.lines import BUDDY, Line, Manner

QUESTION = Line(sentences=("The pond is showing.", "Which one do you want?"))


@pytest.fixture(scope="module")
def narrator(models_folder):
    return Narrator(HOST_VOICE)


@pytest.fixture
def rendered(narrator, monkeypatch):
    """The sentences that Piper is asked for, in order."""
    asked, render = [], narrator.synthesiser.render
    monkeypatch.setattr(
        narrator.synthesiser, "render", lambda text, speed: (asked.append(text), render(text, speed))[1]
    )
    return asked


def test_the_words_can_be_understood(narrator, recogniser):
    heard = recogniser.transcribe(narrator.render([QUESTION], Manner(), RATE))
    assert "showing" in heard
    assert heard.endswith("which one do you want")


def test_speech_is_the_same_every_time_and_starts_at_once(narrator):
    first, second = (narrator.synthesiser.render("The ball?") for _ in range(2))
    assert np.array_equal(first, second)
    assert rms(first[: narrator.synthesiser.rate // 50]) > 0.005


def test_slower_speech_is_longer(narrator):
    usual, slow = (len(narrator.render([QUESTION], Manner(speed=speed), RATE)) for speed in (1, 0.8))
    assert slow > 1.1 * usual


@given(st.lists(st.sampled_from(["a", "no,", "pond", "swing,", "crocodile", "butterfly,"]), max_size=80))
def test_a_long_sentence_is_cut_short_and_loses_no_word(words):
    parts = clauses(" ".join(words))
    assert " ".join(parts).split() == words
    assert all(len(part) <= LONGEST_CLAUSE for part in parts)


def test_brackets_in_a_name_are_not_phonemes(narrator):
    render = narrator.synthesiser.render
    assert np.array_equal(render("Hello [[Sam]]"), render("Hello Sam"))


@pytest.mark.parametrize("text", ["", "...", "\0\x01", "\ud800", "[[", "李é7"], ids=ascii)
def test_any_text_can_be_rendered(narrator, text):
    assert peak(narrator.render([Line(sentences=(text,))], Manner(), RATE)) <= Manner().volume


@settings(max_examples=25)
@given(
    volume=st.floats(0, 1.5),
    rate=st.sampled_from([16000, 22050, 44100, 48000]),
    even=st.booleans(),
    calm=st.booleans(),
    sound=st.sampled_from(sounds.NAMES),
)
def test_the_volume_is_a_ceiling_at_every_rate(narrator, volume, rate, even, calm, sound):
    samples = narrator.render(
        [Line(sound=sound), QUESTION], Manner(volume=volume, even=even, calm=calm), rate
    )
    assert 0.3 * min(volume, 1) - 1e-6 <= peak(samples) <= min(volume, 1) + 1e-30


@settings(max_examples=25)
@given(
    volume=st.floats(0, 1),
    rate=st.sampled_from([16000, 44100, 48000]),
    calm=st.booleans(),
    line=st.sampled_from(
        [
            replace(QUESTION, voice=BUDDY),
            *(Line(sound=name) for name in (*bedtime.names(), "theme_dog", "theme_journey")),
        ]
    )
    | st.sampled_from([Line(sound=f"noise_{thing}") for thing in noises.makers()]),
)
def test_music_noises_and_buddy_keep_to_the_volume_too(narrator, volume, rate, calm, line):
    pieces = itertools.islice(narrator.pieces([line], Manner(volume=volume, calm=calm), rate), 3)
    assert max(peak(piece.samples) for piece in pieces) <= volume + 1e-30


@pytest.mark.slow
def test_buddy_has_a_higher_voice_at_much_the_same_pace_and_can_be_understood(narrator, recogniser):
    def pitch(samples):
        frames = (samples[at : at + 640] for at in range(0, len(samples) - 640, 320))
        lags = [np.correlate(frame, frame, "full")[639:] for frame in frames if rms(frame) > 0.08]
        return RATE / np.median([35 + lag[35:130].argmax() for lag in lags])

    host, buddy = (
        narrator.render([line], Manner(), RATE) for line in (QUESTION, replace(QUESTION, voice=BUDDY))
    )
    assert pitch(buddy) > 1.15 * pitch(host)
    assert 0.85 < len(buddy) / len(host) < 1.1
    assert recogniser.transcribe(buddy).endswith("showing which one do you want")


def test_a_lullaby_is_made_as_it_is_played_and_its_pieces_join_up(narrator):
    tracemalloc.start()
    pieces = list(itertools.islice(narrator.pieces([Line(sound="lullaby_2")], Manner(volume=1), 48000), 4))
    most = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert most < 15_000_000  # the whole is 46 MB
    assert [(piece.begins_line, piece.speech) for piece in pieces] == [(0, False), *[(None, False)] * 3]
    played = joined([piece.samples for piece in pieces])
    whole = resampled(joined(list(itertools.islice(sounds.pieces("lullaby_2"), 5))), sounds.RATE, 48000)
    assert np.allclose(played, whole[: len(played)], atol=1e-4)


def test_an_animal_is_guarded_against_as_the_host_s_voice_is(narrator):
    assert [piece.speech for piece in narrator.pieces([Line(sound="noise_cow")], Manner(), RATE)] == [True]


def test_a_thing_with_no_noise_adds_no_pause(narrator):
    alone, after = (
        narrator.render(lines, Manner(), RATE) for lines in ([QUESTION], [Line(sound="noise_cake"), QUESTION])
    )
    assert np.array_equal(alone, after)


def test_each_line_begins_once_and_only_words_count_as_speech(narrator):
    pieces = list(narrator.pieces([Line(sound="dig"), QUESTION, Line(), Line(sound="cue")], Manner(), RATE))
    begun = [(piece.begins_line, piece.speech) for piece in pieces if piece.begins_line is not None]
    assert begun == [(0, False), (1, True), (2, False), (3, False)]


def test_speech_from_the_disk_needs_no_model_and_sounds_the_same(narrator, tmp_path, monkeypatch):
    first, lines = Narrator(HOST_VOICE, tmp_path), [Line(sentences=("The pond.",))]
    first.synthesiser = narrator.synthesiser
    fresh = first.render(lines, Manner(), RATE)
    monkeypatch.delattr(Synthesiser, "load")
    assert np.array_equal(Narrator(HOST_VOICE, tmp_path).render(lines, Manner(), RATE), fresh)


def test_rendering_ahead_takes_the_newest_lines_and_first_sentences_first_and_each_once(narrator, rendered):
    ahead = RenderAhead(narrator)
    ahead.want([Line(sentences=("Old.",)), Line(sentences=("Two.",))], Manner())
    ahead.want([Line(sentences=("One.", "Later.")), Line(sentences=("Two.",))], Manner())
    worker = threading.Thread(target=ahead.run, daemon=True)
    with ahead.held_back():
        worker.start()
        time.sleep(0.2)
        assert rendered == []
    deadline = time.monotonic() + 30
    while len(rendered) < 4 and time.monotonic() < deadline:
        time.sleep(0.02)
    ahead.close()
    worker.join()
    narrator.render([Line(sentences=("One.", "Later."))], Manner(volume=0.2, even=True), RATE)
    assert rendered == ["One.", "Two.", "Later.", "Old."]


def test_idle_rendering_waits_for_quiet_comes_last_and_is_found_on_disk(
    narrator, rendered, tmp_path, monkeypatch
):
    monkeypatch.setattr(Synthesiser, "is_slow", True)
    keeper = Narrator(HOST_VOICE, tmp_path)
    keeper.synthesiser = narrator.synthesiser
    likely, finished = Line(sentences=("Likely.",), voice=BUDDY), threading.Event()

    def wishes():
        yield from (None, (likely, Manner()), (likely, Manner()))
        finished.set()

    ahead = RenderAhead(keeper)
    ahead.when_idle(iter([(Line(sentences=("Last game.",)), Manner())]))
    ahead.when_idle(wishes())
    ahead.set_listening(True)
    ahead.want([Line(sentences=("Wanted.",))], Manner())
    worker = threading.Thread(target=ahead.run, daemon=True)
    worker.start()
    keeper.speech("Wanted.", 1)
    assert not finished.wait(0.3) and rendered == ["Wanted."]
    ahead.set_listening(False)
    assert finished.wait(30)
    ahead.close()
    worker.join()
    keeper.render([likely], Manner(), RATE)
    assert rendered == ["Wanted.", "Likely."]


def test_a_quick_computer_renders_nothing_when_idle(narrator, monkeypatch):
    monkeypatch.setattr(Synthesiser, "is_slow", False)
    ahead, likely = RenderAhead(narrator), iter([None])
    ahead.when_idle(likely)
    narrator.synthesiser.load()
    threading.Timer(0.3, ahead.close).start()
    worker = threading.Thread(target=ahead.run)
    worker.start()
    worker.join()
    assert list(likely) == [None]


@pytest.mark.slow
def test_the_voice_knows_when_it_is_slow_and_when_it_has_recovered(narrator, monkeypatch):
    def render_taking(seconds):
        clock = SimpleNamespace(monotonic=iter([0, seconds]).__next__)
        monkeypatch.setattr("voice_games.voice.synthesiser.time", clock)
        narrator.synthesiser.render("The pond is showing, and the swing is buried.")
        return narrator.synthesiser.is_slow

    narrator.synthesiser.load()
    assert [render_taking(seconds) for seconds in (60, 0, 0, 0)][::3] == [True, False]


def test_forgetting_leaves_no_speech_not_even_what_was_being_rendered(narrator, tmp_path, monkeypatch):
    keeper, asked = Narrator(HOST_VOICE, tmp_path), []

    def render(sentence, speed):
        asked.append(sentence)
        if asked == ["Mia!", "Sam!"]:
            RenderAhead(keeper).forget()
        return narrator.synthesiser.render(sentence, speed)

    monkeypatch.setattr(keeper.synthesiser, "render", render)
    names = [Line(sentences=("Mia!", "Sam!"))]
    keeper.render(names, Manner(), RATE)
    assert list(tmp_path.iterdir()) == []
    keeper.render(names * 2, Manner(), RATE)
    assert asked == ["Mia!", "Sam!"] * 2
    assert len(list(tmp_path.rglob("*.pcm"))) == 2


@pytest.mark.parametrize("damaged", [".onnx", ".onnx.json"])
def test_a_damaged_voice_says_how_to_mend_it(models_folder, tmp_path, damaged):
    shutil.copy(f"{HOST_VOICE}.json", tmp_path / "voice.onnx.json")
    (tmp_path / "voice.onnx").touch()
    (tmp_path / f"voice{damaged}").write_bytes(b"rubbish")
    with pytest.raises(Failure, match=r"damaged.*voice-games models"):
        Synthesiser(tmp_path / "voice.onnx").render("Hello")
