import random

import pytest

from tests.support.table import LANGUAGE, Table
from voice_games.games.questions import fact
from voice_games.host import effects
from voice_games.wording.books import load_book
from voice_games.wording.template import Filler
from voice_games.wording.wording import Script, Wording


def fill(text, name="Mia", pronounce=None, **about):
    filler = Filler([load_book("bones"), load_book("host")], {"blue": name, "red": "Red"})
    return filler.lines(text, about, pronounce or {})


@pytest.mark.parametrize(
    ("text", "value", "filled"),
    [
        ("{x:bones}", 1, "One bone"),
        ("{x:bones}", 3, "Three bones"),
        ("{x:a} flower", "orange", "An orange flower"),
        ("{x:a}", ("unicorn", "rice", "peas", "octopus"), "A unicorn, some rice, some peas and an octopus"),
        ("{x:the|or}?", ("pond", "tree"), "The pond or the tree?"),
        ("{x:is} near", "bushes", "The bushes are near"),
        ("{x:tally}", ("blue", "blue", "red"), "Two blue bones and one red bone"),
    ],
)
def test_grammar(text, value, filled):
    assert fill(text, x=value)[0].text == filled


def test_a_name_is_shown_as_written_and_spoken_as_respelled():
    line = Table(players=["Siobhan", "Sam"], pronounce={"siobhan": "Shivawn"}).last(effects.Say).lines[-2]
    assert (line.text, line.sentences[0]) == ("Siobhan, your turn. Say roll!", "Shivawn, your turn.")


def test_a_line_is_taught_first_and_gets_shorter():
    narrator = Script(Wording(random.Random(0)), [LANGUAGE.book("dog"), LANGUAGE.host], {"poodle": "Mia"})
    texts = [narrator.tell(fact("buried", place="pond"))[1].text for _ in range(8)]
    assert "remember" in texts[0] and "remember" not in " ".join(texts[1:])
    assert max(map(len, texts[4:])) < min(map(len, texts[:4]))


def test_rewording_never_changes_a_seeded_game():
    calm, usual = Table(calm=True).play().all, Table().play().all
    assert calm.text != usual.text and calm.facts() == usual.facts()
