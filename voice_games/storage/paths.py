"""Where settings, saves, caches and models are kept. Nothing here creates a folder."""

import os
from pathlib import Path

_APP = "voice-games"


def settings_file() -> Path:
    return (_from_environment("VOICE_GAMES_HOME") or _usual("config")) / "settings.toml"


def saves_folder() -> Path:
    return _data_folder() / "saves"


def speaker_saves_folder(device: str) -> Path:
    """A smart speaker's id may be any text, so the folder is named by its hash."""
    from hashlib import sha256

    return saves_folder() / "speakers" / sha256(device.encode(errors="surrogatepass")).hexdigest()[:32]


def habits_file() -> Path:
    return _data_folder() / "habits.json"


def voices_file() -> Path:
    return _data_folder() / "voices.json"


def voices_places() -> list[Path]:
    return _with_copies(voices_file())


def lock_file() -> Path:
    return _data_folder() / ".habits.lock"


def forgotten_mark_file() -> Path:
    """It holds a random number that changes at each "forget us", which tells other running copies."""
    return _data_folder() / ".forgotten"


def family_places() -> list[Path]:
    """Every file and folder that "forget us" deletes. Settings and models are not among them."""
    return [
        *_with_copies(habits_file()),
        *voices_places(),
        saves_folder(),
        cache_folder() / "speech",  # all of it, since nothing on disk tells which sentences hold a name
    ]


def volume_limit_file() -> Path:
    return _data_folder() / "volume-limit.json"


def pairings_file() -> Path:
    return _data_folder() / "phone" / "paired.json"


def certificate_file() -> Path:
    return _data_folder() / "phone" / "certificate.pem"


def cache_folder() -> Path:
    home = _from_environment("VOICE_GAMES_HOME")
    return home / "cache" if home else _usual("cache")


def models_folder() -> Path:
    # Not in the cache: a disk cleaner must not remove what cannot be fetched again in a car.
    return _from_environment("VOICE_GAMES_MODELS") or _data_folder() / "models"


def _with_copies(file: Path) -> list[Path]:
    """The file, the copies that were set aside, and any that a power cut left half written."""
    return [file, *file.parent.glob(f"{file.name}.damaged-*"), *file.parent.glob(f".{file.name}.*.part")]


def _data_folder() -> Path:
    return _from_environment("VOICE_GAMES_HOME") or _usual("data")


def _from_environment(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(os.path.expanduser(value)).absolute() if value else None  # noqa: PTH111 (never raises)


def _usual(kind: str) -> Path:
    from platformdirs import PlatformDirs

    folders = PlatformDirs(_APP, appauthor=False)
    return Path(getattr(folders, f"user_{kind}_dir"))
