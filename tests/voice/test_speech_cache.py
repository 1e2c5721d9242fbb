import os
import resource
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from voice_games.voice.cache import DiskCache, MemoryCache

entries = st.lists(st.tuples(st.text(max_size=3), st.binary(max_size=80)), max_size=60)


@given(entries)
def test_memory_holds_the_latest_and_stays_within_its_bound(written):
    cache = MemoryCache(limit=200)
    for key, data in written:
        cache.put(key, data)
        assert cache.get(key) == data
    assert sum(len(cache.get(key) or b"") for key in dict(written)) <= 200


@given(written=entries)
def test_the_disk_gives_back_what_was_put_or_nothing_and_stays_within_its_bound(tmp_path_factory, written):
    folder = tmp_path_factory.mktemp("speech")
    cache = DiskCache(folder, limit=600)
    for key, data in written:
        cache.put(key, data)
        assert sum(path.stat().st_size for path in folder.iterdir()) <= 600
    assert all(cache.get(key) in (data, None) for key, data in dict(written).items())


def test_the_disk_forgets_what_was_used_longest_ago(tmp_path):
    cache = DiskCache(tmp_path, limit=3000)
    for key in ("used", "unused"):
        cache.put(key, bytes(1000))
    for path in tmp_path.iterdir():
        os.utime(path, (1, 1))
    cache.get("used")
    cache.put("new", bytes(1000))
    assert [key for key in ("used", "unused", "new") if cache.get(key)] == ["used", "new"]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-2], lambda data: bytes(len(data)), lambda data: data[::-1]],
)
def test_a_damaged_entry_is_a_miss_and_can_be_written_again(tmp_path, damage):
    cache = DiskCache(tmp_path)
    cache.put("../key", b"speech")
    (path,) = tmp_path.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert cache.get("../key") is None
    cache.put("../key", b"speech")
    assert cache.get("../key") == b"speech"


def test_a_folder_that_cannot_be_written_is_only_a_miss(tmp_path):
    (tmp_path / "file").touch()
    cache = DiskCache(tmp_path / "file" / "speech")
    cache.put("key", b"speech")
    assert cache.get("key") is None


def test_a_full_disk_leaves_no_half_entry(tmp_path):
    cache, before = DiskCache(tmp_path), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, before[1]))
    try:
        cache.put("key", bytes(1000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert list(tmp_path.iterdir()) == []


def test_copies_that_share_a_folder_never_read_a_wrong_entry(tmp_path):
    def work(_):
        cache, found = DiskCache(tmp_path, limit=30_000), []
        for turn in range(300):
            key = str(turn % 10)
            cache.put(key, key.encode() * 5000)
            found.append((key, cache.get(key)))
        return found

    with ThreadPoolExecutor(3) as pool:
        found = [each for copy in pool.map(work, range(3)) for each in copy if each[1] is not None]
    assert found
    assert all(data == key.encode() * 5000 for key, data in found)
