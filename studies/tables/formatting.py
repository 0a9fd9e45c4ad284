"""Figures as people read them."""

from collections.abc import Sequence
from decimal import Decimal

from ingest.formats.plurals import counted as counted  # ingestion words its counts too

# A caption's sentences that start with one of these say what a chart leaves out, and are never folded away.
DRAWN, PAIRS_SHOWN = "Drawn:", "Pairs shown:"


def percent(share: float) -> str:
    if 0 < share < 0.1:
        return "<0.1%"
    return ">99.9%" if 99.9 < share < 100 else f"{share:.1f}%"


def whole_percent(share: float) -> str:
    """For a cell with no room for decimals or a sign."""
    return "<1" if share < 1 else ">99" if 99 < share < 100 else f"{share:.0f}"


def number(value: float) -> str:
    if 0.99 < value < 1:  # where R² tells good fits apart
        return f"{value:.4f}"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{Decimal(f'{value:.3g}'):f}"  # never 8.59e-05


def signed(difference: float) -> str:
    """Between two shares. One that would round to zero gets up to three decimals, so that its sign means something."""
    decimals = next((places for places in (1, 2, 3) if round(difference, places)), None)
    return f"{difference:+.{decimals}f}".replace("-", "−") if decimals else "0.0"


def points(difference: float) -> str:
    return f"{signed(difference)} points"


def listed(names: Sequence[str], joined_by: str = "and") -> str:
    return f" {joined_by} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def first_of(shown: int, total: int | None) -> str:
    """What a chart must say if it has no room for all of its rows. No total means that there are more."""
    if total is None:
        return f"{DRAWN} the first {shown:,}."
    return f"{DRAWN} the first {shown:,} of {total:,}." if shown < total else ""


def with_remarks(finding: str, *remarks: str) -> str:
    """A finding is one or two sentences that could be printed alone. Pages set what follows the line's end smaller."""
    return "\n".join(filter(None, [finding, sentences(*remarks)]))


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))
