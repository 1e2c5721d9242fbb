"""The real download code, against a server that the test starts."""

import hashlib
import io
import json
import socket
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from voice_games.cli import models as command
from voice_games.errors import Failure, UsageError
from voice_games.models.licence import card_name, stated_licence
from voice_games.models.manifest import File, Manifest, Model, load_manifest
from voice_games.models.store import Models, check, ensure_recogniser, ensure_voice
from voice_games.resources import MANIFEST
from voice_games.settings.model import Settings

VOICE = "en_US-test-low"
WEIGHTS = bytes(range(256)) * 800
DESCRIPTION = json.dumps({"phoneme_id_map": {"a": [1]}}).encode()
MEMBERS = {"ears/am/final.mdl": WEIGHTS, "ears/conf/model.conf": b"--beam=10"}


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return buffer.getvalue()


ZIP = zipped({**MEMBERS, "../outside": b"not in the manifest"})
CARD = b"# Model card\n\n## Dataset\n\n* License: CC BY-NC-SA 4.0\x1b\r\n"
CARDED = {"MODEL_CARD": CARD, "en_US-ann-low.onnx": WEIGHTS, "en_US-ann-low.onnx.json": DESCRIPTION}
OTHER = {"de_DE-eva-low.onnx": WEIGHTS[::-1], "de_DE-eva-low.onnx.json": DESCRIPTION}
INDEX = {
    voice: {
        "files": {
            f"x/{name}": {"size_bytes": len(content), "md5_digest": hashlib.md5(content).hexdigest()}
            for name, content in files.items()
        }
    }
    for voice, files in {"de_DE-eva-low": OTHER, "en_US-ann-low": CARDED}.items()
}
SERVED = {
    "ears.zip": ZIP,
    f"{VOICE}.onnx": WEIGHTS,
    f"{VOICE}.onnx.json": DESCRIPTION,
    "voices.json": json.dumps(INDEX).encode(),
    **OTHER,
    **CARDED,
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        _, source, *_, name = self.path.split("/")
        self.server.asked.append(source)
        fault = self.server.faults.pop(0) if self.server.faults else None
        if fault == "dropped":
            return
        if isinstance(fault, int):
            self.send_response(fault)
            self.send_header("RateLimit", '"resolvers";r=0;t=200')
            self.end_headers()
            return
        asked = self.headers.get("Range", "bytes=0-")
        start = int(asked[6:-1]) if fault != "portal" else 0
        self.server.starts.append(start)
        rest = SERVED[name][start:]
        sent = {"tenth": rest[:20_000]}
        other = {"portal": b"\n<!DOCTYPE html>Log in", "long": rest * 3, "wrong": rest[::-1]}
        body = other.get(fault, rest)
        self.send_response(206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{start + len(body) - 1}/{start + len(body)}")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(sent.get(fault, body))

    def log_message(self, *_):
        pass


@pytest.fixture
def pauses(monkeypatch):
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    return pauses


@pytest.fixture
def server(monkeypatch, pauses):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.faults, server.starts = [], [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def manifest_at(port):
    roots = tuple(f"http://127.0.0.1:{port}/{source}" for source in ("first", "second"))

    def file(name, content):
        return File(
            name, len(content), hashlib.sha256(content).hexdigest(), tuple(f"{r}/{name}" for r in roots)
        )

    recogniser = Model("ears", tuple(file(*member) for member in MEMBERS.items()), file("ears.zip", ZIP))
    voice = Model(VOICE, (file(f"{VOICE}.onnx.json", DESCRIPTION), file(f"{VOICE}.onnx", WEIGHTS)))
    return Manifest(recogniser, (voice,), roots)


@pytest.fixture
def models(server, tmp_path, monkeypatch):
    models = Models(tmp_path / "models", manifest_at(server.server_port))
    monkeypatch.setattr(Models, "usual", lambda: models)
    return models


@pytest.fixture
def offline(models):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        yield replace(models, manifest=manifest_at(deaf.getsockname()[1]))


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_models_are_downloaded_once_with_progress_on_stderr(models, server, capsys):
    for _ in range(2):
        assert ensure_recogniser() == models.folder / "ears"
        assert ensure_voice(VOICE).read_bytes() == WEIGHTS
    assert len(server.asked) == 3
    assert contents(models.folder.parent).keys() == {
        f"models/{name}" for name in (*MEMBERS, f"{VOICE}.onnx", f"{VOICE}.onnx.json")
    }
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "Downloading ears.zip" in printed.err


@pytest.mark.parametrize("fault", [404, 503, "portal", "long", "wrong"])
def test_the_second_source_makes_up_for_the_first(models, server, fault):
    server.faults = [fault]
    ensure_recogniser()
    assert server.asked == ["first", "second"]
    assert contents(models.folder) == MEMBERS


@pytest.mark.parametrize("fault", [404, "wrong"])
def test_failure_leaves_nothing_and_says_what_to_fetch_and_where_to_put_it(models, server, fault):
    server.faults = [fault] * 2
    with pytest.raises(Failure) as failure:
        ensure_recogniser()
    assert f"/first/ears.zip by hand into {models.folder}" in str(failure.value)
    assert contents(models.folder) == {}


def test_a_gap_of_a_few_seconds_costs_neither_the_download_nor_its_first_part(models, server, pauses):
    server.faults = ["tenth", "dropped", "dropped", "dropped"]
    ensure_recogniser()
    assert (contents(models.folder), set(server.asked)) == (MEMBERS, {"first"})
    assert sum(pauses) > 2 and server.starts[-1] > 0


def test_a_download_that_drops_every_time_carries_on_from_where_it_got_to(models, server):
    server.faults = ["tenth"] * 99
    ensure_recogniser()
    assert contents(models.folder) == MEMBERS
    assert len(server.starts) > 9 and server.starts == sorted(set(server.starts))


def test_a_download_that_failed_carries_on_at_the_next_start(models, server):
    server.faults = ["tenth", 404, 404]
    with pytest.raises(Failure):
        ensure_recogniser()
    ensure_recogniser()
    assert server.starts[-1] > 0 and contents(models.folder) == MEMBERS


def test_a_wrong_first_part_does_not_spoil_the_next_try(models, server):
    server.faults = ["tenth", "wrong"]
    ensure_recogniser()
    assert (server.starts[-1], contents(models.folder)) == (0, MEMBERS)


def test_the_hubs_rate_limit_is_waited_out(models, server, pauses):
    server.faults = [429]
    ensure_recogniser()
    assert server.asked == ["first", "first"] and 200 <= sum(pauses) <= 202


@pytest.mark.parametrize("fault", ["portal", 511])
@pytest.mark.parametrize("voice", [VOICE, "de_DE-eva-low"])
def test_a_wifi_sign_in_page_is_named_as_the_cause(models, server, fault, voice):
    server.faults = [fault] * 9
    with pytest.raises(Failure, match="sign in") as failure:
        ensure_voice(voice)
    assert "checksum" not in str(failure.value)


def test_a_voices_licence_is_shown_when_it_is_added_listed_or_fetched(models, capsys):
    settings = Settings(voice="en_US-ann-low")
    for action in [("add", settings.voice), ("list", None), (None, None)]:
        command.run(*action, settings)
        assert "CC BY-NC-SA 4.0 (not for commercial use)" in capsys.readouterr().out


@pytest.mark.parametrize(("voice", "said"), [("de_DE-eva-low", "not known"), (VOICE, "first/MODEL_CARD")])
def test_without_a_card_it_says_where_to_look_for_the_licence(models, capsys, voice, said):
    command.run("add", voice, Settings())
    assert any(line.startswith("Licence: ") and said in line for line in capsys.readouterr().out.splitlines())


def test_the_lessac_voice_is_said_to_be_for_research(tmp_path):
    (tmp_path / card_name("v")).write_text("* License: https://example.org/blizzard/2013/license.html")
    assert "for research only" in stated_licence(tmp_path / "v.onnx")


def test_with_no_network_it_gives_up_within_seconds(offline, pauses):
    with pytest.raises(Failure, match="could not be reached"):
        offline.ensure_voice(VOICE)
    assert sum(pauses) <= 10


def test_a_zip_put_there_by_hand_is_checked_and_unpacked(offline):
    offline.folder.mkdir()
    (offline.folder / "ears.zip").write_bytes(ZIP[:-1])
    with pytest.raises(Failure, match="already there is damaged"):
        offline.ensure_recogniser()
    (offline.folder / "ears.zip").write_bytes(ZIP)
    offline.ensure_recogniser()
    assert contents(offline.folder) == {**MEMBERS, "ears.zip": ZIP}


def test_copies_that_download_at_once_share_one_download(models, server):
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: models.ensure_recogniser(), range(4)))) == 1
    assert (contents(models.folder), server.asked) == (MEMBERS, ["first"])


