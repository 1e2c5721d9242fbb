"""The page in Chromium: tiles, the switch, the keyboard and the panel, with the real command behind it."""

import random
import re
import time

import pytest
from playwright.sync_api import expect

from tests.support.browser import press_start
from tests.support.screen import ScreenTable, open_with_table, open_without_server
from voice_games.settings.file import load_settings

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True}
MARKUP = "<img src=x>"
expect.set_options(timeout=30_000)


@pytest.fixture(autouse=True)
def brisk(home):
    (home / "settings.toml").write_text("speed = 2\n")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def hold_for_panel(page):
    page.get_by_role("button", name="Grown-ups").hover()
    page.mouse.down()
    expect(button(page, "Close")).to_be_visible()
    page.mouse.up()


def tiles(page):
    return page.get_by_role("group", name="Choices").get_by_role("button")


def fits(page):
    parts = "[document.documentElement, ...document.querySelectorAll('#play, #panel')]"
    return page.evaluate(f"{parts}.every((each) => each.scrollWidth <= each.clientWidth)")


def tap_to_the_end(served, page):
    deadline = time.monotonic() + 180
    while not (ends := [event for event in served.events if event["event"] == "end"]):
        ready = tiles(page).first.and_(page.locator("[aria-disabled=false]"))
        page.wait_for_timeout(50)
        if box := ready.count() and ready.evaluate_all("(all) => all[0]?.getBoundingClientRect()"):
            page.touchscreen.tap(box["x"] + 30, box["y"] + 30)
        assert served.process.poll() is None and time.monotonic() < deadline
    return ends[0]


def test_a_whole_game_by_touch_with_the_microphone_refused(serve, open_page):
    served = serve("play", "bird", "--players", "Mia,Sam", "--seed", "187")
    page = open_page(served, microphone=False, **PHONE)
    press_start(page)
    expect(page.get_by_role("alert")).to_contain_text("microphone was refused", use_inner_text=True)
    served.wait_for("ask")
    expect(tiles(page)).to_have_text(["🎲roll"])
    assert fits(page)
    assert tap_to_the_end(served, page)["winners"] == ["Mia"]
    assert not page.get_by_role("alert").inner_text()


@pytest.mark.slow
def test_stray_taps_do_nothing_and_then_the_keyboard_and_the_switch_play(serve, open_page):
    served = serve("play", "bird", "--players", "Mia,Sam", "--seed", "1")
    page = open_page(served, **PHONE)
    expect(button(page, "Start")).to_be_enabled()
    button(page, "Start").press("Enter")
    served.wait_for("ask")
    for x, y in ((180, 320), (320, 25), (320, 25), (20, 620)):
        page.touchscreen.tap(x, y)
    expect(page.locator("main")).to_have_text(re.compile(r"^\s*Listening\s+Grown-ups"), use_inner_text=True)
    assert not [event for event in served.events if event["event"] == "heard"]

    page.get_by_role("button", name="Grown-ups").press("Enter")
    page.get_by_role("radio", name="Pictures").press("Space")
    page.keyboard.press("Escape")
    expect(button(page, "roll")).to_be_focused()
    page.keyboard.down("Enter")
    served.wait_for("ask", player="Sam")
    page.keyboard.down("Enter")  # It is still held.
    page.keyboard.up("Enter")

    page.get_by_role("button", name="Grown-ups").press("Enter")
    page.get_by_role("radio", name="One switch").press("Space")
    page.keyboard.press("Escape")
    served.wait_for("ask", kind="confirm", player="Sam")
    page.touchscreen.tap(8, 630)
    served.wait_for("ask", kind="confirm", player="Mia")
    page.keyboard.press("Space")
    assert served.wait_for("fact", kind="rolled")["player"] == "Mia"


def test_the_keyboard_and_the_switch_answer_once_for_each_press(browser):
    table = ScreenTable("bird")
    page = open_with_table(browser, table, **PHONE)
    for x, y in ((180, 320), (320, 25), (20, 620)):
        page.touchscreen.tap(x, y)
    page.keyboard.press("Space")

    def choose(way):
        page.get_by_role("button", name="Grown-ups").press("Enter")
        page.get_by_role("radio", name=way).press("Space")
        page.keyboard.press("Escape")

    def rolls():
        page.wait_for_timeout(700)  # past the time in which a second press is a bounce
        return len(table.all.facts("rolled"))

    choose("Pictures")
    expect(button(page, "roll")).to_be_focused()
    assert rolls() == 0
    page.keyboard.down("Enter")
    assert rolls() == 1
    page.keyboard.down("Enter")  # It is still held.
    page.keyboard.up("Enter")
    choose("One switch")
    assert rolls() == 1 and table.host.state == "scanning"
    page.touchscreen.tap(8, 630)
    assert rolls() == 2
    page.keyboard.press("Space")
    assert rolls() == 3
    page.close()


