"""The Vosk adapter, and the words that it is asked to know."""

import shutil
from pathlib import Path

import pytest

from tests.hearing.questions import GUESS, PICTURES
from tests.support.voices import RECOGNISER_FOLDER
from voice_games.cli.hear import question
from voice_games.errors import Failure
from voice_games.hearing import grammar
from voice_games.hearing.recogniser import Recogniser
from voice_games.understanding.language import Language


def test_every_word_listened_for_is_in_the_vocabulary(recogniser: Recogniser) -> None:
    lexicon = Language.load().lexicon
    tables = (lexicon.roles, lexicon.answers, lexicon.ordinals, lexicon.commands, lexicon.frames)
    phrases = [phrase for table in tables for group in table.values() for phrase in group]
    text = " ".join([*phrases, *lexicon.decoys, *lexicon.things]).replace("*", "dog")
    assert [word for word in lexicon.spoken(text) if not recogniser.knows(word)] == []


def test_unknown_names_are_left_out_of_the_grammar(recogniser: Recogniser) -> None:
    weights = dict(grammar.weights(question(["Zoë", "Xqzzt", "李"]), recogniser.knows, Language.load()))
    assert "zoe" in weights
    assert not [sentence for sentence in weights if "xqzzt" in sentence or "李" in sentence]


def test_every_picture_is_expected_alike(recogniser: Recogniser) -> None:
    weights = dict(grammar.weights(GUESS, recogniser.knows, Language.load()))
    assert len({weights[picture] for picture in PICTURES}) == 1


def test_an_unusable_cache_folder_does_no_harm(models_folder: Path, tmp_path: Path) -> None:
    (tmp_path / "file").touch()
    recogniser = Recogniser(RECOGNISER_FOLDER, tmp_path / "file" / "cache")
    assert recogniser.knows("morning")


@pytest.mark.parametrize("part", ["am/final.mdl", "graph/HCLr.fst", "graph/Gr.fst"])
def test_a_damaged_model_is_explained(models_folder: Path, tmp_path: Path, part: str) -> None:
    model = shutil.copytree(RECOGNISER_FOLDER, tmp_path / "model", copy_function=shutil.copyfile)
    (model / part).write_bytes((model / part).read_bytes()[:100_000])
    with pytest.raises(Failure, match=r"damaged.*Delete that folder"):
        Recogniser(model, tmp_path / "cache")
    assert list((tmp_path / "cache").iterdir()) == []


def test_a_missing_model_is_explained(tmp_path: Path) -> None:
    with pytest.raises(Failure, match="incomplete"):
        Recogniser(tmp_path / "nowhere", tmp_path)
