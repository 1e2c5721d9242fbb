"""Opens the best channel to be had: a spoken one, or else a voice for typed play."""

import logging
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from voice_games.errors import Failure
from voice_games.host.effects import Say
from voice_games.loop.channel import Post
from voice_games.loop.typed import TypedChannel
from voice_games.models import store as models
from voice_games.settings.model import Settings
from voice_games.storage import paths
from voice_games.understanding.language import Language
from voice_games.wording.books import USUAL
from voice_games.wording.lines import Manner
from voice_games.wording.template import Filler

if TYPE_CHECKING:
    from voice_games.hearing.ear import Ear
    from voice_games.loop.spoken import SpokenChannel

log = logging.getLogger(__name__)

TYPE_INSTEAD = "I can't listen, so type your answers instead, one a line."


def open_audio(
    settings: Settings, language: Language, post: Post, typed: TypedChannel, stack: ExitStack, asleep: bool
) -> "SpokenChannel | None":
    """The live channel. Failing that, it says why, and gives typed play a voice if it can.

    Nobody types at an always-on speaker. So when `asleep` it waits for a speaker, and does without a
    microphone until one is plugged in.
    """
    from voice_games.audio.local.launch import DeviceFailure

    faults: list[Failure] = []
    found: list[Path] = []
    for ensure in (partial(models.ensure_voice, settings.voice), partial(models.ensure_recogniser)):
        try:
            found.append(ensure())
        except Failure as failure:
            if asleep or failure.exit_status != 1:
                raise
            faults.append(failure)
    notice: Say | None = _no_microphone(settings, language)
    if not faults:
        try:
            return _connect(settings, post, stack, found[0], (found[1], language), notice, patient=asleep)
        except Failure as failure:
            if asleep:
                raise
            faults.append(failure)
    if not (isinstance(faults[0], DeviceFailure) and faults[0].lacks_microphone):
        notice = None
    faults += lend_voice(settings, typed, stack, notice) if found and found[0].is_file() else ()
    log.warning("%s", "\n".join((*dict.fromkeys(map(str, faults)), TYPE_INSTEAD)))
    return None


def lend_voice(
    settings: Settings, typed: TypedChannel, stack: ExitStack, notice: Say | None = None
) -> list[Failure]:
    """Lets typed play speak, or gives the reason why it cannot."""
    try:
        voice = models.ensure_voice(settings.voice)
        typed.voice = _connect(settings, typed.from_voice, stack, voice, None, notice)
    except Failure as failure:
        return [failure]
    return []


def _connect(
    settings: Settings,
    post: Post,
    stack: ExitStack,
    voice: Path,
    hearing: tuple[Path, Language] | None,
    notice: Say | None,
    patient: bool = False,
) -> "SpokenChannel":
    from voice_games.audio.local.device import Device
    from voice_games.loop.spoken import SpokenChannel
    from voice_games.voice.narrator import Narrator

    narrator = Narrator(voice, paths.cache_folder())
    device = Device(settings.speaker, settings.microphone, record=hearing is not None, patient=patient)
    load_ear = partial(_load_ear, *hearing) if hearing else None
    channel = SpokenChannel(settings, post, device, narrator, load_ear, notice)
    stack.callback(channel.close)
    return channel


def _load_ear(model_folder: Path, language: Language) -> "Ear":
    from voice_games.hearing.ear import Ear
    from voice_games.hearing.recogniser import Recogniser

    return Ear(Recogniser(model_folder, paths.cache_folder()), language)


def _no_microphone(settings: Settings, language: Language) -> Say:
    wording = language.book("doctor").say["notice-microphone"][USUAL][0]
    manner = Manner(settings.speed, min(settings.volume, settings.volume_limit), lead_in=settings.lead_in)
    return Say(0, Filler((language.host,), {}).lines(wording, {}, {}), manner)
