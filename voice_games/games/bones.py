"""Bones: dogs look under bowls for bones of their own colour."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from voice_games.games.dice import Dice
from voice_games.games.garden import COLOUR_OF, COVERED, PLACES, describe, draw, in_line_with
from voice_games.games.layout import Cell, Layout, Row
from voice_games.games.levels import LITTLE
from voice_games.games.pictures import Picture
from voice_games.games.protocol import Game, Notes, Public, State, Step, Variant, level_of, seated
from voice_games.games.questions import Fact, Facts, Question, Style, fact
from voice_games.games.scores import last, lead, nearest_win, score_case

BONES = 4
MOST_DEALT_TO_A_BOWL = 2
SURPRISE = "surprise"
_DOGS = ("blue", "yellow", "green", "red")
_EXAMPLES = 2
_LONGEST_LIST = 5
_FEWEST_FOR_A_DEAL = 5  # bowls; under fewer, a latecomer's bones would hardly be hidden


@dataclass(frozen=True, kw_only=True)
class Mat(Public):
    found: Mapping[str, int]
    bowls: tuple[str, ...] = PLACES
    dogs: Mapping[str, str] = field(default_factory=dict)
    in_mouth: tuple[str, ...] = ()  # other dogs' bones, waiting to be hidden again
    lifts: int = 0
    seen: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # what each lift left, latest last

    @property
    def hiding(self) -> bool:
        return self.variant == "hide"

    @property
    def placing(self) -> bool:
        return self.hiding and self.player not in self.dogs

    def in_reach(self, place: str | None) -> tuple[str, ...]:
        return tuple(bowl for bowl in self.bowls if not self.hiding or bowl in in_line_with(place or bowl))

    def walk(self, place: str) -> "Mat":
        return replace(self, dogs={**self.dogs, self.player: place})


@dataclass(frozen=True)
class Bowls:
    bones: Mapping[str, tuple[str, ...]]


BonesState = State[Mat, Bowls]
BonesStep = Step[Mat, Bowls]


class Bones(Game[Mat, Bowls]):
    name = "bones"
    rank = 5
    variants = (Variant("easy", _DOGS, age=3, minutes=2.5), Variant("hide", _DOGS, minutes=3))
    public_type, secret_type = Mat, Bowls
    has_die = False
    places = PLACES
    reveals = frozenset({"lifted", "lifted-empty"})
    memorable = frozenset({"lifted"})

    def start(self, table: Public, pictures: tuple[Picture, ...], dice: Dice) -> BonesStep:
        bowls = Bowls(dict.fromkeys(PLACES, ()))
        for colour in table.players:
            bowls = _deal(bowls, colour, PLACES, dice)
        return State(Mat(**vars(table), found=dict.fromkeys(table.players, 0)), bowls), ()

    def question(self, public: Mat) -> Question:
        player = public.player
        if public.placing:
            cue = fact("start", player=player, examples=_examples(PLACES, 2 * len(public.dogs)))
            return Question(cue, PLACES)
        if public.in_mouth:
            return _hide_question(public)
        here = public.dogs.get(player)
        if here and not public.in_reach(here):
            steps = tuple(place for place in in_line_with(here) if public.in_reach(place))
            barred = {place: fact("barred-walk", place=place) for place in PLACES if place not in steps}
            return Question(fact("walk", player=player, places=steps), steps, opens_turn=True, barred=barred)
        bowls = public.in_reach(here)
        barred = {
            place: fact("barred-far" if place in public.bowls else "gone", place=place)
            for place in PLACES
            if place not in bowls
        }
        case = "bowl" if len(bowls) <= _LONGEST_LIST else "bowl-any"
        cue = fact(case, player=player, bowls=bowls, examples=_examples(bowls, 2 * public.lifts))
        return Question(cue, bowls, opens_turn=True, reveals=True, barred=barred)

    def apply(self, state: BonesState, answer: str, dice: Dice) -> BonesStep:
        mat = state.public
        if mat.in_mouth:
            return _hide(state, answer, dice)
        if mat.placing or answer not in mat.bowls:
            moved = fact("placed" if mat.placing else "walked", player=mat.player, place=answer)
            return State(mat.walk(answer).next_turn(), state.secret), (moved,)
        return _lift(state, answer)

    def skip(self, state: BonesState, dice: Dice) -> BonesStep:
        if state.public.placing:  # every dog must stand somewhere before the first bowl is lifted
            return self.apply(state, PLACES[len(PLACES) // 2], dice)
        return super().skip(state, dice)

    def seat_latecomer(self, state: BonesState, piece: str, dice: Dice) -> BonesStep | None:
        mat = state.public
        if not self.has_room(mat, piece) or len(mat.bowls) < _FEWEST_FOR_A_DEAL:
            return None
        bowls = _deal(state.secret, piece, mat.bowls, replace(dice, stream=f"join {piece}"))
        return State(seated(mat, piece, found={**mat.found, piece: 0}), bowls), (fact("dealt", player=piece),)

    def help_for_little(self, state: BonesState) -> Facts:
        mat = state.public
        question = self.question(mat)
        if level_of(mat) != LITTLE or question.cue.kind != "bowl" or not mat.seen:
            return ()
        tried = [place for place in reversed(tuple(mat.seen)) if place in question.choices]
        if not mat.hiding and (own := [place for place in tried if mat.player in mat.seen[place]]):
            return (fact("reminder-bone", player=mat.player, place=own[0]),)
        place = tried[0] if tried else tuple(mat.seen)[-1]
        return (fact("reminder" if place in mat.bowls else "reminder-gone", player=mat.player, place=place),)

    def choose(self, public: Mat, notes: Notes, dice: Dice) -> str:
        choices = self.question(public).choices
        if SURPRISE in choices:
            return SURPRISE
        # In `hide` whatever was seen has since been moved.
        seen = {} if public.hiding else {place: note.about for place, note in notes.items()}
        left = {place for place, about in seen.items() if public.player in _tuple(about["left"])}
        return dice.pick(
            [place for place in choices if place in left]
            or [place for place in choices if place not in seen]
            or choices
        )

    def standings(self, public: Mat) -> Facts:
        return (lead(public.found),)

    def position(self, public: Mat, player: str) -> Facts:
        count = public.found[player]
        score = fact("position", player=player, count=count, left=BONES - count)
        return (
            (score, fact("stands", player=player, place=public.dogs[player]))
            if player in public.dogs
            else (score,)
        )

    def showing(self, public: Mat) -> Facts:
        return (fact("bowls", bowls=public.bowls),) if public.bowls else ()

    def board(self, public: Mat) -> Facts:
        return (*self.showing(public), *super().board(public))

    def under(self, public: Mat, place: str) -> Facts:
        return (fact("secret") if place in public.bowls else fact("gone", place=place),)

    def things_in_sight(self, public: Mat) -> tuple[str, ...]:
        return (*PLACES, "bones", "bowls")

    def look_at_table(self, public: Mat, topic: str, subject: str | None, player: str) -> Facts:
        if topic == "how_long":
            return (nearest_win(public.found, BONES),)
        if topic == "who_last":
            return (last(public.found),)
        if topic == "tried":
            tried = tuple(place for place in PLACES if place in public.seen or place not in public.bowls)
            if len(tried) == len(PLACES):
                return (fact("look-tried-all"),)
            return (fact("look-tried", places=tried) if tried else fact("look-untried"),)
        if subject in PLACES:
            return (describe(topic, subject),)
        player = subject if subject in public.players else player
        if topic == "beside" and player in public.dogs:
            return (describe(topic, public.dogs[player]),)
        if topic == "colour_of":
            return (fact("look-dog", player=player, colour=player),)
        if subject == "bones":
            return (fact("look-bones"), self.position(public, player)[0])
        if subject == "bowls" or topic == "ahead":
            reach = public.in_reach(public.dogs.get(player)) if subject != "bowls" else ()
            return (fact("bowls", bowls=reach or public.bowls),) if public.bowls else self.standings(public)
        return self.position(public, player)

    def board_layout(self, public: Mat) -> Layout:
        def cell(place: str) -> Cell:
            dogs = tuple(dog for dog, at in public.dogs.items() if at == place)
            return Cell(place, COLOUR_OF[place], COVERED if place in public.bowls else "", dogs)

        found = (Row((Cell("bone", dog),) * public.found[dog], player=dog) for dog in public.players)
        return (*draw(PLACES, cell), *found)

    def things_won(self, public: Mat, player: str) -> tuple[str, ...]:
        return ("bone",) if public.found[player] else ()

    def praise(self, public: Mat, player: str) -> Fact:
        return fact("praise", count=public.found[player]) if public.found[player] else fact("praise-none")


def _deal(bowls: Bowls, colour: str, places: tuple[str, ...], dice: Dice) -> Bowls:
    dealt = dice.shuffled(places * MOST_DEALT_TO_A_BOWL)[:BONES]
    return Bowls({place: bones + (colour,) * dealt.count(place) for place, bones in bowls.bones.items()})


def _tuple(value: object) -> tuple[str, ...]:
    return value if isinstance(value, tuple) else ()


def _examples(places: tuple[str, ...], offset: int) -> tuple[str, ...]:
    """A couple to choose from, taken in rotation so that they hint at nothing."""
    return tuple(places[(offset + at) % len(places)] for at in range(_EXAMPLES))


def _hide_question(mat: Mat) -> Question:
    count = len(mat.in_mouth)
    cue = fact("hide" if count == 1 else "hide-many", player=mat.player, bones=mat.in_mouth, bowls=mat.bowls)
    choices = (*mat.bowls, SURPRISE) if len(mat.bowls) > 1 else mat.bowls
    barred = {place: fact("barred-hide") for place in PLACES if place not in mat.bowls}
    return Question(cue, choices, Style.SECRET, barred=barred, most=count)


def _lift(state: BonesState, bowl: str) -> BonesStep:
    before, player = state.public, state.public.player
    # Sorted, since the order in which bones were hidden is a secret.
    under = tuple(
        sorted(state.secret.bones[bowl], key=lambda colour: (colour != player, _DOGS.index(colour)))
    )
    others = tuple(colour for colour in under if colour != player)
    count = before.found[player] + len(under) - len(others)
    seen = {**{place: left for place, left in before.seen.items() if place != bowl}, bowl: others}
    mat = replace(before.walk(bowl), found={**before.found, player: count}, lifts=before.lifts + 1, seen=seen)
    facts = [fact("lifted" if under else "lifted-empty", player=player, place=bowl, bones=under, left=others)]
    if len(others) < len(under):
        case = score_case(player, before.found, mat.found, BONES)
        facts.append(fact(f"collected-{case}", player=player, count=count))

    stay = others
    if count == BONES:
        mat = replace(mat, winners=(player,))
    elif not others:
        mat = replace(mat, bowls=tuple(place for place in mat.bowls if place != bowl)).next_turn()
        facts.append(fact("removed", place=bowl))
    elif mat.hiding:
        mat, stay = replace(mat, in_mouth=others), ()
    else:
        mat = mat.next_turn()
        facts.append(fact("left" if len(others) == 1 else "left-many", place=bowl, bones=others))
    return State(mat, Bowls({**state.secret.bones, bowl: stay})), tuple(facts)


def _hide(state: BonesState, answer: str, dice: Dice) -> BonesStep:
    mat, bones = state.public, dict(state.secret.bones)
    named = answer.split(",")
    for at, colour in enumerate(mat.in_mouth):
        bowl = named[min(at, len(named) - 1)]  # the last bowl named takes all the rest
        bowl = dice.pick(mat.bowls) if bowl == SURPRISE else bowl
        bones[bowl] = (*bones[bowl], colour)
    return State(replace(mat, in_mouth=()).next_turn(), Bowls(bones)), (fact("hidden", player=mat.player),)


GAME = Bones()
