"""Changing what is played and how: the game, its pictures, the levels, the voice and the way of answering."""

from dataclasses import replace
from functools import partial

from voice_games import story
from voice_games.games.catalogue import all_games
from voice_games.games.levels import LEVELS
from voice_games.games.pictures import Picture
from voice_games.games.protocol import AnyGame, Variant
from voice_games.games.questions import fact
from voice_games.host import scenes, turns
from voice_games.host.commands.call import Command, CommandCall, in_game
from voice_games.host.commands.closing import retime
from voice_games.host.evening import Evening
from voice_games.host.play.match import Match
from voice_games.host.setup.flows import Setup
from voice_games.host.states import State
from voice_games.settings.model import MODES

_WAYS = {"answer_words": "words", "answer_yes_no": "yes-no", "answer_switch": "switch", "answer_key": "key"}


def leave_game(evening: Evening, game: AnyGame | None = None, variant: Variant | None = None) -> State | None:
    """A journey goes on, with its next chapter or with the game that was named."""
    if not (evening.journey and evening.playing):
        scenes.open_menu(evening, Setup.any_game, game, variant)
    elif game:
        scenes.swap_chapter(evening, game, variant, evening.lineup.family)
    else:
        return scenes.finish(evening, evening.playing)
    return None


def new_game(order: CommandCall) -> State:
    evening, match = order.evening, order.evening.playing
    game, variant = evening.language.titles.way(order.subject) or (None, None)
    if game and variant:
        return _switch(order, game, variant)
    if match and game is match.game:
        return order.again()
    if match and evening.journey:
        return order.check(fact("change" if game else "change-chapter"), partial(leave_game, evening, game))
    if match:
        scenes.open_menu(evening, Setup.change, match, game)
    else:
        leave_game(evening, game)
    return order.proceed()


def change_variant(order: CommandCall) -> State:
    evening, game = order.evening, order.evening.game_in_hand
    if game is None:
        return order.say("no-game")
    names = tuple(variant.name for variant in game.variants)
    if order.subject not in names:
        key = "variants-are" if len(names) > 1 else "variants-one"
        evening.speech.tell_from(evening.book(game), fact(key, variants=names))
        return order.again()
    return _switch(order, game, game.variant(order.subject))


def play_together(order: CommandCall) -> State:
    evening = order.evening
    team = evening.setup.team_game(evening.language.titles.game(order.subject) or evening.game_in_hand)
    return _switch(order, *team) if team else order.say("no-team")


def change_pack(order: CommandCall) -> State:
    evening, name, packs = order.evening, order.subject, order.evening.opening.packs
    game = next((game for game in all_games().values() if game.takes_packs), None)
    if name is None or game is None:
        return order.say("packs-are" if packs else "packs-none", packs=tuple(packs))

    def use(pictures: tuple[Picture, ...], called: str | None) -> None:
        evening.pack = pictures
        evening.remember(pack=called)

    def change() -> None:
        evening.undone_by(partial(use, evening.pack, evening.habits.pack))
        if name in packs:
            use(evening.opening.open_pack(name), name)
        else:
            use((), None)

    def change_and_play() -> State | None:
        change()
        order.note("pack-chosen" if name in packs else "pack-usual", pack=name)
        match = evening.playing
        return leave_game(evening, game, match.variant if match and match.game is game else None)

    if evening.journey and evening.playing:
        change()
        return order.say("pack-later", game=game.name)
    return order.once_sure("change-pack", change_and_play)


def set_out(order: CommandCall) -> State:
    evening, minutes = order.evening, story.minutes_asked(order.subject)
    if evening.menu and evening.journey and (match := evening.waiting) and not order.subject:
        evening.menu = None
        scenes.go_back_to(evening, match)
        return order.proceed()
    if not (evening.journey and evening.playing):
        return order.once_sure("change-journey", lambda: scenes.open_menu(evening, Setup.adventure, minutes))
    if order.subject:
        retime(evening, evening.journey, evening.journey.lasting(minutes))
    return order.say("minutes-left", minutes=evening.journey.minutes_left)


