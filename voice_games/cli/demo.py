"""`voice-games demo`: record a game or a journey, played by synthetic voices."""

import wave
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from rich.console import Console
from rich.progress import Progress

from voice_games.audio.samples import Samples
from voice_games.demo.performance import Performance
from voice_games.demo.players import script
from voice_games.demo.recorder import Recorder
from voice_games.errors import Failure, UsageError
from voice_games.family import seats
from voice_games.hearing.ear import Ear
from voice_games.hearing.recogniser import Recogniser
from voice_games.host.start_options import StartOptions, options_for
from voice_games.loop.runner import Runner
from voice_games.loop.typed import TypedChannel
from voice_games.models import store as models
from voice_games.packs.library import load_pack
from voice_games.settings.model import Settings
from voice_games.settings.player_names import check_names
from voice_games.storage import disk, paths
from voice_games.understanding.language import Language
from voice_games.voice.narrator import Narrator

_SEED = 1


def run(
    game: str,
    out: Path,
    settings: Settings,
    variant: str | None,
    players: str | None,
    seed: int | None,
    journey: float | None = None,
) -> int:
    language = Language.load()
    names = check_names(script()["players"] if players is None else players.split(","))
    options = options_for(None if journey else game, variant, names, _SEED if seed is None else seed)
    if len(names) > seats.MOST:
        raise UsageError(f"A journey is for at most {seats.MOST} players, not {len(names)}. Name fewer.")
    options = replace(
        options, journey=journey, pack=load_pack(settings.pack, language) if settings.pack else ()
    )
    settings = settings.but(offer_again=False, answer_by="words")
    if out.exists() and not out.is_file():
        raise UsageError(f"{str(out)!r} is not an ordinary file. Give --out a name such as demo.wav.")
    try:
        with disk.replacing(out, disk.SHARED) as file:
            transcript, seconds = _record(settings, options, language, file)
    except OSError as error:
        raise Failure(f"Cannot write {str(out)!r}: {error.strerror}. Give --out another place.") from None
    print(*transcript, sep="\n")
    print(f"\nWrote {out}: {seconds // 60} min {seconds % 60} s. The players' voices are synthetic.")
    return 0


def _count_answers(settings: Settings, options: StartOptions, language: Language) -> int:
    """The same play typed takes a moment, and tells the progress bar how long the recording will be."""
    trial = Performance(settings, options, language)
    typed = TypedChannel(trial.inbox.post, language)
    runner = Runner(trial.host, trial.inbox, typed, [trial], clock=False)
    trial.play(runner, lambda text, _: typed.type(text))
    return trial.answers


def _record(
    settings: Settings, options: StartOptions, language: Language, file: BinaryIO
) -> tuple[list[str], int]:
    narrator = Narrator(models.ensure_voice(settings.voice), paths.cache_folder())
    ear = Ear(Recogniser(models.ensure_recogniser(), paths.cache_folder()), language)
    answers, game = _count_answers(settings, options, language), Performance(settings, options, language)
    with wave.open(file, "wb") as sound, Progress(console=Console(stderr=True), transient=True) as progress:
        sound.setparams((1, 2, narrator.synthesiser.rate, 0, "NONE", ""))
        task = progress.add_task("Recording", total=answers)

        def write(samples: Samples) -> None:
            sound.writeframesraw((samples * 32767).astype("<i2").tobytes())

        def say(text: str, player: str) -> None:
            seat = options.players.index(player)
            recorder.player_says(text, script()["pitches"][seat % len(script()["pitches"])])
            progress.update(task, completed=min(game.answers, answers - 1))

        recorder = Recorder(narrator, ear, game.inbox.post, write)
        game.play(Runner(game.host, game.inbox, recorder, [game, recorder.keep_time], clock=False), say)
    return game.transcript, int(recorder.seconds)
