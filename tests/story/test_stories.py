"""Every file in prompts/stories, along every path. A new story is tested without being named here."""

import random
import re
from dataclasses import replace
from functools import cache
from itertools import combinations, product

import pytest

from tests.support.table import LANGUAGE
from tests.support.voices import HOST_VOICE
from voice_games.cli.pack import PackCheck
from voice_games.games.dice import Dice
from voice_games.games.pictures import Picture
from voice_games.games.protocol import NoSecret, State
from voice_games.games.questions import PASS
from voice_games.resources import PROMPTS
from voice_games.story import library
from voice_games.story.telling import STORY, Telling
from voice_games.understanding.expectation import Expectation
from voice_games.understanding.matcher import match
from voice_games.voice import sounds
from voice_games.voice.synthesiser import Synthesiser
from voice_games.wording.wording import Script, Wording

NIGHTS, JOURNEYS = library.nights(), library.journeys()
PIECES = STORY.variants[0].pieces
BOOKS = (LANGUAGE.book("story"), library.book(), LANGUAGE.book("bedtime"), LANGUAGE.host)
every_story = pytest.mark.parametrize("name", [*NIGHTS, *JOURNEYS])
every_night = pytest.mark.parametrize("name", NIGHTS)


class Path:
    def __init__(self, choices, passages, said):
        self.choices, self.passages, self.said = choices, passages, said  # said: (kind, text)
        self.paragraphs = [text for kind, text in said if kind == "told"]
        self.words = words(self.paragraphs)


def words(texts):
    return sum(len(text.split()) for text in texts)


def walk(name, todo, flags):
    """Every way through the story from these passages."""
    script = Script(Wording(random.Random(0)), BOOKS, {PIECES[0]: "Mia"})

    def text(told, section="say"):
        lines = script.tell(told, section=section)
        assert all(sounds.seconds(line.sound) for line in lines if line.sound), f"no such sound in {told.key}"
        return " ".join(line.text for line in lines if line.text)

    def onward(state, choices, passages, said):
        public = state.public
        if public.winners is not None:
            yield Path(choices, passages, said)
            return
        assert len(said) < 150, f"{name} goes round for ever at {public.todo}"
        question, here = STORY.question(public), public.todo[:1]
        if question.choices != (PASS,):
            said = [*said, ("ask", text(question.cue, "ask"))]
        for choice in question.choices:
            after, facts = STORY.apply(state, choice, Dice(0))
            told = [(each.kind, text(each)) for each in facts]
            chosen = choices if choice == PASS else {**choices, here[0]: choice}
            yield from onward(after, chosen, [*passages, *here], said + told)

    state, _ = STORY.start(Telling(story=name, todo=todo, flags=flags, players=PIECES[:1]), (), Dice(0))
    return list(onward(state, {}, [], []))


def questions(name):
    return {key: passage for key, passage in library.story(name).passages.items() if passage.ask}


def flags_used(name):
    passages = library.story(name).passages.values()
    texts = " ".join(text for each in passages for text in (each.say, each.ask, *each.cases.values()))
    fields = {field.removesuffix("_by") for field in re.findall(r"\{(\w+)", texts)}
    return sorted((fields | {each.on for each in passages}) - {"", "player", "players"})


def recalled(name):
    return [flag for flag in flags_used(name) if flag not in questions(name)]


@cache
def paths(name):
    """For a night, after every past that it can recall. For a journey, with each friend in turn."""
    story = library.story(name)
    if name in JOURNEYS:
        visits = [(f"{friend}_met", friend, "ready", f"{friend}_used") for friend in story.friends]
        return [walk(name, ("opening", *visit, "ending"), {}) for visit in visits]
    pasts = product(*map(story.options, recalled(name)))
    return [walk(name, ("opening",), dict(zip(recalled(name), past, strict=True))) for past in pasts]


def every_path(name):
    return [path for group in paths(name) for path in group]


def test_no_story_file_is_left_out():
    folder = PROMPTS / "stories"
    found = {path.relative_to(folder).with_suffix("").as_posix() for path in folder.rglob("*.toml")}
    assert found == {*NIGHTS, *JOURNEYS}


@every_story
def test_every_passage_leads_somewhere_and_has_a_case_for_every_choice(name):
    story = library.story(name)
    for key, passage in story.passages.items():
        assert re.fullmatch(r"[a-z_]+", key) and not key.endswith("_by") and not (passage.ask and passage.on)
        options = set(story.options(passage.on or key)) if passage.on or passage.ask else set()
        assert set(passage.cases) in (options, set()), key
        assert isinstance(passage.go, str) or set(passage.go) == options, key
        targets = {passage.go} if isinstance(passage.go, str) else set(passage.go.values())
        assert targets <= {"", *story.passages}, key
        assert passage.say or passage.cases, f"{key} has nothing to tell"


