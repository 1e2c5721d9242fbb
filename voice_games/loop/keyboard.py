"""Standard input: whole lines for typed play, or any key for a switch."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

from voice_games.host.events import Pressed
from voice_games.loop.channel import Post

LONGEST_LINE = 10_000  # bytes; the rest of a longer line is passed over


def is_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def read_line(secret: bool) -> str | None:
    """The next line, or None at the end of input. A secret does not show as it is typed."""
    if sys.stdin is None:
        return None
    if sys.platform == "win32" and secret and is_terminal():
        import getpass

        return getpass.getpass("")[:LONGEST_LINE] + "\n"
    with _terminal_without("ECHO") if secret else nullcontext():
        line = rest = sys.stdin.buffer.readline(LONGEST_LINE)
        while rest and not rest.endswith(b"\n") and len(rest) == LONGEST_LINE:
            rest = sys.stdin.buffer.readline(LONGEST_LINE)
    return line.decode("utf-8-sig", errors="replace") if line else None


@contextmanager
def switch_key(post: Post) -> Iterator[None]:
    """While this is open, any key is the switch."""

    def watch() -> None:
        with suppress(OSError):
            while _wait_for_key():
                post(Pressed())

    with _terminal_without("ECHO", "ICANON"):
        threading.Thread(target=watch, daemon=True).start()
        yield


def _wait_for_key() -> bool:
    """False at the end of input. An arrow key is several characters, and one press."""
    if sys.platform == "win32" and is_terminal():  # where a plain read waits for Enter
        import msvcrt

        key = msvcrt.getwch()
        if key == "\x03":  # read like this, Ctrl+C is only a character
            signal.raise_signal(signal.SIGINT)
            return False
        if key in "\x00\xe0":
            msvcrt.getwch()
        return True
    return bool(os.read(0, 64))


@contextmanager
def _terminal_without(*flags: str) -> Iterator[None]:
    if sys.platform == "win32" or not is_terminal():
        yield
        return
    import termios

    before = termios.tcgetattr(0)
    changed = [*before]
    for flag in flags:
        changed[3] &= ~getattr(termios, flag)
    termios.tcsetattr(0, termios.TCSANOW, changed)
    try:
        yield
    finally:
        termios.tcsetattr(0, termios.TCSANOW, before)
