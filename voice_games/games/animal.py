"""Animal: the players question the host's secret animal, or the host guesses theirs."""

from dataclasses import dataclass, replace

from voice_games.games.animal_facts import REPLIES, SOMETIMES, UNANSWERABLE, Trait, zoo
from voice_games.games.animal_odds import Known, best_questions, odds
from voice_games.games.dice import Dice
from voice_games.games.levels import LITTLE
from voice_games.games.pictures import Picture
from voice_games.games.protocol import Game, Notes, Public, State, Step, Variant, seated
from voice_games.games.questions import NO, PASS, YES, Fact, Facts, Question, Style, fact

ANIMALS = 3  # in a game
SUM_UP_EVERY, CLUES_AFTER, MOST_QUESTIONS = 4, 8, 15
_SHORT_SUMMARY, _LONG_SUMMARY = 4, 7  # traits
_PIECES = ("explorer", "detective", "ranger", "diver", "pilot", "captain")
# The keys of [requests] in animals.toml.
_READY, _CLUE, _GIVE_UP, _ANY = "ready", "give us a clue", "we give up", "you choose"
_SUM_UP, _PEEK = "what do we know", "what is it"
_UNSURE = "not sure"


@dataclass(frozen=True, kw_only=True)
class Safari(Public):
    lottery: int  # varies the host's questions; it is a draw of its own, and tells nothing of the animal
    animals: tuple[str, ...] = ()  # those that are finished with; empty for one that the host never learnt
    known: Known = ()  # of the present animal
    asked: int = 0
    clues: int = 0
    ready: bool = False  # the player has thought of one

    def learn(self, trait: Trait, reply: str) -> "Safari":
        others = (pair for pair in self.known if pair[0] != trait.question)
        return replace(self, known=(*others, (trait.question, reply)))

    def best_questions(self) -> tuple[Trait, ...]:
        return best_questions(self.known, self.variant == "think", self.lottery + len(self.animals))

    def afresh(self) -> "Safari":
        return replace(self, known=(), asked=0, clues=0, ready=False)


@dataclass(frozen=True)
class Hidden:
    animal: str = ""  # none when a player thinks of it


AnimalState = State[Safari, Hidden]
AnimalStep = Step[Safari, Hidden]


class Animal(Game[Safari, Hidden]):
    name = "animal"
    rank = 6
    variants = (
        Variant("guess", _PIECES, together=True, age=3, minutes=5),
        Variant("think", _PIECES, together=True, age=3, minutes=4),
    )
    public_type, secret_type = Safari, Hidden
    has_die = asks_who_starts = False
    reveals = frozenset(
        {f"answered-{case}" for case in (*REPLIES, "open")}
        | {"missed", "missed-because", "missed-near", "found-guessed", "found-given"}
        | {"hint-trait", "hint-riddle", "hint-letter"}
    )

    def start(self, table: Public, pictures: tuple[Picture, ...], dice: Dice) -> AnimalStep:
        safari = Safari(**vars(table), lottery=Dice(dice.seed, stream="lottery").below(10**6))
        return State(safari, _next_animal(safari, dice)), ()

    def question(self, public: Safari) -> Question:
        return _invitation(public) if public.variant == "guess" else _host_question(public)

    def apply(self, state: AnimalState, answer: str, dice: Dice) -> AnimalStep:
        if state.public.variant == "guess":
            return _answer(state, answer, dice)
        if answer == _ANY:  # the companion has no animal in mind
            return self.skip(state, dice)
        return _weigh(state, answer, dice)

    def skip(self, state: AnimalState, dice: Dice) -> AnimalStep:
        safari = state.public.afresh() if state.public.variant == "think" else state.public
        return State(safari.next_turn(), state.secret), ()

    def choose(self, public: Safari, notes: Notes, dice: Dice) -> str:
        return self.question(public).choices[0] if public.variant == "guess" else _ANY

    def amends(self, state: AnimalState, player: str, facts: Facts) -> AnimalStep | None:
        """The answer cannot be unheard, but the player can have their turn back."""
        if any(told.kind == "found" for told in facts):
            return None
        safari = replace(state.public, turn=state.public.players.index(player))
        return State(safari, state.secret), (fact("forgiven"),)

    def seat_latecomer(self, state: AnimalState, piece: str, dice: Dice) -> AnimalStep | None:
        if not self.has_room(state.public, piece):
            return None
        return State(seated(state.public, piece), state.secret), ()

    def pictures(self, public: Safari) -> tuple[Picture, ...]:
        return zoo().pictures

    def standings(self, public: Safari) -> Facts:
        return (fact("standings-team", left=ANIMALS - len(public.animals)),)

    def position(self, public: Safari, player: str) -> Facts:
        return (_summary(public, _SHORT_SUMMARY),)

    def showing(self, public: Safari) -> Facts:
        return (_summary(public, _LONG_SUMMARY),)

    def board(self, public: Safari) -> Facts:
        return (*self.standings(public), _summary(public, len(public.known)))

    def look_at_table(self, public: Safari, topic: str, subject: str | None, player: str) -> Facts:
        return self.standings(public) if topic in ("how_long", "who_last") else self.position(public, player)

    def things_won(self, public: Safari, player: str) -> tuple[str, ...]:
        return tuple(filter(None, public.animals))

    def praise(self, public: Safari, player: str) -> Fact:
        return fact("praise")


