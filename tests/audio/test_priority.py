import os
from concurrent.futures import ThreadPoolExecutor

from voice_games.audio.priority import NEEDED_NOW, give_way


def niceness():
    return os.getpriority(os.PRIO_PROCESS, 0)


def test_only_the_calling_thread_gives_way_and_no_further_for_asking_twice():
    before = niceness()
    with ThreadPoolExecutor(1) as worker:
        list(worker.map(give_way, [NEEDED_NOW] * 2))
        assert worker.submit(niceness).result() == min(before + NEEDED_NOW, 19)
    assert niceness() == before
