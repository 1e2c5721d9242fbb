"""Imports point one way, and each library has one adapter."""

import ast
from graphlib import TopologicalSorter

import pytest

from tests.support.command import REPOSITORY

PACKAGE = REPOSITORY / "voice_games"
EVERYWHERE = {"errors", "resources", "settings"}
WORDS = {"understanding", "wording"}
FILES = {"storage", "packs", "models"}
MAY_IMPORT = {
    "games": set(),
    "wording": {"games"},
    "understanding": {"games", "wording"},
    "family": {"games", *WORDS},
    "story": {"games", *WORDS},
    "host": {"games", "story", "family", *WORDS},
    "audio": set(),
    "hearing": {"audio", "storage", "models", *WORDS},
    "voice": {"audio", *WORDS},
    "storage": {"family", "games", *WORDS},
    "models": {"storage"},
    "packs": {"games", "storage", *WORDS},
    "loop": {"games", "story", "family", "host", "hearing", "voice", "audio", *WORDS, *FILES},
    "wyoming": {"games", "host", "loop", "storage", *WORDS},
}
NO_IO = {"time", "threading", "subprocess", "socket", "queue", "numpy"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


IMPORTS = {path.relative_to(PACKAGE): set(imports(path)) for path in PACKAGE.rglob("*.py")}


def used_by(part):
    return {name for path, names in IMPORTS.items() if path.parts[0] == part for name in names}


@pytest.mark.parametrize("part", MAY_IMPORT)
def test_imports_point_one_way(part):
    ours = {name.split(".")[1] for name in used_by(part) if name.startswith("voice_games.")}
    assert ours <= {part} | MAY_IMPORT[part] | EVERYWHERE


def test_no_module_imports_itself_by_any_route():
    """Imports inside functions and for type checking count, and so does a package's own file."""
    modules = {
        ".".join(("voice_games", *path.with_suffix("").parts)).removesuffix(".__init__"): path
        for path in IMPORTS
    }
    graph = {
        module: {name if name in modules else name.rpartition(".")[0] for name in IMPORTS[path]}
        for module, path in modules.items()
    }
    order = list(TopologicalSorter(graph).static_order())  # raises CycleError
    assert order.index("voice_games.host.context") < order.index("voice_games.host.machine")
    assert not [path for path in IMPORTS if path.match("host/*/__init__.py") and IMPORTS[path]]


@pytest.mark.parametrize("part", ["games", *sorted(WORDS), "family", "story", "host"])
def test_the_rules_and_the_conversation_have_no_clock_thread_or_sound(part):
    assert not {name.split(".")[0] for name in used_by(part)} & NO_IO


@pytest.mark.parametrize(
    "library",
    ["vosk", "piper", "onnxruntime", "sounddevice", "pulsectl", "transitions", "aiohttp", "wyoming"],
)
def test_one_module_imports_each_library(library):
    importers = [path for path, names in IMPORTS.items() if library in {name.split(".")[0] for name in names}]
    assert len(importers) == 1, importers


def test_only_the_games_and_the_snapshot_read_the_secret():
    def reads_it(path):
        tree = ast.parse((PACKAGE / path).read_text(encoding="utf-8"))
        return any(
            ast.unparse(node).endswith("state.secret")
            for node in ast.walk(tree)
            if isinstance(node, ast.Attribute)
        )

    assert [path.as_posix() for path in IMPORTS if path.parts[0] != "games" and reads_it(path)] == [
        "host/play/snapshot.py"
    ]


def test_no_handler_sets_a_field_of_an_owner():
    owners = {"activity", "answering", "limits", "outbox", "party", "prefs", "speech"}
    assert not [
        f"{path.name}: {ast.unparse(node)}"
        for path in (PACKAGE / "host").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        if ast.unparse(node.value).rpartition(".")[2] in owners
    ]


def test_the_host_names_no_game():
    games = {f"voice_games.games.{name}." for name in ("dog", "bird", "flower", "castle", "bones")}
    assert not [name for name in used_by("host") | used_by("loop") if name.startswith(tuple(games))]
