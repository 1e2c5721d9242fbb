"""Which setting a line means, and whether a line of bare words is a title or a setting gone wrong."""

import contextlib
import re

from voice_games.errors import UsageError
from voice_games.settings.syntax import Entry
from voice_games.settings.values import READERS
from voice_games.storage.file_words import file_words
from voice_games.storage.text_file import nearest, quoted

# setting -> how many keys follow its own, and an example
_TABLES = {
    "pronounce": (1, 'Under [pronounce], write lines such as: Niamh = "Neev"'),
    "levels": (1, 'Under [levels], write lines such as: Mia = "little"'),
    "own_words": (2, 'Under a heading such as [own_words.Mia], write lines such as: yes = ["yeah", "yup"]'),
}
_WORDS = file_words()["settings"]
_NAMES = (*READERS, *_TABLES)
_SPELLINGS = {
    re.sub("[ _]", "", spelling): name
    for name in _NAMES
    for spelling in (name, *_WORDS["also"].get(name, ()))
}


def full_key(entry: Entry) -> tuple[str, ...]:
    """The setting's own name, then the keys under it. Raises UsageError if there is no such setting."""
    if entry.problem and entry.value is None:
        raise UsageError(entry.problem)
    if entry.value is None:
        example = _meant(entry.key[0]) or 'mode = "car"'
        raise UsageError(
            f"{quoted(entry.key[0])} is not a setting. Write it like {example}, or start it with #."
        )
    # A setting added at the foot of the file is meant as one, whatever heading stands above it.
    stands_alone = len(entry.key) == 1 and _setting_name(entry.key[0]) in READERS
    plain_section = _setting_name(" ".join(entry.section)) in _WORDS["plain_sections"]
    first, *rest = entry.key if stands_alone or plain_section else entry.section + entry.key
    name = _setting_name(first)
    if name in _TABLES:
        depth, example = _TABLES[name]
        if len(rest) != depth:
            raise UsageError(f"this is not how {name} is written. {example}")
    elif name not in READERS or rest:
        near = nearest(name, _NAMES)
        if rest and not near:
            near = nearest(_setting_name(rest[-1]), READERS)
        mend = f"Did you mean {near}?" if near else f"The settings are {', '.join(_NAMES)}."
        raise UsageError(f"there is no setting called {quoted('.'.join((first, *rest)))}. {mend}")
    return (name, *rest)


def may_be_title(entry: Entry) -> bool:
    if entry.value is not None or entry.section or entry.problem:
        return False
    line = entry.key[0].lower()
    if re.search(_WORDS["title"], line):
        return True
    words = re.findall(r"\w+", line)
    return not _meant(line) and not any("".join(words[:count]) in _SPELLINGS for count in (1, 2))


def is_plainly_title(entry: Entry) -> bool:
    rest, count = re.subn(_WORDS["title"], "", entry.key[0].lower())
    return count > 0 and not _meant(rest)


def _setting_name(key: str) -> str:
    """One spelling for "Sleep timer", "sleep-timer" and "sleepTimer"."""
    name = re.sub(r"[\s_-]+", "_", key.strip().lower())
    return _SPELLINGS.get(name.replace("_", ""), name)


def _meant(line: str) -> str | None:
    """The setting in words such as "max volume 30" or "bedtime mode", as it should be written."""
    words = re.findall(r"[\w%.-]+", line.lower())[:12]
    for length in (2, 1):
        for at in range(len(words) - length + 1):
            name = _setting_name(" ".join(words[at : at + length]))
            if name not in READERS or _takes_any_text(name):
                continue
            after = words[at + length :]
            for value in (" ".join(after), *after, *reversed(words[:at])):
                with contextlib.suppress(ValueError):
                    READERS[name](value)
                    return f'{name} = "{value}"'
    return None


def _takes_any_text(name: str) -> bool:
    return name in ("players", "warm_up", "voice", "pack", "speaker", "microphone", "button")
