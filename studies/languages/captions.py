"""What pairs are called, and what their charts say about themselves."""

from ingest.formats.language.codes import language_name
from studies.languages.filters import PairFilters
from studies.tables.declaration import Row
from studies.tables.formatting import listed, sentences
from studies.tables.selection import Selection

_MOST_NAMES = 3  # in a title


def titled(title: str, filters: PairFilters) -> str:
    """A chart without English looks whole, so its title says what is left out."""
    names = [filters.name_of(code) for code in filters.exclude]
    if len(names) > _MOST_NAMES:
        names[_MOST_NAMES - 1 :] = [f"{len(names) - _MOST_NAMES + 1} more"]
    focus = f"only to or from {filters.name_of(filters.focus)}" if filters.focus else ""
    return ", ".join(filter(None, [title, focus, f"without {listed(names)}" if names else ""]))


def share_of(filters: PairFilters) -> str:
    whole = f"links to {filters.linked_sites}" if filters.measure == "pair_share" else "domains (a lower bound)"
    return f"a share of the linking {filters.noun}'s {whole}"


def caption(pairs: Selection[PairFilters], *reading: str) -> str:
    unit = "All links from one host to another, a host pair, count as one."
    return sentences(*reading, unit, pairs.presentation.note, pairs.parameters.in_words())


def pair_name(row: Row, between: str = "→") -> str:
    return f"{language_name(row['source'])} {between} {language_name(row['target'])}"
