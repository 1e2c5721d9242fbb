"""Castle: a race along a road of colours, with riddles that jump forwards or back."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from voice_games.games.dice import WHITE, Dice
from voice_games.games.layout import Cell, Layout, Row
from voice_games.games.levels import LEVELS, MIDDLE
from voice_games.games.pictures import Picture
from voice_games.games.protocol import Game, Public, State, Step, Variant, level_of, seated
from voice_games.games.questions import PASS, Fact, Facts, Question, Style, fact, roll_question
from voice_games.games.scores import last, lead, takes_lead

ROAD = ("red", "yellow", "blue", "orange", "green") * 4
GATE = len(ROAD)
LANDS = ("meadow", "forest", "river", "hill")
SPACE_OF = {
    "snail": 3, "sheep": 5, "mushroom": 6, "owl": 8, "squirrel": 9, "frog": 11,
    "boat": 12, "bridge": 13, "swan": 14, "horse": 16, "dragon": 17, "flag": 18,
}  # fmt: skip
TITLES = ("king", "queen")
OTHER_TITLES = (
    "prince", "princess", "knight", "wizard", "witch", "fairy", "captain", "pirate", "superhero",
    "emperor", "empress", "duke", "duchess", "lord", "lady", "mermaid",
)  # fmt: skip
CLUES = 2  # to a riddle
_IN_ORDER = {"king": ("first",), "queen": ("second", "last", "other")}
_PICTURE_AT = {space: picture for picture, space in SPACE_OF.items()}
_NEAR = 2  # spaces that count as "just behind"


@dataclass(frozen=True, kw_only=True)
class Road(Public):
    pictures: tuple[Picture, ...]
    spaces: Mapping[str, int]
    tiles: Mapping[str, tuple[str, ...]]
    clues: tuple[str, ...] = ()  # given so far for the open riddle

    def put(self, player: str, space: int) -> "Road":
        return replace(self, spaces={**self.spaces, player: space})


@dataclass(frozen=True)
class Stack:
    tiles: tuple[str, ...]  # during a riddle, the top one is its answer


CastleState = State[Road, Stack]
CastleStep = Step[Road, Stack]


class Castle(Game[Road, Stack]):
    name = "castle"
    rank = 4
    variants = (Variant("classic", ("unicorn", "tiger", "panda", "penguin", "monkey", "zebra"), minutes=4),)
    public_type, secret_type = Road, Stack
    reveals = frozenset({"drew", "clue", "solved", "told", "told-missed"})

    def start(self, table: Public, pictures: tuple[Picture, ...], dice: Dice) -> CastleStep:
        spaces, tiles = dict.fromkeys(table.players, 0), dict.fromkeys(table.players, ())
        road = Road(**vars(table), pictures=pictures, spaces=spaces, tiles=tiles)
        return State(road, Stack(dice.shuffled(SPACE_OF))), ()

    def question(self, public: Road) -> Question:
        player = public.player
        if public.spaces[player] == GATE:
            return Question(fact("title", player=player), TITLES, traits=_IN_ORDER, unlisted=OTHER_TITLES)
        if public.clues:
            return Question(
                fact("riddle", player=player, clue=public.clues[-1]), tuple(SPACE_OF), Style.RIDDLE
            )
        space = max(destination(public.spaces[player], colour) for colour in set(ROAD))
        return roll_question(fact("roll-close" if space == GATE else "roll", player=player))

    def apply(self, state: CastleState, answer: str, dice: Dice) -> CastleStep:
        road, player = state.public, state.public.player
        if road.spaces[player] == GATE:
            crowned = fact("crowned", player=player, title=answer)
            return State(replace(road, winners=(player,)), state.secret), (crowned,)
        if road.clues:
            return _answer_riddle(state, answer, dice)
        colour = dice.roll()
        rolled = fact("rolled", player=player, colour=colour)
        if colour == WHITE:
            road = _add_clue(state)
            return State(road, state.secret), (rolled, fact("drew", player=player))
        road, facts = _walk(road, colour)
        return State(road, state.secret), (rolled, *facts)

    def seat_latecomer(self, state: CastleState, piece: str, dice: Dice) -> CastleStep | None:
        road = state.public
        if not self.has_room(road, piece) or GATE in road.spaces.values():
            return None
        road = seated(road, piece, spaces={**road.spaces, piece: 0}, tiles={**road.tiles, piece: ()})
        return State(road, state.secret), ()

    def pictures(self, public: Road) -> tuple[Picture, ...]:
        return public.pictures

    def standings(self, public: Road) -> Facts:
        return (lead(public.spaces),)

    def position(self, public: Road, player: str) -> Facts:
        space = public.spaces[player]
        ahead = sorted((at, other) for other, at in public.spaces.items() if at > space)
        if not ahead:
            return (fact("position", player=player, space=space),)
        case = "position-near" if ahead[0][0] - space <= _NEAR else "position-behind"
        return (fact(case, player=player, space=space, other=ahead[0][1]),)

    def things_in_sight(self, public: Road) -> tuple[str, ...]:
        return (*SPACE_OF, "castle")

    def look_at_table(self, public: Road, topic: str, subject: str | None, player: str) -> Facts:
        player = subject if subject in public.players else player
        here = public.spaces[player]
        if topic == "who_last":
            return (last(public.spaces),)
        if topic == "tried":
            drawn = sum(public.tiles.values(), ())
            return (fact("look-drawn", pictures=drawn) if drawn else fact("look-undrawn"),)
        if subject in SPACE_OF:
            return (_landmark(topic, subject, player, here),)
        if topic == "colour_of" and (space := GATE if subject == "castle" else here):
            return (fact("look-stone", space=space, colour=ROAD[space - 1]),)
        if here < GATE and (topic == "how_long" or subject == "castle"):
            return (fact("look-distance", player=player, space=here, left=GATE - here),)
        if here < GATE and topic == "ahead":
            sight = min(space for space in (*_PICTURE_AT, GATE) if space > here)
            return (fact("look-road", player=player, colours=ROAD[here : here + 3], space=sight),)
        return self.position(public, player)

    def board_layout(self, public: Road) -> Layout:
        def stone(space: int) -> Cell:
            label = {0: "start", GATE: "castle", **_PICTURE_AT}.get(space, "")
            pieces = tuple(player for player, at in public.spaces.items() if at == space)
            return Cell(label, ROAD[space - 1] if space else "", pieces=pieces)

        spaces = range(1, GATE + 1)
        lands = (Row(tuple(stone(at) for at in spaces if _land(at) == land), title=land) for land in LANDS)
        return (Row((stone(0),)), *lands)

    def things_won(self, public: Road, player: str) -> tuple[str, ...]:
        return public.tiles[player]

    def praise(self, public: Road, player: str) -> Fact:
        space = public.spaces[player]
        return fact("praise", land=_land(space)) if space > len(ROAD) // len(LANDS) else fact("praise-none")


def destination(space: int, colour: str) -> int:
    matching = [at for at, painted in enumerate(ROAD, 1) if painted == colour]
    return next((at for at in matching if at > space), None) or max(at for at in matching if at < space)


def _can_win(space: int) -> bool:
    return destination(space, ROAD[-1]) == GATE


def _land(space: int) -> str:
    return LANDS[max(space - 1, 0) * len(LANDS) // len(ROAD)]


def _landmark(topic: str, picture: str, player: str, here: int) -> Fact:
    space = SPACE_OF[picture]
    if topic == "colour_of":
        return fact("look-stone", space=space, colour=ROAD[space - 1])
    if topic == "beside":
        behind, ahead = [at for at in _PICTURE_AT if at < space], [at for at in _PICTURE_AT if at > space]
        nearest = tuple(_PICTURE_AT[at] for at in (*behind[-1:], *ahead[:1]))
        return fact("look-neighbours", place=picture, places=nearest)
    way = "ahead" if space > here else "behind" if space < here else "beside"
    return fact(f"look-{way}", player=player, space=space, land=_land(space), left=abs(space - here))


def _standing_news(before: Road, after: Road, player: str) -> Facts:
    """Said only when somebody comes within one roll of the gate, or overtakes the leader."""
    if _can_win(after.spaces[player]) and not _can_win(before.spaces[player]):
        return (fact("close", player=player),)
    passed_somebody = sum(space > 0 for space in after.spaces.values()) > 1
    if passed_somebody and takes_lead(player, before.spaces, after.spaces):
        return (fact("leads", player=player),)
    return ()


def _walk(road: Road, colour: str) -> tuple[Road, Facts]:
    player, start = road.player, road.spaces[road.player]
    space = destination(start, colour)
    after = road.put(player, space)
    if space == GATE:
        return after, (fact("moved-gate", player=player, space=space),)
    case = "moved-back" if space < start else "moved" if _land(space) == _land(start) else "moved-land"
    moved = fact(case, player=player, space=space, land=_land(space), colour=colour)
    bumped = tuple(other for other, at in road.spaces.items() if at == space)
    for other in bumped:
        after = after.put(other, 0)
    news = (fact("bumped", player=player, others=bumped),) if bumped else _standing_news(road, after, player)
    return after.next_turn(), (moved, *news)


def _add_clue(state: CastleState) -> Road:
    """The first riddle of the player's level that is new to this family, or else the longest unheard."""
    road = state.public
    picture = next(picture for picture in road.pictures if picture.name == state.secret.tiles[0])
    levels = (MIDDLE, *LEVELS) if level_of(road) == MIDDLE else (level_of(road),)
    # A game from an older save has riddles of one level only.
    suited = [clue for level in levels for clue in picture.clues_for(level)] or picture.clues
    age = {clue: at for at, clue in enumerate(road.riddles_heard)}
    clue = min((clue for clue in suited if clue not in road.clues), key=lambda clue: age.get(clue, -1))
    heard = (*(other for other in road.riddles_heard if other != clue), clue)
    return replace(road, clues=(*road.clues, clue), riddles_heard=heard)


def _answer_riddle(state: CastleState, answer: str, dice: Dice) -> CastleStep:
    road, player = state.public, state.public.player
    picture, *rest = state.secret.tiles
    if answer != picture and len(road.clues) < CLUES:
        return State(_add_clue(state), state.secret), (fact("clue", player=player),)

    start, space = road.spaces[player], SPACE_OF[picture]
    tiles = (
        {**road.tiles, player: (*road.tiles[player], picture)} if rest else dict.fromkeys(road.players, ())
    )
    after = replace(road.put(player, space), tiles=tiles, clues=())
    way = "on" if space > start else "back" if space < start else "nowhere"
    outcome = "solved" if answer == picture else "told" if answer == PASS else "told-missed"
    facts = (
        fact(outcome, player=player, picture=picture),
        fact(f"jumped-{way}", player=player, space=space, land=_land(space)),
        *_standing_news(road, after, player),
    )
    return State(after.next_turn(), Stack(tuple(rest) or dice.shuffled(SPACE_OF))), facts


GAME = Castle()
