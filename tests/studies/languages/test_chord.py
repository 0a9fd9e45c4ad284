import math
import re
from collections import Counter
from itertools import pairwise, product
from random import Random

import pytest

from studies.charts.colours import language_colour, ring_colours
from studies.languages.charts import CHORD
from studies.languages.chord import REST, Flow, lay_out
from tests.support.in_process import build_of, rows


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
    return CHORD.draw(CHORD.select(build_of(name), values))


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
    assert "German to English: 30 links, 30.0%" in [ribbon["tip"] for ribbon in chord["ribbons"]]


@pytest.mark.parametrize(("direction", "end"), [("outgoing", "source"), ("incoming", "target")])
def test_a_crowded_chord_draws_the_strongest_pairs_and_adds_up_the_rest(babel, direction, end):
    chord, pairs = drawing(babel, same="0", direction=direction), rows(babel, "language-pairs", same="0")
    own, grouped = ([one for one in chord.data["ribbons"] if one["grouped"] == flag] for flag in (False, True))
    assert [(one["source"], one["target"]) for one in own] == [(row["source"], row["target"]) for row in pairs[:40]]
    assert f"Drawn: 40 of {len(pairs):,} pairs, the largest. The rest are added up" in chord.note
    drawn, expected = {arc["code"] for arc in chord.data["arcs"]}, Counter()
    for row in pairs[40:]:
        expected[row[end] if row[end] in drawn else REST] += row["pairs"]
    assert {one[end]: int(re.sub(r"\D", "", one["tip"].partition(":")[2])) for one in grouped} == expected
    assert (len(drawn) < 25, chord.data["arcs"][-1]["name"]) == (True, "The rest")


def test_shares_are_never_added_up(babel):
    chord = drawing(babel, same="0", size="share")
    assert ([one["grouped"] for one in chord.data["ribbons"]], "added up" in chord.note) == ([False] * 40, False)


def test_neighbours_never_share_a_colour():
    random, codes = Random(1), ["".join(letters) for letters in product("abcdefghijklm", repeat=2)]
    for size in [2, 3, 13, 60, 160] * 20:
        colours = list(ring_colours(random.sample(codes, size)).values())
        assert all(one != following for one, following in pairwise([*colours, colours[0]]))
    assert ring_colours(["en", "de", "fr"]) == {code: language_colour(code) for code in ("en", "de", "fr")}
