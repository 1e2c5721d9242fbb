import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from voice_games.audio.local.pump.playlist import Playlist

RATE = 48000


@given(st.lists(st.binary(max_size=40), max_size=10), st.integers(1, 30))
def test_pieces_are_played_whole_in_order_and_with_no_gap(pieces, size):
    playlist = Playlist(RATE)
    for number, data in enumerate(pieces, 1):
        playlist.add(number, True, data)
    blocks = []
    while block := playlist.take(size)[0]:
        blocks.append(block)
    assert b"".join(blocks) == b"".join(pieces)
    assert all(len(block) == size for block in blocks[:-1])
    assert playlist.begun == len(pieces)


def test_a_hush_fades_in_a_few_milliseconds_with_no_click():
    playlist = Playlist(RATE)
    for number in (1, 2):
        playlist.add(number, True, np.ones(RATE, np.float32).tobytes())
    playlist.take(400)
    playlist.hush()
    rest = np.frombuffer(playlist.take(10 * RATE)[0], np.float32)
    assert len(rest) <= RATE // 100
    assert np.abs(np.diff(rest, prepend=1, append=0)).max() < 0.01
    assert playlist.begun == 1


def test_a_piece_that_had_not_begun_is_not_played_after_a_hush():
    playlist = Playlist(RATE)
    playlist.add(1, True, np.ones(RATE, np.float32).tobytes())
    playlist.hush()
    assert playlist.take(400) == (b"", False)


def test_a_dip_comes_and_goes_with_no_click():
    playlist, blocks = Playlist(RATE), []
    playlist.add(1, True, np.ones(RATE, np.float32).tobytes())
    for playlist.dipped in [False] + [True] * 8 + [False] * 8:
        blocks.append(np.frombuffer(playlist.take(4 * 480)[0], np.float32))
    assert [blocks[index][-1] for index in (0, 8, 16)] == pytest.approx([1, 0.3, 1])
    assert np.abs(np.diff(np.concatenate(blocks))).max() < 0.001
