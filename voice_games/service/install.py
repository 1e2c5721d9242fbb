"""Installs the always-on unit, and takes it away. Either may be run twice, or again after a failure."""

from collections.abc import Sequence

from voice_games.service import record, rights, unit
from voice_games.service.record import Record
from voice_games.service.system import System, attempt

SYSTEMCTL = ("systemctl", "--user")
_RELOAD_BLUETOOTH = (*SYSTEMCTL, "try-restart", "wireplumber.service")


def state(question: str) -> str:
    """systemd's one-word answer to "is-enabled" or "is-active"."""
    return attempt(*SYSTEMCTL, question, unit.NAME).stdout.strip()


def install(system: System, arguments: Sequence[str], button: bool) -> bool:
    """Returns whether it will start at boot with all that it needs."""
    files = unit.files(arguments)
    done = record.load() or Record(was_enabled=unit.path().exists() and state("is-enabled") == "enabled")
    new_bluetooth = not all(path.exists() for path in files if path != unit.path())
    if not system.dry_run:
        for path in files:
            done.note_file(path)
        done.save()
    for path, text in files.items():
        system.write(path, text)
    if new_bluetooth:
        system.try_to(*_RELOAD_BLUETOOTH)  # many systems have no WirePlumber
    system.run(*SYSTEMCTL, "daemon-reload")
    system.run(*SYSTEMCTL, "enable", unit.NAME)
    system.run(*SYSTEMCTL, "restart", unit.NAME)

    complete = True
    for name, right in rights.missing(unit.uses_sound_card(arguments), button).items():
        if not system.run_with_rights(right.purpose, right.grant):
            complete = False
        elif not system.dry_run and name not in done.rights:
            done.rights.append(name)
            done.save()
            if name != "linger":
                print(f"To {right.purpose}, it needs one restart of the computer.")
    return complete


def remove(system: System, done: Record) -> bool:
    """Returns whether all was undone. What was not stays in the record, for another try."""
    if done.files:
        _remove_files(system, done)
    for name, right in rights.rights().items():
        if name in done.rights and system.run_with_rights(f"no longer {right.purpose}", right.revoke):
            done.rights.remove(name)
    if not system.dry_run:
        done.save() if done.rights else done.discard()
    return not done.rights


def _remove_files(system: System, done: Record) -> None:
    if unit.path().exists():
        system.run(*SYSTEMCTL, "disable", "--now", unit.NAME)
    else:
        system.try_to(*SYSTEMCTL, "stop", unit.NAME)
    for name, before in done.files.items():
        if before is None:
            system.delete(unit.config_folder() / name)
        else:
            system.write(unit.config_folder() / name, before.decode(errors="surrogateescape"))
    system.run(*SYSTEMCTL, "daemon-reload")
    system.try_to(*_RELOAD_BLUETOOTH)
    if done.was_enabled:
        system.run(*SYSTEMCTL, "enable", "--now", unit.NAME)
    done.files, done.was_enabled = {}, False
