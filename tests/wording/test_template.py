import pytest
from hypothesis import given
from hypothesis import strategies as st

from voice_games.understanding.language import Language
from voice_games.wording.lines import BUDDY, HOST
from voice_games.wording.pronouncing import speakable
from voice_games.wording.template import Filler

users_text = st.sampled_from(
    ["Zoë", "O'Neil", "{name}", "[red]", "../x", "(dig)", "(buddy)", "(rain)", "a. b", "<>", "{}", "\\1"]
) | st.text(min_size=1)


def fill(text, name="Mia", **about):
    return Filler([Language.load().host], {"blue": name}).lines(text, about, {})


@given(users_text)
def test_a_name_stays_text(name):
    sound, line = fill("(dig) {player} wins! Well done.", name, player="blue")
    assert (sound.sound, line.voice) == ("dig", HOST)
    assert line.text == f"{name} wins! Well done."
    assert line.sentences == (f"{speakable(name)} wins!", "Well done.")


@given(users_text)
def test_a_word_from_a_pack_stays_text_and_can_only_pick_a_noise(word):
    noise, line = fill("(noise:{picture}) It is {picture}.", picture=word)
    assert noise.sound == f"noise_{word.casefold()}"
    assert (line.text, line.voice, line.sound) == (f"It is {word}.", HOST, "")


@pytest.mark.parametrize(
    ("wording", "sound"),
    [("(noise:owl)", "noise_owl"), ("(theme:{game})", "theme_dog"), ("(lullaby:{number})", "lullaby_3")],
)
def test_a_sound_can_be_picked_from_a_family(wording, sound):
    assert [line.sound for line in fill(wording, game="dog", number=3)] == [sound]


def test_buddy_speaks_until_the_host_does_or_the_wording_ends():
    lines = fill("Over to you. (buddy) My turn! (rattle) Blue! (host) Well done. (buddy) Thanks!")
    assert [(line.voice, line.text) for line in lines if line.text] == [
        (HOST, "Over to you."),
        (BUDDY, "My turn!"),
        (BUDDY, "Blue!"),
        (HOST, "Well done."),
        (BUDDY, "Thanks!"),
    ]
    assert fill("Hello.")[0].voice == HOST
