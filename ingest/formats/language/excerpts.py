"""The parts of a page's text that a language detector reads."""

from collections.abc import Sequence

_WINDOWS = 4


def excerpts(visible_text: str, lengths: Sequence[int]) -> list[str]:
    """One for each of the rising lengths, until one is the whole text."""
    found: list[str] = []
    for length in lengths:
        if len(visible_text) <= length:
            return [*found, visible_text]
        found.append(_windows(visible_text, length))
    return found


def _windows(text: str, length: int) -> str:
    """Spread over the text, since its two ends are mostly menus."""
    width = length // _WINDOWS
    stride = len(text) // _WINDOWS
    starts = (window * stride + (stride - width) // 2 for window in range(_WINDOWS))
    return " ".join(text[start : start + width] for start in starts)