def test_a_folder_that_cannot_be_written_is_explained(models):
    models.folder.write_text("a file in the way")
    with pytest.raises(Failure, match="VOICE_GAMES_MODELS"):
        ensure_voice(VOICE)


def test_check_finds_damage_without_downloading_and_the_command_mends_it(models, server):
    assert [state.state for state in check(VOICE)] == ["missing", "missing"]
    assert server.asked == []
    (ensure_recogniser() / "am/final.mdl").write_bytes(WEIGHTS[::-1])
    ensure_voice(VOICE).write_bytes(WEIGHTS[::-1])
    recogniser, voice = check(VOICE)
    assert (recogniser.state, voice.state) == ("damaged", "damaged")
    assert "final.mdl" in recogniser.problem
    assert "voice-games models" in recogniser.mend
    assert command.run(None, None, Settings(voice=VOICE)) == 0
    assert all(state.ok for state in check(VOICE))


def test_a_model_that_was_cut_short_is_fetched_again_before_it_is_loaded(models):
    ensure_voice(VOICE).write_bytes(WEIGHTS[:50])
    assert ensure_voice(VOICE).read_bytes() == WEIGHTS


def test_any_piper_voice_can_be_added_and_is_then_listed(models, server, capsys):
    command.run("add", "DE_de-eva-low", Settings(voice=VOICE))
    assert contents(models.folder) == OTHER
    server.asked.clear()
    assert ensure_voice("de_DE-eva-low").read_bytes() == WEIGHTS[::-1]
    capsys.readouterr()
    command.run("list", None, Settings(voice="de_DE-eva-low"))
    rows = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "* de_DE-eva-low ready added by you" in rows
    assert any(row.startswith(f"{VOICE} not downloaded") for row in rows)
    assert server.asked == []


