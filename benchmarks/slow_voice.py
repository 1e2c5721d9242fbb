"""How long the voice would keep a family waiting on a quarter of one core, with and without rendering ahead.

Usage: python -m benchmarks.slow_voice

It is a model, made from processor time, so it needs no quiet machine. Each reply of a whole game is laid
on a clock. A sentence that is not cached takes its measured time to render, divided by the voice's share.
"""

import functools
import time

from tests.support.table import NAMES, RULE_SETS, Table
from tests.support.voices import HOST_VOICE, RATE
from voice_games.cli.common_lines import likely_lines
from voice_games.host.effects import Prepare, Say
from voice_games.loop.prerender import Prerenderer
from voice_games.settings.model import Settings
from voice_games.understanding.language import Language
from voice_games.voice import sounds
from voice_games.voice.narrator import SOUND_PAUSE_S, Narrator
from voice_games.voice.synthesiser import SENTENCE_PAUSE_S
from voice_games.wording.lines import Line, Manner

SHARE = 0.15  # of one core: a quarter, less a tenth for listening
NOTICED_S = 0.25  # a pause that is longer by this much
SEED = 2026
NARRATOR = Narrator(HOST_VOICE)


def apart(lines):
    return [Line(sentences=(part,), voice=line.voice) for line in lines for part in line.sentences]


@functools.cache
def measured(sentence):
    """The seconds that it takes to render, and to say."""
    began = time.process_time()
    samples = NARRATOR.render([sentence], Manner(), RATE)
    return (time.process_time() - began) / SHARE, len(samples) / RATE


def waits(effects, cached):
    """For each reply, the longest wait for a sentence, be it the first or a later one."""
    cached = set(cached)
    for effect in effects:
        if isinstance(effect, Prepare):
            cached.update(apart(effect.lines))
        elif isinstance(effect, Say) and effect.lines:
            rendered_s = played_s = longest_s = 0.0
            for line in effect.lines:
                played_s += sounds.seconds(line.sound) + SOUND_PAUSE_S if line.sound else 0
                for sentence in apart([line]):
                    render_s, say_s = measured(sentence)
                    rendered_s += 0 if sentence in cached else render_s
                    cached.add(sentence)
                    longest_s = max(longest_s, rendered_s - played_s)
                    played_s = max(played_s, rendered_s) + say_s + SENTENCE_PAUSE_S
            yield longest_s


def main():
    NARRATOR.synthesiser.load()
    installed = likely_lines(Settings(), Language.load(), NAMES[:2])
    found = {"empty cache": [], "after install": [], "after idling": [], "after both": []}
    for game, variant in dict(reversed(RULE_SETS)).items():
        effects, lists = Table(game, variant, seed=SEED).play(seed=SEED).effects, []
        prerenderer = Prerenderer(Settings(), Language.load(), (), lists.append)
        for effect in effects:
            prerenderer(effect)
        idled = [line for line, _ in filter(None, lists[0])]
        for each, cached in zip(found.values(), ((), installed, idled, installed + idled), strict=True):
            each += waits(effects, cached)
    for name, each in found.items():
        late = sum(wait_s > NOTICED_S for wait_s in each)
        print(
            f"{name}: {late} of {len(each)} replies wait over {NOTICED_S} s; the longest, {max(each):.1f} s"
        )
    render_s, say_s = map(sum, zip(*map(measured, installed[::20]), strict=True))
    print(f"Installing renders {len(installed)} sentences, {20 * say_s / 60:.0f} min of speech,", end=" ")
    print(f"in {20 * render_s * SHARE / 60:.1f} min of one core, judging by one in twenty.")


if __name__ == "__main__":
    main()
