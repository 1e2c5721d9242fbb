"""What a Piper voice may be used for, which its publisher says on a model card."""

import re
from pathlib import Path

CARD = "MODEL_CARD"
_LICENCE = re.compile(r"^\W*licen[cs]e\W*?:[\s*]*(\S.*)", re.IGNORECASE | re.MULTILINE)
_NON_COMMERCIAL = re.compile(r"\bNC\b|non.?commercial", re.IGNORECASE)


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
    return f"{stated}{' (not for commercial use)' if _NON_COMMERCIAL.search(stated) else ''}; see {card}"
