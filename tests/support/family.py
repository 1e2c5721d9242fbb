"""Synthetic players who play the real command aloud, in a room."""

from tests.support.table import book_of
from tests.support.voices import speak
from voice_games.demo.players import Players
from voice_games.story.telling import find_game_or_story

# Neither is the host's voice.
VOICES = (("john", 1.1), ("slt", 1.0))


class Family:
    def __init__(self, room, app, game, seed=1):
        self._room, self._app = room, app
        self._players = Players(seed, book_of(find_game_or_story(game)).pictures)
        self._seen = 0
        self._voices = {}
        self.answers = self.first_tries = 0

    def say(self, text, player=None):
        """Say it, and give the verdict."""
        voice = self._voices.setdefault(player, VOICES[len(self._voices) % len(VOICES)])
        self._room.say(speak(text, *voice))
        return self._app.wait_for("heard")

    def play(self, limit_s=90):
        """Answer every question until the game ends, and give the `end` event."""
        tries = 0
        while (event := self._app.wait_for("ask", "end", limit_s=limit_s))["event"] != "end":
            for seen in self._app.events[self._seen :]:
                self._players.observe(seen)
                self._seen += 1
            self.answers += not tries
            # Like a real child, one who is ignored says it again another way.
            for _ in range(3):
                heard = self.say(self._players.sentence(event, tries), event["player"])
                taken = heard["outcome"] == "accepted" and heard["answer"] == self._players.meant
                self.first_tries += taken and not tries
                tries = 0 if taken else tries + 1
                if heard["outcome"] != "ignored":
                    break
        return event
