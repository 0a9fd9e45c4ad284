"""The names of lines, each at its line's end and none on top of another."""

import textwrap
from collections.abc import Mapping, Sequence
from statistics import fmean

from studies.tables.declaration import Row

PLOT_HEIGHT = 320  # fixed, so that labels can be set apart here, in pixels

_LINE_CHARACTERS = 16
_LINE_HEIGHT = 15  # pixels

Place = tuple[float, float]  # a middle and a size


def end_labels(ends: Mapping[str, float]) -> dict[str, Row]:
    """`ends` says how many pixels from the top each line ends. Each gets the `y` and the lines of `text` of a label."""
    texts = {name: _wrap(name) for name in sorted(ends, key=ends.__getitem__)}
    heights = set_apart([(ends[name], _LINE_HEIGHT * len(text)) for name, text in texts.items()], PLOT_HEIGHT)
    return {name: {"y": y, "text": text} for (name, text), y in zip(texts.items(), heights, strict=True)}


def longest_line(labels: Sequence[Row]) -> int:
    return max((len(line) for label in labels for line in label["text"]), default=0)


def _wrap(name: str) -> list[str]:
    """In two lines at most. A pair breaks at its arrow."""
    source, arrow, target = name.partition(" → ")
    if len(name) <= _LINE_CHARACTERS:
        return [name]
    if arrow:
        return [source, f"→ {target}"]
    first, *rest = textwrap.wrap(name, _LINE_CHARACTERS, break_long_words=False, break_on_hyphens=False)
    return [first, " ".join(rest)] if rest else [first]


def set_apart(wanted: Sequence[Place], room: float) -> list[float]:
    """New middles for places in ascending order, moved as little as keeps them apart and within the room."""

    def size(block: list[Place]) -> float:
        return sum(size for _, size in block)

    def offsets(block: list[Place]) -> list[float]:
        return [size(block[:number]) + own / 2 for number, (_, own) in enumerate(block)]

    def start(block: list[Place]) -> float:
        closest = fmean(middle for middle, _ in block) - fmean(offsets(block))
        return max(0, min(closest, room - size(block)))

    blocks: list[list[Place]] = []
    for place in wanted:
        block = [place]
        while blocks and start(blocks[-1]) + size(blocks[-1]) > start(block):
            block = blocks.pop() + block
        blocks.append(block)
    return [start(block) + offset for block in blocks for offset in offsets(block)]
