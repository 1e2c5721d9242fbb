"""What a check found."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    state: Literal["ok", "note", "fault"]  # a note is worth knowing, but does not stop play
    subject: str
    text: str  # for a fault, the cause and the mend

    def __str__(self) -> str:
        return f"{self.state.upper() if self.state == 'fault' else self.state:5}  {self.subject}: {self.text}"
