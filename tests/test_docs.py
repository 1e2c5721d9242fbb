"""The manual says what is so."""

import re
import shlex

import pytest
import soundfile

from tests.support.command import NO_AUDIO, REPOSITORY, run
from tests.support.diagram import diagram, handlers
from tests.support.table import LANGUAGE, Table
from tests.support.voices import speak
from voice_games.understanding.matcher import match

PAGES = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]


def commands(page):
    blocks = re.findall(r"```sh\n(.*?)```", page.read_text(encoding="utf-8"), re.S)
    lines = [shlex.split(line, comments=True) for block in blocks for line in block.splitlines()]
    return [words[1:] for words in lines if words[:1] in (["voice-games"], ["script/run"])]


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=() if page == PAGES[0] else pytest.mark.slow)
        for page in PAGES
        if commands(page)
    ],
    ids=lambda page: page.name,
)
def test_the_commands_shown_run(page, models_folder, warm_home, tmp_path):
    """With no sound device, so games fall back to the keyboard, and only the checks of devices fail."""
    soundfile.write(tmp_path / "answer.wav", speak("ball"), 16000)
    for args in commands(page):
        # Two wait for a device, and the others are slow and have tests of their own.
        if "--asleep" in args or "--phone" in args or args[:1] == ["demo"] or args == ["pack", "animals"]:
            continue
        args = [tmp_path / arg if re.fullmatch(r"[\w-]+\.(wav|jsonl)", arg) else arg for arg in args]
        result = run(*args, env=NO_AUDIO)
        assert result.returncode == (args[:1] in (["doctor"], ["devices"])), (args, result.stderr)
        assert result.stdout + result.stderr and b"Traceback" not in result.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if heading:
            assert f"# {heading.replace('-', ' ')}\n" in path.read_text(encoding="utf-8").lower(), heading


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_placeholder_is_left(page):
    assert not re.findall(r"^[A-Z]{4,}$|TODO|@[A-Z]+", page.read_text(encoding="utf-8"), re.M)


def test_the_state_diagram_is_the_one_that_the_table_draws():
    page = (REPOSITORY / "docs/architecture.md").read_text(encoding="utf-8")
    assert diagram() in page and handlers() in page


def test_every_command_in_what_to_say_is_understood():
    page = (REPOSITORY / "docs/what-to-say.md").read_text(encoding="utf-8")
    rows = re.findall(r'^\| (".*?") \|', page[page.index("## At any time") :], re.M)
    phrases = [phrase for row in rows for phrase in re.findall(r'"(.*?)"', row) if phrase != "let's play"]
    table = Table()
    table.say("roll for me")
    expectation = table.play("roll").expectation
    assert len(phrases) > 25
    assert [phrase for phrase in phrases if match(phrase, expectation, LANGUAGE).meaning != "command"] == []


def test_the_readmes_dialogue_is_real():
    dialogue = re.search(r"```text\n(.*?)```", PAGES[0].read_text(encoding="utf-8"), re.S)[1]
    assert dialogue.strip() in (REPOSITORY / "tests/golden/dog-classic.txt").read_text(encoding="utf-8")
