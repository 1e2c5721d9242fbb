"""Whatever a family changes often is changed by voice, with one check if a game would be lost."""

import pytest

from tests.support.table import NAMES, Table
from voice_games.family.habits import Habits
from voice_games.games.pictures import Picture
from voice_games.host import effects
from voice_games.host.play import snapshot
from voice_games.understanding.expectation import Verdict


def begun(*game, **options):
    table = Table(*game, **options)
    table.say(table.ask["choices"][0])
    return table


def way(table):
    return table.match.game.name, table.match.variant.name


def next_evening(table, *game, **settings):
    return Table(*game, opening={"habits": Habits.from_data(table.last(effects.Remember).habits)}, **settings)


@pytest.mark.parametrize(
    ("game", "words", "changed"),
    [
        ("bird", "play the bird game together", ("bird", "together")),
        ("flower", "let's be on the same team", ("flower", "together")),
        ("castle", "let's be on the same team", ("bird", "together")),
        ("flower", "can we play sharing", ("flower", "sharing")),
        ("dog", "can we play the little one", ("dog", "little")),
    ],
)
def test_another_way_to_play_is_checked_once(game, words, changed):
    table = begun(game)
    ask, state = table.ask, table.match.state
    assert table.say(words).of("ask")[0]["kind"] == "change"
    assert table.say("no").of("ask") == [ask] and table.match.state == state
    table.say(words)
    table.say("yes")
    assert (way(table), table.ask["player"]) == (changed, "Mia")


def test_a_game_that_has_not_begun_is_changed_with_no_check():
    table = Table("bird")
    table.say("let's be on the same team")
    assert way(table) == ("bird", "together")


def test_a_pack_is_chosen_by_voice_and_kept_for_next_time():
    usual, table = Table().match.public.names, begun()
    table.say("can we do the animals")
    assert table.match.public.names == usual
    table.say("yes")
    assert usual != table.match.public.names == next_evening(table).match.public.names
    table.say("can we have the normal pictures")
    assert usual == table.match.public.names == next_evening(table).match.public.names


def test_a_short_pack_is_played_the_little_way():
    pack = tuple(map(Picture, ("cat", "cup", "key", "cow", "car", "cake", "coat", "kite")))
    table = Table(None, opening={"pack": pack})
    assert "the little way" in table.say("dog").text and way(table) == ("dog", "little")


def test_the_little_game_is_asked_for_by_name_and_the_menu_has_no_new_question():
    for words, variant in (("the little dog game", "little"), ("dog", "classic")):
        table = Table(None)
        table.say(words)
        assert (way(table), table.ask["kind"]) == (("dog", variant), "roll")


def test_a_starter_is_chosen_for_a_game_that_has_not_begun_or_else_for_the_next():
    table = Table("bird", players=NAMES[:3])
    assert table.say("can Leo go first").of("ask")[0]["player"] == "Leo"
    table.say("roll")
    assert "next game" in table.say("can Sam go first").text
    assert table.play().say("yes").of("ask")[0]["player"] == "Sam"


def test_the_players_are_changed_after_one_check():
    table = begun("bird")
    for words in ("new players", "yes", "Leo and Zoe", "Zoe"):
        table.say(words)
    assert ([seat.called for seat in table.match.seats], way(table)) == (["Zoe", "Leo"], ("bird", "race"))


def test_the_way_of_answering_and_hints_are_kept_unless_a_setting_says_otherwise():
    table = Table()
    table.say("hints on")
    assert table.say("yes or no questions").of("ask")[0]["kind"] == "confirm"
    later = next_evening(table)
    assert later.ask["kind"] == "confirm" and later.host.settings.hints
    assert next_evening(table, answer_by="words").ask["kind"] == "roll"
    assert later.say("answer with words").of("ask")[0]["kind"] == "roll"


def test_a_way_of_answering_that_cannot_work_here_is_refused():
    table = Table()
    table.host.rule_out(("key",))
    assert "can't" in table.say("use the button").text and table.ask["kind"] == "roll"


def test_by_key_people_can_talk_and_only_the_key_picks():
    table = Table("bones", answer_by="key")
    table.begin_talking()
    for words in ("Good boy, Ben", "yes", "the pond"):
        assert not table.say(words).text
    assert table.wait(2.5).of("ask")[0]["answer"] == "tree"
    assert table.press().facts("lifted")[0]["place"] == "tree"
    table.say("wait")
    assert table.host.state == "paused"


