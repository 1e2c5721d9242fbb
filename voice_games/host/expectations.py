"""What is listened for in each state."""

from dataclasses import replace

from voice_games.games.protocol import AnyGame
from voice_games.games.questions import NO, YES, Question, Style
from voice_games.host.setup.side_dialogs import LEARN
from voice_games.host.states import Checking, Engaged, Holding, Offering, Scanning
from voice_games.host.view import View
from voice_games.understanding.expectation import Expectation, Phrases, Stakes
from voice_games.understanding.vocabulary import Vocabulary, without

USUAL_PACK = "usual pack"
NAMING = ("count", "piece", "called")  # the kinds of question that a first name answers
_STAKES: dict[Style, Stakes] = {
    Style.ROLL: "free",
    Style.ECHO: "free",
    Style.RIDDLE: "free",
    Style.GUESS: "costly",
}
_LONGEST_ORDERED = 5  # longer lists are not read out, so they have no "first one"


def during(view: View, state: Engaged) -> Expectation:
    question = state.open.question
    words, speaker = _vocabulary(view, question), _speaker(view, question)
    if question.cue.kind == LEARN:  # a player's own sound may be like any command
        answers = words.of(question.choices)
        return Expectation(answers, ("stop",), any_sound=True, speaker=speaker, teaches=question.choices[0])
    confirming = isinstance(state, Offering | Checking)
    by_yes_and_no = confirming or (view.answer_by != "words" and not isinstance(state, Holding))
    taken = (*question.choices, *question.unlisted)
    answers = words.of(sorted(taken) if question.recital else taken)  # one grammar then serves a whole list
    if by_yes_and_no:
        plain = words.of((YES, NO))
        answers = plain | without(answers, plain)
    barred = words.of((*question.barred, *view.second_thoughts))
    listed = 1 < len(question.choices) <= _LONGEST_ORDERED and not (question.unlisted or state.open.yes_or_no)
    commands = between_questions(view, "confirm" if confirming else question.cue.kind, question)
    if view.answer_by == "key":
        return replace(commands, secret=state.open.secret)
    return replace(
        commands,
        answers=answers,
        barred=without(barred, answers),
        follow_ups=words.of(question.follow_ups),
        stakes="normal" if confirming else _stakes(question),
        ordered=listed and question.style is Style.CHOICE and not by_yes_and_no,
        most=question.most,
        any_sound=isinstance(state, Scanning),
        secret=state.open.secret,
        speaker=speaker,
        teaches=question.practised if speaker and not confirming else None,
        phrasing=question.phrasing,
        recital=question.recital,
        fillers=view.script.other_words("list-fillers") if question.recital else (),
        names=question.cue.kind in NAMING and not confirming,
    )


def between_questions(view: View, occasion: str = "between", question: Question | None = None) -> Expectation:
    lexicon, game, words = view.language.lexicon, view.game, _vocabulary(view)
    places, things = (game.places, game.things_in_sight(view.public)) if game and view.public else ((), ())
    known = view.language.book_of(view.games[0]).explained if len(view.games) == 1 else ()
    explained = (*known, *(picture.name for picture in view.pictures))
    variants = _variants(game) if game else ()
    groups = tuple(groups_of(view, question)) if question and question.style is Style.GUESS else ()
    games, players = _games(view), _players(view)
    packs = {**view.packs, **words.of([USUAL_PACK] if view.packs else [])}
    subjects = words.of((*places, *things, *explained, *variants, *groups))
    for more in (games, packs, players):
        subjects |= {key: (*subjects.get(key, ()), *phrases) for key, phrases in more.items()}
    seen = (*things, *players)
    slots = {
        "under": places,
        "play": tuple(games),
        "not_game": tuple(games),
        "be_piece": known,
        "variant": variants,
        "pack": tuple(packs),
        "describes": groups,
    }
    slots |= {"explain": (*explained, *games), "colour_of": seen, "where_is": seen, "beside": seen}
    # Where nobody is being rolled for, "I want to roll" is simply a roll.
    rolled_for = any(seat.rolls_by_itself for seat in view.seats)
    return Expectation(
        commands=tuple(
            name for name in lexicon.commands_for(occasion) if rolled_for or name != "roll_myself"
        ),
        subjects=subjects,
        slots=dict.fromkeys(sorted(lexicon.phrasebook.with_subject), tuple(players)) | slots,
        strict=view.settings.strict_hearing,
        players=players,
        not_names=view.wrong_names,
        occasion=occasion,
    )


def _variants(game: AnyGame) -> tuple[str, ...]:
    """A game's only way for a team is left out, since "let's play together" asks for that."""
    teams = [variant for variant in game.variants if variant.together]
    return tuple(variant.name for variant in game.variants if [variant] != teams)


def at_rest(view: View, occasion: str) -> Expectation:
    """Paused or asleep, in a room that may be full of other talk."""
    games = _games(view)
    return Expectation(
        commands=view.language.lexicon.commands_for(occasion),
        subjects=games,
        slots={"wake": tuple(games)},
        strict=view.settings.strict_hearing,
        any_sound=occasion == "paused" and view.answer_by == "switch",
        players={} if occasion == "asleep" else _players(view),
        occasion=occasion,
    )


def groups_of(view: View, question: Question) -> dict[str, tuple[str, ...]]:
    """Ways to divide a question's pictures: a pack's own headings, or else the game's."""
    if view.game is None or view.public is None:
        return {}
    book, pictures = view.language.book_of(view.game), view.pictures
    headings = dict.fromkeys(group for picture in pictures for group in picture.groups)
    if headings or not set(question.choices) <= {picture.name for picture in book.pictures}:
        return {name: tuple(each.name for each in pictures if name in each.groups) for name in headings}
    return {name: tuple(members) for name, members in book.groups.items()}


def is_about_players(question: Question) -> bool:
    """A picture may have the name of a piece, and is still no player."""
    return question.style is Style.CHOICE


def _stakes(question: Question) -> Stakes:
    after_a_clue = question.recital and question.recital.left and question.default is None
    return "costly" if after_a_clue else _STAKES.get(question.style, "normal")


def _games(view: View) -> Phrases:
    """In a menu a game and its variant are two answers, so they are not listened for as one."""
    titles = view.language.titles
    return titles.games if view.in_menu else titles.games | titles.variants


def _players(view: View) -> dict[str, tuple[str, ...]]:
    """By piece, or by name for those of the family who have no seat just now."""
    names = view.script.names
    absent = (seat.name for seat in view.family if seat.name and seat.name not in names.values())
    return {piece: (piece, name) for piece, name in names.items()} | {name: (name,) for name in absent}


def _speaker(view: View, question: Question) -> str | None:
    """Whose own way of saying things is learnt from, and listened for."""
    warmed_up = view.warmed_up
    name = view.script.names.get(question.player or "") or question.cue.about.get("who")
    key = str(name or (warmed_up[-1] if warmed_up else "")).casefold()
    return key if key and (view.settings.learn_words or key in map(str.casefold, warmed_up)) else None


def _vocabulary(view: View, question: Question | None = None) -> Vocabulary:
    script, pictures = view.script, {each.name: each.other_names for each in view.pictures}
    speaker = script.names.get(question.player or "", "").casefold() if question else ""
    own = [words for name, words in view.settings.own_words.items() if speaker in ("", name.casefold())]
    if question is None:
        return Vocabulary(view.language.lexicon, script, pictures, own)
    named = script.names if is_about_players(question) else {}
    players = {piece: name for piece, name in named.items() if piece not in question.follow_ups}
    return Vocabulary(view.language.lexicon, script, pictures, own, question.traits, players)