def _spoken(question: str) -> str:
    return f"{question[0].upper()}{question[1:]}?"


def _summary(safari: Safari, most: int) -> Fact:
    """The latest of what is known. A yes is easier to picture than a no, so it is kept longer."""
    known = [(zoo().traits[question], reply) for question, reply in safari.known if reply in REPLIES]
    known.sort(key=lambda pair: (pair[0].animal is None, pair[1] != NO))
    kept = sorted(known[-most:], key=lambda pair: REPLIES.index(pair[1]))
    told = tuple(trait.told(reply) for trait, reply in kept)
    return fact("summary", known=told) if told else fact("summary-none")


def _clash(safari: Safari, animal: str) -> str | None:
    """Something that is plainly true of this animal, and goes against the latest answer that it can."""
    for question, reply in reversed(safari.known if animal in zoo().animals else ()):
        trait = zoo().traits[question]
        if {reply, trait.of(animal)} == {YES, NO} and not trait.animal and animal not in trait.arguable:
            return trait.told(trait.of(animal))
    return None


def _finish(safari: Safari, animal: str, dice: Dice, *facts: Fact) -> AnimalStep:
    heard = (*(each for each in safari.riddles_heard if each != animal), *filter(None, [animal]))
    safari = replace(safari.afresh(), animals=(*safari.animals, animal), riddles_heard=heard).next_turn()
    if len(safari.animals) == ANIMALS:
        return State(replace(safari, winners=safari.players), Hidden()), facts
    more = fact(f"next-{safari.variant}-{'last' if len(safari.animals) == ANIMALS - 1 else 'more'}")
    return State(safari, _next_animal(safari, dice)), (*facts, more)


# The host thinks of one


