import pytest

from tests.support.fuzzing import FORMATS, fuzz


@pytest.mark.parametrize("kind", FORMATS)
def test_no_damage_makes_a_reader_fail_and_many_files_still_give_something(kind):
    assert sum(fuzz(kind, seed) > 0 for seed in range(300)) > 100
