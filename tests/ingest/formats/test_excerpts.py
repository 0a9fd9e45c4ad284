import sys
from random import Random

import pytest

from ingest.formats.language.detectors import Detector, Guess
from ingest.formats.language.excerpts import excerpts


def read_by_detector(text):
    texts = []
    Detector((512,), lambda excerpt: (texts.append(excerpt), Guess("en", 1.0, is_sure=True))[1])(text)
    return texts


def test_every_kind_of_space_becomes_one_plain_space():
    random = Random(8)
    spaces = [character for character in map(chr, range(sys.maxunicode + 1)) if character.isspace()]
    for _ in range(3000):
        text = "".join(random.choices([*spaces, *" " * 20, *"aя語\u200b" * 8], k=random.randint(0, 20)))
        assert read_by_detector(f"{'x' * 30}{text}") == [" ".join(f"{'x' * 30}{text}".split())]


@pytest.mark.parametrize(
    ("text", "is_read"), [("x" * 29, False), ("x" * 30, True), ("語" * 10, True), ("x" + " " * 900, False)]
)
def test_too_little_text_has_no_language(text, is_read):
    assert bool(read_by_detector(text)) == is_read


def test_an_excerpt_is_the_middle_of_each_quarter():
    assert excerpts("....ab........cd........ef........gh....", [8]) == ["ab cd ef gh"]


@pytest.mark.parametrize(("length", "lengths"), [(30, [30]), (40, [40]), (41, [43, 41]), (81, [43, 83])])
def test_excerpts_end_with_the_whole_text(length, lengths):
    assert [len(excerpt) for excerpt in excerpts("x" * length, [40, 80])] == lengths
