"""The names of lines, each at its line's end and none on top of another."""

import textwrap
from collections.abc import Mapping, Sequence
from statistics import fmean

from studies.tables.declaration import Row

_LINE_CHARACTERS = 16
_LINE_HEIGHT = 15  # pixels


def end_labels(ends: Mapping[str, float], room: float) -> dict[str, Row]:
    """`ends` says how many pixels from the top each line ends. Each gets the `y` and the lines of `text` of a label."""
    texts = {name: _wrap(name) for name in sorted(ends, key=ends.__getitem__)}
    size = _LINE_HEIGHT * max(map(len, texts.values()), default=1)
    heights = set_apart([ends[name] for name in texts], size, room)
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


def set_apart(wanted: Sequence[float], size: float, room: float) -> list[float]:
    """Ascending middles of things of one size, moved as little as keeps them apart and within the room."""

    def start(block: list[float]) -> float:
        centred = fmean(block) - size * len(block) / 2
        return max(0, min(centred, room - size * len(block)))

    blocks: list[list[float]] = []
    for middle in wanted:
        block = [middle]
        while blocks and start(blocks[-1]) + size * len(blocks[-1]) > start(block):
            block = blocks.pop() + block
        blocks.append(block)
    return [start(block) + size * (place + 0.5) for block in blocks for place in range(len(block))]
