"""The server's guards, and who has the sound, with a plain client in place of a browser."""

import asyncio
import json
import socket
import ssl
import struct
from contextlib import ExitStack, closing, suppress

import aiohttp
import httpx2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.command import DOG, run
from tests.support.room import wait_until
from voice_games.phone import addresses
from voice_games.phone.addresses import Address
from voice_games.phone.hub import Hub
from voice_games.phone.links import LARGEST_BATCH, LARGEST_MESSAGE, MESSAGE, SOUND, packets
from voice_games.phone.pairing import MOST_TRIES, Pairings
from voice_games.phone.server import Server
from voice_games.storage import paths
from voice_games.understanding.language import Language

START = {"type": "start", "rate": 48000, "latency": 0.02, "microphone": True}


def packet(body, kind=MESSAGE):
    body = body if isinstance(body, bytes) else json.dumps(body).encode()
    return struct.pack("<II", kind, len(body)) + body


def block(recorded=1024, played=0):
    return packet(struct.pack("<IHH", 0, 0, recorded) + bytes(2 * (recorded + played)), SOUND)


class Device(httpx2.Client):
    """It takes the route by plain requests."""

    def __init__(self, hub, **options):
        super().__init__(base_url=hub.address.url(), trust_env=False, **options)
        self._hub = hub

    def pair(self):
        assert self.post("/pair", content=self._hub.codes.offer()[0]).text == "paired"
        return self.connect()

    def connect(self):
        self.id = self.post("/open").text
        return self

    def tell(self, *sent):
        batch = b"".join(each if isinstance(each, bytes) else packet(each) for each in sent)
        return self.post(f"/up/{self.id}", content=batch).status_code

    def told(self, kind):
        for _ in range(3):
            for _, body in packets(self.post(f"/down/{self.id}").content):
                if (message := json.loads(body))["type"] == kind:
                    return message
        raise AssertionError(f"no {kind} came")


@pytest.fixture
def start():
    def start_it(host="127.0.0.1", unattended=False, invite=lambda: None):
        hub = Hub(Address(host, 0), Pairings(paths.pairings_file()), Language.load(), unattended)
        stack.enter_context(closing(Server(hub, paths.certificate_file(), invite)))
        return hub

    with ExitStack() as stack:
        yield start_it


def test_an_unpaired_device_gets_the_page_and_nothing_else(start):
    stranger, paired = Device(hub := start()), Device(hub).pair()
    page = stranger.get("/")
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    for path in ("/pair", "/open", f"/up/{paired.id}", f"/down/{paired.id}"):
        assert stranger.post(path).status_code == 401
    assert stranger.get("/socket").status_code == 401
    assert {stranger.get(path).status_code for path in ("/..%2Fhub.py", "/page/main.js")} == {404}
    assert paired.post(f"/down/{paired.id}").headers["Cache-Control"] == "no-store"


def test_a_code_pairs_one_device_which_stays_paired_after_a_restart(start):
    first, second, code = Device(hub := start()), Device(hub), hub.codes.offer()[0]
    cookie = first.post("/pair", content=code).headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie
    answers = [second.post("/pair", content=code).text for _ in range(MOST_TRIES + 1)]
    assert answers == [*["stale"] * MOST_TRIES, "wait"]
    assert Device(start(), cookies=first.cookies).post("/pair", content=code).text == "paired"


def test_a_paired_device_can_invite_another_and_unpair_either(start):
    first, second = Device(hub := start()).pair(), Device(hub)
    first.tell({"type": "invite"})
    assert second.post("/pair", content=first.told("invitation")["code"]).text == "paired"
    second.connect().tell({"type": "unpair"}, START)
    assert hub.stream() is None
    assert (second.post("/open").status_code, first.tell(START)) == (401, 200)
    hub.pairings.clear()  # as `voice-games unpair` does, from another process
    wait_until(lambda: hub.stream() is None)
    assert first.tell(START) == 401


def test_foreign_hosts_and_origins_are_refused_even_when_paired(start):
    device = Device(start()).pair()
    own = str(device.base_url).rstrip("/")
    assert device.post("/open", headers={"Origin": own}).status_code == 200
    for headers in (
        {"Host": "other.example"},
        {"Host": "other.example", "Origin": "http://other.example"},
        {"Host": "127.0.0.1.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": f"{own}0"},
    ):
        for method, path in (("GET", "/"), ("GET", "/socket"), ("POST", "/open"), ("POST", "/pair")):
            assert device.request(method, path, headers=headers).status_code == 403


