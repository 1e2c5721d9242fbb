"""Bird: birds hop along paths of coloured dots to the nest, in a race or away from the fox."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from voice_games.games.dice import WHITE, Dice
from voice_games.games.layout import Cell, Layout, Row
from voice_games.games.pictures import Picture
from voice_games.games.protocol import Game, NoSecret, Public, State, Step, Variant, seated
from voice_games.games.questions import Fact, Facts, Question, fact, roll_question
from voice_games.games.scores import last, lead, nearest_win, score_case

PATHS = {
    "robin": ("red", "yellow", "green"),
    "owl": ("yellow", "blue", "orange"),
    "parrot": ("blue", "green", "red"),
    "duck": ("green", "orange", "yellow"),
    "seagull": ("orange", "red", "blue"),
    "puffin": ("red", "blue", "yellow"),
}
SITS_OUT = "puffin"
NEST = 4  # hops from the start
EGGS = 3
FOX_STEPS = 21


@dataclass(frozen=True, kw_only=True)
class Paths(Public):
    hops: Mapping[str, int]
    fox: int = 0
    colour: str | None = None  # rolled, and waiting for a bird to be picked

    @property
    def together(self) -> bool:
        return self.variant == "together"

    @property
    def home(self) -> int:
        return sum(hops == NEST for hops in self.hops.values())

    def needs(self, bird: str) -> str:
        """The colour that moves this bird, or nothing once it is in the nest."""
        return (*PATHS[bird], WHITE, "")[self.hops[bird]]

    def path_ahead(self, bird: str) -> tuple[str, ...]:
        return (*PATHS[bird], WHITE)[self.hops[bird] :]

    def waiting_for(self, colour: str) -> tuple[str, ...]:
        return tuple(bird for bird in self.hops if self.needs(bird) == colour)

    def hop(self, bird: str) -> "Paths":
        return replace(self, hops={**self.hops, bird: self.hops[bird] + 1}, colour=None)


BirdState = State[Paths, NoSecret]
BirdStep = Step[Paths, NoSecret]


class Bird(Game[Paths, NoSecret]):
    name = "bird"
    rank = 2
    variants = (
        Variant("race", tuple(PATHS), age=3, minutes=3),
        Variant(
            "together",
            ("badger", "hedgehog", "rabbit", "squirrel", "beaver", "turtle"),
            together=True,
            age=3,
            minutes=5,
        ),
    )
    public_type, secret_type = Paths, NoSecret

    def start(self, table: Public, pictures: tuple[Picture, ...], dice: Dice) -> BirdStep:
        flock = [bird for bird in PATHS if bird != SITS_OUT]
        birds = flock if table.variant == "together" else table.players
        return State(Paths(**vars(table), hops=dict.fromkeys(birds, 0)), NoSecret()), ()

    def question(self, public: Paths) -> Question:
        player = public.player
        if not public.together:
            needs = public.needs(player)
            return roll_question(fact("roll-race", player=player, needs=needs, wanted=needs))
        if public.colour is None:
            # One colour to listen for, which stays the same until it comes. White only if no other will do.
            flying = [bird for bird in public.hops if public.needs(bird)]
            bird = max(flying, key=lambda bird: (public.needs(bird) != WHITE, public.hops[bird]))
            return roll_question(fact("roll-flock", player=player, bird=bird, wanted=public.needs(bird)))
        birds = public.waiting_for(public.colour)
        barred = {bird: _whereabouts(public, bird) for bird in PATHS if bird not in birds}
        return Question(fact("bird", player=player, birds=birds), birds, barred=barred)

    def apply(self, state: BirdState, answer: str, dice: Dice) -> BirdStep:
        paths = state.public
        if paths.colour is not None:
            paths, facts = _move_flock(paths, answer)
        else:
            colour = dice.roll()
            rolled = fact("rolled", player=paths.player, colour=colour)
            paths, facts = _roll_together(paths, colour) if paths.together else _roll_race(paths, colour)
            facts = (rolled, *facts)
        return State(paths, state.secret), facts

    def seat_latecomer(self, state: BirdState, piece: str, dice: Dice) -> BirdStep | None:
        paths = state.public
        if not self.has_room(paths, piece):
            return None
        hops = paths.hops if paths.together else {**paths.hops, piece: 0}
        return State(seated(paths, piece, hops=hops), state.secret), ()

    def standings(self, public: Paths) -> Facts:
        if public.together:
            return (fact("standings-together", home=public.home, left=FOX_STEPS - public.fox),)
        return (lead(public.hops),)

    def position(self, public: Paths, player: str) -> Facts:
        if public.together:
            return self.board(public)
        return (fact("position", player=player, left=NEST - public.hops[player], needs=public.needs(player)),)

    def board(self, public: Paths) -> Facts:
        if public.together:
            return (*(_whereabouts(public, bird) for bird in public.hops), *self.standings(public))
        return super().board(public)

    def things_in_sight(self, public: Paths) -> tuple[str, ...]:
        return (*PATHS, "fox", "nest") if public.together else ("nest",)

    def look_at_table(self, public: Paths, topic: str, subject: str | None, player: str) -> Facts:
        if public.together:
            return _look_at_flock(public, topic, subject) or self.standings(public)
        if topic == "who_last":
            return (last(public.hops),)
        if topic == "how_long" and subject is None:
            return (nearest_win(public.hops, NEST),)
        bird = subject if subject in public.players else player
        if topic in ("colour_of", "ahead") and public.needs(bird):
            return (fact("look-path", player=bird, colours=public.path_ahead(bird)),)
        return self.position(public, bird)

    def board_layout(self, public: Paths) -> Layout:
        def path(bird: str) -> Row:
            stops = (("start", WHITE), *((colour, colour) for colour in PATHS[bird]), ("nest", WHITE))
            cells = tuple(
                Cell(label, colour, pieces=(bird,) * (at == public.hops[bird]))
                for at, (label, colour) in enumerate(stops)
            )
            return Row(cells, title=bird) if public.together else Row(cells, player=bird)

        fox = Row((Cell(f"{public.fox}/{FOX_STEPS}"),), title="fox")
        return (*map(path, public.hops), *(fox,) * public.together)

    def things_won(self, public: Paths, player: str) -> tuple[str, ...]:
        home = tuple(bird for bird, hops in public.hops.items() if hops == NEST)
        return home if public.together else ("nest",) * (player in home)

    def praise(self, public: Paths, player: str) -> Fact:
        if public.together:
            return fact("praise-together" if public.home else "praise-team", home=public.home)
        return fact("praise", count=public.hops[player]) if public.hops[player] else fact("praise-none")


def _whereabouts(paths: Paths, bird: str) -> Fact:
    if bird not in paths.hops:
        return fact("perched-out", bird=bird)
    if paths.hops[bird] == NEST:
        return fact("perched-nest", bird=bird)
    return fact("perched", bird=bird, needs=paths.needs(bird), left=NEST - paths.hops[bird])


def _look_at_flock(paths: Paths, topic: str, subject: str | None) -> Facts:
    flying = tuple(bird for bird in paths.hops if paths.needs(bird))
    if subject == "fox":
        return (fact("look-fox-colour" if topic == "colour_of" else "look-fox", left=FOX_STEPS - paths.fox),)
    if subject in flying and topic in ("colour_of", "ahead"):
        return (fact("look-flight", bird=subject, colours=paths.path_ahead(subject)),)
    if subject in PATHS:
        return (_whereabouts(paths, subject),)
    if topic in ("colour_of", "ahead"):
        return (fact("look-wanted", colours=tuple(dict.fromkeys(map(paths.needs, flying)))),)
    return (fact("look-team"),) if topic == "who_last" else ()


def _roll_race(paths: Paths, colour: str) -> tuple[Paths, Facts]:
    bird = paths.player
    if colour not in (WHITE, paths.needs(bird)):
        return paths.next_turn(), (fact("stayed", player=bird, colour=colour, needs=paths.needs(bird)),)
    after = paths.hop(bird)
    case = score_case(bird, paths.hops, after.hops, NEST)
    if after.hops[bird] == NEST:
        return replace(after, winners=(bird,)), (fact("moved-all", player=bird),)
    joker = (fact("joker"),) if colour == WHITE else ()
    return after.next_turn(), (
        *joker,
        fact(f"moved-{case}", player=bird, colour=colour, needs=after.needs(bird)),
    )


def _roll_together(paths: Paths, colour: str) -> tuple[Paths, Facts]:
    birds = paths.waiting_for(colour)
    if len(birds) > 1:
        return replace(paths, colour=colour), ()
    if birds:
        return _move_flock(paths, birds[0])
    paths = replace(paths, fox=paths.fox + 1)
    left = FOX_STEPS - paths.fox
    if left == 0:
        return replace(paths, winners=()), (fact("fox-arrived", left=left),)
    case = "fox-close" if left <= 3 else "fox-count" if left % 5 == 0 and paths.fox > 1 else "fox"
    return paths.next_turn(), (fact(case, left=left),)


def _move_flock(paths: Paths, bird: str) -> tuple[Paths, Facts]:
    paths = paths.hop(bird)
    if needs := paths.needs(bird):
        return paths.next_turn(), (
            fact("hopped-last" if needs == WHITE else "hopped", bird=bird, needs=needs),
        )
    if paths.home == EGGS:
        return replace(paths, winners=paths.players), (fact("nested-all", bird=bird, left=0),)
    return paths.next_turn(), (fact("nested", bird=bird, left=EGGS - paths.home),)


GAME = Bird()
