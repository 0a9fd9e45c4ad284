"""Colours from Paul Tol's schemes for colour-blind readers. Labels, never colour alone, identify things."""

import zlib
from collections.abc import Sequence

# The darkest and palest of the schemes are left out, so that all of these show on both themes.
PALETTE = [
    "#4477aa", "#ee7733", "#009988", "#cc6677", "#ddcc77", "#aa4499",
    "#66ccee", "#999933", "#cc3311", "#228833", "#ee99aa", "#997700",
]  # fmt: skip
OTHER = "#9aa0a6"

# The web's largest languages meet in most charts, so they get a colour each.
_LARGEST = ["en", "de", "fr", "ru", "es", "ja", "nl", "it", "zh", "pt", "pl", "vi"]


def language_colour(code: str) -> str:
    """The same in every chart and dataset."""
    position = _LARGEST.index(code) if code in _LARGEST else zlib.crc32(code.encode())
    return PALETTE[position % len(PALETTE)]


def ring_colours(codes: Sequence[str]) -> dict[str, str]:
    """For codes around a circle. Each has its usual colour, unless its neighbour has taken that."""
    colours: list[str] = []
    for position, code in enumerate(codes):
        taken = colours[-1:] + (colours[:1] if position == len(codes) - 1 else [])
        usual = language_colour(code)
        spare = min((one for one in PALETTE if one not in taken), key=colours.count)
        colours.append(spare if usual in taken else usual)
    return dict(zip(codes, colours, strict=True))
