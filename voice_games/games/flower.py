"""Flower: fill a bed with five colours, alone, with gifts, or all together before the bird comes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from voice_games.games.dice import Dice
from voice_games.games.layout import Cell, Layout, Row
from voice_games.games.pictures import Picture
from voice_games.games.protocol import Game, NoSecret, Notes, Public, State, Step, Variant, seated
from voice_games.games.questions import NO, YES, Fact, Facts, Question, fact, roll_question
from voice_games.games.scores import last, lead, nearest_win, score_case

BLOOMS = {"red": "poppy", "yellow": "sunflower", "blue": "bluebell", "orange": "marigold", "white": "daisy"}
FLOWERS = tuple(BLOOMS)
SHARED_BEDS = ("1", "2", "3", "4")
BIRD_STEPS = 23
NOBODY = "nobody"
_PIECES = ("bumblebee", "butterfly", "hedgehog", "caterpillar")
_FEW = 2  # missing colours that are worth naming at every turn


@dataclass(frozen=True, kw_only=True)
class Beds(Public):
    beds: Mapping[str, tuple[str, ...]]
    bird: int = 0
    spare: str | None = None  # a colour that the player may give away

    @property
    def together(self) -> bool:
        return self.variant == "together"

    @property
    def scores(self) -> dict[str, int]:
        return {bed: len(flowers) for bed, flowers in self.beds.items()}

    @property
    def spaces(self) -> int:
        return len(FLOWERS) * len(self.beds) - sum(self.scores.values())

    def lacking(self, colour: str) -> tuple[str, ...]:
        """The beds with a free space of this colour."""
        return tuple(bed for bed in self.beds if colour in FLOWERS and colour not in self.beds[bed])

    def needs(self, player: str) -> tuple[str, ...]:
        return tuple(c for c in FLOWERS if (self.lacking(c) if self.together else c not in self.beds[player]))

    def plant(self, bed: str, colour: str) -> "Beds":
        return replace(self, beds={**self.beds, bed: (*self.beds[bed], colour)}, spare=None)


FlowerState = State[Beds, NoSecret]
FlowerStep = Step[Beds, NoSecret]


class Flower(Game[Beds, NoSecret]):
    name = "flower"
    rank = 3
    variants = (
        Variant("race", _PIECES, minutes=3),
        Variant("sharing", _PIECES, minutes=3),
        Variant("together", _PIECES, together=True, minutes=5),
    )
    public_type, secret_type = Beds, NoSecret

    def start(self, table: Public, pictures: tuple[Picture, ...], dice: Dice) -> FlowerStep:
        owners = SHARED_BEDS if table.variant == "together" else table.players
        return State(Beds(**vars(table), beds=dict.fromkeys(owners, ())), NoSecret()), ()

    def question(self, public: Beds) -> Question:
        if public.spare is not None:
            return _gift_question(public, public.spare)
        needs = public.needs(public.player)
        case = "roll" if len(needs) > _FEW else "roll-together" if public.together else "roll-needs"
        return roll_question(fact(case, player=public.player, needs=needs))

    def apply(self, state: FlowerState, answer: str, dice: Dice) -> FlowerStep:
        beds = state.public
        if beds.spare is not None:
            beds, facts = _give(beds, beds.spare, answer)
        else:
            colour = dice.roll()
            rolled = fact("rolled", player=beds.player, colour=colour)
            beds, facts = _roll_together(beds, colour) if beds.together else _roll_alone(beds, colour)
            facts = (rolled, *facts)
        return State(beds, state.secret), facts

    def seat_latecomer(self, state: FlowerState, piece: str, dice: Dice) -> FlowerStep | None:
        garden = state.public
        if not self.has_room(garden, piece):
            return None
        beds = garden.beds if garden.together else {**garden.beds, piece: ()}
        return State(seated(garden, piece, beds=beds), state.secret), ()

    def choose(self, public: Beds, notes: Notes, dice: Dice) -> str:
        """The companion gives a spare flower to anybody who would not win with it."""
        choices = self.question(public).choices
        if public.spare is None:
            return choices[0]
        safe = [bed for bed in public.lacking(public.spare) if len(public.needs(bed)) > 1]
        if YES in choices:
            return YES if safe else NO
        return dice.pick(safe or [NOBODY])

    def standings(self, public: Beds) -> Facts:
        if public.together:
            return (fact("standings-together", spaces=public.spaces, left=BIRD_STEPS - public.bird),)
        return (lead(public.scores),)

    def position(self, public: Beds, player: str) -> Facts:
        if public.together:
            return self.board(public)
        return (fact("position", player=player, count=public.scores[player], needs=public.needs(player)),)

    def board(self, public: Beds) -> Facts:
        if not public.together:
            return super().board(public)
        free = tuple(colour for colour in FLOWERS for _ in public.lacking(colour))
        return (*((fact("room", free=free),) if free else ()), *self.standings(public))

    def things_in_sight(self, public: Beds) -> tuple[str, ...]:
        return (*BLOOMS.values(), *("bird",) * public.together)

    def look_at_table(self, public: Beds, topic: str, subject: str | None, player: str) -> Facts:
        if colour := next((colour for colour, bloom in BLOOMS.items() if bloom == subject), None):
            return (_whereabouts(public, topic, colour),)
        if public.together:
            if subject == "bird":
                return (fact("look-bird", left=BIRD_STEPS - public.bird),)
            if topic == "who_last":
                return (fact("look-team"),)
            return self.standings(public) if topic == "how_long" else self.board(public)[:1]
        if topic == "who_last":
            return (last(public.scores),)
        if topic == "how_long" and subject is None:
            return (nearest_win(public.scores, len(FLOWERS)),)
        owner = subject if subject in public.players else player
        if topic in ("colour_of", "tried") and public.beds[owner]:
            return (fact("look-bed", player=owner, colours=public.beds[owner]),)
        return self.position(public, owner)

    def board_layout(self, public: Beds) -> Layout:
        def bed(owner: str) -> Row:
            cells = tuple(Cell(c, c, BLOOMS[c] if c in public.beds[owner] else "") for c in FLOWERS)
            return Row(cells) if public.together else Row(cells, player=owner)

        bird = Row((Cell(f"{public.bird}/{BIRD_STEPS}"),), title="bird")
        return (*map(bed, public.beds), *(bird,) * public.together)

    def things_won(self, public: Beds, player: str) -> tuple[str, ...]:
        # The first of the shared beds is the first to get each colour.
        return tuple(BLOOMS[colour] for colour in public.beds[SHARED_BEDS[0] if public.together else player])

    def praise(self, public: Beds, player: str) -> Fact:
        count = sum(public.scores.values()) if public.together else public.scores[player]
        return fact("praise", count=count) if count else fact("praise-none")


def _whereabouts(beds: Beds, topic: str, colour: str) -> Fact:
    owners = tuple(bed for bed in beds.beds if colour in beds.beds[bed])
    if topic == "colour_of":
        return fact("look-bloom", bloom=BLOOMS[colour], colour=colour)
    if not owners:
        return fact("look-unplanted", colour=colour)
    if beds.together:
        return fact("look-planted", colour=colour, count=len(owners))
    return fact("look-owners", colour=colour, players=owners)


def _gift_question(beds: Beds, colour: str) -> Question:
    receivers = beds.lacking(colour)
    winners = tuple(bed for bed in receivers if len(beds.needs(bed)) == 1)
    case = f"gift-{'one' if len(receivers) == 1 else 'many'}{'-wins' if winners else ''}"
    cue = fact(case, player=beds.player, colour=colour, others=receivers, players=winners)
    barred = {bed: fact("barred", player=bed, colour=colour) for bed in beds.beds if bed not in receivers}
    if len(receivers) == 1:
        return Question(cue, (YES, NO), barred=barred, traits={YES: ("give", *receivers), NO: (NOBODY,)})
    return Question(cue, (*receivers, NOBODY), barred=barred, traits={NOBODY: (NO,)})


def _plant_own(beds: Beds, owner: str, colour: str) -> tuple[Beds, Facts]:
    after = beds.plant(owner, colour)
    case = score_case(owner, beds.scores, after.scores, len(FLOWERS))
    planted = fact(
        f"planted-{case}", player=owner, colour=colour, count=after.scores[owner], needs=after.needs(owner)
    )
    return after.next_turn() if after.needs(owner) else replace(after, winners=(owner,)), (planted,)


def _roll_alone(beds: Beds, colour: str) -> tuple[Beds, Facts]:
    if beds.player in beds.lacking(colour):
        return _plant_own(beds, beds.player, colour)
    if beds.variant == "sharing" and beds.lacking(colour):
        return replace(beds, spare=colour), ()
    passed = fact("passed-have" if colour in FLOWERS else "passed-green", player=beds.player, colour=colour)
    return beds.next_turn(), (passed,)


def _give(beds: Beds, colour: str, answer: str) -> tuple[Beds, Facts]:
    if answer in (NO, NOBODY):
        return replace(beds, spare=None).next_turn(), (fact("kept", player=beds.player),)
    receiver = beds.lacking(colour)[0] if answer == YES else answer
    after, facts = _plant_own(beds, receiver, colour)
    return after, (fact("gave", player=beds.player, other=receiver, colour=colour), *facts)


def _roll_together(beds: Beds, colour: str) -> tuple[Beds, Facts]:
    if free := beds.lacking(colour):
        beds = beds.plant(free[0], colour)
        if beds.spaces == 0:
            return replace(beds, winners=beds.players), (fact("grew-all", colour=colour, spaces=0),)
        counted = beds.spaces <= 3 or beds.spaces % 5 == 0
        case = "grew-count" if counted else "grew-last" if len(free) == 1 else "grew"
        return beds.next_turn(), (fact(case, colour=colour, spaces=beds.spaces),)
    beds = replace(beds, bird=beds.bird + 1)
    left = BIRD_STEPS - beds.bird
    if left == 0:
        return replace(beds, winners=()), (fact("bird-arrived", left=left),)
    case = "count" if left <= 3 or left % 5 == 0 else "full" if colour in FLOWERS else "green"
    return beds.next_turn(), (fact(f"bird-{case}", colour=colour, left=left),)


GAME = Flower()
