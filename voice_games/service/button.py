"""Reads the button, which is any key of the Linux input device that the settings name."""

import logging
import os
import select
import stat
import struct
import sys
import threading
import time
from contextlib import suppress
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
INPUTS, DEVICES = Path("/sys/class/input"), Path("/dev/input")


def inputs() -> dict[Path, str]:
    """The input devices that have keys, with their names. Listing them opens none of them."""
    found = {}
    for folder in sorted(INPUTS.glob("event*")):
        with suppress(OSError):  # it may have been unplugged meanwhile
            if (folder / "device/capabilities/key").read_text().strip() != "0":
                found[DEVICES / folder.name] = (folder / "device/name").read_text(errors="replace").strip()
    return found


def find(name: str) -> Path:
    """A path is taken as it is. A name, or part of one, must fit one device, or a keyboard might be read."""
    if name.startswith(("/", "~")):
        return Path(os.path.expanduser(name))  # noqa: PTH111 (never raises)
    wanted, known = name.strip().casefold(), inputs()
    fitting = [path for path in known if wanted == known[path].casefold()]
    fitting = fitting or [path for path in known if wanted in known[path].casefold()]
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        choices = ", ".join(f"{known[path]!r} ({path})" for path in fitting)
        raise Failure(f"The button {name!r} could be any of {choices}. Give its whole name, or its path.")
    choices = f", or choose from: {', '.join(map(repr, known.values()))}" if known else ""
    raise Failure(f"No input device has {name!r} in its name. Plug the button in{choices}.")


def open_button(name: str) -> int:
    if sys.platform != "linux":
        raise Failure("The `button` setting works only on Linux. Here, use any key in the terminal.")
    path = find(name)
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
                with suppress(OSError), open(open_button(self._name), "rb", buffering=0) as device:
                    self._post_presses(device.fileno())
            except Failure as failure:
                if warned != str(failure):
                    log.warning("%s", warned := str(failure))
            self._closed.wait(RETRY_S)

    def _post_presses(self, device: int) -> None:
        """Ends when the device is unplugged. Which key was pressed is never kept."""
        event, ready_at = b"", 0.0
        while not self._closed.is_set():
            if not select.select([device], [], [], RETRY_S)[0]:
                if not os.fstat(device).st_nlink:
                    return
            elif not (data := os.read(device, EVENT.size - len(event))):
                return
            elif len(event := event + data) == EVENT.size:
                *_, kind, code, value = EVENT.unpack(event)
                event, pressed = b"", (kind, value) == (_KEY, _DOWN) and code not in _NOT_THE_BUTTON
                if pressed and time.monotonic() >= ready_at:
                    ready_at = time.monotonic() + BOUNCE_S
                    self._post(Pressed())
