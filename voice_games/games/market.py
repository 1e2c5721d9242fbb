"""Market: each player says the list so far, and adds one thing to it."""

from dataclasses import dataclass, replace

from voice_games.games.dice import Dice
from voice_games.games.layout import Cell, Layout, Row
from voice_games.games.levels import LITTLE
from voice_games.games.pictures import Picture
from voice_games.games.protocol import Game, NoSecret, Notes, Public, State, Step, Variant, level_of, seated
from voice_games.games.questions import PASS, UNHEARD, Fact, Facts, Question, Recital, Style, Value, fact

FULL, SLIPS = 12, 3
LITTLE_THINGS = 3  # the last ones, which are all that a little player says
_OFFERED = 3  # among which the next thing is found by yes and no
_SUGGESTED = 4  # of which two are read out
_HELP = "?help"  # the companion's answer, in place of the last thing
_FORGETS_AT = (3, 7, 11)  # things; a lone child's companion has the lists of odd length
_IN_ORDER = (("first",), ("second", "last", "other"))


@dataclass(frozen=True, kw_only=True)
class Basket(Public):
    stall: tuple[Picture, ...]  # all that can be bought, in the order in which it is suggested
    record: int  # the family's longest list before this game
    things: tuple[str, ...] = ()
    buyers: tuple[str, ...] = ()
    slips: int = 0
    checks: int = 0  # lists said since the stall sold out
    # The turn so far.
    said: int = 0
    stuck: bool = False  # a clue has been given, or two things to buy
    helper: str | None = None  # who is helping the companion

    @property
    def unsold(self) -> tuple[str, ...]:
        return tuple(picture.name for picture in self.stall if picture.name not in self.things)

    @property
    def done(self) -> int:
        """How many things need not be said any more in this turn."""
        return max(self.said, len(self.things) - LITTLE_THINGS if level_of(self) == LITTLE else 0)

    def next_turn(self) -> "Basket":
        return replace(super().next_turn(), said=0, stuck=False, helper=None)


BasketState = State[Basket, NoSecret]
BasketStep = Step[Basket, NoSecret]


class Market(Game[Basket, NoSecret]):
    name = "market"
    rank = 7
    _PIECES = ("baker", "farmer", "sailor", "painter", "doctor", "juggler")
    variants = (Variant("together", _PIECES, together=True, needs_two=True, age=3, minutes=5),)
    public_type, secret_type = Basket, NoSecret
    has_die = asks_who_starts = False
    takes_packs = takes_every_pack = True
    places = ("basket",)

    def start(self, table: Public, pictures: tuple[Picture, ...], dice: Dice) -> BasketStep:
        # Only the first clue is ever given, and the whole stall goes into every save.
        stall = tuple(
            Picture(each.name, each.other_names, each.clues[:1]) for each in dice.shuffled(pictures)
        )
        basket = Basket(**vars(table), stall=stall, record=table.longest_list)
        return State(basket, NoSecret()), (fact("longest", count=basket.record),) if basket.record else ()

    def question(self, public: Basket) -> Question:
        asked = _list_question(public) if public.done < len(public.things) else _item_question(public)
        return replace(
            asked,
            opens_turn=not (public.said or public.stuck),
            default=None if public.stuck else PASS,
            recital=Recital(public.things, public.done),
        )

    def apply(self, state: BasketState, answer: str, dice: Dice) -> BasketStep:
        basket = state.public
        basket, facts = (_recite if basket.done < len(basket.things) else _buy)(basket, answer)
        if basket.slips == SLIPS or len(basket.things) == FULL or basket.checks == len(basket.players):
            basket, facts = replace(basket, winners=basket.players), facts + _way_home(basket)
        return State(basket, state.secret), facts

    def choose(self, public: Basket, notes: Notes, dice: Dice) -> str:
        left = public.things[public.done :]
        if not left:
            return dice.pick(public.unsold)
        forgets = len(public.things) in _FORGETS_AT and len(public.players) > 1 and not public.helper
        return ",".join((*left[:-1], _HELP) if forgets else left)

    def skip(self, state: BasketState, dice: Dice) -> BasketStep:
        return State(state.public.next_turn(), state.secret), ()

    def seat_latecomer(self, state: BasketState, piece: str, dice: Dice) -> BasketStep | None:
        if not self.has_room(state.public, piece):
            return None
        return State(seated(state.public, piece), state.secret), self.reminder(state.public)

    def pictures(self, public: Basket) -> tuple[Picture, ...]:
        return public.stall

    def reminder(self, public: Basket) -> Facts:
        return self.board(public) if public.things else ()

    def board(self, public: Basket) -> Facts:
        return (fact("basket", items=public.things) if public.things else fact("basket-empty"),)

    def under(self, public: Basket, place: str) -> Facts:
        return self.board(public)

    def standings(self, public: Basket) -> Facts:
        left = min(FULL, len(public.stall)) - len(public.things)
        return (fact("standings", count=len(public.things), left=left),)

    def position(self, public: Basket, player: str) -> Facts:
        return self.standings(public)

    def look_at_table(self, public: Basket, topic: str, subject: str | None, player: str) -> Facts:
        if topic == "ahead" and public.done < len(public.things):
            return (fact("look-next"),)
        return (fact("look-team"),) if topic == "who_last" else self.standings(public)

    def board_layout(self, public: Basket) -> Layout:
        """A thing shows only once it has been said in this turn, or a child who reads need not remember."""
        said = (
            Cell(str(at + 1), "green", thing) if at < public.done else Cell(str(at + 1), "yellow", "?")
            for at, thing in enumerate(public.things)
        )
        room = range(len(public.things), min(FULL, len(public.stall)))
        slips = (Cell(str(at + 1), "orange" if at < public.slips else "") for at in range(SLIPS))
        return Row((*said, *(Cell(str(at + 1)) for at in room)), "basket"), Row(tuple(slips), "slips")

    def things_won(self, public: Basket, player: str) -> tuple[str, ...]:
        return tuple(
            thing for thing, buyer in zip(public.things, public.buyers, strict=True) if buyer == player
        )

    def praise(self, public: Basket, player: str) -> Fact:
        return fact("praise")


