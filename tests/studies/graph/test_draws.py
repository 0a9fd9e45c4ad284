from collections import Counter

import pytest

from studies.graph.scaling.nested_samples import draw_order
from studies.graph.scaling.requests import doubling_sizes


@pytest.mark.parametrize("count", [0, 1, 100])
def test_every_shard_is_drawn_once(count):
    assert sorted(draw_order(count, seed=1, repeat=0)) == list(range(count))


def test_the_order_is_the_same_everywhere():
    assert draw_order(8, seed=1, repeat=0) == [3, 7, 5, 4, 0, 1, 6, 2]


def test_each_seed_and_repeat_has_its_own_order():
    assert len({tuple(draw_order(30, seed, repeat)) for seed in range(13) for repeat in range(13)}) == 13 * 13


def test_every_shard_is_about_as_likely_to_come_first():
    firsts = Counter(draw_order(4, seed, repeat=0)[0] for seed in range(2000))
    assert [firsts[position] for position in range(4)] == pytest.approx([500] * 4, rel=0.15)


@pytest.mark.parametrize(("count", "sizes"), [(0, []), (1, [1]), (2, [1, 2]), (8, [1, 2, 4, 8]), (9, [1, 2, 4, 8, 9])])
def test_sizes_double_and_end_with_all_shards(count, sizes):
    assert doubling_sizes(count) == sizes
