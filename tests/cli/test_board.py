import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.console import Console

from tests.support.table import RULE_SETS, Table
from voice_games.games.catalogue import find_game
from voice_games.games.dice import COLOURS
from voice_games.games.layout import Cell, Row
from voice_games.games.protocol import Game
from voice_games.host.effects import Record, Show
from voice_games.loop.board import framed
from voice_games.loop.captions import captions_for

odd = st.sampled_from(["[red]x[/]", ":dog:", "小明", "Mia🦄", "\x1b[2J", "a\nb", "W" * 40]) | st.text(
    max_size=9
)
cells = st.builds(
    Cell, odd, st.sampled_from([*COLOURS, "", "mauve]"]), odd, st.lists(odd, max_size=3).map(tuple)
)
rows = st.builds(Row, st.lists(cells, max_size=8).map(tuple), odd, st.none() | odd)
GARDEN = Show(
    "The dog game",
    ("Mia needs four things.",),
    (Row((Cell("pond", "blue", "ball", ("poodle", "fox")), Cell("", "red"))), Row((), player="poodle")),
    {"poodle": "[red]Mia"},
)
ASK = Record({"event": "ask"})


def drawn(show, width=80, colour=False):
    console = Console(
        file=io.StringIO(), width=width, force_terminal=colour, color_system="256" if colour else None
    )
    console.print(framed(show))
    return console.file.getvalue()


def test_a_tile_shows_its_label_its_note_and_who_stands_there_by_name():
    words = [line.strip("│ ").split() for line in drawn(GARDEN).splitlines()[1:-1]]
    assert words == [["pond", "red"], ["ball"], ["[red]Mia"], ["fox"], [], ["[red]Mia"]]


def test_each_of_the_die_s_colours_has_its_own_paint():
    row = Row(tuple(Cell("x", colour) for colour in (*COLOURS, "")))
    assert len(set(re.findall(r"48;5;(\d+)", drawn(Show("", (), (row,)), colour=True)))) == len(row.cells)


def test_a_game_with_no_layout_is_shown_in_sentences():
    assert "[b]Mia needs four things." in drawn(Show("Chess", ("[b]Mia needs four things.",)))


@given(st.lists(rows, min_size=1, max_size=4), odd, st.integers(1, 120))
def test_any_board_fits_any_terminal_and_no_word_controls_it(layout, title, width):
    picture = drawn(Show(title, (), tuple(layout)), width)
    assert "\x1b" not in picture
    assert all(cell_len(line) <= width for line in picture.split("\n"))


@pytest.mark.parametrize("width", [24, 40, 80])
def test_a_narrow_terminal_folds_a_row_and_loses_no_tile(width):
    labels = [f"stone{number}" for number in range(9)]
    show = Show("Road", (), (Row(tuple(map(Cell, labels)), "hill"),))
    assert re.findall(r"stone\d", drawn(show, width)) == labels


@pytest.mark.parametrize(("game", "variant"), RULE_SETS)
def test_every_game_s_board_fits_a_usual_terminal_uncut(game, variant):
    shows = [effect for effect in Table(game, variant).play().effects if isinstance(effect, Show)]
    for show in (shows[0], shows[len(shows) // 2], shows[-1]):
        picture = drawn(show)
        assert show.layout or type(find_game(game)).board_layout is Game.board_layout
        assert all(show.rows) and "…" not in picture
        assert len(picture.splitlines()) <= 22


@pytest.mark.parametrize(("plain", "terminal"), [(True, True), (False, False)])
def test_the_board_is_a_plain_line_in_access_mode_and_when_piped(plain, terminal, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdout.isatty", lambda: terminal)
    captions = captions_for(plain, typed=False)
    for effect in (GARDEN, ASK, ASK):
        captions(effect)
    assert capsys.readouterr().out == "  [Mia needs four things.]\n"


def test_spoken_play_goes_on_when_the_reader_of_its_captions_has_left(monkeypatch):
    class Left(io.StringIO):
        def write(self, text):
            raise BrokenPipeError

    monkeypatch.setattr("sys.stdout", Left())
    said = Record({"event": "say", "text": "Hello!"})
    captions_for(False, typed=False)(said)
    with pytest.raises(BrokenPipeError):
        captions_for(False, typed=True)(said)
