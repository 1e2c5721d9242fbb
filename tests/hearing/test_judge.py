"""Ranked transcripts to verdicts, with no sound."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from tests.hearing.questions import ASLEEP, GUESS, two_places
from voice_games.cli.hear import question
from voice_games.hearing.conditions import Conditions
from voice_games.hearing.judge import Evidence, Judge
from voice_games.hearing.recogniser import Transcript
from voice_games.understanding.expectation import Expectation, Verdict
from voice_games.understanding.language import Language


def judged(*opinions, expectation=GUESS, voice=1.0, **conditions):
    transcripts = [[Transcript(*each) for each in one.items()] for one in opinions]
    return Judge(expectation, Language.load()).weigh(Evidence(transcripts, Conditions(voice, **conditions)))


def weigh(scores: dict[str, float], expectation: Expectation = GUESS, voice: float = 1.0) -> Verdict:
    return judged(scores, expectation=expectation, voice=voice).verdict


def test_two_close_answers_are_asked_back() -> None:
    assert weigh({"pig": 0, "fish": -0.2}) == Verdict("unsure", "answer", "pig")
    close = judged({"pig": 0, "fish": -1})
    assert close.doubtful and close.obscure and not close.complete
    assert weigh({"pig": 0, "fish": -6}).outcome == "accepted"


def test_a_mistake_that_costs_nothing_is_risked() -> None:
    faint = {"wall": 0.0, "ball": -8.0}
    assert weigh(faint).outcome == "unsure"
    assert weigh(faint, replace(GUESS, stakes="free")).outcome == "accepted"


def test_a_noisy_cabin_asks_more_of_a_command() -> None:
    scores = {"skip": 0.0, "ship": -1.0}
    assert weigh(scores).outcome == "accepted"
    assert weigh(scores, replace(GUESS, strict=True)).outcome == "unsure"


def test_a_likely_denial_is_not_taken_for_the_answer() -> None:
    assert weigh({"not the fish": 0, "the fish": -1}) == Verdict("ignored", "denial")


def test_an_answer_amid_strange_words_is_only_asked_back() -> None:
    assert weigh({"we had fish after school": 0}).outcome == "unsure"


def test_a_doubtful_follow_up_is_left_for_its_own_question() -> None:
    scores = {"swing it's the pig": 0.0, "swing it's the fish": -0.2}
    assert weigh(scores, two_places("pond", "swing")) == Verdict("accepted", "answer", "swing")


def test_a_cough_is_no_miss() -> None:
    assert weigh({"cup": 0}).meaning == "miss"
    assert weigh({"cup": 0}, voice=0.4).meaning == "chatter"


@given(
    st.dictionaries(st.sampled_from(["let's play", "let's", "play", "plate", "", "stop"]), st.floats(-9, 0))
)
def test_a_sleeping_host_never_asks_back(scores: dict[str, float]) -> None:
    assert weigh(scores, ASLEEP) in (Verdict("accepted", "command", "wake"), Verdict("ignored", "chatter"))


def test_an_answer_inside_another_word_is_not_taken() -> None:
    assert weigh({"guinea": 0, "big pig": -0.5, "the pig": -3}).outcome == "unsure"


def test_a_likelier_thing_that_is_not_on_offer_calls_for_the_other_passes() -> None:
    first = judged({"bowl": 0, "ball": -3})
    assert first.doubtful and first.obscure and not first.complete
    assert shortlisted({"bowl": 0, "ball": -3}, "[unk]") == Verdict("unsure", "answer", "ball")


def test_an_answer_beats_a_command_that_is_only_a_little_likelier() -> None:
    assert weigh({"pause": 0, "ball": -0.5}) == Verdict("accepted", "answer", "ball")
    assert weigh({"stop": 0, "ball": -0.5}) == Verdict("accepted", "command", "stop")


def test_a_command_that_is_far_likelier_never_costs_a_guess() -> None:
    assert shortlisted({"pause": 0, "ball": -1.6}, "ball").outcome != "accepted"


def test_a_long_ramble_that_ends_in_an_answer_is_only_asked_back() -> None:
    assert weigh({"she likes the fish": 0}).outcome == "accepted"
    assert weigh({"yesterday grandma took us shopping and we bought some fish": 0}).outcome == "unsure"


def test_a_denial_amid_strange_words_is_never_taken() -> None:
    assert weigh({"mummy says it's not the fish": 0}).outcome != "accepted"


def test_only_doubt_calls_for_a_second_opinion_which_can_settle_it() -> None:
    close = {"pig": 0.0, "fish": -0.5}
    assert judged(close).doubtful
    assert not judged({"pig": 0, "fish": -6}).doubtful and not judged({"cup": 0}).doubtful
    settled = judged(close, {"fish": 0})
    assert (settled.verdict, settled.doubtful) == (Verdict("accepted", "answer", "fish"), False)


def test_a_faint_stop_waits_for_a_second_opinion_and_no_longer() -> None:
    faint = {"stop": 0.0, "stuck": 0.0, "top": 0.0}
    assert judged(faint).verdict == judged(faint, faint).verdict == Verdict("accepted", "command", "stop")
    assert not judged(faint).complete and judged(faint, faint).complete
    guess = {"ball": 0.0, "stuck": 0.0, "top": 0.0}
    assert not judged(guess, guess).complete


def test_a_voice_that_did_not_stand_out_must_be_plainer_and_is_never_a_miss() -> None:
    faint = {"all": 0, "ball": -3}
    assert judged(faint).verdict.outcome == "accepted"
    assert judged(faint, near=False).verdict.outcome == "unsure"
    assert judged({"cup": 0}, near=False).verdict == Verdict("ignored", "chatter")
    assert judged({"cup": 0}, brief=False).verdict == Verdict("ignored", "chatter")


def test_a_word_that_was_first_taken_for_no_word_is_asked_back() -> None:
    assert weigh({"all": 0, "ball": -3.5}).outcome == "accepted"
    assert weigh({"": 0, "all": -0.1, "ball": -3.5}).outcome == "unsure"


def test_stop_needs_less_of_the_vote_through_a_telephone_band() -> None:
    muffled = {"top": 0, "stop": -3}
    assert judged(muffled).verdict.outcome == "unsure"
    assert judged(muffled, narrow=True).verdict == Verdict("accepted", "command", "stop")


def after_both_passes(first, only_answers, expectation=GUESS):
    opinion, shortlist = ([Transcript(*each) for each in one.items()] for one in (first, only_answers))
    return Judge(expectation, Language.load()).weigh(Evidence([opinion], Conditions(), {}, shortlist)).verdict


def shortlisted(scores, best, stakes="costly"):
    return after_both_passes(scores, {best: 0}, replace(GUESS, stakes=stakes))


@given(st.sampled_from(["free", "normal", "costly"]))
def test_being_nearest_to_an_answer_earns_a_question_and_never_a_move(stakes) -> None:
    assert shortlisted({"all": 0}, "ball", stakes) == Verdict("unsure", "answer", "ball")


def test_the_answers_only_pass_settles_a_faint_word_either_way() -> None:
    faint = {"all": 0, "ball": -6}
    assert judged(faint).obscure and not judged({"ball": 0}).obscure
    assert shortlisted(faint, "ball") == Verdict("accepted", "answer", "ball")
    assert shortlisted(faint, "pig").outcome != "accepted"


def test_talk_that_mentions_an_answer_is_not_taken_though_the_passes_agree() -> None:
    assert shortlisted({"we had fish after school": 0}, "fish", "free").outcome == "unsure"


def test_a_sound_in_which_no_pass_heard_a_word_is_never_a_roll() -> None:
    def outcome(first):
        opinion = [Transcript(first, 0), Transcript("roll", -0.5)]
        evidence = Evidence([opinion, opinion], Conditions(), {}, [Transcript("roll", 0)])
        return Judge(question(["roll"]), Language.load()).weigh(evidence).verdict.outcome

    assert (outcome(""), outcome("bowl")) == ("unsure", "accepted")


def test_a_plain_word_is_taken_though_noise_made_silero_doubt_the_voice() -> None:
    assert weigh({"fish": 0}, voice=0.3) == Verdict("accepted", "answer", "fish")
    assert weigh({"dish": 0, "fish": -6}, voice=0.3).outcome != "accepted"


def test_a_stop_that_lost_its_s_is_asked_back_as_stop_and_not_as_a_picture():
    first = {"the": 0, "that": -1, "stop": -7}
    assert after_both_passes(first, {"stop": 0, "ball": -1}) == Verdict("unsure", "command", "stop")
    assert after_both_passes(first, {"ball": 0, "stop": -1}).answer != "stop"
    assert after_both_passes({"the": 0, "that": -1}, {"stop": 0}).answer != "stop"


def test_a_hiss_with_a_trace_of_stop_is_not_asked_about():
    first = {"": 0, "say": -2, "see": -2, "stop": -6}
    assert after_both_passes(first, {"": 0, "stop": -5}).answer is None
    assert after_both_passes(first, {"stop": 0, "": -1}).answer == "stop"


def test_a_note_of_music_with_no_word_in_it_is_not_asked_about():
    scores, roll = {"": 0, "go": -3}, question(["roll"])
    assert judged(scores, expectation=roll).verdict.outcome == "unsure"
    assert judged(scores, expectation=roll, blip=True).verdict.outcome == "ignored"
