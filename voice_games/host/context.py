"""What a handler is given: the owners of all that outlasts a question. It has no state of its own."""

from dataclasses import dataclass

from voice_games.family.party import Lineup, Party
from voice_games.host.activity import Activity, Stage
from voice_games.host.answering import Answering
from voice_games.host.outbox import Outbox
from voice_games.host.preferences import Preferences
from voice_games.host.speech import Speech
from voice_games.host.start_options import StartOptions
from voice_games.host.time_limits import TimeLimits
from voice_games.understanding.language import Language
from voice_games.wording.lines import Manner


@dataclass(frozen=True)
class Context:
    language: Language
    options: StartOptions
    outbox: Outbox
    prefs: Preferences
    speech: Speech
    activity: Activity
    party: Party
    limits: TimeLimits
    answering: Answering

    @property
    def manner(self) -> Manner:
        # A finished game counts too, so that a faded voice stays faded for the goodnight.
        match = self.activity.match(Stage.SEATED)
        return self.prefs.habits.manner(self.prefs.settings, match.moves if match else 0)

    @property
    def lineup(self) -> Lineup:
        return self.party.lineup(self.activity.seats(Stage.SEATED), self.prefs.habits.family)
