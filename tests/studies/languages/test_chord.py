import math
from itertools import pairwise
from random import Random

import pytest

from studies.languages.charts import CHORD
from studies.languages.chord import Flow, lay_out
from tests.support.in_process import index_of


@pytest.mark.parametrize("languages", [1, 2, 12, 60])
def test_ribbon_ends_are_in_proportion_and_tile_their_arcs(languages):
    random, codes = Random(languages), [f"l{number}" for number in range(languages)]
    flows = [Flow(a, b, random.paretovariate(1)) for a in codes for b in codes if a == b or random.random() < 0.2]
    chord = lay_out(flows)

    widths = [
        (span.end - span.start) / flow.weight for flow, ends in zip(flows, chord.ends, strict=True) for span in ends
    ]
    assert widths == pytest.approx([widths[0]] * len(widths))
    for flow, ends in zip(flows, chord.ends, strict=True):
        for code, span in zip(flow[:2], ends, strict=True):
            assert chord.arcs[code].start - 1e-9 <= span.start < span.end <= chord.arcs[code].end + 1e-9
        if flow.source == flow.target:
            assert ends[0].end == ends[1].start
    spans = sorted(span for ends in chord.ends for span in ends)
    assert all(one.end <= following.start + 1e-9 for one, following in pairwise(spans))
    assert 0 <= spans[0].start < spans[-1].end <= math.tau
    assert all(b.middle - a.middle >= chord.spacing >= 0.05 for a, b in pairwise(sorted(chord.arcs.values())))


def drawing(name, **values):
    return CHORD.draw(CHORD.select(index_of(name), values))


def arc_widths(chord):
    return {arc["name"]: arc["end"] - arc["start"] for arc in chord.data["arcs"]}


def test_ribbons_are_sized_by_count_or_by_share(imported):
    by_count, by_share = (arc_widths(drawing(imported, same="0", size=size)) for size in ("count", "share"))
    assert by_count["Dutch"] / by_count["English"] == pytest.approx((10 + 5) / 30)
    assert by_share["Dutch"] / by_share["English"] == pytest.approx((10 + 100) / 30)


def test_a_ribbon_takes_the_colour_of_the_end_in_view_and_says_what_it_is(imported):
    for direction, end in (("outgoing", "source"), ("incoming", "target")):
        chord = drawing(imported, direction=direction).data
        colours = {arc["code"]: arc["colour"] for arc in chord["arcs"]}
        assert [ribbon["colour"] for ribbon in chord["ribbons"]] == [
            colours[ribbon[end]] for ribbon in chord["ribbons"]
        ]
    assert "German to English: 30 host pairs, 30.0%" in [ribbon["tip"] for ribbon in chord["ribbons"]]