@every_story
def test_every_passage_is_reached_and_every_path_reaches_the_ending(name):
    story, walked = library.story(name), every_path(name)
    assert {passage for path in walked for passage in path.passages} == set(story.passages)
    assert all("ending" in path.passages for path in walked)
    for text in {text for path in walked for kind, text in path.said if kind != "chose"}:
        assert re.fullmatch(r"[A-Z][A-Za-z ,.!?'-]*[.!?]", text), text  # no figure, markup or quotation mark
        assert not re.search(r"[.!?] (Said|Asked|Called|Whispered)\b", text), f"use a comma in: {text}"
        assert len(text.split()) <= 70, f"a paragraph is told again after a stop, so shorten: {text}"


@every_story
def test_a_choice_is_of_two_or_three_things_that_are_explained_and_are_no_command(name):
    story = library.story(name)
    commands = LANGUAGE.lexicon.commands_for("story")
    for key, passage in questions(name).items():
        assert 2 <= len(passage.cases) <= 3 and "{player}" in passage.ask, key
        assert len(set(passage.cases.values())) == len(passage.cases) and all(passage.cases.values()), key
        for choice in passage.cases:
            assert choice in story.meanings and choice not in PIECES
            heard = match(choice, Expectation(commands=commands, occasion="story"), LANGUAGE)
            assert heard.meaning != "command", choice
    assert all(words([text]) <= 25 for path in every_path(name) for kind, text in path.said if kind == "ask")


@every_story
def test_the_recogniser_knows_every_choice(name, recogniser):
    story = library.story(name)
    choices = [choice for passage in questions(name).values() for choice in passage.cases]
    assert set(story.words) <= set(choices)
    phrases = " ".join(
        (*choices, *story.friends, *PIECES, *(each for row in story.words.values() for each in row))
    )
    assert not [word for word in LANGUAGE.lexicon.spoken(phrases) if not recogniser.knows(word)]


@pytest.mark.slow
@every_story
def test_the_choices_sound_unlike_each_other(name, recogniser):
    voice, story = Synthesiser(HOST_VOICE), library.story(name)
    faults = []
    for choices in (*(passage.cases for passage in questions(name).values()), story.friends):
        pictures = [Picture(choice, (), ()) for choice in choices]
        faults += PackCheck(pictures, recogniser, voice, LANGUAGE).faults(pictures)
    assert not faults


@every_story
def test_every_choice_comes_back_with_who_made_it(name):
    for path in every_path(name):
        for flag in path.choices.keys() - {"friend"}:  # who comes back every night
            by_sam = {**path.choices, f"{flag}_by": "Sam"}
            later = path.passages[len(path.passages) - path.passages[::-1].index(flag) :]
            assert any("Sam" in str(told.about) for told in facts_of(name, later, by_sam)), flag


def facts_of(name, passages, flags):
    for passage in dict.fromkeys(passages):
        state = State(Telling(story=name, todo=(passage,), flags=flags, players=PIECES[:1]), NoSecret())
        while state.public.todo[:1] == (passage,):
            state, facts = STORY.apply(state, flags.get(passage, PASS), Dice(0))
            yield from facts


@every_night
def test_a_night_has_500_to_900_words_on_every_path(name):
    counts = [(path.words, words(text for _, text in path.said)) for path in every_path(name)]
    assert min(told for told, _ in counts) >= 500 and max(all_said for _, all_said in counts) <= 900


@every_night
def test_choosing_otherwise_changes_a_quarter_of_what_is_told(name):
    def sentences(path):
        return re.split(r"(?<=[.!?]) ", " ".join(path.paragraphs))

    for group in paths(name):
        opposites = [
            pair for pair in combinations(group, 2) if not pair[0].choices.items() & pair[1].choices.items()
        ]
        assert opposites
        for one, other in (*opposites, *(pair[::-1] for pair in opposites)):
            assert words(set(sentences(one)) - set(sentences(other))) >= one.words / 4


@every_night
def test_a_night_has_two_or_three_choices_and_they_come_early(name):
    for path in every_path(name):
        last = max(at for at, (kind, _) in enumerate(path.said) if kind == "ask")
        assert 2 <= len(path.choices) <= 3
        assert words(text for kind, text in path.said[:last] if kind == "told") <= 0.6 * path.words


@every_night
def test_a_night_has_the_friend_and_recalls_a_choice_from_an_earlier_one(name):
    earlier = [flag for night in NIGHTS[: NIGHTS.index(name)] for flag in questions(night)]
    assert "friend" in flags_used(name) and not set(questions(name)) & set(earlier)
    assert set(recalled(name)) <= set(earlier)
    assert not earlier or set(recalled(name)) - {"friend"}


def test_a_choice_that_was_never_made_or_has_gone_counts_as_the_first_and_as_nobodys():
    telling = Telling(story=NIGHTS[0], todo=())
    for flags in ({}, {"friend": "walrus", "friend_by": "Mia"}):
        assert [replace(telling, flags=flags).value(flag) for flag in ("friend", "friend_by")] == [
            "hedgehog",
            "",
        ]
