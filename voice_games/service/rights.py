"""What an always-on speaker needs that only an administrator can grant."""

import grp
import os
import pwd
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from voice_games.service.system import attempt

LIDS, SYSTEMD = Path("/proc/acpi/button/lid"), Path("/etc/systemd")


@dataclass(frozen=True)
class Right:
    purpose: str
    grant: Sequence[str]
    revoke: Sequence[str]
    held: bool


def rights() -> dict[str, Right]:
    """By the names under which they are recorded."""
    user = pwd.getpwuid(os.getuid()).pw_name
    return {
        "linger": Right(
            "start at boot with nobody logged in",
            ("loginctl", "enable-linger", user, "--no-ask-password"),
            ("loginctl", "disable-linger", user, "--no-ask-password"),
            attempt("loginctl", "show-user", user, "--property=Linger").stdout.strip().endswith("yes"),
        ),
        # Otherwise systemd gives the sound cards only to whoever is at the screen.
        "audio": _group("use the sound with nobody logged in", user, "audio"),
        "input": _group("be allowed to read the button", user, "input"),
        "lid": _drop_in("stay awake with the lid shut", "logind.conf"),
        "sleep": _drop_in("stay awake when left alone", "sleep.conf"),
    }


def missing(sound: bool, button: bool) -> dict[str, Right]:
    laptop = any(LIDS.glob("*"))
    needed = {"linger": True, "audio": sound, "input": sound and button, "lid": laptop, "sleep": laptop}
    return {name: right for name, right in rights().items() if needed[name] and not right.held}


def _group(purpose: str, user: str, group: str) -> Right:
    outside = any(known.gr_name == group and user not in known.gr_mem for known in grp.getgrall())
    grant, revoke = (("gpasswd", change, user, group) for change in ("--add", "--delete"))
    return Right(purpose, grant, revoke, held=os.getuid() == 0 or not outside)


def _drop_in(purpose: str, name: str) -> Right:
    source, target = Path(__file__).with_name(name), SYSTEMD / f"{name}.d/80-voice-games.conf"
    grant = ("install", "-D", "-m", "644", str(source), str(target))
    return Right(purpose, grant, ("rm", "-f", str(target)), target.exists())
