"""For callers that have not moved to `Evening` yet."""

from functools import partial

from voice_games.host.evening import Evening
from voice_games.language.language import Language

Programme = partial(Evening, language=Language.load())
