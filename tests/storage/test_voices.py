"""What `remember_voices` keeps, and when it goes. The sample's features are made up, and are nobody's."""

import shutil
import stat
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.command import REPOSITORY
from tests.support.table import Table
from voice_games.hearing.examples import Examples
from voice_games.host.effects import Forget, KeepVoices, Quit
from voice_games.host.events import Adjusted
from voice_games.loop.voices import VoiceKeeper
from voice_games.storage import paths
from voice_games.storage.store import Store
from voice_games.storage.voices import NETWORK, Example, Features, read_voices
from voice_games.understanding.expectation import Verdict

SAMPLE = Path(__file__).with_name("released") / "voices-1.json"


def example(answer, number=1, speaker="mia", **fields):
    return Example(speaker, answer, Features((bytes([number]) * 288,), (bytes([number]) * 26,)), **fields)


class Copy:
    """One running copy of the program."""

    def __init__(self, wanted=True):
        self.store, self.examples = Store(), Examples()
        self.keeper = VoiceKeeper(self.store, self.examples, wanted)

    def learn(self, *examples):
        for each in examples:
            self.examples.keep(each)
        self.keeper(Quit())


def files():
    return [path for path in paths.voices_file().parent.iterdir() if "voices" in path.name]


def test_version_one_opens_whole():
    shutil.copy(SAMPLE, paths.voices_file())
    examples = Copy().examples
    assert examples.kept == (
        example("yes", taught=True, own=True),
        example("no", 2, taught=True, rejections=1),
    )
    assert examples.teachers == {"mia"}


def test_the_file_names_the_encoder_of_the_manifest():
    lines = (REPOSITORY / "models/manifest.toml").read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if "encoder_model" in line and f'"{NETWORK.split()[1]}' in line]


def test_nothing_is_written_until_a_grown_up_asks_and_nothing_is_left_afterwards():
    copy = Copy(wanted=False)
    copy.learn(example("yes"))
    assert not files()
    copy.keeper(KeepVoices(True))
    assert Copy().examples.kept == (example("yes"),)
    assert stat.S_IMODE(paths.voices_file().stat().st_mode) == 0o600
    copy.keeper(KeepVoices(False))
    copy.learn(example("no"))
    assert not files()
    copy.keeper(KeepVoices(True))
    assert len(read_voices()) == 2
    assert not Copy(wanted=False).examples.kept and not files()


def test_the_host_passes_on_a_change_of_the_setting():
    table = Table()
    table.send(Adjusted({"remember_voices": True}))
    assert KeepVoices(True) in table.effects


@pytest.mark.parametrize(
    ("kept", "told"), [(False, "remember voices setting"), (True, "remember them next time")]
)
def test_the_warm_up_says_whether_it_is_kept(kept, told):
    table = Table(None, warm_up=("Mia",), remember_voices=kept)
    assert told in [table.hear(Verdict("accepted", "answer")) for _ in range(6)][-1].text


def test_a_player_whose_sounds_are_kept_is_not_asked_for_them_again():
    table = Table(None, opening={"taught_by": {"mia"}}, warm_up=("Mia",))
    assert (table.ask["kind"], table.expectation.speaker) == ("game", "mia")


def test_two_copies_add_up_and_neither_brings_back_what_was_forgotten():
    one, other = Copy(), Copy()
    one.learn(example("yes"))
    other.learn(example("no"))
    assert read_voices() == (example("yes"), example("no"))
    shutil.copy(SAMPLE, f"{paths.voices_file()}.damaged-abc")
    one.keeper(Forget())
    assert one.store.forget()
    one.learn()
    other.learn(example("roll"))
    other.keeper(Forget(stored=False))
    other.store.start_afresh()
    other.learn()
    assert not files() and not one.examples.kept and not other.examples.kept


@pytest.mark.parametrize(
    ("old", "new"),
    [("moonshine", "other"), ("AQEB", ""), ('"examples"', ""), ("mia", "\udcff"), ("true", "7")],
)
def test_a_useless_file_is_set_aside_whole(old, new, caplog):
    spoilt = SAMPLE.read_text().replace(old, new).encode(errors="surrogateescape")
    paths.voices_file().write_bytes(spoilt)
    Copy().learn(example("roll"))
    assert read_voices() == (example("roll"),) and "set aside" in caplog.text
    assert spoilt in [path.read_bytes() for path in files()]


def test_a_newer_file_is_left_alone(caplog):
    paths.voices_file().write_text('{"version": 2}')
    Copy().learn(example("yes"))
    assert paths.voices_file().read_text() == '{"version": 2}' and "newer" in caplog.text


@given(st.lists(st.integers(2, 99), unique=True))
def test_later_examples_replace_earlier_ones_but_not_a_taught_one(numbers):
    examples = Examples((example("yes", taught=True),))
    for number in numbers:
        examples.keep(example("yes", number))
    assert examples.kept == (
        example("yes", taught=True),
        *(example("yes", number) for number in numbers[-3:]),
    )
