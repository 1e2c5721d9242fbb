"""The real command with --phone, and Debian's Chromium to open its page."""

import os
import re
import shutil
from contextlib import contextmanager
from types import SimpleNamespace

from playwright.sync_api import sync_playwright

from tests.support.app import App
from tests.support.command import NO_AUDIO
from tests.support.room import wait_until


class Served(App):
    """An `App` with no sound device, unless it has a room. `address` is the first that it printed."""

    def __init__(self, *args, listen="127.0.0.1:0", room=None, **options):
        nowhere = SimpleNamespace(env={**os.environ, **NO_AUDIO})
        super().__init__(room or nowhere, *args, "--phone", "--listen", listen, **options)

    def __enter__(self):
        super().__enter__()
        wait_until(lambda: "the code" in self.output or self.process.poll() is not None, limit_s=60)
        assert self.addresses, self.output
        self.address = self.addresses[0]
        self.url, _, self.code = self.address.partition("#")
        self.typed_code = re.search(r"the code (\d+ \d+)", self.output)[1]
        return self

    @property
    def addresses(self):
        return re.findall(r"^https?://\S+$", self.output, re.MULTILINE)


@contextmanager
def driver():
    assert shutil.which("chromium"), "Chromium is missing. script/test installs it."
    with sync_playwright() as playwright:
        yield playwright


def launch(playwright, room=None, microphone_file=os.devnull):
    """In a room, the browser's speaker and microphone are that room's. Otherwise it hears the file."""
    fake = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={microphone_file}"]
    return playwright.chromium.launch(
        executable_path=shutil.which("chromium"),
        args=["--no-proxy-server", *(() if room else fake)],
        ignore_default_args=["--mute-audio"] if room else [],
        env=room.env if room else None,
    )


def new_page(browser, microphone=True, **options):
    """A device of its own. `errors` gathers uncaught exceptions and breaches of the content policy."""
    permissions = ["microphone"] if microphone else []
    page = browser.new_context(permissions=permissions, **options).new_page()
    page.errors = []
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("console", lambda line: "Content Security Policy" in line.text and page.errors.append(line.text))
    return page


def press_start(page):
    page.get_by_role("button", name="Start", exact=True).click()


def diagnostics(page):
    return page.evaluate("import('./sound.js').then((sound) => sound.diagnostics())")
