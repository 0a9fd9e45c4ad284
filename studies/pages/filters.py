"""A page's form: a few fields in view, and the rest under "More"."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.forms import BoundField

from studies.pages.visits import Visit
from studies.tables.parameters import ParameterForm, Parameters

_MOST_IN_VIEW = 3
_SHOWN_IN_RESULTS = ("only", "title")


class Filters(NamedTuple):
    in_view: list[BoundField]
    more: list[BoundField]
    kept: dict[str, str]  # parameters that the form passes on unchanged

    @property
    def in_use(self) -> bool:
        """Whether any of them chooses rows."""
        return any(_is_in_use(field) for field in (*self.in_view, *self.more) if field.name != "title")

    @property
    def more_in_use(self) -> list[str]:
        """A folded field must not change the figures unannounced."""
        unseen = [field for field in self.more if field.name not in _SHOWN_IN_RESULTS]
        return [f"{field.label}: {_as_shown(field)}" for field in unseen if _is_in_use(field)]


def make_filters(
    visit: Visit, values: Mapping[str, str], kinds: Sequence[type[Parameters]], chosen: Sequence[str]
) -> Filters:
    fields = {field.name: field for kind in kinds for field in ParameterForm(kind, values, visit.build)}
    names = list(chosen or fields)
    foremost = [name for name in kinds[0].foremost if name in names]
    in_view = (foremost if foremost and len(names) > _MOST_IN_VIEW else names)[:_MOST_IN_VIEW]
    return Filters(
        [fields[name] for name in in_view],
        [fields[name] for name in names if name not in in_view],
        {name: value for name, value in visit.values.items() if name not in (*names, "page")},
    )


def _is_in_use(field: BoundField) -> bool:
    return field.field.has_changed(field.field.initial, field.value())


def _as_shown(field: BoundField) -> str:
    return str(dict(getattr(field.field, "choices", ())).get(field.value(), field.value()))
