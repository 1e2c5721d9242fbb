"""The story package with the real games and wording, and no host."""

import random
import re
from collections import Counter
from dataclasses import replace

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.story.rehearsal import LANGUAGE, begun, rehearse, script_for, seated
from voice_games import story
from voice_games.games.catalogue import all_games
from voice_games.games.dice import Dice
from voice_games.games.levels import LEVELS
from voice_games.games.questions import PASS, Fact, Question, Style
from voice_games.story import asides, library
from voice_games.wording.wording import Wording

GAMES = all_games()
STORIES = library.stories(LANGUAGE)
FAMILIES = st.lists(st.sampled_from(LEVELS), min_size=1, max_size=6)
SEEDS = st.integers(0, 10**6)
quick = settings(max_examples=15, deadline=None, derandomize=True)


def plan(minutes=30, seed=1, told=0):
    return story.Journey.plan(LANGUAGE, minutes, seed, told)


def family(*levels):
    return [story.Player(str(at), level=level) for at, level in enumerate(levels)]


def begin(journey, players, pictures=0):
    return journey.begin_chapter(journey.next_game(GAMES, players, pictures), players)


def chapters(players, count, seed=1, pictures=0):
    journey = plan(600, seed)
    for _ in range(count):
        journey, _ = begin(journey, players, pictures)
    return journey.played


@quick
@given(st.integers(5, 70), FAMILIES, SEEDS)
def test_a_journey_ends_on_time_and_at_most_half_its_answers_are_rolls(minutes, levels, seed):
    played = rehearse(minutes, levels, seed, told=seed)
    assert abs(played.journey.seconds - 60 * minutes) < 180
    assert played.facts[-1].key == "story-end"
    rolls = sum(question.style is Style.ROLL for question in played.answers)
    # No aside follows a game's last roll, and a very short journey has no time to make that up.
    assert rolls <= len(played.answers) / 2 + (minutes < 20)


@quick
@given(st.integers(0, 1500), FAMILIES, SEEDS)
def test_it_ends_within_two_minutes_of_nearly_there(moment, levels, seed):
    played = rehearse(30, levels, seed, told=seed, nearly_there=moment)
    assert 0 < played.journey.seconds - played.hurried <= 120
    assert played.facts[-2].key.startswith("story-ending")


def test_a_stalled_game_gives_way_only_if_there_is_time_for_another():
    def begun(minutes):
        return begin(plan(minutes), family("big", "big"))[0]

    assert not begun(30).passed(11 * 60).out_of_time
    assert begun(30).passed(13 * 60).out_of_time
    assert not begun(16).passed(13 * 60).out_of_time


def test_more_minutes_than_are_left_do_not_lengthen_it():
    late = plan(10).passed(9 * 60)
    assert late.shorten(30) == late
    assert late.minutes_left == 1
    assert late.lasting(30).minutes_left == 30


@quick
@given(FAMILIES, SEEDS)
def test_no_game_comes_twice_while_another_is_left(levels, seed):
    played = [chapter.game for chapter in chapters(family(*levels), 10, seed)]
    kinds = len(set(played))
    assert kinds >= (2 if len(levels) <= 4 or set(levels) != {"little"} else 1)
    assert all(len(set(played[at : at + kinds])) == kinds for at in range(0, 11 - kinds, kinds))


def test_games_suit_the_players():
    assert {chapter.game for chapter in chapters(family("middle", "big"), len(GAMES))} == set(GAMES)
    roomy = {name for name, game in GAMES.items() if any(len(way.pieces) >= 5 for way in game.variants)}
    assert {chapter.game for chapter in chapters(family(*["middle"] * 5), 9)} == roomy >= {"bird", "castle"}
    little = chapters(family("little", "little"), 9)
    assert {GAMES[chapter.game].variant(chapter.variant).age for chapter in little} == {3}
    assert story.Chapter("dog", "classic") not in chapters(family("little", "big"), 15)
    assert story.Chapter("dog", "classic") not in chapters(family("big", "big"), 15, pictures=8)
    assert story.Chapter("dog", "classic") in chapters(family("big", "big"), len(GAMES))


def test_a_lost_game_still_wins_its_prize_and_the_ending_uses_every_prize():
    played = next(r for seed in range(50) if () in (r := rehearse(30, ["middle"] * 5, seed)).endings)
    scenes = {
        part: [told.about["scene"] for told in played.facts if told.key.startswith(f"story-{part}-")]
        for part in ("meet", "gift", "use")
    }
    assert "story-over-lost" in [told.key for told in played.facts]
    assert scenes["meet"] == scenes["gift"] == scenes["use"]
    assert len(set(scenes["use"])) == len(played.endings)


