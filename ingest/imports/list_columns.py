"""What a list says of its sites, as headings that can name columns and values that can name groups."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import chain, count

from django.template.defaultfilters import pluralize
from django.utils.text import Truncator

from ingest.errors import InputError
from ingest.formats.site_lists import MAX_CELL, MAX_HEADING, OUR_COLUMNS, ListColumns

_INVISIBLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u200b\ufeff\ufffe\uffff]")

Rows = Mapping[str, list[dict[int, str]]]  # each site's, as their filled cells by column


def columns_of(file_name: str, headings: Mapping[int, str], rows: Rows, notify: Callable[[str], object]) -> ListColumns:
    """A column with no value is left out."""
    numbers = sorted({number for cells in chain.from_iterable(rows.values()) for number in cells})
    names = _names(file_name, [_tidied(headings.get(number, "")) or f"column {number + 1}" for number in numbers])
    columns = []
    for number, name in zip(numbers, names, strict=True):
        spelling = _usual_spellings(cells.get(number, "") for cells in chain.from_iterable(rows.values()))
        values = {site: {spelling[cells.get(number, "")] for cells in own} - {""} for site, own in rows.items()}
        columns.append([_joined(own) for own in values.values()])
        if respelled := [cell for cell, usual in spelling.items() if _tidied(cell) != usual]:
            cell, usual = respelled[0][:80], spelling[respelled[0]][:80]
            notify(f"{file_name}, {name}: values that differ only in case or spaces are one, as {cell!r} is {usual!r}.")
        if torn := [site for site, own in values.items() if len(own) > 1]:
            notify(
                f"{file_name}, {name}: {len(torn):,} site{pluralize(len(torn), ' has,s have')} several values, which "
                f"are joined into one, as {torn[0]} has {(_joined(values[torn[0]]) or '')[:80]!r}."
            )
    return ListColumns(names, dict(zip(rows, map(list, zip(*columns, strict=True)), strict=False)))


def _tidied(cell: str) -> str:
    return " ".join(_INVISIBLE.sub(" ", unicodedata.normalize("NFC", cell)).split())


def _usual_spellings(cells: Iterable[str]) -> dict[str, str]:
    """For each cell, the commonest way to write it, or the first of those."""
    counts = Counter(cells)
    tidy = {cell: _tidied(cell) for cell in counts}
    groups: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for cell, text in tidy.items():
        group = groups[_group_key(text)]
        group[text] = group.get(text, 0) + counts[cell]
    usual = {key: max(group, key=group.__getitem__) for key, group in groups.items()}
    return {cell: usual[_group_key(text)] for cell, text in tidy.items()}


def _group_key(text: str) -> str:
    return text.casefold().replace(" ", "")


def _joined(values: set[str]) -> str | None:
    """So that a site is in one group, and is counted once."""
    return Truncator("; ".join(sorted(values))).chars(MAX_CELL) if len(values) > 1 else next(iter(values), None)


def _names(file_name: str, headings: list[str]) -> list[str]:
    names: dict[str, str] = {}
    for heading in headings:
        name = f"list_{heading}" if heading.casefold() in OUR_COLUMNS else heading
        numbered = chain([name], (f"{name} {number}" for number in count(2)))
        name = next(one for one in numbered if one.casefold() not in names)
        if len(name) > MAX_HEADING:
            raise InputError(f"{file_name}: the heading {name[:40]!r}… is over the limit of {MAX_HEADING} characters.")
        names[name.casefold()] = name
    return list(names.values())
