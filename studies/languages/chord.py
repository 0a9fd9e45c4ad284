"""The geometry of a directed chord diagram, on a circle of radius 100. Angles run clockwise from the top."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

REST = "*"  # the code of the arc for all that has no ribbon of its own, which comes last

_RADIUS = 100
_ARROW_BASE = 91
_ARROW_TIP = 97.5  # short of the ring, so that the gap too shows which end receives
_LABEL_ANGLE = 0.095
_MOST_OF_CIRCLE_IN_GAPS = 0.48


class Flow(NamedTuple):
    source: str
    target: str
    weight: float


class Span(NamedTuple):
    start: float
    end: float

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


class Chord(NamedTuple):
    arcs: dict[str, Span]
    ends: list[tuple[Span, Span]]  # for each flow: where it leaves, and where it arrives
    spacing: float  # the least angle between the middles of two arcs


def lay_out(flows: Sequence[Flow]) -> Chord:
    """Each arc holds its outgoing ribbons and then its incoming ones. Widths are in proportion to weights."""
    totals: Counter[str] = Counter()
    for flow in flows:
        totals.update({flow.source: flow.weight})
        totals.update({flow.target: flow.weight})
    order = sorted(totals, key=lambda code: (code == REST, -totals[code], code))
    if not order:
        return Chord({}, [], _LABEL_ANGLE)
    # The gap keeps the labels of the smallest languages apart.
    gap = min(_LABEL_ANGLE, _MOST_OF_CIRCLE_IN_GAPS * math.tau / len(order))
    per_weight = (math.tau - gap * len(order)) / sum(totals.values())
    place = {code: position for position, code in enumerate(order)}

    def slot(end: tuple[int, bool]) -> tuple[int, bool, int]:
        flow, arriving = flows[end[0]], end[1]
        here, there = (flow.target, flow.source) if arriving else (flow.source, flow.target)
        # Partners further clockwise come first, so that the ribbons of one arc do not cross.
        return place[here], arriving, (place[here] - place[there] - (not arriving)) % len(order)

    spans: dict[tuple[int, bool], Span] = {}
    arcs: dict[str, Span] = {}
    angle = -gap / 2
    for end in sorted(((number, arriving) for number in range(len(flows)) for arriving in (False, True)), key=slot):
        code = order[slot(end)[0]]
        if code not in arcs:
            angle += gap
            arcs[code] = Span(angle, angle + totals[code] * per_weight)
        spans[end] = Span(angle, angle := angle + flows[end[0]].weight * per_weight)
    return Chord(arcs, [(spans[number, False], spans[number, True]) for number in range(len(flows))], gap)


def ribbon_path(leaves: Span, arrives: Span) -> str:
    """An SVG path that starts flat on the ring and ends in an arrowhead."""
    # A broad arrowhead with straight sides would cut across the circle, so its sides follow the ring.
    steps = max(1, round((arrives.end - arrives.start) / 0.1))
    head = [
        _point(
            arrives.middle + side * (arrives.end - arrives.middle), _ARROW_TIP - abs(side) * (_ARROW_TIP - _ARROW_BASE)
        )
        for side in (step / steps for step in range(-steps, steps + 1))
    ]
    start, large = _point(leaves.start, _RADIUS), int(leaves.end - leaves.start > math.pi)
    return (
        f"M{start}A{_RADIUS},{_RADIUS} 0 {large} 1 {_point(leaves.end, _RADIUS)}"
        f"Q{_bend(leaves.end, arrives.start)} {'L'.join(head)}Q{_bend(arrives.end, leaves.start)} {start}Z"
    )


def mound_path(leaves: Span, arrives: Span) -> str:
    """A language's links to itself have no direction. Their two ends lie side by side, and become one shape."""
    start, large = _point(leaves.start, _RADIUS), int(arrives.end - leaves.start > math.pi)
    end = _point(arrives.end, _RADIUS)
    return f"M{start}A{_RADIUS},{_RADIUS} 0 {large} 1 {end}Q{_bend(arrives.end, leaves.start)} {start}Z"


def _bend(one: float, other: float) -> str:
    """Far ends are joined through the centre, and neighbours by a shallow curve near the ring."""
    apart = math.remainder(other - one, math.tau)
    return _point(one + apart / 2, 0.7 * _RADIUS * (1 - abs(apart) / math.pi) ** 3)


def _point(angle: float, radius: float) -> str:
    return f"{radius * math.sin(angle):.2f},{-radius * math.cos(angle):.2f}"
