from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import msgspec
from django import forms
from django.db.models import Q

from ingest.declared import declare
from ingest.errors import InputError
from ingest.formats.criteria import Criteria
from ingest.formats.site_lists import ListColumns
from ingest.formats.type_names import ANY_TYPE, SITE_TYPES
from ingest.jobs.model import State
from ingest.kinds import criteria_fields, fields
from ingest.kinds.interface import Action
from ingest.kinds.registry import kind_of
from ingest.kinds.requests import Asking, IncompleteError, Option, Plan, Request, RequestForm
from ingest.kinds.slice.filters import SliceFilters
from ingest.kinds.slice.parents import check_has_facts, is_behind
from ingest.models import Dataset, KeptColumns, Slice
from ingest.models.datasets import newest_and

_PERIOD = "A year, a month or a day, such as 2024, 2024-03 or 2024-03-31. It is included."
_FROM = Option("--from", "Only pages captured in or after this year, month or day.", metavar="DATE")
_UNTIL = Option("--until", "Only pages captured in or before this year, month or day.", metavar="DATE")
_NO_FILTER = "A slice needs a language, a suffix, a list of domains, a type, dates, or only the latest captures."


def _find_parent(name: str, asking: Asking) -> Dataset:
    if parent := Dataset.objects.filter(name=name).first():
        return parent
    raise InputError(f"There is no dataset named {name}.")


@dataclass(frozen=True)
class SliceRequest(Request):
    command = "slice"
    title, default_name = "Take a slice", "slice"
    introduction = "This makes a dataset of the pages of another that pass all the filters that you fill in."
    invitation = "To narrow a dataset that you have, with no download, {link} of it."
    foremost = ("parent", "language", "suffix", "domains", "list_file", "skip_bad_lines")

    parent: Dataset | None = declare(
        None,
        forms.ModelChoiceField(Dataset.objects.exclude(format=""), to_field_name="name", label="Slice of"),
        option=Option("parent", "The dataset to take the pages from.", _find_parent, metavar="PARENT"),
    )
    language: str | None = criteria_fields.language_field()
    suffix: str | None = criteria_fields.suffix_field()
    domains: list[str] | None = criteria_fields.domains_field()
    list_file: object = criteria_fields.list_file_field()
    skip_bad_lines: bool = criteria_fields.skip_bad_lines_field()
    columns: ListColumns | None = None  # of the list. With none, the dataset keeps its own.
    type: str = declare(
        "",
        forms.ChoiceField(
            required=False, choices=ANY_TYPE, label="Site type", help_text="As the sliced dataset gives it."
        ),
        option=Option("--type", "Only pages on hosts of this type in the parent.", choices=SITE_TYPES),
    )
    since: str | None = fields.text_field(40, _PERIOD, _FROM, label="From")
    until: str | None = fields.text_field(40, _PERIOD, _UNTIL)
    latest: bool = declare(
        False,
        forms.BooleanField(required=False, label="Only each URL's last capture"),
        option=Option("--latest", "Of those pages, only each URL's last capture.", action="store_true"),
    )

    @property
    def filters(self) -> SliceFilters:
        criteria = Criteria.typed(self.language, self.suffix, self.domains)
        return SliceFilters.of(criteria, self.since, self.until, self.latest, self.type)

    def plan(self, asking: Asking) -> Plan:
        if self.parent is None:
            raise InputError(f"{asking.name} has no parent to be cut from.")
        return _SlicePlan(asking, self.parent, self.filters, self.columns)

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        row = dataset.slice
        return cls(row.parent, **{name: value for name, value in row.criteria.items() if value})

    @classmethod
    def from_command(cls, given: Mapping[str, Any], asking: Asking) -> Self:
        return replace(super().from_command(given, asking), **criteria_fields.listed_in_command(given, asking))

    @classmethod
    def initial_for(cls, dataset: Dataset) -> dict[str, Any]:
        return {"parent": dataset}

    @classmethod
    def prepare_form(cls, form: RequestForm, asking: Asking) -> None:
        field: Any = form.fields["parent"]
        chosen = Q(name=str(form["parent"].value() or "").replace("\0", ""))
        every, field.queryset = field.queryset, newest_and(chosen, field.queryset)
        if every.count() > field.queryset.count():
            form["parent"].help_text = "These are the newest. For another, use Take a slice on its own page."

    @classmethod
    def from_form(cls, form: RequestForm, asking: Asking) -> Self:
        request = replace(super().from_form(form, asking), **criteria_fields.listed_in_form(form, asking))
        if not (request.filters or asking.find_dataset().pk):
            hint = "Give a language, a suffix or a list, or under More a type of site or dates. Nothing is downloaded."
            raise IncompleteError(_NO_FILTER, hint)
        if request.parent is None:
            raise InputError("Choose the dataset to take a slice of.")
        return request


class _SlicePlan(Plan):
    """Without any filters, they are the slice's own."""

    parent: Dataset

    def __init__(self, asking: Asking, parent: Dataset, filters: SliceFilters, columns: ListColumns | None) -> None:
        # Until its first cut, all may change.
        own = Slice.objects.filter(dataset__name=asking.name).exclude(inheritance=None).first()
        self._asking, self.parent, self._columns, kind = asking, parent, columns, kind_of(parent)
        self._filters = msgspec.convert(own.criteria, SliceFilters) if own else filters
        kind.check(Action.SLICE)
        if not (parent.format and (own or kind.has_input())):
            raise InputError(f"{parent} has no pages to take a slice of.")
        if not kind.is_settled():
            raise InputError(f"{parent} is still being read. Wait for it, or pause it, and ask again.")
        if asking.name == parent.name:
            raise InputError("A slice needs a name of its own.")
        if own and (own.parent != parent or (filters and filters != self._filters)):
            raise InputError(f"{asking.name} has another parent or other filters, so this slice needs another name.")
        if not self._filters:
            raise InputError(_NO_FILTER)
        if not own:
            check_has_facts(parent, filters)

    def cost(self) -> list[str]:
        return [f"From {self.parent}, it will hold the {self._filters}. Nothing is downloaded."]

    def announcement(self) -> list[str]:
        return []

    def needs_consent(self, dataset: Dataset) -> bool:
        """The cut asks for it too, if it finds new pages."""
        return bool(self._columns) and KeptColumns.would_change(dataset, self._columns)

    def queue(self, dataset: Dataset) -> None:
        parent = Dataset.objects.get(pk=self.parent.pk)
        dataset.update(**{name: getattr(parent, name) for name in ("format", "detector", "synthetic", "crawl_files")})
        approved = parent.revision if self._asking.public else None
        wanted = {"parent": parent, "criteria": msgspec.to_builtins(self._filters), "approved_revision": approved}
        row, _ = Slice.objects.update_or_create(dataset=dataset, defaults=wanted)
        if KeptColumns.keep(dataset, self._columns) or row.state != State.DONE or is_behind(row, self._asking.builds):
            Slice.objects.filter(pk=row.pk).restart()
