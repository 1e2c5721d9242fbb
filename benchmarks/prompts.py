"""Runs every prompt through the voice and back through the recogniser, and lists the garbled ones.

Usage: python -m benchmarks.prompts
"""

import difflib
import random
import sys
import tempfile
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import numpy as np

from tests.support.table import NAMES, SEATINGS, Table
from tests.support.voices import RECOGNISER_FOLDER, pause, speak
from voice_games.games.catalogue import all_games
from voice_games.games.pictures import Picture
from voice_games.hearing.recogniser import Recogniser
from voice_games.host import events
from voice_games.host.match import book_of
from voice_games.language.books import load_book
from voice_games.language.lexicon import Lexicon
from voice_games.language.template import Filler
from voice_games.language.wording import Narrator
from voice_games.storage.packs import load_pack

LEXICON = Lexicon.load()
BOOKS = {"host": load_book("host")} | {name: book_of(game) for name, game in all_games().items()}
EXTRAS = [*(phrases[0] for phrases in LEXICON.commands.values()), "blah", "blah", "ball or fish"]
CLEAR = 0.75  # the share of a sentence's letters that must come back
SHORT = 2  # sentences of so few words are the ones that garble, so each is tried with every filling


def wander(table, chance):
    """Play badly, so that the rare lines come up too."""
    for _ in range(400):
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


def sentences():
    """Every wording of every line, filled in as it was in play; and the lines that never came up."""
    used, find = defaultdict(dict), Narrator._entry

    def spy(narrator, table, key, tone):
        spy.entry = find(narrator, table, key, tone)
        return spy.entry

    def fill(narrator, text, fact):
        used[id(spy.entry)][repr(fact)] = (spy.entry, Filler(narrator.books, narrator.names), fact.about)
        return Filler(narrator.books, narrator.names).lines(text, fact.about, {})

    with patch.object(Narrator, "_entry", spy), patch.object(Narrator, "_fill", fill):
        for seed, (game, variant, count) in enumerate(SEATINGS * 2):
            way = ("words", "words", "words", "yes-no", "switch")[seed % 5]
            Table(game, variant, NAMES[:count], seed).play(seed=seed)
            wander(Table(game, variant, NAMES[:count], seed, answer_by=way, hints=True), random.Random(seed))
            wander(Table(None, players=(), seed=seed, answer_by=way), random.Random(seed))
        plain = tuple(Picture(picture.name) for picture in BOOKS["dog"].pictures)
        Table(opening={"pack": plain}, hints=True).play("guess").say("hint")

    found = {clue for book in BOOKS.values() for picture in book.pictures for clue in picture.clues}
    found |= {clue for pack in ("animals", "food") for picture in load_pack(pack) for clue in picture.clues}
    unused = []
    for name, book in BOOKS.items():
        for key, entry in (*book.say.items(), *book.ask.items()):
            # A line that never came up is filled in with the facts of its relations.
            uses = list(used[id(entry)].values())
            spare = uses or [use for others in used.values() for use in list(others.values())[:1]]
            for text in (text for texts in entry.values() for text in texts):
                filled = []
                for _, filler, about in spare:
                    with suppress(KeyError, StopIteration):
                        filler = filler if uses else Filler((book, *filler.books), filler.names)
                        filled.append(
                            [part for line in filler.lines(text, about, {}) for part in line.sentences]
                        )
                if not filled:
                    unused.append(f"{name}: {key}")
                    continue
                found.update(filled[0])
                found.update(part for parts in filled if uses for part in parts if len(part.split()) <= SHORT)
    return sorted(found), unused


def likeness(said, heard):
    return difflib.SequenceMatcher(None, *("".join(LEXICON.words(text)) for text in (said, heard))).ratio()


def main():
    everything, unused = sentences()
    with tempfile.TemporaryDirectory() as cache:
        recogniser = Recogniser(RECOGNISER_FOLDER, Path(cache))
        words = sorted(
            {word for text in everything for word in LEXICON.spoken(text) if recogniser.knows(word)}
        )
        decoder = recogniser.decoder(tuple((word, 1) for word in words))
        garbled = 0
        for text in everything:
            samples = speak.__wrapped__(text, "ljspeech")
            decoder.feed(np.concatenate([pause(0.3), samples]))
            heard = [next((found.text for found in decoder.finish()), "")]
            if likeness(text, heard[0]) < CLEAR:  # a second opinion, from the whole vocabulary
                heard.append(recogniser.transcribe(samples))
                if likeness(text, heard[1]) < CLEAR:
                    garbled += 1
                    print(f"{text!r} came back as {heard}", flush=True)
    print(f"{len(everything)} sentences, from {len(words)} words: {garbled} did not come back clearly.")
    for line in unused:
        print(f"Could not be filled in: {line}")
    return bool(unused)


if __name__ == "__main__":
    sys.exit(main())
