"""What a check found."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    # A note is worth knowing, but does not stop play. "next" says what is about to be tried.
    state: Literal["ok", "note", "fault", "next"]
    subject: str
    text: str  # for a fault, the cause and the mend

    def __str__(self) -> str:
        return f"{self.state.upper() if self.state == 'fault' else self.state:5}  {self.subject}: {self.text}"