def _list_question(basket: Basket) -> Question:
    things, done = basket.things, basket.done
    thing, chance = things[done], Dice(len(things), stream=things[done])
    # What has been said in this turn is no decoy, since a player may always start again from the top.
    decoys = (*chance.shuffled(things[done + 1 :])[:1], *chance.shuffled(basket.unsold[: 2 * FULL]))
    choices = chance.shuffled((thing, *decoys[: _OFFERED - 1]))
    clues = next(picture.clues for picture in basket.stall if picture.name == thing)
    about: dict[str, Value] = {"player": basket.helper or basket.player, "items": things}
    if basket.stuck:
        cue = (
            fact("list-clue", **about, clue=clues[0]) if clues else fact("list-among", **about, among=choices)
        )
    elif done:
        case = "help" if basket.helper else "next" if basket.said else "little"
        cue = fact(f"list-{case}", **about, after=things[done - 1])
    else:
        cue = fact("list" if basket.unsold else "list-check", **about)
    others = tuple(picture.name for picture in basket.stall if picture.name not in choices)
    return Question(cue, choices, Style.LIST, unlisted=others)


def _item_question(basket: Basket) -> Question:
    unsold = basket.unsold
    start = 2 * len(basket.things) % len(unsold)  # so that what was turned down does not come straight back
    choices = (unsold[start:] + unsold[:start])[:_SUGGESTED]
    case = "item-stall" if basket.from_pack else "item" if basket.things else "item-first"
    case = "item-last" if len(unsold) == 1 else "item-offer" if basket.stuck else case
    read_out = choices[:2] if case in ("item-stall", "item-offer") else ()
    return Question(
        fact(case, player=basket.player, among=choices[:2]),
        choices,
        Style.LIST,
        reveals=True,  # it is said back first, since a misheard thing would stay on the list
        barred={thing: fact("bought", picture=thing) for thing in basket.things},
        traits=dict(zip(read_out, _IN_ORDER, strict=False)),
        unlisted=tuple(thing for thing in unsold if thing not in choices),
    )


def _recite(basket: Basket, answer: str) -> tuple[Basket, Facts]:
    """The answer holds some things in order, and may end with one that is not the next."""
    things, player = basket.things, basket.player
    facts: Facts = ()
    for word in answer.split(",") if answer not in things else (answer,):
        if word == things[basket.done]:
            facts += (fact("clued"),) * basket.stuck
            basket = replace(basket, said=basket.done + 1, stuck=False)
        elif word == UNHEARD:
            facts += (fact("unheard"),)
        elif word == _HELP:
            basket = replace(basket, helper=basket.next_turn().player)
            facts += (fact("forgot", player=player, items=things[: basket.done]),)
        elif word in things[: basket.done]:
            continue
        elif not basket.stuck:
            case = "astray-later" if word in things else "astray-new"
            facts += (fact(case, picture=word),) * (word != PASS)
            basket = replace(basket, stuck=True)
        else:
            slips = basket.slips + 1
            case = "slipped-last" if slips == SLIPS else "slipped"
            facts += (fact(case, player=player, picture=things[basket.done], count=slips),)
            basket = replace(basket, said=basket.done + 1, stuck=False, slips=slips)
        if basket.done == len(things):
            return _finish_list(basket, facts)
    return basket, facts


def _finish_list(basket: Basket, facts: Facts) -> tuple[Basket, Facts]:
    if basket.slips == SLIPS:
        return basket, facts
    items = basket.things[replace(basket, said=0).done :]
    case = "recalled-helped" if basket.helper else "recalled-clued" if facts else "recalled"
    facts = tuple(told for told in facts if told.key != "clued")
    facts += (fact(case, player=basket.player, count=len(items), items=items),)
    if basket.unsold:
        return replace(basket, helper=None), facts
    return replace(basket.next_turn(), checks=basket.checks + 1), facts


def _buy(basket: Basket, thing: str) -> tuple[Basket, Facts]:
    offered = _item_question(basket).choices
    if thing == PASS and not basket.stuck and len(offered) > 1:
        return replace(basket, stuck=True), ()
    thing = offered[0] if thing == PASS else thing
    things = (*basket.things, thing)
    facts: Facts = (
        fact("added", player=basket.player, picture=thing),
        fact(f"enjoyed-{thing.replace(' ', '_')}"),
    )
    longest = max(basket.longest_list, len(things))
    basket = replace(basket, things=things, buyers=(*basket.buyers, basket.player), longest_list=longest)
    # A short word list ends with one more round, or its last words would hardly be said.
    facts += (fact("sold-out"),) * (not basket.unsold and len(things) < FULL)
    return basket.next_turn(), facts


def _way_home(basket: Basket) -> Facts:
    things = basket.things
    pairs = (fact(f"homeward-{at // 2 + 1}", things=things[at : at + 2]) for at in range(0, len(things), 2))
    case = "total-record" if len(things) > basket.record > 0 else "total"
    opening = fact("homeward-full" if len(things) == FULL else "homeward-start")
    return opening, *pairs, fact("homeward-end"), fact(case, count=len(things))


GAME = Market()
