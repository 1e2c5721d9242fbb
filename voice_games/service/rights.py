"""What a box needs that only an administrator may be able to give, and how each is taken back."""

import grp
import os
import pwd
from dataclasses import dataclass

from voice_games.service.system import attempt


@dataclass(frozen=True)
class Right:
    purpose: str
    grant: tuple[str, ...]
    revoke: tuple[str, ...]
    held: bool


def rights() -> dict[str, Right]:
    user = pwd.getpwuid(os.getuid()).pw_name
    return {
        "linger": Right(
            "start at boot with nobody logged in",
            ("loginctl", "enable-linger", user, "--no-ask-password"),
            ("loginctl", "disable-linger", user, "--no-ask-password"),
            held=attempt("loginctl", "show-user", user, "--property=Linger").stdout.strip().endswith("yes"),
        ),
        "input": Right(
            "be allowed to read the button",
            ("gpasswd", "--add", user, "input"),
            ("gpasswd", "--delete", user, "input"),
            held=os.getuid() == 0 or user in _members("input"),
        ),
    }


def _members(group: str) -> list[str]:
    try:
        return grp.getgrnam(group).gr_mem
    except KeyError:
        return []
