"""What a Piper voice may be used for, which its publisher says on a model card."""

import re
from pathlib import Path

CARD = "MODEL_CARD"
_LICENCE = re.compile(r"^\W*licen[cs]e\W*?:[\s*]*(\S.*)", re.IGNORECASE | re.MULTILINE)
# The card of the Lessac voice only links to its terms, which are the Blizzard Challenge's.
_LIMITS = {r"\bNC\b|non.?commercial": " (not for commercial use)", "blizzard": " (for research only)"}


def card_name(voice: str) -> str:
    return f"{voice}.{CARD}.txt"


def stated_licence(voice: Path) -> str | None:
    """From the card kept beside a voice's .onnx file, if there is one."""
    card = voice.with_name(card_name(voice.stem))
    try:
        stated = "; ".join(_LICENCE.findall(card.read_text(encoding="utf-8", errors="replace")))
    except OSError:
        return None
    stated = "".join(filter(str.isprintable, stated)).strip()[:200] or "not stated"
    limits = "".join(limit for sign, limit in _LIMITS.items() if re.search(sign, stated, re.IGNORECASE))
    return f"{stated}{limits}; see {card}"
