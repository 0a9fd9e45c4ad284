import pytest

from explorer.exports.cache import ExportCache, ExportTooLargeError
from studies.tables.reading import OverLimitError
from tests.support.disks import fill

MB = 2**20


@pytest.fixture
def cache(tmp_path):
    return ExportCache(tmp_path / "exports", megabytes=10)


def add(cache, name, megabytes):
    with cache.writing(name) as file:
        for _ in range(megabytes):
            file.write(bytes(MB))
            assert sum(file.stat().st_size for file in cache.folder.iterdir()) <= cache.megabytes * MB


def names(cache):
    return sorted(file.name for file in cache.folder.iterdir())


def test_the_file_that_was_used_longest_ago_makes_room(cache):
    for name in "abc":
        add(cache, name, 3)
    cache.open("a").close()
    add(cache, "d", 3)
    assert names(cache) == ["a", "c", "d"]


def test_a_file_that_is_being_sent_stays_whole_and_counts(cache):
    add(cache, "a", 6)
    with cache.open("a") as sending:
        cache.remove(lambda name: True)
        with pytest.raises(OverLimitError, match="Other downloads"):
            add(cache, "b", 6)
        assert (names(cache), len(sending.read())) == (["a"], 6 * MB)
    add(cache, "b", 6)
    assert (names(cache), cache.open("a")) == (["b"], None)


def test_a_file_may_fill_the_cache_but_not_pass_it(cache):
    add(cache, "a", 10)
    with pytest.raises(ExportTooLargeError, match="larger than the 10 MB"):
        add(cache, "b", 11)
    assert names(cache) == []


def test_a_file_is_neither_seen_nor_cleared_while_it_is_written(cache):
    with cache.writing("a") as file:
        file.write(b"whole")
        cache.remove(lambda name: True)
        assert cache.open("a") is None
    with cache.open("a") as made:
        assert made.read() == b"whole"


def test_the_cache_gives_way_before_the_disk_is_full(small_disk):
    cache = ExportCache(small_disk / "exports", megabytes=1000)
    add(cache, "a", 40)
    add(cache, "b", 40)
    assert names(cache) == ["b"]
    with cache.open("b"):
        fill(small_disk)
        with pytest.raises(OverLimitError, match="disk is full"):
            add(cache, "c", 1)
    assert names(cache) == ["b"]
