"""No run of events crashes the product, traps it, loses a game or a win, or tells a secret."""

import os
import re
import shutil
from dataclasses import replace
from unittest import mock

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from tests.support.household import Household
from tests.support.table import LANGUAGE, NAMES, RULE_SETS, seatable
from voice_games.games.questions import Style
from voice_games.host import effects, events, machine, saving
from voice_games.host.activity import Activity, Stage
from voice_games.host.play import snapshot
from voice_games.host.play.match import Match
from voice_games.host.preferences import Preferences
from voice_games.loop.spoken import SpokenChannel
from voice_games.loop.starting import Request
from voice_games.settings.model import MODES, Settings
from voice_games.storage import paths, store
from voice_games.storage.saves import Saves
from voice_games.storage.store import Store
from voice_games.understanding.expectation import Verdict
from voice_games.understanding.language import Language

EXAMPLES = int(os.environ.get("EXAMPLES", "30"))
UPSETS = ["undo", "undo", "skip", "skip Sam", "Sam's not playing", "Sam's back", "Zoe wants to play",
          "Mia fell asleep", "pause", "carry on", "stop", "let's play", "yes", "no",
          "roll for me", "let me roll"]  # fmt: skip


class Taciturn(Language):
    """Like a game from another package that says nothing back before a reveal."""

    def book(self, name, path=None):
        book = super().book(name, path)
        silent = {key: {"usual": ("",)} for key in book.say if key.startswith(("echo", "digging"))}
        return replace(book, say={**book.say, **silent}) if silent else book


LANGUAGES = {
    "usual": LANGUAGE,
    "taciturn": Taciturn(LANGUAGE.folder, LANGUAGE.lexicon, LANGUAGE.remarks, LANGUAGE.book("remarks")),
}
numbers = st.integers(0, 9999)
starts = st.fixed_dictionaries(
    {
        "way": st.sampled_from(["play", "play", "menu", "journey", "resume", "asleep"]),
        "game": st.sampled_from(RULE_SETS),
        "players": st.integers(0, 3),
        "mode": st.sampled_from([None, *MODES]),
        "answer_by": st.sampled_from([None, None, "words", "yes-no", "switch", "key"]),
        "pack": st.sampled_from([None, None, "animals", "food"]),
        "language": st.sampled_from(list(LANGUAGES)),
    }
)


def on_disk():
    data = Saves(paths.saves_folder()).latest()
    return data and snapshot.from_data(data)


def records():
    """The family's record, and the copies of it that were set aside."""
    return [path.read_bytes() for path in paths.habits_file().parent.glob("habits.json*")]


