"""The open conversations, one for each speaker. Closing one loses nothing, since every move is saved."""

from voice_games.wyoming.conversation import Conversation, Setup

MOST_OPEN = 16
_EXPIRY_S = 300  # Home Assistant's own, after which it never uses a conversation's id again


class Speakers:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._open: dict[tuple[str, str], Conversation] = {}

    def reply(self, text: str, device: str, conversation: str) -> tuple[str, bool]:
        """What to say, and whether to listen afterwards. Chats with no device share one place for saves."""
        key = (device, "" if device else conversation)
        self._make_room(key)
        if key not in self._open:
            self._open[key] = Conversation(self._setup, device)
        return self._open[key].reply(text), self._open[key].listening

    def _make_room(self, wanted: tuple[str, str]) -> None:
        expiry = self._setup.now() - _EXPIRY_S
        for key in [key for key, each in self._open.items() if key[1] and each.used_at < expiry]:
            self._open.pop(key).close()
        if wanted not in self._open and len(self._open) >= MOST_OPEN:
            idlest = min(self._open, key=lambda key: (self._open[key].in_game, self._open[key].used_at))
            self._open.pop(idlest).close()
