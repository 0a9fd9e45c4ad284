"""`only` on a table's page: the values in use, and the offer of one more."""

from dataclasses import dataclass

from studies.pages.addresses import address
from studies.pages.rows import Offer
from studies.pages.visits import Visit
from studies.tables.declaration import Column, Row, Unit
from studies.tables.fields import has_controls
from studies.tables.only import MOST_VALUES, Term, meant_as_only, write_only
from studies.tables.parameters import join_list, split_list
from studies.tables.selection import Selection

_LONGEST_OFFER = 2000  # characters; every cell repeats what is in use


@dataclass(frozen=True)
class KeptRows:
    visit: Visit
    selection: Selection

    @property
    def others(self) -> dict[str, str]:
        """The parameters that stay when `only` changes."""
        return {name: value for name, value in self.visit.values.items() if name not in ("only", "page") and value}

    def in_use(self) -> list[tuple[str, str]]:
        """Each value in words, and the page without it."""
        terms = self.selection.only
        return [(self._words(term), self._page(write_only([one for one in terms if one != term]))) for term in terms]

    def meant(self) -> tuple[str, str] | None:
        """Where the page ignored a column's name, the `only` that was meant, and the page with it."""
        if not (meant := meant_as_only(self.selection.table, self.visit.ignored)):
            return None
        return meant, self._page(join_list([*split_list(write_only(self.selection.only)), *split_list(meant)]))

    def offer(self, row: Row, column: Column) -> Offer | None:
        """No two rows are likely to have the same share or measure, so those are left to the field."""
        terms, term = self.selection.only, Term(column.name, None if row[column.name] == "" else row[column.name])
        if column.unit in (Unit.PERCENT, Unit.NUMBER) or term in terms or len(terms) >= MOST_VALUES:
            return None
        only = write_only([*(one for one in terms if one.column != column.name), term])
        if len(only) > _LONGEST_OFFER or has_controls(only) or str(term.value) != str(term.value).strip():
            return None
        return Offer(self._words(term), only)

    def _words(self, term: Term) -> str:
        column = self.selection.table.column(term.column)
        is_named = column.unit in (Unit.LANGUAGE, Unit.FLAG) or column.name in self.selection.presentation.named
        if term.value is None or is_named:
            text = self.selection.readable({column.name: term.value}, column.name)
        else:  # a cell may be rounded or cut, and it is the whole value that must match
            text = column.words.get(str(term.value)) or f"{'.' * column.holds_names_of('suffixes')}{term.value}"
        heading = self.selection.presentation.headings.get(column.name, column.heading)
        return f"{heading}: {'empty' if text in ('', '–') else text}"

    def _page(self, only: str) -> str:
        return address(self.visit.build, "table", self.selection.table.name, values=self.others | {"only": only})
