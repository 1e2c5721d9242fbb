"""`voice-games unpair`: no phone or tablet may connect until it is paired again."""

from voice_games.errors import Failure
from voice_games.phone.pairing import Pairings
from voice_games.storage import paths


def run() -> int:
    try:
        Pairings(paths.pairings_file()).clear()
    except OSError as error:
        raise Failure(f"Cannot delete {error.filename}: {error.strerror}. Delete it by hand.") from None
    print("No phone or tablet is paired now. To pair one, run: voice-games --phone")
    return 0