@pytest.mark.parametrize(
    ("name", "mend"),
    [("de_DE-eve-low", "Did you mean de_DE-eva-low"), ("../x", "models list"), ("x" * 999, "models list")],
    ids=["misspelt", "path", "long"],
)
def test_an_unknown_voice_is_explained(models, name, mend):
    with pytest.raises(UsageError, match=mend):
        ensure_voice(name)


def test_a_voice_of_ones_own_needs_its_description_and_replaces_no_other(models, tmp_path):
    own = tmp_path / "grandma.onnx"
    own.write_bytes(WEIGHTS)
    with pytest.raises(UsageError, match=r"grandma\.onnx\.json"):
        command.run("add", str(own), Settings())
    own.with_suffix(".onnx.json").write_bytes(DESCRIPTION)
    assert ensure_voice(str(own)) == own
    command.run("add", str(own), Settings())
    own.write_bytes(b"another")
    with pytest.raises(UsageError, match="already"):
        command.run("add", str(own), Settings())
    assert ensure_voice("grandma").read_bytes() == WEIGHTS


def test_the_manifest_describes_the_real_models(models_folder):
    real = Models(models_folder, load_manifest())
    assert real.check_recogniser().ok
    assert [real.check_voice(name).state for name in (Settings().voice, "John", "cori")] == ["ok"] * 3


def test_a_model_on_the_hub_needs_only_a_row_in_the_manifest(server, tmp_path):
    digest = hashlib.sha256(WEIGHTS).hexdigest()
    row = f"""
        [[networks]]
        name = "new"
        about = "a new network"
        sources = ["http://127.0.0.1:{server.server_port}/owner/new/resolve/main"]
        files."onnx/{VOICE}.onnx" = {{ size = {len(WEIGHTS)}, sha256 = "{digest}" }}
    """
    (tmp_path / "manifest.toml").write_text(MANIFEST.read_text() + row)
    models = Models(tmp_path / "models", load_manifest(tmp_path / "manifest.toml"))
    models.ensure(models.manifest.networks[-1])
    assert contents(models.folder) == {f"new/onnx/{VOICE}.onnx": WEIGHTS}
