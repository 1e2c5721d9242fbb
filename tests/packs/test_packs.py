import csv
import io
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.table import LANGUAGE
from voice_games.cli import pack as command
from voice_games.errors import UsageError
from voice_games.games.pictures import Picture
from voice_games.packs.library import load_pack, shipped
from voice_games.resources import PROMPTS
from voice_games.settings.model import Settings
from voice_games.understanding.language import Language
from voice_games.voice.synthesiser import Synthesiser

NAMES = [picture.name for picture in load_pack("food", LANGUAGE)][:23]
BARE = (Picture("crème egg"), *map(Picture, NAMES))
FULL = (Picture("crème egg", ("choc", "sweetie"), ("It is sweet, and sticky.", "It melts.")), *BARE[1:])
LIST = "".join(f"{picture.name}\n" for picture in BARE)
HEADINGS = ["Name", "Other names", "Clue 1", "Clue 2"]


def table(headings=HEADINGS, order=slice(None), **dialect):
    rows = [[each.name, "/".join(each.other_names), *(each.clues or ("", ""))] for each in FULL]
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(row[order] for row in [headings, *rows] if row)
    return text.getvalue()


LISTS = {
    "plain": LIST,
    "byte-order mark": LIST.encode("utf-8-sig"),
    "utf-16": LIST.replace("\n", "\r\n").encode("utf-16"),
    "windows-1252": LIST.encode("cp1252"),
    "capitals": LIST.upper(),
    "stray spaces": LIST.replace("\n", " \xa0\n\t "),
    "blank rows": LIST.replace("\n", "\n\n"),
    "trailing semicolons": LIST.replace("\n", ";\n"),
    "one line": LIST.replace("\n", ", "),
    "one line with semicolons": LIST.replace("\n", ";"),
    "numbered": "Lunch\n" + "".join(f"{n}. {each.name}\n" for n, each in enumerate(BARE, 1)),
    "bullets": "".join(f"- the {each.name}\n" for each in BARE),
    "comments": f"# from school\n{LIST}",
    "fenced": f"```text\n{LIST}```\n",
    "heading": f"Word\n{LIST}",
    "title": f"This week's spelling words\n{LIST}",
    "title set apart": f"TREATS\n\n{LIST}",
    "title underlined": f"Our lunch\n=====\n{LIST}",
    "title like the file": f"Picnic\n{LIST}",
}
TABLES = {
    "commas": table(),
    "semicolons": table(delimiter=";"),
    "tabs": table(delimiter="\t").encode("utf-16"),
    "all quoted": table(quoting=csv.QUOTE_ALL),
    "curly quotes": table().replace(',"', ",\u201c").replace('",', "\u201d,"),
    "comma not quoted": table().replace('"', ""),
    "no headings": table(headings=[]),
    "own word for name": table(headings=["Snack", "Also called", "Hint", "Hint"]),
    "title and blank rows": f"sep=,\nLunch,,,\n,,,\n{table()},,,\n",
    "clues in one cell": table().replace('sticky.",It melts.', 'sticky.\nIt melts."'),
}


@pytest.fixture
def load(tmp_path):
    def load(content):
        path = tmp_path / "picnic.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_pack(str(path), LANGUAGE)

    return load


@pytest.mark.parametrize("form", LISTS)
def test_every_form_of_list_reads_the_same(load, form):
    assert load(LISTS[form]) == BARE


@pytest.mark.parametrize("form", TABLES)
def test_every_form_of_table_reads_the_same(load, form):
    assert load(TABLES[form]) == FULL


def test_columns_go_by_their_headings(load):
    first = load(table(headings=["name", "aliases", "clue", "notes"], order=slice(None, None, -1)))[0]
    assert first == Picture("crème egg", ("choc", "sweetie"), ("It is sweet, and sticky.",))


def test_spelling_words_that_look_like_headings_are_kept(load):
    words = ["week", "name", "picture", "thing"]
    assert [picture.name for picture in load("\n".join([*words, LIST]))[:4]] == words


def test_the_manuals_example_reads_as_it_says(load):
    page = (Path(__file__).parents[2] / "docs/packs.md").read_text(encoding="utf-8")
    assert load(page.split("```text")[1].split("```")[0] + LIST)[:3] == (
        Picture("volcano"),
        Picture("stegosaurus", (), ("It has plates on its back.",)),
        Picture("tyrannosaurus", ("rex",), ("It has tiny arms.", "It has a big roar.")),
    )


def test_odd_names_stay_text(load):
    odd = ["zoë", "o'neil", "{name}", "[red]", "../x"]
    assert [picture.name for picture in load("\n".join([*odd, LIST]))[:5]] == odd


@pytest.mark.parametrize(
    ("row", "mend"),
    [
        ("Apple", 'clashes with "apple" on line 2'),
        ("apples", 'clashes with "apple" on line 2'),
        ("Ice-Cream", 'clashes with "ice cream"'),
        ("pear, banana", 'clashes with "banana" on line 3'),
        ("Stop!", "say to the host"),
        ("pear, help", "say to the host"),
        ("goodnight", "say to the host"),
        ("Bye-bye", "say to the host"),
        ("restart", "say to the host"),
        ("It is green., pear", "Put the name first"),
        ("???", "no letters"),
        ("x" * 41, "Shorten"),
        ("pe\x1bar", "hidden character"),
        ('"pear\nplum', "no partner"),
    ],
)
def test_a_mistake_names_the_file_the_line_and_the_mend(load, row, mend):
    with pytest.raises(UsageError, match=r"picnic\.txt, line 26: ") as error:
        load(f"{LIST}\n{row}\n")
    assert mend in str(error.value)


