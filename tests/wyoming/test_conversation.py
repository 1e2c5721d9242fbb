"""What is said to whom, and when the microphone stays open."""

import pytest

from voice_games.host.host import Host
from voice_games.wyoming.speakers import MOST_OPEN

DOG, BIRD = "Let's play the dog game.", "Let's play the bird game."


def talk(games, *texts, device="kitchen", conversation="first"):
    return [games.reply(text, device, conversation) for text in texts][-1]


def saves(home):
    return list(home.glob("saves/**/*.json"))


FIRST_WORDS = [
    "",
    "Hello.",
    "Role.",
    "Yes.",
    "No.",
    "Stop.",
    "Goodbye.",
    "Turn on the lights.",
    "[music]",
    "\0",
]


@pytest.mark.parametrize("before", [(), (DOG,), (DOG, "Pause."), (DOG, "Stop."), (DOG, "Goodbye.")])
def test_no_first_words_meet_silence(speakers, clock, before):
    games = speakers()
    for number, text in enumerate(FIRST_WORDS):
        if before:
            talk(games, *before, device=str(number))
        clock.now += 1000
        reply, listens = talk(games, text, device=str(number), conversation="later")
        assert reply and listens == (text not in ("Stop.", "Goodbye.")), text


def test_a_request_is_taken_at_once_but_a_yes_answers_no_unheard_question(speakers):
    assert "Say roll" in talk(speakers(), "Play the dog game.")[0]
    assert talk(speakers(), "Yes.")[0].endswith("?")
    assert "Mia's turn" in talk(speakers(), "Hello.", "Yes.")[0]


@pytest.mark.parametrize("seconds", [20, 600, 86_400])
def test_after_a_silence_lets_play_asks_the_same_question_and_makes_no_move(speakers, clock, home, seconds):
    games = speakers()
    talk(games, DOG)
    saved = saves(home)
    clock.now += seconds
    reply, listens = talk(games, "Let's play.", conversation="later")
    assert "Mia" in reply and "roll" in reply and listens and saves(home) == saved


def test_talk_that_is_not_for_the_host_cannot_hold_the_microphone_open(speakers):
    games = speakers()
    talk(games, DOG)
    news = "And the minister said that prices would rise again in the spring."
    assert [talk(games, news)[1] for _ in range(5)] == [True, True, True, True, False]


def test_each_speaker_finds_its_own_game_after_a_restart_and_the_terminal_sees_neither(speakers, home):
    games, odd = speakers(), "../../\0\ud800/CON"
    talk(games, DOG)
    talk(games, BIRD, "You choose.", device=odd)
    games = speakers()
    assert "carry on with the dog game" in talk(games, "Let's play.")[0]
    assert "carry on with the bird game" in talk(games, "Let's play.", device=odd)[0]
    assert "carry on" not in talk(games, "Let's play.", device="hall")[0]
    assert {path.parent.parent for path in home.rglob("*-*.json")} == {home / "saves/speakers"}


def test_a_chat_with_no_device_carries_on_under_its_next_id(speakers, clock, home):
    games = speakers()
    talk(games, DOG, device="")
    clock.now += 301
    assert "Mia's turn" in talk(games, "Let's play.", "Yes.", device="", conversation="later")[0]
    talk(games, "Roll.", device="", conversation="later")
    assert len({path.stem.partition("-")[2] for path in saves(home)}) == 1


def test_forget_us_reaches_every_speaker(speakers, home):
    games = speakers(players=None)
    talk(games, DOG, "Mia and Zephyr.", "Mia.", device="hall")
    talk(games, DOG, "Yes.", "Mia.", "Stop.", device="bedroom")
    assert len({path.parent for path in saves(home)}) == 2
    assert talk(games, "Forget us.", "Yes.") == ("Okay. I've forgotten everybody. Goodbye!", False)
    reply, listens = talk(games, "Roll.", device="hall")
    assert "forget everybody" in reply and not listens
    assert "Who's playing?" in talk(games, DOG, device="bedroom")[0]
    assert not [path for path in home.rglob("*") if path.is_file() and b"Zephyr" in path.read_bytes()]


def test_open_conversations_are_bounded_and_a_game_in_play_is_the_last_to_go(speakers):
    games = speakers()
    talk(games, DOG)
    for number in range(MOST_OPEN + 4):
        talk(games, "Stop.", device=str(number))
    assert len(games._open) == MOST_OPEN
    assert "Hello" not in talk(games, "Roll.")[0]


def test_the_sleep_timer_runs_between_turns_and_is_over_by_morning(speakers, clock):
    games = speakers(mode="bedtime")
    talk(games, DOG)
    clock.now += 21 * 60
    assert not all(talk(games, "You choose.")[1] for _ in range(6))
    assert talk(games, "Let's play.") == ("It's time to sleep now. Goodnight.", False)
    clock.now += 8 * 3600
    assert talk(games, "Let's play.")[1]


def test_a_secret_is_never_said_back_even_in_doubt(speakers):
    games = speakers()
    talk(games, "Let's play the hide bones game.")
    for _ in range(200):
        if (expectation := games._open["kitchen", ""]._listen.expectation).secret:
            break
        talk(games, next(iter(expectation.answers)))
    bowl = next(iter(expectation.answers))
    assert expectation.secret
    assert "didn't quite hear" in (doubt := talk(games, f"{bowl}th.")[0])
    assert bowl not in doubt


def test_a_question_about_the_animal_is_read_by_its_sound(speakers):
    games = speakers("Mia")
    talk(games, "Let's play the animal game.", "Guess.")
    assert "fur" in talk(games, "Does it have fir?")[0]
    assert "horse" in talk(games, "Is it a hoarse?")[0]


def test_a_fault_in_the_host_goes_back_to_the_last_save(speakers, monkeypatch):
    games = speakers()
    talk(games, DOG)
    with monkeypatch.context() as broken:
        broken.setattr(Host, "_heard", lambda *_: 1 / 0)
        reply, listens = talk(games, "Roll.")
    assert "muddle" in reply and "Mia's turn" in reply and listens