def test_a_secret_leaves_no_mark_on_the_page(browser):
    table, chance = ScreenTable("bones", "hide"), random.Random(0)
    while table.choices["most"] < 2:
        table.tap(chance.choice(table.answers))
    page, hidden = open_with_table(browser, table, **PHONE), len(table.all.facts("hidden"))
    page.locator("#way [value=pictures]").dispatch_event("click")
    page.wait_for_timeout(300)  # The host asks again, now that it need not hurry.
    untouched = page.locator("#tiles").inner_html()
    tiles(page).nth(1).tap()
    expect(tiles(page).first).to_be_enabled()
    expect(tiles(page).first).to_be_focused()
    assert page.locator("#tiles").inner_html() == untouched and len(table.all.facts("hidden")) == hidden
    for _ in range(table.choices["most"] - 1):
        tiles(page).last.tap()
    expect(page.get_by_text("It's a secret")).to_be_hidden()
    assert len(table.all.facts("hidden")) == hidden + 1
    page.close()


def test_a_second_device_is_the_panel_and_names_stay_text(serve, open_page):
    served = serve()
    first = open_page(served, **PHONE)
    hold_for_panel(first)
    first.get_by_label("Show the board").check()
    first.get_by_label("Name").fill(MARKUP)
    button(first, "Add").click()
    expect(first.get_by_role("combobox", name=MARKUP)).to_be_visible()
    button(first, "Add a device").click()
    expect(first.locator("#new-code")).to_be_visible()
    code = first.locator("#new-code").inner_text()
    assert fits(first)
    button(first, "Close").click()
    press_start(first)

    second = first.context.browser.new_page()
    second.goto(served.url)
    for typed in ("1", code):
        second.get_by_label("six-digit code").fill(typed)
        button(second, "Pair").click()
        mend = "Add a device" if typed == "1" else "Another device"
        expect(second.get_by_role("alert")).to_contain_text(mend, use_inner_text=True)
    hold_for_panel(second)
    second.get_by_label("Volume limit").fill("40")
    second.get_by_label("paste your own words").fill("apple\nrocket")
    button(second, "Use these words").click()
    expect(second.get_by_text("Add 6 more")).to_be_visible()
    assert (load_settings().players, load_settings().volume_limit) == ((MARKUP,), 0.4)
    second.get_by_role("combobox", name="Game").first.select_option("bird/race")
    button(second, "Play it").click()
    expect(first.get_by_role("region", name="The board")).to_contain_text(MARKUP)
    expect(first.get_by_role("log")).to_contain_text(MARKUP)
    assert not first.locator("img[src=x]").count() and fits(first)
    button(second, "Pause").click()
    expect(first.get_by_text("Paused")).to_be_visible()

    second.get_by_text("Unpair", exact=True).click()
    button(second, "Unpair this one").click()
    expect(button(second, "Pair")).to_be_visible()
    second.close()


@pytest.mark.slow
def test_the_sound_check_finds_a_dead_microphone_and_the_game_goes_on(serve, open_page):
    served = serve("play", "bird", "--players", "Mia,Sam")
    page = open_page(served)
    press_start(page)
    served.wait_for("ask")
    hold_for_panel(page)
    button(page, "Check the sound").click()
    expect(page.get_by_text("gives no sound at all")).to_be_visible()
    expect(page.get_by_text("The connection is good")).to_be_visible()
    served.wait_for("ask", player="Mia")


def test_the_sound_check_tells_each_fault_of_a_microphone_apart(browser):
    page = open_without_server(browser)
    rooms = {"good": (-25, -60), "faint": (-55, -80), "noisy": (-25, -32), "silent": (-100, -100)}
    judge = "async (found) => (await import('./check.js')).microphone(found)"
    for name, (loudest, floor) in rooms.items():
        assert page.evaluate(judge, {"microphone": "on", "loudest": loudest, "floor": floor}) == name
        assert page.locator(f"#findings [data-name={name}]").count() == 1
    page.close()