def test_a_family_hears_every_story_before_one_comes_again():
    assert len({begin(plan(told=told), family("big"))[1][0].key for told in range(4)}) == 4


def test_a_long_journey_ends_each_story_before_the_next():
    keys = [told.key for told in rehearse(90, ["middle"] * 2, 1).facts]
    marks = [key.split("-")[1:] for key in keys if key.startswith(("story-opening", "story-ending"))]
    names = [name for _, name in marks[::2]]
    assert len(names) > 1
    assert marks == [[part, name] for name in names for part in ("opening", "ending")]


def test_a_journey_is_plain_data():
    journey = rehearse(20, ["middle"] * 2, 1).journey
    assert msgspec.json.decode(msgspec.json.encode(journey), type=story.Journey) == journey


def test_every_scene_has_all_its_lines_and_a_name_of_its_own():
    scenes = [scene for each in STORIES for scene in each.scenes]
    assert len(STORIES) >= 4 and len(set(scenes)) == len(scenes)
    for each in STORIES:
        book = LANGUAGE.book(f"stories/{each.name}")
        wanted = {f"story-{part}-{each.name}" for part in ("opening", "goal", "ready", "ending")}
        for scene in each.scenes:
            wanted |= {f"story-{part}-{scene}" for part in ("meet", "gift", "use")} | {
                f"aside-friend-{scene}"
            }
        assert set(book.say) == wanted
        assert [card.split("-")[2] for card in book.ask] == list(book.forms["friend"]) == list(each.scenes)


def test_a_saved_journey_outlives_its_story():
    journey = replace(plan(), stories=(library.Story("gone", ("lost", "missing")),), won=1)
    players = seated(GAMES["bird"], "race", ["big"] * 2)
    script = script_for(Wording(random.Random(1)), None, players, journey)
    facts = (*journey.recap(), *begin(journey, players)[1], *journey.ending(players))
    assert "We've won a surprise." in [line.text for told in facts for line in script.tell(told)]


def test_every_card_has_a_reply_that_does_not_depend_on_being_right():
    book, cards = LANGUAGE.book("asides"), plan().asides.deck
    assert len(cards) > 60 and set(cards) <= set(book.say)
    for card in cards:
        question = Question(Fact(card), tuple(card.split("-")[2:]), Style.ECHO)
        assert {asides.reply(question, answer)[-1].key for answer in (*question.choices, PASS)} == {card}


def test_every_sort_of_aside_is_asked_and_no_playful_one_twice_in_half_an_hour():
    sorts = set()
    for seed in range(4):
        asked = [q for q in rehearse(30, ["little", "middle", "big"], seed).answers if q.cue.kind == "aside"]
        assert {question.style for question in asked} == {Style.ECHO}
        sorts |= {question.cue.key.split("-")[1] for question in asked}
        keys = Counter(q.cue.key for q in asked if not re.match("aside-(match|needs|count)", q.cue.key))
        assert set(keys.values()) == {1}
    assert sorts >= {"match", "needs", "count", "spy", "noise", "pick", "say", "finish", "think", "friend"}


def test_the_child_matches_the_colour_before_the_bird_hops():
    game, journey = GAMES["bird"], plan()
    players, dice = seated(game, "race", ["middle"] * 2), Dice(3)
    state = begun(game, "race", players, dice)
    while True:
        player = players[state.public.turn]
        state, facts = game.apply(state, "roll", dice)
        journey, question = journey.aside(game, state.public, facts, player)
        before, after = story.around(question, facts)
        assert before + after == facts
        if question.cue.key.startswith("aside-match"):
            break
        assert not after
    assert [told.kind for told in before] == ["rolled"] and after


@pytest.mark.parametrize("name", ["journey", "asides", "bedtime", *(f"stories/{s.name}" for s in STORIES)])
def test_sentences_are_short_enough_for_one_breath(name):
    book = LANGUAGE.book(name)
    texts = [t for table in (book.say, book.ask) for e in table.values() for ts in e.values() for t in ts]
    assert max(len(sentence.split()) for text in texts for sentence in re.split(r"[.!?]", text)) <= 22


def test_the_recogniser_knows_every_likely_answer(recogniser):
    cards = plan().asides
    words = {word for card in cards.deck for word in card.split("-")[2:]}
    words |= {word for card in cards.friends for word in card.split("-")[3:]}
    assert len(words) > 100 and not [word for word in words if not recogniser.knows(word)]