class Product(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        shutil.rmtree(os.environ["VOICE_GAMES_HOME"], ignore_errors=True)
        self.home, self.seed, self.rolls = None, 0, {}
        self.was_hiding = self.was_playing = None
        self.visitor, self.damaged = None, []  # as another copy stored them; what the record was spoilt to
        self.patches = [mock.patch("os.fsync"), mock.patch.object(Match, "_step", self.ledger(Match._step))]
        for patch in self.patches:
            patch.start()

    def teardown(self):
        for patch in self.patches:
            patch.stop()
        if self.home:
            self.home.kill()

    def ledger(self, step):
        def watched(match, *arguments):
            facts = step(match, *arguments)
            for told in (told for told in facts if told.kind == "rolled"):
                first = self.rolls.setdefault((match.dice.seed, match.dice.drawn), told.about["player"])
                assert first == told.about["player"], "a roll went to another player"
            return facts

        return watched

    def launch(self, way, game, players, language, **chosen):
        if self.home:
            self.home.kill()
        self.seed, self.language = self.seed + 1000, language
        request = Request(players=",".join(seatable(*game, players)) or None, seed=self.seed)
        ways = {
            "play": replace(request, game=game[0], variant=game[1]),
            "journey": replace(request, journey=True, minutes=5),
            "resume": replace(request, resume=bool(on_disk())),
            "asleep": replace(request, asleep=True),
        }
        chosen = {name: value for name, value in chosen.items() if value}
        self.home = Household(ways.get(way, request), Settings.of(**chosen), LANGUAGES[language])
        self.checked = 0
        self.home.start()

    @initialize(start=starts)
    def first_start(self, start):
        self.launch(**start)

    @rule(start=starts)
    def start_another_way(self, start):
        self.launch(**start)

    @rule(asleep=st.booleans())
    def kill_and_restart(self, asleep):
        ctx = self.home.host._ctx
        match, way, mode = ctx.activity.match(), ctx.prefs.settings.answer_by, ctx.prefs.settings.mode
        self.launch("asleep" if asleep else "resume", RULE_SETS[0], 0, self.language)
        if match and match.question:
            again = self.home.host
            assert again._ctx.options.unfinished.match.dice.seed == match.dice.seed
            assert again.settings.answer_by == way, "the way of answering was lost"
            assert asleep or again.settings.mode == {"bedtime": "home"}.get(mode, mode)

    @rule(numbers=st.lists(numbers, min_size=1, max_size=12))
    def play(self, numbers):
        for number in numbers:
            self.home.let_it_finish()
            if self.home.host.state in ("asleep", "paused"):
                self.home.say("let's play")
            elif self.home.host.state == "scanning":
                self.home.post(events.Pressed()) if number % 2 else self.home.wait(3)
            else:
                self.answer(number, "accepted")
            self.check()

    @rule(number=numbers, outcome=st.sampled_from(["accepted", "unsure"]))
    def answer(self, number, outcome):
        heard = self.home.expectation
        if options := [*heard.answers, *heard.answers, *heard.barred]:
            self.home.hear(Verdict(outcome, "answer", options[number % len(options)], near=number % 3 == 0))

    @rule(picks=st.lists(numbers, min_size=1, max_size=6), patient=st.booleans())
    def command(self, picks, patient):
        for number in picks:
            if patient:
                self.home.let_it_finish()
            heard = self.home.expectation
            if heard.commands:
                name = heard.commands[number % len(heard.commands)]
                slot = heard.slots.get(name, ()) if name in LANGUAGE.lexicon.phrasebook.with_subject else ()
                subject = [None, *slot, *slot][number // 7 % (2 * len(slot) + 1)]
                named = name in ("join", "call_me", "players_are") and number % 5
                names = NAMES[number % 6 :][: 1 + number % 3] if named else ()
                outcome = "unsure" if number % 11 == 0 else "accepted"
                self.home.hear(Verdict(outcome, "command", name, subject=subject, names=names))
                self.check()

    @rule(lines=st.lists(st.sampled_from(UPSETS), min_size=1, max_size=4))
    def upset(self, lines):
        for words in lines:
            self.home.let_it_finish()
            self.home.say(words)
            self.check()

    @rule(meaning=st.sampled_from(["miss", "chatter", "denial", "several"]), thing=st.booleans())
    def mumble(self, meaning, thing):
        self.home.hear(Verdict("ignored", meaning, subject="cat" if thing and meaning == "miss" else None))

    @rule(seconds=st.sampled_from([1, 2, 5, 9, 30, 70, 1300]))
    def silence(self, seconds):
        self.home.wait(seconds)

    @rule()
    def begin_talking(self):
        self.home.begin_talking()

    @rule()
    def leave_it_alone(self):
        """With nobody there it falls quiet, and then waits for as long as it takes."""
        self.home.wait(2 * 3600)
        assert self.home.runner.over or not self.home.card.playing, "it talks on to an empty room"

    @rule()
    def open_the_device_again(self):
        self.home.reopen()

    @rule()
    def key(self):
        self.home.post(events.Pressed())

    @rule(seconds=st.integers(0, 20))
    def lose_the_device(self, seconds):
        self.home.plug(False)
        self.home.wait(seconds)
        self.home.plug(True)

    @rule()
    def another_copy_counts_a_win(self):
        other = Store()
        habits = other.load_habits()
        self.visitor = habits.member("Ola").after_game(True, ("cat",))
        other.remember(habits.with_member(self.visitor))

    @rule(words=st.sampled_from(["louder", "roll", "let's play"]))
    def another_copy_forgets_everybody(self, words):
        """This one hears of it a moment late."""
        assert Store().forget()
        self.visitor, self.damaged = None, []
        self.home.say(words)
        self.home.keeper.watch()
        self.home.runner.settle()
        self.home.let_it_finish()
        assert (records(), on_disk()) == ([], None), "the family was brought back"
        assert self.home.runner.over or not self.home.host._ctx.prefs.habits.family

    @rule(cut=st.integers(2, 99), spoil=st.sampled_from([None, b'"louder"', b'"name"']))
    def damage_the_record(self, cut, spoil):
        path = paths.habits_file()
        if path.exists() and (whole := path.read_bytes()) not in self.damaged:
            self.damaged.append(whole.replace(spoil, b'"?"') if spoil and spoil in whole else whole[:-cut])
            path.write_bytes(self.damaged[-1])
            self.visitor = None

    @invariant()
    def check(self):
        self.it_is_speaking_or_waiting_with_a_way_out_or_asleep()
        self.the_game_is_on_disk()
        self.the_record_has_lost_nothing()
        self.no_secret_has_leaked()

    def it_is_speaking_or_waiting_with_a_way_out_or_asleep(self):
        home, state = self.home, self.home.host.state
        ways_out = {"asleep": "wake", "paused": "carry_on"} | dict.fromkeys(
            ("asking", "offering", "scanning", "checking"), "stop"
        )
        if state in ways_out:
            assert ways_out[state] in home.expectation.commands
        else:
            assert state == "gone" or home.card.playing or home.timers, f"it is stuck, {state}"

    def the_game_is_on_disk(self):
        if (match := self.home.host._ctx.activity.match()) and match.question:
            saved = on_disk().match
            assert (saved.state, saved.seats, saved.dice) == (match.state, match.seats, match.dice)

    def the_record_has_lost_nothing(self):
        if effects.Forget() in self.home.effects[self.checked :]:
            self.visitor, self.damaged = None, []
        assert all(each in records() for each in self.damaged), "a damaged record was overwritten"
        if self.visitor:
            assert Store().load_habits().member("Ola") == self.visitor, "another copy's win was lost"

    def no_secret_has_leaked(self):
        """A tile that is still in the stack has been seen by nobody, and a hiding place is never written."""
        activity, news = self.home.host._ctx.activity, self.home.effects[self.checked :]
        self.checked, match = len(self.home.effects), activity.match()
        public = [effect for effect in news if isinstance(effect, effects.Show | effects.Record)]
        if match and match is self.was_playing and match.variant.fewest_pictures > 8:
            told = str([each for each in public if getattr(each, "event", {}).get("event") in ("fact", None)])
            longest_first = sorted(match.public.names, key=len, reverse=True)  # "police car" is no "car"
            named = re.findall(rf"\b(?:{'|'.join(longest_first)})\b", told)
            assert not set(named) & set(match.state.secret.stack)
        hiding = match and match.question and match.question.style is Style.SECRET and self.was_hiding
        for heard in (each.event for each in public if getattr(each, "event", {}).get("event") == "heard"):
            assert not (hiding and heard["answer"] in match.game.places)
        self.was_hiding, self.was_playing = self.home.expectation.secret, match


def explore(examples=EXAMPLES):
    run_state_machine_as_test(
        Product, settings=settings(max_examples=examples, stateful_step_count=25, report_multiple_bugs=False)
    )


def test_no_run_of_events_crashes_or_traps_the_product():
    explore()


@pytest.mark.slow
def test_nor_does_a_longer_search():
    explore(150)


@pytest.mark.slow
def test_it_finds_a_game_that_is_worded_before_its_players_sit_down(monkeypatch):
    def match(self, stages=Stage.PLAYING, match=Activity.match):
        return match(self, stages if self.menu else stages | Stage.SAVED)

    monkeypatch.setattr(Activity, "match", match)
    monkeypatch.setattr(saving, "save_after_speech", saving.save)
    with pytest.raises(LookupError, match="no prompt file has"):
        explore(300)


@pytest.mark.slow
def test_it_finds_a_way_of_answering_that_is_not_resumed(monkeypatch):
    monkeypatch.setattr(Preferences, "use_save", lambda *_, **__: None)
    with pytest.raises(AssertionError, match="the way of answering was lost"):
        explore(300)


@pytest.mark.slow
def test_it_finds_a_host_that_waits_for_an_empty_speech_to_end(monkeypatch):
    def react(self, trigger, *heard, react=machine.Conversation.react):
        nested = self._machine._transition_queue  # only the host's own "spoken" is
        if trigger != "spoken" or not nested:
            react(self, trigger, *heard)

    def finish(self, say, finish=SpokenChannel._finish):
        if say.lines:
            finish(self, say)

    monkeypatch.setattr(machine.Conversation, "react", react)
    monkeypatch.setattr(SpokenChannel, "_finish", finish)
    with pytest.raises(AssertionError, match="it is stuck, holding"):
        explore(300)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("owner", "name", "bug", "found"),
    [
        (store, "merge", lambda stored, before, after: after, "another copy's win was lost"),
        (store, "read_habits", lambda known: known, "overwritten|was lost"),
        (Store, "foreign_mark", lambda self: None, "brought back|family"),
    ],
)
def test_it_finds_a_careless_store(monkeypatch, owner, name, bug, found):
    monkeypatch.setattr(owner, name, bug)
    with pytest.raises(AssertionError, match=found):
        explore(300)


def test_a_reveal_with_nothing_to_say_back_goes_on():
    home = Household(Request("bones", players="Mia,Sam", seed=1), Settings(), LANGUAGES["taciturn"])
    home.start()
    home.let_it_finish()
    home.say("pond")
    assert (home.host.state, home.card.playing) == ("holding", False)
    home.wait(1)
    home.kill()
    assert home.host._ctx.activity.match().public.player == "yellow"
