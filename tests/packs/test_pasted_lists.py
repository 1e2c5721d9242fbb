"""Lists as they come out of word processors, chats and notebooks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.table import LANGUAGE
from voice_games.errors import UsageError
from voice_games.games.pictures import Picture
from voice_games.packs.library import load_pack, parse_pack

NAMES = ["elephant", "giraffe", "monkey", "polar bear", "yo-yo", "zebra", "penguin", "rabbit", "rocket"]
PLAIN = tuple(map(Picture, NAMES))


def listed(form, names=NAMES):
    return "".join(
        form.format(name=name, Name=name.title(), n=n, a=chr(96 + n), A=chr(64 + n)) + "\n"
        for n, name in enumerate(names, 1)
    )


def read(content, name="list.txt"):
    return parse_pack(content, LANGUAGE, name)


NUMBERS = [
    "{n}",
    "{n}.",
    "{n})",
    "({n})",
    "{n}.)",
    "{n}:",
    "{n} -",
    "{n} \u2013",
    "#{n}",
    "0{n}",
    "{a})",
    "{a}.",
    "{A}.",
]
BULLETS = [*"-*+>o\u2022\u25e6\u25aa\u00b7\u2013\u2610\u2713\uf0b7\uf0a7", "- [ ]", "[x]"]


@pytest.mark.parametrize("marker", NUMBERS + BULLETS, ids=ascii)
def test_numbers_and_bullets_are_no_part_of_a_name(marker):
    for gap in (" ", "\t", "\xa0 "):
        pack = read(listed(marker + gap + "{name}"))
        assert (pack.pictures, pack.notes) == (PLAIN, ())
        clued = read(listed(marker + gap + "{name}, It is nice."))
        assert clued.pictures == tuple(Picture(name, (), ("It is nice.",)) for name in NAMES)


@pytest.mark.parametrize(
    "content",
    [
        *map(
            listed,
            ["{n}.{name}", "{n}-{name}", "{n},{name}", "-{name}", "\u2022{name}", "**{Name}**", "*{name}*"],
        ),
        listed("\U0001f418 {name} \u2764\ufe0f"),
        listed("{n}. {name}").replace("\n", " "),
        listed("{n}. {name}").replace("\n2", "\t2").replace("\n4", "\t4"),
        "No.\tWord\n" + listed("{n}\t{name}"),
        "| # | Word |\n|---|---|\n" + listed("| {n} | {name} |"),
        ", ".join(NAMES[:-1]) + ", and rocket.",
        ", ".join(NAMES[:-1]) + " and rocket",
        listed("<li><b>{name}</b>&nbsp;</li>"),
        "Words: " + ", ".join(NAMES),
        "Name: Mia\nDate: 12/3/2025\n#1 of the term\n" + listed("{name}"),
        "#,Word\n" + listed("{n},{name}"),
        "Week 3:\n" + listed("{name}"),
        listed("{name}") + "Total: 9\n",
    ],
    ids=lambda content: ascii(content[:24]),
)
def test_other_layouts_give_the_same_names(content):
    assert read(content).pictures == PLAIN


def test_a_number_that_belongs_to_a_name_stays():
    assert read(listed("{name}") + "3 little pigs\nt. rex").pictures[-2:] == (
        Picture("3 little pigs"),
        Picture("t. rex"),
    )


@pytest.mark.parametrize(
    "sign", [": ", ":", ":\t", " - ", "- ", " \u2013 ", "\u2014", " = ", " -> "], ids=ascii
)
@pytest.mark.parametrize("clue", ["It is nice.", "It is big, grey, and nice - really.", "Big ears"])
def test_a_clue_may_follow_a_colon_or_a_dash(sign, clue):
    for start in ("{name}", "{n}. **{Name}**"):
        pack = read(listed(start + sign + clue))
        assert pack.pictures == tuple(Picture(name, (), (clue.rstrip(".") + ".",)) for name in NAMES)


@pytest.mark.parametrize("dash", [" - ", "- ", " -", " \u2013 ", "\u2014"], ids=ascii)
@pytest.mark.parametrize("name", ["tom-tom", "t-shirt", "ice-cream", "jack-in-the-box"])
def test_a_hyphen_typed_as_a_dash_brings_in_no_clue(name, dash):
    typed = name.replace("-", dash)
    assert read(listed("{name}") + typed).pictures[-1] == Picture(name)
    clued = read(listed("{name} - big") + f"{typed} - It is fun.").pictures
    assert (clued[0].clues, clued[-1]) == (("Big.",), Picture(name, (), ("It is fun.",)))


def test_the_only_dash_in_a_list_joins_two_words_and_is_mentioned():
    pack = read(listed("{name}") + "roly - poly")
    assert pack.pictures[-1] == Picture("roly-poly")
    assert 'line 10: "roly - poly" was read as one name' in pack.notes[0]


def test_a_pasted_list_has_a_files_limits_and_messages():
    for text, said in [("a" * 2_000_000, "The list is over 1 MB"), ("cat\nstop", "The list, line 2: ")]:
        with pytest.raises(UsageError, match=said):
            parse_pack(text, LANGUAGE)


def test_other_names_may_be_in_brackets_or_after_a_slash():
    pictures = read(
        "hen (chicken)\nsofa/couch: It is soft.\ncat (pet)\ndog (pet)\n" + listed("{name}")
    ).pictures
    assert pictures[:3] == (
        Picture("hen", ("chicken",)),
        Picture("sofa", ("couch",), ("It is soft.",)),
        Picture("cat", (), ("pet.",)),
    )


@pytest.mark.parametrize(
    ("heading", "item"),
    [
        *(
            (heading, "{name}")
            for heading in ["{}:", "## {}", "[{}]", "**{}:**", "{}\n----", "== {} ==", "{}:,,"]
        ),
        ("{}", "{name}"),
        ("{}", "- {Name}"),
        ("{}", "{n}. {Name}"),
        ("1. {}:", "- {name}"),
    ],
)
@pytest.mark.parametrize("title", ["", "Our pictures\n\n"])
def test_headings_are_groups(title, heading, item):
    sections = {"Wild": NAMES[:4], "The Rest": NAMES[4:]}
    content = "\n".join(f"{heading.format(name)}\n{listed(item, names)}" for name, names in sections.items())
    pictures = read(title + content).pictures
    assert [(each.name, *each.groups) for each in pictures] == list(
        zip(NAMES, ["wild"] * 4 + ["rest"] * 5, strict=True)
    )


def test_a_group_may_stand_on_one_line_and_share_a_picture():
    pictures = read(f"Wild: {', '.join(NAMES[:7])}\nTame: rabbit, zebra and rocket").pictures
    assert [each.name for each in pictures] == NAMES
    assert [each.groups for each in pictures[4:8]] == [("wild",), ("wild", "tame"), ("wild",), ("tame",)]


def test_a_column_may_hold_the_groups():
    assert read("Category,Word\n" + listed("Big/Grey,{name}")).pictures[0].groups == ("big", "grey")


@pytest.mark.parametrize(
    ("first", "form"),
    [("Peas", "{name}"), ("Animals", "{Name}"), ("Farm", "{Name}"), ("cow", "{name}, It is nice.")],
)
def test_a_first_line_that_could_be_a_title_or_a_picture_is_kept(first, form):
    pack = read(f"{first}\n{listed(form)}")
    assert [each.name for each in pack.pictures] == [first.lower(), *NAMES]
    assert [f'line 1: "{first}" was kept as a picture' in note for note in pack.notes] == [
        True
    ] * first.istitle()


def test_a_picture_that_the_file_is_named_after_is_kept():
    assert read(listed("{name}"), "elephant.txt").pictures == PLAIN


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("My spelling words\n" + listed("{name}"), '"My spelling words" was taken for a title'),
        ("word\n" + listed("{name}"), '"word" was taken for the column\'s name'),
        ("name,price\n" + listed("{name},3"), 'the column "price" was left out'),
        (listed("{name}, {name}let"), '"elephantlet" was read as another name'),
    ],
)
def test_what_is_left_out_or_in_doubt_is_said_when_it_is_played(tmp_path, caplog, content, said):
    (tmp_path / "list.txt").write_text(content)
    assert [each.name for each in load_pack(str(tmp_path / "list.txt"), LANGUAGE)] == NAMES
    assert f"line 1: {said}" in caplog.text


TOPS = [
    "Peas",
    "cow",
    "Week 3",
    "Pets:",
    "PETS",
    "name",
    "Our list",
    "",
    "1. hen",
    "Cats, dogs",
    "Total 3",
    "Toys: kite",
]


@given(
    st.lists(st.sampled_from(TOPS), max_size=4, unique=True),
    st.sampled_from(["{name}", "- {Name}"]),
    st.integers(0, 9),
)
def test_no_line_is_dropped_in_silence(extra, form, at):
    lines = listed(form).splitlines()
    try:
        pack = read("\n".join([*lines[:at], *extra, *lines[at:]]))
    except UsageError as error:
        assert ", line " in str(error)
        return
    for line in filter(None, [*extra, *NAMES]):
        assert line.replace(":", "").split()[-1].lower() in repr(pack).lower()


@pytest.mark.parametrize(
    "content", ["name,other names,clue,clue\n", "Word\n", "Farm:\nZoo:\n", "# later\n", "name;clue\n;\n"]
)
def test_headings_alone_are_no_pictures(content):
    with pytest.raises(UsageError, match="has no pictures"):
        read(content)
