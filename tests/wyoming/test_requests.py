"""The service over a real socket on the loopback address, by the library's own client."""

import asyncio
import json
import random
import re
import socket
import subprocess
from contextlib import asynccontextmanager, suppress

import pytest
from wyoming.info import Describe, Info
from wyoming.ping import Ping, Pong

from tests.support.wyoming import ask, say, service, tell
from voice_games.api import games
from voice_games.errors import Failure, UsageError
from voice_games.wyoming import server
from voice_games.wyoming.address import Address

WAYS = [
    pytest.param(game, variant, marks=[pytest.mark.slow] if at and game != "animal" else [])
    for game, variants in games().items()
    for at, variant in enumerate(variants)
]


@asynccontextmanager
async def serving(speakers, allow=()):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    ready = asyncio.Event()
    running = asyncio.create_task(
        server.Server(Address(f"tcp://127.0.0.1:{port}", allow), speakers).run(ready.set)
    )
    await asyncio.wait_for(ready.wait(), 30)
    yield port
    running.cancel()


async def sent(port, data):
    """All that comes back before the service hangs up."""
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(data)
    try:
        with suppress(ConnectionError):
            return await asyncio.wait_for(reader.read(), 20)
        return b""
    finally:
        writer.close()


def test_the_command_describes_itself_and_carries_a_game_over_a_restart():
    with service("--players", "Mia,Sam", stderr=subprocess.PIPE) as port:
        (program,) = Info.from_event(asyncio.run(ask(port, Describe().event()))).handle
        assert (program.name, program.installed, program.models[0].languages) == ("Voice Games", True, ["en"])
        assert Pong.from_event(asyncio.run(ask(port, Ping("there?").event()))).text == "there?"
        assert "Mia" in say(port, "Let's play the dog game.").text
        assert say(port, "Role.").continue_conversation is True
        assert say(port, "Stop!").continue_conversation is False
        with pytest.raises(Failure, match="another --uri"):
            asyncio.run(server.Server(Address(f"tcp://127.0.0.1:{port}"), None).run(None))
    with service("--asleep", "--mode", "car", "wyoming") as port:
        assert "dog game" in say(port, "Let's play!", conversation="second").text
        assert "Mia's turn" in say(port, "Yes.", conversation="second").text


async def play_through(games, opening):
    """Answers with any choice, spelt as a recogniser would, until the host lets go or offers another game."""
    chance, replies = random.Random(1), []
    async with serving(games) as port:
        text = opening
        for _ in range(600):
            replies.append(reply := await tell(port, text))
            assert reply.text and not re.search(r"[(){}<>\[\]_]|muddle", reply.text)
            expectation = games._open["kitchen", ""]._listen.expectation
            if not reply.continue_conversation or expectation.occasion == "replay":
                return " ".join(reply.text for reply in replies)
            text = chance.choice(list(expectation.answers)).replace("roll", "role").capitalize() + "."
    raise AssertionError("it never ended")


@pytest.mark.parametrize(("game", "variant"), WAYS)
def test_a_whole_game_is_played_and_counted(speakers, home, game, variant):
    title = "" if len(games()[game]) == 1 else variant
    asyncio.run(play_through(speakers("Mia"), f"Let's play the {title} {game} game."))
    assert json.loads((home / "habits.json").read_text())["habits"]["played"] == {game: 1}


def test_a_whole_story_is_told_and_then_the_microphone_is_let_go(speakers):
    told = asyncio.run(play_through(speakers(mode="bedtime"), "Tell me a story."))
    assert len(told.split()) > 200 and "Mia" in told


def framed(data, **header):
    return json.dumps({"type": "transcript", "data": data, **header}).encode() + b"\n"


BAD = [
    b"GET / HTTP/1.1\r\n\r\n",
    b"\xff\xfe\n",
    b"[]\n",
    b"{}\n",
    b"[" * 5000 + b"\n",
    b"x" * 100_000,
    framed({}, type="audio-chunk"),
    framed({}, type=["transcript"]),
    framed({}),
    framed([]),
    framed({"text": 7}),
    framed({"text": "roll " * 500, "context": {"device_id": "kitchen"}}),
    framed({"text": "stop", "context": "kitchen"}),
    framed({"text": "stop", "context": {"device_id": ["kitchen"]}}),
    framed({"text": "stop"}, data_length=10**12),
    framed({"text": "stop"}, data_length=2.5) + b"{} ",
    framed({"text": "stop"}, data_length="2"),
    framed({"text": "stop"}, payload_length=10**9),
    framed({"text": "\ud800"}, type="ping"),
]


def test_a_bad_request_is_refused_without_waiting_and_harms_no_game(speakers, monkeypatch, caplog):
    monkeypatch.setattr(server, "PATIENCE_S", 100)

    async def check():
        async with serving(speakers()) as port:
            await tell(port, "Let's play the dog game.")
            for data in BAD:
                assert b"handled" not in await sent(port, data), data[:80]
            assert "Mia's turn" in (await tell(port, "Whose turn is it?")).text.replace(
                "your turn", "Mia's turn"
            )

    asyncio.run(check())
    assert not caplog.records


def test_stalled_requests_are_dropped_and_cannot_crowd_a_speaker_out(speakers, monkeypatch, caplog):
    monkeypatch.setattr(server, "MOST_CONNECTIONS", 4)
    halves = [b"", b'{"type": "tran', framed({}, data_length=50) + b"{"]

    async def check():
        async with serving(speakers()) as port:
            monkeypatch.setattr(server, "PATIENCE_S", 100)
            stalled = [asyncio.create_task(sent(port, half)) for half in halves * 3]
            while sum(task.done() for task in stalled) < 5:
                await asyncio.sleep(0.01)
            assert "Mia" in (await tell(port, "Let's play the dog game.")).text
            monkeypatch.setattr(server, "PATIENCE_S", 0.05)
            assert [await sent(port, half) for half in halves] == [b""] * 3

    asyncio.run(asyncio.wait_for(check(), 60))
    assert not caplog.records


@pytest.mark.parametrize(("allow", "answered"), [("127.0.0.2", False), ("127.0.0.0/8", True)])
def test_only_an_allowed_address_is_answered(speakers, caplog, allow, answered):
    async def check():
        async with serving(speakers(), [allow]) as port:
            return await sent(port, b'{"type": "describe"}\n[]\n')

    assert (b"Voice Games" in asyncio.run(check())) == answered
    assert ("--allow 127.0.0.1" in caplog.text) != answered


def test_it_is_on_the_loopback_address_unless_told_otherwise():
    assert (Address().host, Address().port) == ("127.0.0.1", 10500)
    wide = Address("tcp://0.0.0.0:10500", ["192.0.2.7", "2001:db8::/32"])
    peers = ("192.0.2.7", "2001:db8::1", "192.0.2.8", "127.0.0.1")
    assert [wide.allows(peer) for peer in peers] == [True, True, False, False]


@pytest.mark.parametrize(
    ("uri", "allow", "mend"),
    [
        *(
            (f"tcp://{host}:10500", [], "Add --allow")
            for host in ("0.0.0.0", "[::]", "pi.local", "192.0.2.7")
        ),
        *((uri, [], "such as tcp://") for uri in ("", "localhost:1", "tcp://:1", "tcp://a", "tcp://a:99999")),
        ("tcp://0.0.0.0:10500", ["homeassistant.local"], "an IP address"),
    ],
)
def test_a_bad_address_is_refused_with_its_mend(uri, allow, mend):
    with pytest.raises(UsageError, match=mend):
        Address(uri, allow)
