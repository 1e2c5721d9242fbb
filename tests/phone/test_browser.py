"""Sound and the connection, in real Chromium against the real command."""

import pytest

from tests.support.browser import diagnostics, launch, new_page, press_start
from tests.support.family import Family
from tests.support.relay import Relay
from tests.support.room import RATE, Room, wait_until
from tests.support.table import Reply
from tests.support.wheel import install_wheel
from voice_games.audio.samples import HEARING_RATE, resampled

SEED = 220  # a game of six answers
DOG = ("play", "dog", "--variant", "little", "--players", "Mia", "--seed", str(SEED))
NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
DIGITS = {word: digit for digit, word in enumerate(NUMBERS)} | {"to": 2, "too": 2, "for": 4}
# As in some versions of Safari, it neither opens nor fails.
STALLED_WEBSOCKET = "window.WebSocket = class { close() {} }"
SET_HIDDEN = """(hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


@pytest.fixture(autouse=True)
def quick_voice(home):
    (home / "settings.toml").write_text("speed = 1.6\n")


def pass_the_warning(page, address):
    with pytest.raises(Exception, match="ERR_CERT_AUTHORITY_INVALID"):  # and not a wrong name or date
        page.goto(address)
    page.click("#details-button")
    page.click("#proceed-link")


def is_back(served):
    return served.wait_for("say", text="I'm back.", limit_s=30)


def test_an_installed_wheel_pairs_over_https_and_plays_a_whole_game_by_voice_through_a_dropped_connection(
    serve, playwright, tmp_path
):
    elsewhere = ("env", "-u", "PYTHONPATH", "-C", tmp_path)
    command = [install_wheel(tmp_path) / "voice-games"]
    served = serve(*DOG, listen="0.0.0.0:0", prefix=elsewhere, command=command)
    assert served.address.startswith("https://")
    with Room(echo=True) as room, launch(playwright, room) as browser, Relay(served.address) as wifi:
        page = new_page(browser)
        pass_the_warning(page, wifi.address)
        page.get_by_role("button", name="Start", exact=True).wait_for()
        assert served.events == []
        press_start(page)
        asked = served.wait_for("ask")
        assert diagnostics(page)["route"] == "websocket"

        wifi.down = True
        wait_until(lambda: diagnostics(page)["drops"] == 1)
        wifi.down = False
        is_back(served)
        family = Family(room, served, "dog", SEED)
        assert family.play()["winners"]
        served.wait_for("ask", kind="replay")
        family.say("No thanks.")
        assert served.process.wait(30) == 0
        assert page.errors == [] and "Traceback" not in served.output
        assert room.tape()[0].any()
    assert Reply(served.events).of("ask")[:2] == [asked, asked]
    assert family.first_tries >= 0.6 * family.answers
    kept = [path for path in served.home.rglob("*") if path.is_file() and "cache" not in path.parts]
    assert {path.name for path in kept} >= {"paired.json", "certificate.pem"}
    assert sum(path.stat().st_size for path in kept) < 8000  # too little to hold a word


def test_sound_flows_by_plain_requests_where_a_websocket_never_connects(serve, playwright):
    served = serve(*DOG)
    with Room() as room, launch(playwright, room) as browser:
        page = new_page(browser)
        page.add_init_script(STALLED_WEBSOCKET)
        page.goto(served.address)
        press_start(page)
        room.wait_for_sound()
        served.wait_for("ask")
        assert Family(room, served, "dog").say("Roll the dice.")["answer"] == "roll"
        assert diagnostics(page)["route"] == "requests"


def test_play_pauses_and_comes_back_after_a_lock_a_reload_and_a_second_device(serve, open_page):
    served = serve(*DOG)
    first = open_page(served)
    first.context.grant_permissions(["screen-wake-lock"])
    press_start(first)
    served.wait_for("say")

    first.evaluate(SET_HIDDEN, True)
    wait_until(lambda: not diagnostics(first)["playing"])
    first.evaluate(SET_HIDDEN, False)
    is_back(served)
    assert diagnostics(first)["wakeLock"]

    first.reload()
    press_start(first)
    is_back(served)

    first.evaluate("import('./connection.js').then(({ on }) => on('sound', (news) => (window.news = news)))")
    second = open_page(served, microphone=False)
    press_start(second)
    is_back(served)
    assert first.evaluate("news.state") == "taken"
    assert diagnostics(second)["microphone"] == "refused"
    assert not Reply(served.events).facts("rolled")


@pytest.mark.slow
def test_an_always_on_speaker_says_its_code_wakes_at_start_and_outlasts_ten_seconds_offline(
    serve, browser, recogniser
):
    with Room() as room:
        served = serve("--asleep", room=room)
        room.wait_for_sound(0, limit_s=90)
        room.wait_for_quiet(2, limit_s=90)
        words = recogniser.transcribe(resampled(room.tape()[0], RATE, HEARING_RATE)).split()
    assert served.typed_code.replace(" ", "") in "".join(str(DIGITS.get(word, "-")) for word in words)
    page = new_page(browser)
    page.goto(served.url)
    page.fill("#code", served.typed_code)
    page.get_by_role("button", name="Pair", exact=True).click()
    press_start(page)
    served.wait_for("ask")

    page.context.set_offline(True)
    page.wait_for_timeout(10_000)
    page.context.set_offline(False)
    is_back(served)
    page.context.close()
