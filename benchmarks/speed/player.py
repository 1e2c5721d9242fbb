"""Synthetic players of Dog, who remember everything and answer in words and in sentences."""

import itertools
from dataclasses import dataclass

from tests.support.voices import speak

DOG = ("play", "dog", "--players", "Mia,Sam", "--seed", "1")
SHORT_DOG = (*DOG[:-1], "394")  # these players finish it in few turns
VOICES = ("john", "slt", "rms")
WORDINGS = {"place": ("the {}", "{}"), "guess": ("I think it's the {}", "the {}", "{}")}


@dataclass(frozen=True)
class Utterance:
    answer: str
    text: str
    voice: str

    @property
    def samples(self):
        return speak(self.text, self.voice)


class Players:
    def __init__(self, app):
        self._app = app
        self._said = {}
        self._wordings = {kind: itertools.cycle(wordings) for kind, wordings in WORDINGS.items()}

    def answer(self, ask):
        facts = [event for event in self._app.events if event["event"] == "fact"]
        known = {fact["place"]: fact["picture"] for fact in facts if fact["kind"] == "shown"}
        answer = ask["choices"][0]
        if ask["kind"] == "place" and ask.get("buried"):
            answer = ask["buried"][0]
        elif ask["kind"] == "guess":
            answer = known.get(ask["place"], answer)
        wording = next(self._wordings[ask["kind"]]) if ask["kind"] in WORDINGS else "{}"
        return self.words(answer, wording.format(answer))

    def words(self, answer, text=None):
        """Each answer goes round the voices, so that none is always left to the same one."""
        voice = self._said.setdefault(answer, len(self._said))
        self._said[answer] += 1
        return Utterance(answer, text or answer, VOICES[voice % len(VOICES)])


def outcome(app, limit_s=4):
    """What the host made of the last utterance, or None if it ignored it."""
    try:
        while (heard := app.wait_for("heard", limit_s=limit_s))["outcome"] == "ignored":
            pass
    except TimeoutError:
        return None
    return heard
