import pytest
from hypothesis import given
from hypothesis import strategies as st

from voice_games.wording.pronouncing import name_problem, speakable

RESPELT = {
    "Henry II": "Henry the Second",
    "Louis \u2163": "Louis the Fourth",
    "Tom Jr.": "Tom Junior",
    "Dr. Bear": "Doctor Bear",
    "Mia\U0001f984": "Mia",
    "\u2b50Sam\u2764\ufe0f": "Sam",
    "Mia xx": "Mia",
    "\U0001f984": "unicorn",
    "Иван": "Ivan",
    "Игорь": "Igor",
    "Σοφία": "Sofia",
    "さくら": "sakura",
    "Nguyễn": "Nguyen",
    "???": "friend",
}


@pytest.mark.parametrize("name", RESPELT, ids=ascii)
def test_a_name_that_would_be_spelt_out_is_respelt_and_a_grown_up_is_told(name):
    assert speakable(name) == RESPELT[name]
    assert f'as "{RESPELT[name]}"' in name_problem(name)


@pytest.mark.parametrize(
    "name", ["Mia", "Zoë", "José", "O'Neil", "Mary-Jane", "AJ", "Malcolm X", "Mai Vi", "Lyn"]
)
def test_an_ordinary_name_is_left_alone(name):
    assert (speakable(name), name_problem(name)) == (name, None)


@pytest.mark.parametrize("name", ["محمد", "Grr"], ids=ascii)
def test_a_name_without_vowels_needs_respelling(name):
    assert "spell out" in name_problem(name) and "[pronounce]" in name_problem(name)


@given(st.text(max_size=12))
def test_any_name_gives_plain_words(name):
    said = speakable(name)
    assert said and all(char.isalnum() or char in " '-" for char in said)