def test_what_is_malformed_too_large_or_too_soon_ends_the_connection_and_no_more(start, capfd):
    device = Device(start()).pair()
    for bad in (
        [b"\x00"],
        [packet(b"\xff")],
        [packet(b'{"type":' + b"[" * 50_000)],
        [packet([])],
        [{"type": "no such thing"}],
        [START | {"rate": 1}],
        [{"type": "ping", "padding": "x" * LARGEST_MESSAGE}],
        [{"type": "ping"}] * 200,
        [START, block(1024, 7)],
        [START, packet(b"odd", SOUND)],
        [START | {"rate": 8000}, *[block()] * 200],
    ):
        assert (device.connect().tell(*bad), device.tell({"type": "ping"})) == (400, 401), str(bad)[:80]
    assert device.connect().tell(bytes(LARGEST_BATCH + 1)) == 413
    assert device.connect().tell(START, *[block()] * 100) == 200  # two seconds, after a stall
    assert capfd.readouterr().err == ""


def test_a_websocket_has_the_same_limits(start):
    cookies = dict(Device(hub := start()).pair().cookies)

    async def close_code(*messages):
        async with (
            aiohttp.ClientSession(cookies=cookies) as session,
            session.ws_connect(f"{hub.address.url()}socket") as link,
            asyncio.timeout(5),
        ):
            with suppress(ConnectionError):
                for message in messages:
                    await link.send_bytes(message)
            async for _ in link:
                pass
            return link.close_code

    assert asyncio.run(close_code(b"\x00")) == 1008
    assert asyncio.run(close_code(*[packet({"type": "ping"})] * 200)) in (1006, 1008)
    assert asyncio.run(close_code(bytes(LARGEST_BATCH + 1))) in (1006, 1009)


@given(st.lists(st.tuples(st.sampled_from([MESSAGE, SOUND]), st.binary(max_size=30))), st.data())
def test_a_batch_gives_back_its_packets_and_never_part_of_one(sent, data):
    batch = b"".join(packet(body, kind) for kind, body in sent)
    assert list(packets(batch)) == sent
    found = []
    with suppress(ValueError):
        found.extend(packets(batch[: data.draw(st.integers(0, len(batch)))]))
    assert found == sent[: len(found)]


def test_only_a_tap_takes_the_sound_from_another_device(start):
    first, second = Device(hub := start()).pair(), Device(hub).pair()
    first.tell(START)
    again = START | {"ticket": first.told("sound-state")["ticket"]}
    first.connect().tell(again)
    assert first.told("sound-state")["state"] == "on"
    second.tell(START)
    assert first.told("sound-state")["state"] == "taken"
    first.tell(again, block())
    assert first.told("sound-state")["state"] == "taken"
    hub.stream().play(np.ones(100, np.float32), True, lambda: None)
    second.tell({"type": "stop"})
    heard = [list(packets(each.post(f"/down/{each.id}").content)) for each in (first, second)]
    assert [any(kind == SOUND for kind, _ in each) for each in heard] == [False, True]


@pytest.mark.parametrize(("unattended", "state"), [(False, "off"), (True, "on")])
def test_only_an_always_on_speaker_carries_on_after_a_restart_with_no_tap(start, unattended, state):
    device = Device(hub := start(unattended=unattended)).pair()
    device.tell(START | {"ticket": "from the last run"})
    assert device.told("sound-state")["state"] == state
    assert not hub.tapped.is_set()


def test_off_loopback_it_is_https_only_and_follows_a_new_address(start, monkeypatch):
    own, invited = [], []
    monkeypatch.setattr(addresses, "_own_addresses", lambda: list(own))
    hub = start("0.0.0.0", invite=lambda: invited.append(list(own)))
    own.append("127.0.0.2")
    wait_until(lambda: invited == [[], own])
    trusting = ssl.create_default_context(cafile=paths.certificate_file())
    paired = Device(hub, verify=trusting).post("/pair", content=hub.codes.offer()[0])
    assert paired.url.host == "127.0.0.2"
    assert paired.headers["Set-Cookie"].startswith("__Host-") and "Secure" in paired.headers["Set-Cookie"]
    with pytest.raises(httpx2.TransportError):
        httpx2.get(hub.address.url().replace("https", "http"), trust_env=False)


def test_a_port_in_use_is_named_with_its_mend():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run(*DOG, "--phone", "--listen", f"127.0.0.1:{port}")
    assert (result.returncode, result.stdout) == (1, b"")
    assert f"Port {port} is in use" in result.stderr.decode() and b"--listen" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "mend"),
    [
        ("--listen 127.0.0.1:0", "Add --phone"),
        ("--phone --text", "only one"),
        ("--phone --listen 8765", "a host and a port"),
        ("--phone --listen 127.0.0.1:65536", "a host and a port"),
        ("service status --phone", "service install"),
    ],
)
def test_options_that_cannot_work_are_refused(arguments, mend):
    result = run(*arguments.split())
    assert result.returncode == 2 and mend in result.stderr.decode()


def test_the_always_on_speaker_is_installed_with_its_address():
    result = run("service", "install", "--phone", "--listen", "[::1]:9000", "--dry-run")
    assert b"--asleep --phone --listen=::1:9000\n" in result.stdout