def test_the_limits(load):
    many = [f"thing{number}x\n" for number in range(501)]
    assert len(load("".join(many[:500]))) == 500
    for content, reason in [
        ("".join(many), "over 500"),
        ("a\n" * 400_000, "over 500"),
        ("a\n" * 600_000, "over 1 MB"),
        ("".join(many[:7]), "Add 1 more"),
        ("", "Add 8 more"),
        (b"PK\x03\x04 a workbook", "as CSV"),
    ]:
        with pytest.raises(UsageError, match=reason):
            load(content)


def test_a_missing_pack_suggests_a_shipped_one(tmp_path):
    with pytest.raises(UsageError, match="Did you mean animals"):
        load_pack("animal", LANGUAGE)
    with pytest.raises(UsageError, match="cannot be read"):
        load_pack(str(tmp_path), LANGUAGE)


@given(
    st.lists(st.sampled_from(["name", "clue", "fig", "It is.", "1", *'",;|/\t\n #.-']), max_size=14),
    st.booleans(),
)
def test_any_file_is_read_or_explained(load, pieces, first):
    try:
        pictures = load("".join([*pieces, "\n", LIST] if first else [LIST, *pieces]))
    except UsageError as error:
        assert "picnic.txt" in str(error)
    else:
        assert len({picture.name for picture in pictures}) == len(pictures) >= 24


@pytest.mark.parametrize("name", shipped(LANGUAGE))
def test_shipped_clues_are_short_sentences_that_do_not_give_the_name_away(name):
    for picture in load_pack(name, LANGUAGE):
        assert len(picture.clues) == 2
        for clue in picture.clues:
            assert clue[0].isupper() and clue.endswith(".") and len(clue.split()) <= 10
            assert not any(word in clue.lower() for word in (picture.name, *picture.other_names))


@pytest.mark.parametrize("name", shipped(LANGUAGE))
def test_shipped_groups_narrow_any_picture_down_to_three(name):
    pictures = load_pack(name, LANGUAGE)
    assert len(pictures) >= 24
    assert max(Counter(frozenset(picture.groups) for picture in pictures).values()) <= 3


def test_every_shipped_pack_can_be_asked_for_in_words_of_its_own(recogniser):
    assert set(shipped(LANGUAGE)) == {path.stem for path in (PROMPTS / "packs").iterdir()}
    phrases = [phrase for each in shipped(LANGUAGE).values() for phrase in each]
    assert len(set(phrases)) == len(phrases)
    assert [word for phrase in phrases for word in phrase.split() if not recogniser.knows(word)] == []


@pytest.mark.usefixtures("models_folder")
def test_a_list_of_eight_words_passes_and_is_told_its_game(tmp_path, capsys):
    path = tmp_path / "s-words.txt"
    path.write_text("Week 3\nsandwich\nspider\nsausage\nstrawberry\nsnowman\nscissors\nsubmarine\nsquirrel")
    assert command.run(str(path), Settings()) == 0
    printed = capsys.readouterr().out
    assert "It suits Dog little" in printed and '"Week 3" was taken for a title' in printed


@pytest.mark.slow
@pytest.mark.usefixtures("models_folder")
@pytest.mark.parametrize("name", ["animals", "food"])
def test_the_first_packs_pass_the_check_by_ear(name, capsys):
    assert command.run(name, Settings()) == 0, capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(shipped(LANGUAGE).keys() - {"animals", "food"}))
def test_a_sample_of_each_other_pack_passes_by_ear(name, recogniser, models_folder):
    pictures, voice = load_pack(name, LANGUAGE), Synthesiser(models_folder / f"{Settings().voice}.onnx")
    assert command.PackCheck(pictures, recogniser, voice, Language.load()).faults(pictures[::6]) == []


def test_the_recogniser_knows_every_shipped_name(recogniser):
    pictures = [picture for name in shipped(LANGUAGE) for picture in load_pack(name, LANGUAGE)]
    words = " ".join(name for picture in pictures for name in (picture.name, *picture.other_names)).split()
    assert [word for word in words if not recogniser.knows(word)] == []


@pytest.mark.usefixtures("models_folder")
@pytest.mark.slow
def test_the_check_names_unknown_words_and_pairs_that_sound_alike(tmp_path, capsys):
    path = tmp_path / "spelling.txt"
    path.write_text("\n".join(["flower", "flour", "zorblax", *NAMES[:5]]))
    assert command.run(str(path), Settings()) == 1
    assert capsys.readouterr().out.splitlines()[-2:] == [
        '"flour" and "flower" sound too alike. Change one of them.',
        'The recogniser does not know "zorblax". Check the spelling, or use a more common word.',
    ]


@pytest.mark.parametrize("word", ["play", "bus stop", "stop sign", "bird", "moo", "hello"])
def test_a_word_that_the_host_would_not_obey_may_be_a_picture(load, word):
    assert load(LIST + word)[-1] == Picture(word)


def test_a_familys_own_file_comes_before_the_shipped_pack_of_that_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "animals.txt").write_text(LIST, encoding="utf-8")
    assert load_pack("animals", LANGUAGE) == BARE
