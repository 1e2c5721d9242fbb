"""Dog: dogs bury things in the garden, and must remember what lies where."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from voice_games.games.dice import WHITE, Dice
from voice_games.games.garden import COLOUR_OF, COVERED, PLACES, describe, draw, places_for, sides
from voice_games.games.layout import Cell, Layout, Row
from voice_games.games.levels import LITTLE
from voice_games.games.pictures import Picture
from voice_games.games.protocol import Game, Notes, Public, State, Step, Variant, level_of, seated
from voice_games.games.questions import PASS, Fact, Facts, Question, Style, fact, roll_question
from voice_games.games.scores import last, lead, nearest_win, score_case

TILES = 24
_PLACES = {"classic": PLACES, "little": PLACES[:5]}  # the first five are one of each colour
_GOALS = {"classic": 4, "little": 3}
_DOGS = ("poodle", "beagle", "husky", "terrier")
_LONGEST_LIST = 4  # a child cannot remember a longer list of places


@dataclass(frozen=True, kw_only=True)
class Garden(Public):
    pictures: tuple[Picture, ...]
    face_up: Mapping[str, str]
    won: Mapping[str, tuple[str, ...]]
    colour: str | None = None  # rolled this turn
    place: str | None = None  # picked this turn
    forgiven: tuple[str, ...] = ()  # who has had their one extra roll
    queue: tuple[str, ...] = ()  # who plays next, when an extra roll has broken the order
    buried: tuple[str, ...] = ()  # public, since each was named as it was buried; in the order of `pictures`

    @property
    def places(self) -> tuple[str, ...]:
        return _PLACES[self.variant]

    @property
    def goal(self) -> int:
        return _GOALS[self.variant]

    @property
    def scores(self) -> dict[str, int]:
        return {player: len(self.won[player]) for player in self.players}

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(picture.name for picture in self.pictures)

    def end_turn(self) -> "Garden":
        done = replace(self, colour=None, place=None)
        if self.queue:
            return replace(done, turn=self.players.index(self.queue[0]), queue=self.queue[1:])
        return done.next_turn()


@dataclass(frozen=True)
class Hidden:
    face_down: Mapping[str, str]
    stack: tuple[str, ...]


DogState = State[Garden, Hidden]
DogStep = Step[Garden, Hidden]


class Dog(Game[Garden, Hidden]):
    name = "dog"
    rank = 1
    variants = (
        Variant("classic", _DOGS, age=4, minutes=7, fewest_pictures=TILES),
        Variant("little", _DOGS, offered=False, age=3, minutes=4, fewest_pictures=8),
    )
    public_type, secret_type = Garden, Hidden
    takes_packs = True
    places = PLACES
    reveals = frozenset(
        {"shown-right", "shown-missed", "shown-told", "shown-laid", "hint", "hint-group", "hint-letter"}
    )
    memorable = retold = frozenset({"shown"})

    def start(self, table: Public, pictures: tuple[Picture, ...], dice: Dice) -> DogStep:
        dealt = dice.shuffled(pictures)[:TILES]
        tiles = tuple(picture.name for picture in dealt)
        places = _PLACES[table.variant]
        garden = Garden(
            **vars(table),
            pictures=tuple(picture for picture in pictures if picture in dealt),  # not in the stack's order
            face_up=dict(zip(places, tiles, strict=False)),
            won=dict.fromkeys(table.players, ()),
        )
        return State(garden, Hidden({}, tiles[len(places) :])), ()

    def question(self, public: Garden) -> Question:
        player, place = public.player, public.place
        if public.colour is None:
            return roll_question(fact("roll", player=player))
        if place is None:
            return _place_question(public, public.colour)
        if picture := public.face_up.get(place):
            cue = fact("name", player=player, place=place, picture=picture)
            return Question(cue, (picture,), Style.ECHO, practised=picture)
        cue = fact("guess", player=player, place=place)
        return Question(cue, public.names, Style.GUESS, reveals=True, likely=public.buried)

    def apply(self, state: DogState, answer: str, dice: Dice) -> DogStep:
        state, facts = self._move(state, answer, dice)
        # Worked out afresh at each move, since an older save does not hold it.
        buried = tuple(name for name in state.public.names if name in state.secret.face_down.values())
        return State(replace(state.public, buried=buried), state.secret), facts

    def _move(self, state: DogState, answer: str, dice: Dice) -> DogStep:
        garden, hidden = state.public, state.secret
        if garden.colour is None:
            colour = dice.roll()
            rolled = fact("rolled", player=garden.player, colour=colour)
            return State(replace(garden, colour=colour), hidden), (rolled,)
        if garden.place is None:
            seen = _shown("picked", answer, garden.face_up[answer]) if answer in garden.face_up else None
            return State(replace(garden, place=answer), hidden), (seen,) if seen else ()
        if garden.place in garden.face_up:
            return _bury(state, garden.place)
        return _dig(state, garden.place, answer, dice)

    def skip(self, state: DogState, dice: Dice) -> DogStep:
        return State(state.public.end_turn(), state.secret), ()

    def amends(self, state: DogState, player: str, facts: Facts) -> DogStep | None:
        garden = state.public
        if player in garden.forgiven or not any(told.key in ("shown-missed", "shown-told") for told in facts):
            return None
        garden = replace(garden, forgiven=(*garden.forgiven, player))
        if garden.colour is None:
            garden = replace(garden, turn=garden.players.index(player), queue=(garden.player, *garden.queue))
        else:  # somebody has rolled since, and finishes their turn first
            garden = replace(garden, queue=(player, *(garden.queue or (garden.next_turn().player,))))
        return State(garden, state.secret), (fact("forgiven", player=player),)

    def hint(self, state: DogState) -> Fact | None:
        name = state.secret.face_down.get(state.public.place or "")
        if name is None:
            return None
        picture = state.public.pictures[state.public.names.index(name)]
        if picture.clues:
            return fact("hint", clue=picture.clues[0])
        if picture.groups:
            return fact("hint-group", group=picture.groups[0])
        return fact("hint-letter", letter=name[0].upper())

    def help_for_little(self, state: DogState) -> Facts:
        hint = self.hint(state) if level_of(state.public) == LITTLE else None
        return (hint,) if hint else ()

    def seat_latecomer(self, state: DogState, piece: str, dice: Dice) -> DogStep | None:
        garden = state.public
        if not self.has_room(garden, piece):
            return None
        return State(seated(garden, piece, won={**garden.won, piece: ()}), state.secret), ()

    def choose(self, public: Garden, notes: Notes, dice: Dice) -> str:
        choices = self.question(public).choices
        known = {place: str(note.about["picture"]) for place, note in notes.items()}
        if public.place is None:
            sure = [place for place in choices if place in known and place not in public.face_up]
            return dice.pick(sure or [place for place in choices if place in public.face_up] or choices)
        if public.place in known:
            return known[public.place]
        taken = set(sum(public.won.values(), ())) - set(public.buried)  # a small garden uses them again
        elsewhere = {*public.face_up.values(), *known.values(), *taken}
        return dice.pick([name for name in choices if name not in elsewhere] or choices)

    def pictures(self, public: Garden) -> tuple[Picture, ...]:
        return public.pictures

    def standings(self, public: Garden) -> Facts:
        return (lead(public.scores),)

    def position(self, public: Garden, player: str) -> Facts:
        won = public.won[player]
        case = "position" if won else "position-none"
        return (fact(case, player=player, won=won, left=public.goal - len(won)),)

    def showing(self, public: Garden) -> Facts:
        seen = tuple(
            _shown("asked", place, public.face_up[place]) for place in PLACES if place in public.face_up
        )
        return seen or (fact("covered-all"),)

    def board(self, public: Garden) -> Facts:
        covered = (_covered(public),) if 0 < len(public.face_up) < len(public.places) else ()
        return (*self.showing(public), *covered, *super().board(public))

    def under(self, public: Garden, place: str) -> Facts:
        if place not in public.places:
            return (fact("absent", place=place),)
        return (_shown("asked", place, public.face_up[place]) if place in public.face_up else fact("secret"),)

    def things_in_sight(self, public: Garden) -> tuple[str, ...]:
        return tuple(dict.fromkeys((*PLACES, *public.names)))

    def look_at_table(self, public: Garden, topic: str, subject: str | None, player: str) -> Facts:
        if topic == "how_long":
            return (nearest_win(public.scores, public.goal),)
        if topic == "who_last":
            return (last(public.scores),)
        if topic == "tried":
            return (_covered(public),)
        if subject in public.places:
            return (describe(topic, subject, public.places),)
        if subject in PLACES:
            return self.under(public, subject)
        if subject in public.names:
            return (_whereabouts(public, subject),)
        if topic == "colour_of" and subject is None and public.colour:
            return (fact("look-die", colour=public.colour),)
        return self.position(public, subject if subject in public.players else player)

    def board_layout(self, public: Garden) -> Layout:
        def cell(place: str) -> Cell:
            digger = (public.player,) if place == public.place else ()
            return Cell(place, COLOUR_OF[place], public.face_up.get(place, COVERED), digger)

        won = (Row(tuple(map(Cell, public.won[player])), player=player) for player in public.players)
        return (*draw(public.places, cell), *won)

    def things_won(self, public: Garden, player: str) -> tuple[str, ...]:
        return public.won[player]

    def praise(self, public: Garden, player: str) -> Fact:
        return fact("praise", count=len(public.won[player])) if public.won[player] else fact("praise-none")


def _shown(case: str, place: str, picture: str) -> Fact:
    return fact(f"shown-{case}", place=place, picture=picture)


def _covered(garden: Garden) -> Fact:
    places = tuple(place for place in garden.places if place not in garden.face_up)
    if not garden.face_up:
        return fact("covered-all")
    return fact("covered", places=places) if places else fact("covered-none")


def _whereabouts(garden: Garden, picture: str) -> Fact:
    if place := next((place for place, seen in garden.face_up.items() if seen == picture), None):
        return _shown("asked", place, picture)
    finder = next((player for player, won in garden.won.items() if picture in won), None)
    if finder and picture not in garden.buried:
        return fact("look-won", player=finder, picture=picture)
    return fact("look-hidden", picture=picture)


def _place_question(garden: Garden, colour: str) -> Question:
    places = tuple(place for place in places_for(colour) if place in garden.places)
    showing = tuple(place for place in places if place in garden.face_up)
    buried = tuple(place for place in places if place not in garden.face_up)
    if not buried or not showing:
        case = "buried" if buried else "showing"
    elif colour == WHITE:
        case = "mixed" if len(buried) <= _LONGEST_LIST else "mostly"
    else:  # told in the order of the choices, so that "the first one" means one thing
        case = "mixed" if places[0] in showing else "swapped"
    cue = fact(
        f"place-{'pair' if colour != WHITE else 'any' if garden.places == PLACES else 'few'}-{case}",
        player=garden.player,
        colour=colour,
        showing=showing,
        buried=buried,
    )
    alone = {
        group[0]: (trait,) for trait, group in (("showing", showing), ("buried", buried)) if len(group) == 1
    }
    traits = {place: (*alone.get(place, ()), *sides(places).get(place, ())) for place in places}
    barred = {
        place: fact("barred", place=place, its=COLOUR_OF[place], colour=colour)
        if place in garden.places
        else fact("absent", place=place)
        for place in PLACES
        if place not in places
    }
    return Question(cue, places, barred=barred, traits=traits, follow_ups=garden.names if buried else ())


def _bury(state: DogState, place: str) -> DogStep:
    garden, hidden = state.public, state.secret
    face_up = dict(garden.face_up)
    hidden = replace(hidden, face_down={**hidden.face_down, place: face_up.pop(place)})
    buried = fact("buried", player=garden.player, place=place)
    return State(replace(garden, face_up=face_up).end_turn(), hidden), (buried,)


def _dig(state: DogState, place: str, guess: str, dice: Dice) -> DogStep:
    garden, player = state.public, state.public.player
    face_down = dict(state.secret.face_down)
    picture = face_down.pop(place)
    if guess != picture:
        told = _shown("told" if guess == PASS else "missed", place, picture)
        return State(garden.end_turn(), state.secret), (told,)

    after = replace(garden, won={**garden.won, player: (*garden.won[player], picture)})
    case = score_case(player, garden.scores, after.scores, garden.goal)
    facts = [
        _shown("right", place, picture),
        fact(f"collected-{case}", player=player, picture=picture, count=after.scores[player]),
    ]
    in_play = {*garden.face_up.values(), *face_down.values()}
    laid, *stack = state.secret.stack or dice.shuffled(name for name in garden.names if name not in in_play)
    after = replace(after, face_up={**garden.face_up, place: laid}).end_turn()
    if after.scores[player] == garden.goal:
        after = replace(after, winners=(player,))
    else:
        facts.append(_shown("laid", place, laid))
    return State(after, Hidden(face_down, tuple(stack))), tuple(facts)


GAME = Dog()
