"""The spoken channel with the real voice and ear, on a transport that takes no time."""

import time

import numpy as np
import pytest

from tests.support.fake_audio import SPEAKER_ONLY, FakeAudio
from tests.support.voices import RATE, pause, speak
from voice_games.audio.samples import FRAME, frame_levels, joined
from voice_games.audio.transport import Pace
from voice_games.cli.hear import question
from voice_games.errors import Failure
from voice_games.hearing.ear import Ear
from voice_games.hearing.recogniser import Recogniser
from voice_games.host.effects import Listen, Say
from voice_games.host.events import Broke, DeviceBack, DeviceLost, Heard, LineBegan, SpeechBegan, Spoke
from voice_games.loop import speaking, spoken
from voice_games.understanding.expectation import Expectation
from voice_games.understanding.language import Language
from voice_games.wording.lines import Line, Manner

ASK = (Line(sentences=("Is it a ball, or is it a fish?",)), Line(sound="cue"))
CHIME = (Line(sound="chime"),)
ENDLESS = Say(1, CHIME * 1000, Manner())


class Session:
    def __init__(self, connect, audio=None, **options):
        self.audio = audio or FakeAudio()
        self.channel, self.events = connect(self.audio, **options)

    def until(self, kind):
        def step():
            time.sleep(0.002 * self.audio.idle)  # another thread may be rendering
            self.audio.step()

        return self.events.until(kind, step)

    def ask(self, number=1, lines=ASK):
        self.channel.listen(Listen(number, question(["ball", "fish"])))
        self.channel.say(Say(number, lines, Manner()))
        return self.until(Spoke)

    def hears(self, text):
        self.audio.say(speak(text))
        return self.until(Heard)[-1].verdict.answer


@pytest.fixture
def session(connect):
    return Session(connect)


def test_a_question_is_spoken_and_its_answer_heard(session):
    assert session.ask(7) == [LineBegan(7, 0), LineBegan(7, 1), Spoke(7)]
    session.audio.say(speak("fish"))
    began, heard = session.until(Heard)
    assert (began, heard.listen_id, heard.verdict.answer) == (SpeechBegan(7), 7, "fish")


def test_a_say_replaces_another(session):
    session.channel.say(ENDLESS)
    session.until(LineBegan)
    session.channel.say(Say(2, CHIME, Manner()))
    assert session.until(Spoke) == [LineBegan(2, 0), Spoke(2)]


def test_an_empty_say_hushes_and_is_over_at_once(session):
    session.channel.say(ENDLESS)
    session.until(LineBegan)
    session.channel.say(Say(3, (), Manner()))
    assert session.events.get_nowait() == Spoke(3)
    time.sleep(0.05)
    assert session.audio.idle


def test_an_empty_say_is_over_even_with_no_device(session):
    session.ask()
    session.audio.unplug()
    session.channel.say(Say(3, (), Manner()))
    session.audio.plug_in()
    assert session.until(DeviceBack) == [DeviceLost(), Spoke(3), DeviceBack()]


def test_a_long_piece_is_fed_a_little_at_a_time_and_stop_is_heard_over_it(session):
    session.ask()
    session.channel.say(ENDLESS)
    queued = []
    for _ in range(30):
        session.until(LineBegan)
        time.sleep(0.005)
        queued.append(session.audio.queued_s)
    assert speaking.MOST_QUEUED_S / 2 < queued[-1] <= max(queued) < speaking.MOST_QUEUED_S + 5
    assert session.hears("stop") == "stop"


def test_the_voice_dips_while_a_player_talks_and_no_longer(session):
    session.ask()
    session.channel.say(Say(2, ASK * 3, Manner()))
    session.until(LineBegan)
    assert not session.audio.dipped
    session.audio.say(speak("ball")[: RATE // 4])
    assert session.audio.dipped
    session.until(Heard)
    assert not session.audio.dipped


def test_a_lead_in_comes_only_after_a_long_silence(session):
    faint = []
    for number in (1, 2):
        session.audio.tape.clear()
        session.channel.say(Say(number, CHIME, Manner(lead_in=0.4)))
        session.until(Spoke)
        levels = frame_levels(joined(session.audio.tape), FRAME)
        faint.append((levels[: np.argmax(levels > 0.004)] > 0.0005).sum() / 100)
    assert faint == [pytest.approx(0.4, abs=0.06), pytest.approx(0, abs=0.02)]


def test_it_dozes_only_with_no_question_open(session, monkeypatch):
    monkeypatch.setattr(spoken, "DOZE_AFTER_S", -1)
    session.ask()
    session.audio.say(pause(0.1))
    assert session.audio.pace == Pace.EASY
    session.channel.listen(Listen(2, Expectation(commands=("wake",))))
    session.audio.step()
    assert session.audio.pace == Pace.DOZING
    session.ask(3)
    assert session.audio.pace == Pace.EASY


def test_the_ear_is_told_to_forget(session, monkeypatch):
    forgotten = []
    monkeypatch.setattr(Ear, "forget", lambda ear: forgotten.append(ear))
    session.ask()
    session.channel.forget()
    session.audio.say(pause(0.1))
    assert len(forgotten) == 1


def test_a_damaged_model_reaches_the_main_thread(connect, tmp_path):
    session = Session(connect, load_ear=lambda: Ear(Recogniser(tmp_path, tmp_path), Language.load()))
    session.channel.say(Say(1, ASK, Manner()))
    assert isinstance(session.until(Broke)[-1].error, Failure)


def test_a_missing_microphone_is_told_whole_and_once_before_the_host_speaks(connect, narrator):
    notice = Say(0, ASK, Manner())
    session = Session(connect, FakeAudio(SPEAKER_ONLY), no_microphone=notice)
    assert session.channel.deaf
    session.channel.say(Say(1, (), Manner()))
    assert session.ask(2, CHIME) == [LineBegan(2, 0), Spoke(2)]
    told, chime = (np.count_nonzero(narrator.render(lines, Manner(), RATE)) for lines in (ASK, CHIME))
    assert np.count_nonzero(joined(session.audio.tape)) == told + chime
    session.audio.unplug()
    session.audio.plug_in(SPEAKER_ONLY)
    session.ask(3, CHIME)
    assert np.count_nonzero(joined(session.audio.tape)) == told + 2 * chime
