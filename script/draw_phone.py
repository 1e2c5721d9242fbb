"""Takes docs/phone.png, from the page and a real game's messages: python -m script.draw_phone

It needs Chromium and a font of emoji, such as Debian's fonts-noto-color-emoji.
"""

import base64
import os
import tempfile

from tests.support.browser import driver, launch
from tests.support.command import REPOSITORY
from tests.support.screen import ScreenTable, open_without_server

CONNECTED = {"type": "link", "state": "connected"}
SOUNDING = {"type": "sound", "state": "on", "microphone": "on"}
FRAME = '<img width="250" style="margin: 6px; border: 5px solid #4b4f7d; border-radius: 26px" src="{}">'


def take(browser, table=None, way="voice", watch=False, width=360, height=680):
    messages = (SOUNDING, *table.page.messages) if table else ()
    page = open_without_server(browser, CONNECTED, *messages, viewport={"width": width, "height": height})
    for control in (f"#way [value={way}]", *["#watch"] * watch):
        page.locator(control).dispatch_event("click")
    page.evaluate("document.activeElement.blur()")
    page.wait_for_function("[...document.querySelectorAll('main img')].every((each) => each.complete)")
    return page.screenshot()


def dog_game(guesses):
    """At the question after so many right guesses."""
    table = ScreenTable("dog", seed=5)
    while table.ask["kind"] != "guess" or (guesses := guesses - 1) >= 0:
        table.tap(table.buried_picture if table.ask["kind"] == "guess" else table.answers[0])
    return table


def main():
    with driver() as playwright, launch(playwright) as browser:
        shots = take(browser), take(browser, dog_game(0), "pictures"), take(browser, dog_game(3), watch=True)
        page = browser.new_page()
        sources = (f"data:image/png;base64,{base64.b64encode(shot).decode()}" for shot in shots)
        page.set_content(f'<div style="display: inline-flex">{"".join(map(FRAME.format, sources))}</div>')
        page.locator("div").screenshot(path=REPOSITORY / "docs/phone.png", omit_background=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["VOICE_GAMES_HOME"]:
        main()
