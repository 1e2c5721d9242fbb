"""Everything that installing does to the computer. In a dry run, each change is only printed."""

import os
import shlex
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from voice_games.errors import Failure
from voice_games.storage import disk

_LIMIT_S = 60


def attempt(*command: str) -> subprocess.CompletedProcess[str]:
    """A program that is missing or never answers counts as one that failed."""
    try:
        return subprocess.run(
            command,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_LIMIT_S,
        )
    except OSError as error:
        return subprocess.CompletedProcess(command, 127, "", f"{command[0]}: {error.strerror}")
    except subprocess.TimeoutExpired:
        return subprocess.CompletedProcess(command, 124, "", f"{command[0]} did not answer")


@dataclass(frozen=True)
class System:
    dry_run: bool = False
    may_sudo: bool = False  # whether sudo may be used without asking

    def write(self, path: Path, text: str) -> None:
        if self.dry_run:
            print(f"Would write {path}:\n\n{text}")
        else:
            write(path, text.encode(errors="surrogateescape"))
            print(f"Wrote {path}")

    def delete(self, path: Path) -> None:
        if not self.dry_run:
            path.unlink(missing_ok=True)
        print(f"{'Would delete' if self.dry_run else 'Deleted'} {path}")

    def run(self, *command: str) -> None:
        if complaint := self.try_to(*command):
            raise Failure(f"`{shlex.join(command)}` failed ({complaint}). Mend that, and run this again.")

    def try_to(self, *command: str) -> str:
        """Returns what went wrong, if anything."""
        if self.dry_run:
            print(f"Would run: {shlex.join(command)}")
        elif (done := attempt(*command)).returncode:
            return " ".join(done.stderr.split()) or f"status {done.returncode}"
        else:
            print(f"Ran: {shlex.join(command)}")
        return ""

    def run_with_rights(self, purpose: str, command: Sequence[str]) -> bool:
        """Tried as the user first, since many systems allow it. sudo is used only with consent."""
        if not self.try_to(*command):
            if self.dry_run:
                print("  (if that is refused, it would ask before using sudo)")
            return True
        with_sudo = shlex.join(["sudo", *command])
        if self.may_sudo or _agrees(f"To {purpose}, may I run `{with_sudo}`? [y/N] "):
            try:
                if subprocess.run(["sudo", *command]).returncode == 0:
                    print(f"Ran: {with_sudo}")
                    return True
            except OSError as error:
                print(f"sudo could not be run ({error.strerror}).")
        print(f"Not done. To {purpose}, run: {with_sudo}")
        return False


def write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with disk.replacing(Path(os.path.realpath(path)), disk.SHARED) as file:
        file.write(data)


def _agrees(question: str) -> bool:
    try:
        return input(question).strip().lower() in ("y", "yes")
    except (EOFError, OSError, RuntimeError, UnicodeError):  # nobody is there to ask
        print()
        return False