def _next_animal(safari: Safari, dice: Dice) -> Hidden:
    """One that this family has not had, or else one of those that it had longest ago."""
    if safari.variant == "think":
        return Hidden()
    pool = zoo().best_known if LITTLE in safari.help_levels.values() else zoo().animals
    had = [animal for animal in safari.riddles_heard if animal in pool]
    return Hidden(dice.pick([animal for animal in pool if animal not in had] or had[: len(pool) // 4]))


def _invitation(safari: Safari) -> Question:
    offers = tuple(trait.question for trait in safari.best_questions()[:2])
    case = "question-more" if safari.known else "question"
    return Question(
        fact(case, player=safari.player, first=offers[0], second=offers[1]),
        offers,
        opens_turn=True,
        barred={
            UNANSWERABLE: fact("unanswerable"),
            _PEEK: fact("kept-secret"),
            _SUM_UP: _summary(safari, _LONG_SUMMARY),
        },
        traits={offers[0]: ("first question",), offers[1]: ("second question",)},
        unlisted=zoo().animals,
        default=_UNSURE,
        phrasing=zoo().phrasings["question"],
    )


def _answer(state: AnimalState, answer: str, dice: Dice) -> AnimalStep:
    safari, animal = state.public, state.secret.animal
    if answer == _UNSURE:  # the question is put again, with its two offers
        return state, ()
    if answer == _GIVE_UP:
        return _finish(safari, animal, dice, fact("found-given", animal=animal))
    if answer == _CLUE:
        return _with_clue(state, dice)
    question = safari.best_questions()[0].question if answer == _ANY else answer
    trait = _trait_for(question, animal)
    if trait.animal == animal:
        return _finish(safari, animal, dice, fact("found-guessed", animal=animal, player=safari.player))
    facts: Facts = (
        _missed(safari, trait.animal, animal) if trait.animal else _answered(question, trait, animal),
    )
    safari = replace(safari.learn(trait, trait.of(animal)), asked=safari.asked + 1)
    if safari.asked % SUM_UP_EVERY == 0:
        facts += (_summary(safari, _SHORT_SUMMARY),)
    if safari.asked < CLUES_AFTER:
        return State(safari.next_turn(), state.secret), facts
    return _with_clue(State(safari, state.secret), dice, facts)


def _trait_for(question: str, animal: str) -> Trait:
    """For a question such as "what colour is it?", the trait that answers it best."""
    if question not in zoo().open:
        return zoo().guesses.get(question) or zoo().traits[question]
    traits = (zoo().traits[each] for each in zoo().open[question])
    return min(traits, key=lambda trait: (YES, SOMETIMES, NO).index(trait.of(animal)))


def _answered(question: str, trait: Trait, animal: str) -> Fact:
    reply = trait.of(animal)
    case = reply if question == trait.question else "open"
    yes = None if reply == SOMETIMES else reply == YES
    return fact(f"answered-{case}", text=_spoken(question), yes=yes, known=trait.told(reply))


def _missed(safari: Safari, guess: str, animal: str) -> Fact:
    if guess in zoo().near[animal]:
        return fact("missed-near", animal=guess)
    reason = _clash(safari, guess)
    return fact("missed-because", animal=guess, reason=reason) if reason else fact("missed", animal=guess)


def _with_clue(state: AnimalState, dice: Dice, answered: Facts = ()) -> AnimalStep:
    """Each clue is plainer than the last, and after them all the animal is given away."""
    safari, animal = state.public, state.secret.animal
    true = [trait for trait in safari.best_questions() if trait.of(animal) == YES and not trait.animal]
    if safari.clues < 2 and true:
        trait = min(true, key=lambda each: len(each.yes)) if safari.clues else true[0]
        safari, clue = safari.learn(trait, YES), fact("hint-trait", known=trait.told(YES))
    elif safari.clues < 3:
        clue = fact("hint-riddle", clue=zoo().pictures[zoo().animals.index(animal)].clues[0])
        safari = replace(safari, clues=2)
    elif safari.clues == 3:
        clue = fact("hint-letter", letter=animal[0].upper())
    else:
        return _finish(safari, animal, dice, *answered, fact("found-given", animal=animal))
    safari = replace(safari, clues=safari.clues + 1)
    return State(safari.next_turn() if answered else safari, state.secret), (*answered, clue)


# A player thinks of one


def _next_trait(safari: Safari) -> Trait:
    """The last question is always a guess."""
    if safari.asked == MOST_QUESTIONS - 1:
        return zoo().guesses[next(iter(odds(safari.known, by_child=True, last_try=True)))]
    return safari.best_questions()[0]


def _host_question(safari: Safari) -> Question:
    player, phrasings = safari.player, zoo().phrasings
    if not safari.ready:
        cue, barred = fact("ready", player=player), dict.fromkeys(zoo().animals, fact("hush"))
        barred |= {NO: fact("ideas")}
        return Question(
            cue,
            (_READY,),
            Style.ROLL,
            opens_turn=True,
            barred=barred,
            unlisted=(NO,),
            phrasing=phrasings["ready"],
        )
    if safari.asked == MOST_QUESTIONS:
        likely = tuple(odds(safari.known, by_child=True))[:3]
        others = tuple(animal for animal in zoo().guesses if animal not in likely)
        return Question(fact("what", player=player), likely, Style.RIDDLE, unlisted=others)
    trait = _next_trait(safari)
    if trait.animal:
        cue = fact("animal", player=player, animal=trait.animal)
    else:
        cue = fact("trait", player=player, text=_spoken(trait.question), question=trait.question)
    return Question(cue, (YES, NO), unlisted=(SOMETIMES,), default=_UNSURE, phrasing=phrasings["trait"])


def _weigh(state: AnimalState, answer: str, dice: Dice) -> AnimalStep:
    safari = state.public
    if not safari.ready:
        return State(replace(safari, ready=True), state.secret), (fact("begun"),)
    if safari.asked == MOST_QUESTIONS:
        if answer == PASS:
            return _finish(safari, "", dice, fact("told-new"))
        reason = _clash(safari, answer)
        told = fact("told-because", animal=answer, reason=reason) if reason else fact("told", animal=answer)
        return _finish(safari, answer, dice, told)
    trait = _next_trait(safari)
    if trait.animal and answer == YES:
        return _finish(safari, trait.animal, dice, fact("found-mine", animal=trait.animal))
    safari = replace(safari.learn(trait, answer), asked=safari.asked + 1)
    if safari.asked == MOST_QUESTIONS:
        return State(safari, state.secret), (fact("stumped", player=safari.player),)
    case = "guess" if trait.animal else "sure" if _next_trait(safari).animal else "on"
    return State(safari, state.secret), (fact(f"thinking-{case}"),)


GAME = Animal()
