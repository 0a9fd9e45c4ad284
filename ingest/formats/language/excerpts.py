"""The parts of a page's text that a language detector reads."""

from collections.abc import Sequence

MIN_TEXT_BYTES = 30  # in UTF-8, so that dense scripts need fewer characters

_WINDOWS = 4
_OTHER_SPACES = [character for character in map(chr, range(0x3001)) if character.isspace() and character != " "]


def excerpts(visible_text: str, lengths: Sequence[int]) -> list[str]:
    """One for each of the rising lengths, until one is the whole text. Too little text gives none."""
    text = single_spaced(visible_text)
    if len(text[:MIN_TEXT_BYTES].encode()) < MIN_TEXT_BYTES:
        return []
    found: list[str] = []
    for length in lengths:
        if len(text) <= length:
            return [*found, text]
        found.append(_windows(text, length))
    return found


def single_spaced(text: str) -> str:
    """The same as joining `text.split()`, without making a string of every word."""
    for space in _OTHER_SPACES:
        text = text.replace(space, " ")
    return " ".join(filter(None, map(str.strip, text.split("  "))))


def _windows(text: str, length: int) -> str:
    """Spread over the text, since its two ends are mostly menus."""
    width = length // _WINDOWS
    stride = len(text) // _WINDOWS
    starts = (window * stride + (stride - width) // 2 for window in range(_WINDOWS))
    return " ".join(text[start : start + width] for start in starts)