def change_level(order: CommandCall) -> State:
    evening, match = order.evening, order.evening.table
    if match is None:
        return order.say("ask-later")

    def set_level(piece: str, level: str) -> None:
        match.set_level(piece, level)
        member = evening.habits.member(match.seat(piece).called)
        evening.remember(evening.habits.with_member(replace(member, level=level)))

    def change(piece: str) -> None:
        usual = evening.habits.member(match.seat(piece).called).level
        at = LEVELS.index(match.public.help_levels.get(piece, usual))
        steps = {"easier": max(at - 1, 0), "harder": min(at + 1, len(LEVELS) - 1)}
        level = LEVELS[steps[order.name]] if order.name in steps else order.name.removeprefix("level_")
        evening.undone_by(partial(set_level, piece, LEVELS[at]))
        set_level(piece, level)
        order.note(f"level-{level}", player=piece)

    if evening.playing and order.subject is None:
        change(match.speaker)
        return order.proceed()
    return order.whoever(match, "who-for", change)


def change_mode(order: CommandCall) -> State:
    evening, mode = order.evening, order.name.removeprefix("mode_")
    if evening.set_by_grown_up.calm and not MODES[mode].get("calm"):
        return order.say("still-bedtime")
    was_calm = evening.settings.calm
    evening.change_settings(mode=mode)
    if evening.settings.calm and not was_calm:
        evening.remember(bedtimes=evening.habits.bedtimes + 1)
    order.note(f"mode-{mode}")
    return order.proceed()


def change_way_of_answering(order: CommandCall) -> State:
    evening, way = order.evening, _WAYS[order.name]
    if way in evening.opening.cannot:
        return order.say("answer-cannot")
    settings, remembered = evening.settings, evening.habits.answer_by

    def withdraw() -> None:
        evening.settings = evening.settings.as_in(settings, "answer_by")
        evening.remember(answer_by=remembered)

    evening.undone_by(withdraw)
    evening.change_settings(answer_by=way)
    evening.remember(answer_by=None if way == "words" else way)
    evening.answering.fluent.clear()
    order.note(f"answer-{way}")
    return order.proceed()


def set_hints(on: bool, order: CommandCall) -> State:
    order.evening.change_settings(hints=on)
    order.evening.remember(hints=on or None)
    return order.say("hints-on" if on else "hints-off")


def change_voice(level: str, step: int, at_limit: str, order: CommandCall) -> State:
    habits, settings = order.evening.habits, order.evening.settings
    # Another mode's limit may have been passed, so it can take more than one step to make a difference.
    changes = (replace(habits, **{level: getattr(habits, level) + step * steps}) for steps in range(1, 40))
    changed = next((each for each in changes if each.manner(settings) != habits.manner(settings)), None)
    if changed:
        order.evening.remember(changed)
    order.note(order.name if changed else at_limit)
    return order.again("")


def roll_for_me(order: CommandCall, match: Match) -> State:
    if not match.game.has_die:
        return order.say("no-die")
    match.change_seats(match.speaker, rolls_by_itself=True)
    order.note("auto-on")
    return order.proceed()


def roll_myself(order: CommandCall, match: Match) -> State:
    match.change_seats(*match.public.players, rolls_by_itself=False)  # it is said out of turn, by anybody
    order.note("auto-off")
    return order.proceed()


def learn_words(order: CommandCall) -> State:
    if (match := order.evening.table) is None:
        return order.say("ask-later")
    return order.whoever(
        match, "who-for", lambda piece: turns.warm_up(order.evening, [match.seat(piece).called])
    )


def _switch(order: CommandCall, game: AnyGame, variant: Variant | None) -> State:
    match = order.evening.playing
    if match and (match.game, match.variant) == (game, variant):
        return order.say("already-playing")
    key = "change-team" if variant and variant.together else "change-way"
    return order.once_sure(key, partial(leave_game, order.evening, game, variant))


COMMANDS: dict[str, Command] = {
    "new_game": new_game,
    "play": new_game,
    "variant": change_variant,
    "together": play_together,
    "pack": change_pack,
    "journey": set_out,
    **dict.fromkeys(("easier", "harder", *(f"level_{level}" for level in LEVELS)), change_level),
    **dict.fromkeys((f"mode_{mode}" for mode in MODES), change_mode),
    **dict.fromkeys(_WAYS, change_way_of_answering),
    "hints_on": partial(set_hints, True),
    "hints_off": partial(set_hints, False),
    "louder": partial(change_voice, "louder", 1, "loudest"),
    "quieter": partial(change_voice, "louder", -1, "quietest"),
    "faster": partial(change_voice, "faster", 1, "fastest"),
    "slower": partial(change_voice, "faster", -1, "slowest"),
    "roll_for_me": in_game(roll_for_me),
    "roll_myself": in_game(roll_myself),
    "learn_words": learn_words,
}
