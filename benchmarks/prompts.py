"""Runs every prompt through the voice and back through the recogniser, and lists the garbled ones.

Usage: python -m benchmarks.prompts [FILE ...]     such as dog.toml, stories or packs; with none, all
"""

import difflib
import random
import re
import sys
import tempfile
import tomllib
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import numpy as np

from tests.support.table import NAMES, SEATINGS, Table
from tests.support.voices import HOST_VOICE, RATE, RECOGNISER_FOLDER, pause
from voice_games.hearing.recogniser import Recogniser
from voice_games.host import events
from voice_games.packs.library import load_pack
from voice_games.understanding.language import Language
from voice_games.voice.narrator import Narrator
from voice_games.wording.lines import Line, Manner
from voice_games.wording.template import PLAYER_FIELDS, Filler

LANGUAGE = Language.load()
LEXICON = LANGUAGE.lexicon
EXTRAS = [*(phrases[0] for phrases in LEXICON.commands.values()), "blah", "blah", "ball or fish"]
CLEAR = 0.75  # the share of a sentence's letters that must come back
SHORT = 2  # sentences of so few words are the ones that garble, so each is tried with every filling
SPOKEN = {
    "say",
    "ask",
    "pictures",
    "cases",
    "about",
    "meanings",
}  # the keys under which a prompt file keeps what the host says
FIELD = re.compile(r"\{(\w+)(:[\w|]+)?\}")


def wander(table, chance):
    """Play badly, so that the rare lines come up too."""
    for _ in range(150):
        options = [*table.expectation.answers, *table.expectation.barred] or ["let's play", "carry on"]
        luck = chance.random()
        if luck < 0.2:
            table.say(chance.choice(EXTRAS))
        elif luck < 0.24:
            table.wait(30)
        elif luck < 0.27 and table.expectation.answers:
            table.mumble(chance.choice(options))
        elif luck < 0.28:
            table.send(chance.choice([events.DeviceBack(), events.SaveFailed(), events.Pressed()]))
        else:
            table.say(chance.choice(options))


def fillings_in_play():
    """For each wording that came up, the facts that filled it in."""
    used, fill = defaultdict(dict), Filler.lines

    def spy(filler, wording, about, pronounce):
        used[wording][repr(about)] = (filler, about)
        return fill(filler, wording, about, pronounce)

    with patch.object(Filler, "lines", spy):
        for seed, (game, variant, count) in enumerate(seating for seating in SEATINGS if seating[2] <= 2):
            way = ("words", "words", "words", "yes-no", "switch")[seed % 5]
            Table(game, variant, NAMES[:count], seed).play(seed=seed)
            wander(Table(game, variant, NAMES[:count], seed, answer_by=way, hints=True), random.Random(seed))
            wander(Table(None, players=(), seed=seed, answer_by=way), random.Random(seed))
    return {wording: list(fillings.values()) for wording, fillings in used.items()}


def wordings(value, spoken=False):
    if isinstance(value, dict):
        for key, each in value.items():
            yield from wordings(each, spoken or key in SPOKEN)
    elif isinstance(value, list):
        for each in value:
            yield from wordings(each, spoken)
    elif spoken and isinstance(value, str):
        yield value


def filled(wording, filler, about):
    lines = filler.lines(wording, about, {})
    return [Line(sentences=(part,), voice=line.voice) for line in lines for part in line.sentences]


def stand_in(wording, spare):
    """A wording that never came up, with the facts of another or, failing that, a name and a word."""
    for filler, about in spare:
        with suppress(KeyError, StopIteration):
            return filled(wording, filler, about)
    about = {name: "red" if name in PLAYER_FIELDS else "rabbit" for name, _ in FIELD.findall(wording)}
    return filled(
        FIELD.sub(r"{\1}", wording),
        Filler([LANGUAGE.book("bedtime"), LANGUAGE.host], {"red": NAMES[0]}),
        about,
    )


def sentences(paths):
    """Every sentence in these files, filled in as it was in play."""
    used, found = fillings_in_play(), set()
    for path in paths:
        if path.suffix == ".csv":
            found |= {
                Line(sentences=(clue,))
                for picture in load_pack(str(path), LANGUAGE)
                for clue in picture.clues
            }
            continue
        texts = list(wordings(tomllib.loads(path.read_text(encoding="utf-8"))))
        spare = [used[wording][0] for wording in texts if wording in used]
        for wording in texts:
            fillings = [filled(wording, *use) for use in used.get(wording, ())] or [stand_in(wording, spare)]
            found.update(fillings[0])
            found.update(
                line for lines in fillings for line in lines if len(line.sentences[0].split()) <= SHORT
            )
    return sorted(found, key=lambda line: (line.sentences, line.voice))


def likeness(said, heard):
    return difflib.SequenceMatcher(None, *("".join(LEXICON.words(text)) for text in (said, heard))).ratio()


def main(names):
    places = [LANGUAGE.folder / name for name in names] or [LANGUAGE.folder]
    if missing := [place.name for place in places if not place.exists()]:
        sys.exit(f"There is no {' or '.join(missing)} in {LANGUAGE.folder}.")
    files = [
        path for place in places for path in (place, *place.rglob("*")) if path.suffix in (".toml", ".csv")
    ]
    lines, narrator, garbled = sentences(files), Narrator(HOST_VOICE), 0
    with tempfile.TemporaryDirectory() as cache:
        recogniser = Recogniser(RECOGNISER_FOLDER, Path(cache))
        said = {word for line in lines for word in LEXICON.spoken(line.sentences[0])}
        words = sorted(filter(recogniser.knows, said))
        decoder = recogniser.decoder(tuple((word, 1) for word in words))
        for line in lines:
            text, samples = line.sentences[0], narrator.render([line], Manner(), RATE)
            decoder.feed(np.concatenate([pause(0.3), samples]))
            heard = [next((found.text for found in decoder.finish()), "")]
            if likeness(text, heard[0]) < CLEAR:  # a second opinion, from the whole vocabulary
                heard.append(recogniser.transcribe(samples))
                if likeness(text, heard[1]) < CLEAR:
                    garbled += 1
                    print(f"{line.voice}: {text!r} came back as {heard}", flush=True)
    print(f"{len(lines)} sentences, from {len(words)} words: {garbled} did not come back clearly.")


if __name__ == "__main__":
    main(sys.argv[1:])