def test_one_button_pauses_carries_on_and_wakes():
    table = Table()
    ask = table.ask
    table.press()
    assert table.host.state == "paused"
    assert table.press().of("ask") == [ask]
    table.say("stop")
    assert table.press().of("ask")[0]["kind"] == "resume"


def warm_up(table, sounds):
    taught = []
    for _ in range(sounds):
        heard = table.expectation
        assert heard.any_sound and heard.commands == ("stop",)
        taught.append((heard.speaker, heard.teaches))
        table.hear(Verdict("accepted", "answer"))
    return taught


def test_a_warm_up_asks_for_each_word_twice_and_then_offers_the_pictures():
    table = Table()
    ask = table.ask
    table.say("learn my words")
    table.say("Sam")
    assert warm_up(table, 6) == [("sam", word) for word in ("yes", "yes", "no", "no", "roll", "roll")]
    table.say("yes")
    assert [word for _, word in warm_up(table, 24)] == list(table.match.public.names)
    assert table.ask == ask


def test_a_setting_starts_the_warm_up_before_the_menu_and_silence_ends_it():
    table = Table(None, warm_up=("Mia",))
    assert warm_up(table, 6)[0] == ("mia", "yes")
    assert (table.ask["kind"], table.expectation.speaker) == ("game", "mia")
    table = Table("bird", warm_up=("Mia",))
    table.wait(10)
    assert table.ask["kind"] == "roll"


def test_only_a_picture_that_was_just_named_aloud_is_taught():
    table = Table().play()
    listened = [effect.expectation for effect in table.effects if isinstance(effect, effects.Listen)]
    said_back = [ask["picture"] for ask in table.all.of("ask") if ask["kind"] == "name"]
    assert [heard.teaches for heard in listened if heard.teaches] == said_back
    assert not Table(learn_words=False).play("name").expectation.speaker


def test_a_second_try_and_a_summary_count_tries_and_mark_nothing():
    table = Table(variant="little", second_try=True, word_summary=True).play("name")
    picture = table.ask["picture"]
    assert table.say("blah").of("ask")[0]["kind"] == "repeat"
    assert table.say(picture).facts("buried")
    assert table.match.said == (picture, picture)
    summary = table.play().all.text.partition("Here are the words we said.")[2]
    assert picture in summary.lower() and ("twice" in summary or "times" in summary)


def test_during_a_check_the_last_choice_is_no_answer():
    table = Table().play(lambda ask: ask["kind"] == "place" and len(ask.get("buried", ())) == 1)
    (buried,), other = table.ask["buried"], table.ask["showing"][0]
    for words in (buried, "forget us", other):
        table.say(words)
    assert (table.ask["kind"], table.match.public.place) == ("forget", buried)


def test_a_game_and_its_variant_can_be_named_together():
    table = begun("bird")
    for words in ("let's play the little dog game", "yes"):
        table.say(words)
    assert way(table) == ("dog", "little")
    for words in ("stop", "let's play flower sharing"):
        table.say(words)
    assert way(table) == ("flower", "sharing")


@pytest.mark.parametrize("lines", [["let's be on the same team"], ["play the castle game", "yes"]])
def test_another_game_in_a_journey_is_the_same_adventure(lines):
    table = Table(None, opening={"journey": 20})
    table.say("snail"), table.say("dog")
    first, story = way(table), table.saved["journey"]["stories"]
    for words in lines:
        table.say(words)
    assert way(table) != first and table.saved["journey"]["stories"] == story
    assert [(fact["game"], fact["variant"]) for fact in table.all.facts("chapter")] == [first, way(table)]
    assert sum(isinstance(effect, effects.Save) and effect.fresh for effect in table.effects) == 1


def test_asking_for_an_adventure_carries_on_the_one_that_is_saved():
    saved = begun(None, opening={"journey": 20}).saved
    table = Table(None, players=(), opening={"unfinished": snapshot.from_data(saved)})
    table.say("let's go on an adventure")
    assert (
        table.saved["public"] == saved["public"]
        and table.saved["journey"]["seed"] == saved["journey"]["seed"]
    )
