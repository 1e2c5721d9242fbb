"""Another recogniser's transcripts of real speech, read by their sound and read as if typed.

    python -m benchmarks.hearing_transcripts [--speech FOLDER] [--sets child,talk] [--tuning] [--no-stock]

Moonshine tiny stands in for Home Assistant's recogniser. It takes the half of the speakers that is kept for
measuring. Choose thresholds with --tuning, on the others.
"""

from benchmarks.hearing_recordings import TARGETS, load_trials, parser_for, score
from tests.support.voices import MODELS
from voice_games.audio.samples import Samples
from voice_games.cli.hear import question
from voice_games.hearing.moonshine import transcribe
from voice_games.understanding.language import Language
from voice_games.understanding.matcher import match
from voice_games.understanding.sounds_like import SoundsLike
from voice_games.voice.synthesiser import phonemiser


def transcript(samples: Samples) -> str:
    """The likeliest words, with no knowledge of the choices."""
    return next((text.words for text in transcribe(samples, MODELS, lambda _: 0)), "")


def main() -> None:
    options, language = parser_for(__doc__, list(TARGETS)).parse_args(), Language.load()
    every, reader = load_trials(options.speech, options.tuning), SoundsLike(language, phonemiser())
    print("Per cent: accepted and right / right, counting asked back / accepted and wrong / asked back\n")
    print("| Set | Trials | By sound | As if typed |\n" + "|---" * 4 + "|")
    for name in options.sets:
        trials = [trial for trial in every if trial.set == name]
        expected = [trial.expected for trial in trials]
        heard = [(transcript(trial.samples), question(trial.choices)) for trial in trials]
        by_sound = score(expected, [reader.read(*each) for each in heard])
        typed = "not run" if options.no_stock else score(expected, [match(*each, language) for each in heard])
        print(f"| {name} | {len(trials)} | {by_sound} | {typed} |", flush=True)


if __name__ == "__main__":
    main()
