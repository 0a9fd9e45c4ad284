"""Figures as people read them. Exports never pass through here."""

from typing import Any

from ingest.reading.language_codes import language_name
from studies.tables.declaration import Unit


def percent(share: float) -> str:
    if 0 < share < 0.1:
        return "<0.1%"
    return ">99.9%" if 99.9 < share < 100 else f"{share:.1f}%"


def number(value: float) -> str:
    if 0.99 < value < 1:  # where R² tells good fits apart
        return f"{value:.4f}"
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def counted(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def readable(value: Any, unit: Unit) -> str:
    match unit:
        case Unit.COUNT:
            return f"{value:,}"
        case Unit.PERCENT:
            return percent(value)
        case Unit.NUMBER:
            return number(value)
        case Unit.LANGUAGE:
            return language_name(value)
        case Unit.FLAG:
            return "yes" if value else "no"
    return str(value)
