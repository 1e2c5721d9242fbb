"""Reads the button, which is any key of the Linux input device that the settings name."""

import logging
import os
import re
import select
import stat
import struct
import sys
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from voice_games.errors import Failure
from voice_games.host.events import Pressed
from voice_games.loop.channel import Post

log = logging.getLogger(__name__)

EVENT = struct.Struct("llHHi")  # the kernel's input_event: seconds, microseconds, type, code, value
_KEY, _DOWN = 1, 1  # a key that is held down repeats with the value 2
# A speakerphone's mute and volume keys keep their own jobs.
_NOT_THE_BUTTON = {113, 114, 115, 248}
_INPUT_MAJOR = 13
BOUNCE_S = 0.3  # a worn switch or an unsteady hand presses twice, and so does a key that sends two codes
RETRY_S = 1.0
# Linux splits a device with several kinds of key, and adds one of these to the name of each part.
_PART = re.compile(r" (Keyboard|Keypad|Mouse|Consumer Control|System Control|Wireless Radio Control)$")
INPUTS, DEVICES = Path("/sys/class/input"), Path("/dev/input")


def inputs() -> dict[Path, str]:
    """The input devices that have keys, with their names. Listing them opens none of them."""
    found = {}
    for folder in sorted(INPUTS.glob("event*")):
        with suppress(OSError):  # it may have been unplugged meanwhile
            if (folder / "device/capabilities/key").read_text().strip() != "0":
                found[DEVICES / folder.name] = (folder / "device/name").read_text(errors="replace").strip()
    return found


def find(name: str) -> list[Path]:
    """A path is taken as it is. A name, or part of one, must fit one device, or a keyboard might be read."""
    if sys.platform != "linux":
        raise Failure("The `button` setting works only on Linux. Here, use any key in the terminal.")
    if name.startswith(("/", "~")):
        return [Path(os.path.expanduser(name))]  # noqa: PTH111 (never raises)
    wanted, known = name.strip().casefold(), inputs()
    fitting = {path: _device(path, known[path]) for path in known if wanted in known[path].casefold()}
    devices = {fitting[path] for path in fitting if wanted == known[path].casefold()} or {*fitting.values()}
    if len(devices) == 1:
        return [path for path in fitting if fitting[path] in devices]
    if fitting:
        choices = ", ".join(f"{known[path]!r} ({path})" for path in fitting)
        raise Failure(f"The button {name!r} could be any of {choices}. Give its whole name, or its path.")
    choices = f", or choose from: {', '.join(map(repr, known.values()))}" if known else ""
    raise Failure(f"No input device has {name!r} in its name. Plug the button in{choices}.")


def _device(path: Path, name: str) -> tuple[bytes, str]:
    """What all the parts of one device share: the socket that it is plugged into, and its own name."""
    socket = b""
    with suppress(OSError):
        socket = (INPUTS / path.name / "device/phys").read_bytes().partition(b"/")[0]
    return socket, _PART.sub("", name)


def open_button(path: Path) -> int:
    try:
        file = path.stat()
        is_input = stat.S_ISCHR(file.st_mode) and os.major(file.st_rdev) == _INPUT_MAJOR
        # A named pipe may stand in for a device, so that another program can press the button.
        if not is_input and not stat.S_ISFIFO(file.st_mode):
            raise Failure(f"The button {str(path)!r} is not an input device. Look in /dev/input/by-id.")
        return os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOCTTY)
    except PermissionError:
        mend = "Run `sudo usermod -aG input $USER`, and restart the computer."
        raise Failure(f"The button {str(path)!r} may not be read. {mend}") from None
    except (OSError, ValueError):
        raise Failure(f"The button {str(path)!r} is not there. Plug it in, or mend the settings.") from None


class Button:
    """Posts `Pressed`. A button that is missing or unplugged is waited for, with one warning."""

    def __init__(self, name: str, post: Post) -> None:
        self._name, self._post = name, post
        self._closed = threading.Event()
        threading.Thread(target=self._watch, name="button", daemon=True).start()

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        warned = ""
        while not self._closed.is_set():
            try:
                with suppress(OSError), ExitStack() as stack:
                    paths = find(self._name)
                    parts = [stack.enter_context(open(open_button(path), "rb", 0)) for path in paths]
                    self._post_presses(paths, [part.fileno() for part in parts])
            except Failure as failure:
                if warned != str(failure):
                    log.warning("%s", warned := str(failure))
            self._closed.wait(RETRY_S)

    def _post_presses(self, paths: list[Path], parts: list[int]) -> None:
        """Ends when a part is unplugged, or another appears. Which key was pressed is never kept."""
        unread, ready_at = dict.fromkeys(parts, b""), 0.0
        while not self._closed.is_set():
            ready = select.select(parts, [], [], RETRY_S)[0]
            if not ready and (find(self._name) != paths or not all(os.fstat(p).st_nlink for p in parts)):
                return
            for part in ready:
                if not (data := os.read(part, EVENT.size - len(unread[part]))):
                    return
                unread[part] += data
                if len(unread[part]) == EVENT.size:
                    *_, kind, code, value = EVENT.unpack(unread[part])
                    unread[part], pressed = (
                        b"",
                        (kind, value) == (_KEY, _DOWN) and code not in _NOT_THE_BUTTON,
                    )
                    if pressed and time.monotonic() >= ready_at:
                        ready_at = time.monotonic() + BOUNCE_S
                        self._post(Pressed())
