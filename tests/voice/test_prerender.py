import pytest

from tests.support.table import RULE_SETS, Table
from voice_games.cli.common_lines import render_common
from voice_games.games.pictures import Picture
from voice_games.host.effects import Say
from voice_games.loop.prerender import Prerenderer, PretendGames, common_lines
from voice_games.models import store as models
from voice_games.settings.model import Settings
from voice_games.storage import paths
from voice_games.understanding.language import Language
from voice_games.voice.narrator import Narrator
from voice_games.voice.synthesiser import Synthesiser
from voice_games.wording.lines import Manner

LANGUAGE = Language.load()
FAMILY = ("Mia", "Sam")


def likeliest(game, variant=None, most=400, pack=(), **settings):
    rehearsal = PretendGames(Settings.of(**settings), LANGUAGE, game, variant, FAMILY, pack)
    return {line.sentences[0] for line in common_lines([rehearsal], most)}


def handed_over(table):
    lists = []
    prerenderer = Prerenderer(Settings(), LANGUAGE, (), lists.append)
    for effect in table.effects:
        prerenderer(effect)
    return lists


# Market's replies name whatever a child has bought, which is too many sentences to rehearse.
REHEARSED = [game for game in dict(RULE_SETS) if game != "market"]


@pytest.mark.parametrize(
    "game", [pytest.param(game, marks=() if game == "dog" else pytest.mark.slow) for game in REHEARSED]
)
def test_a_real_game_s_replies_mostly_open_with_a_rehearsed_sentence(game):
    variant = dict(RULE_SETS)[game]
    says = [effect for effect in Table(game, variant, seed=7).play(seed=7).effects if isinstance(effect, Say)]
    spoken = ([sentence for line in say.lines for sentence in line.sentences] for say in says)
    openers, ready = [sentences[0] for sentences in spoken if sentences], likeliest(game, variant)
    assert sum(opener in ready for opener in openers) >= 0.8 * len(openers) > 0


@pytest.mark.parametrize("most", [60, 200])
def test_every_picture_is_rendered_alike(most):
    names = [f"{first}{second}ix" for first in "bkmz" for second in ("ab", "ed", "ig", "om", "ul", "yp")]
    ready = likeliest("dog", most=most, pack=tuple(map(Picture, names)))
    frames = {frozenset(text.replace(name, "*") for text in ready if name in text) for name in names}
    assert len(frames) == 1
    assert most == 60 or len(frames.pop()) > 2


def test_what_is_rendered_when_idle_is_the_same_whatever_is_buried(monkeypatch):
    monkeypatch.setattr("voice_games.loop.prerender._ROUNDS", [(40, 100)])
    (first,), (second,) = (handed_over(Table(seed=seed).play("guess")) for seed in (1, 2))
    wishes = [list(filter(None, each)) for each in (first, second)]
    assert wishes[0] == wishes[1]
    assert any("Mia" in line.sentences[0] for line, _ in wishes[0])


def test_a_new_speed_is_rendered_afresh():
    table = Table()
    table.say("slower")
    table.say("roll")
    speeds = [next(filter(None, wishes))[1].speed for wishes in handed_over(table)]
    assert speeds == [1, table.last(Say).manner.speed]


def test_a_fault_in_a_pretend_game_only_ends_the_rehearsal(monkeypatch):
    (wishes,) = handed_over(Table())
    monkeypatch.setattr("voice_games.loop.prerender.Host", None)
    assert list(wishes) == []


def test_common_lines_are_played_with_no_model(models_folder, monkeypatch):
    monkeypatch.setattr("voice_games.loop.prerender.ANSWERS", 10)
    settings, taken = Settings.of(mode="bedtime"), []

    def first_three(lines):
        taken.extend(lines[:3])
        return taken

    assert render_common(settings, LANGUAGE, ("Mia", "Sam", "Leo", "Ava", "Kit"), first_three) > 100
    monkeypatch.delattr(Synthesiser, "load")
    narrator = Narrator(models.ensure_voice(settings.voice), paths.cache_folder())
    assert len(narrator.render(taken, Manner(speed=settings.speed), 16000)) > 16000
