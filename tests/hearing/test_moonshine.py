import numpy as np

from tests.support.voices import pause, speak
from voice_games.hearing import moonshine


def test_it_writes_down_a_sentence_that_no_grammar_holds(models_folder):
    said = np.concatenate([pause(0.3), speak("The postman left a letter on the table."), pause(0.3)])
    best = max(moonshine.transcribe(said, models_folder, lambda _: 0))
    assert best.words == "the postman left a letter on the table"


def test_it_gives_a_frame_for_each_24_ms_and_takes_even_a_click(models_folder):
    assert moonshine.encode(pause(1), models_folder).shape == (40, 288)
    assert len(moonshine.encode(pause(0.001), models_folder))
