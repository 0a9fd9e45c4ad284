"""Taking a slice of a dataset from the admin."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.db.models import Q
from django.http import HttpRequest

from explorer.admin.criteria_form import CriteriaForm
from explorer.admin.few_datasets import newest_and
from ingest.datasets.ingestion import Ingestion
from ingest.errors import InputError
from ingest.models import Dataset
from studies.pages.rights import check_may_publish
from studies.site_types.typed_rows import ANY_TYPE
from studies.versions.slice_filters import SliceFilters
from studies.versions.slices import check_slice, request_slice

_PERIOD = "A year, a month or a day, such as 2024, 2024-03 or 2024-03-31. It is included."


class SliceForm(CriteriaForm):
    title = "Take a slice"
    introduction = "This makes a dataset of the pages of another that pass all the filters that you fill in."
    default_name = "slice"
    seldom_changed = ("type", "since", "until", "latest")
    field_order = ["parent"]
    adds_own_data = True

    parent = forms.ModelChoiceField(
        Dataset.objects.filter(kind__in=[Dataset.Kind.FULL, Dataset.Kind.WAT]), to_field_name="name", label="Slice of"
    )

    type = forms.ChoiceField(
        required=False, choices=ANY_TYPE, label="Site type", help_text="As the sliced dataset gives it."
    )
    since = forms.CharField(required=False, max_length=40, label="From", help_text=_PERIOD)
    until = forms.CharField(required=False, max_length=40, help_text=_PERIOD)
    latest = forms.BooleanField(required=False, label="Only each URL's last capture")

    def __init__(self, data: Mapping[str, Any] | None, initial: dict[str, Any], files: Any = None) -> None:
        super().__init__(data, initial, files)
        field: Any = self.fields["parent"]
        chosen = Q(name=str(self["parent"].value() or "").replace("\0", ""))
        every, field.queryset = field.queryset, newest_and(chosen, field.queryset)
        if every.count() > field.queryset.count():
            self["parent"].help_text = "These are the newest. For another, use Take a slice on its own page."

    @classmethod
    def initial_for(cls, dataset: Dataset) -> dict[str, Any]:
        return {"parent": dataset, "name": cls.unused_name()}

    def check_rights(self, request: HttpRequest, existing: Dataset | None) -> None:
        super().check_rights(request, existing)
        if self._values.get("public") and (parent := self._values.get("parent")):
            check_may_publish(request, parent)

    def estimate(self) -> list[str]:
        if not (self._filters or self.existing):
            return [
                "Give a language, a suffix or a list, or under More a type of site or dates. Nothing is downloaded."
            ]
        filters = check_slice(self._values.get("name", ""), self._parent, self._filters)
        plan = f"From {self._parent}, it will hold the {filters}. Nothing is downloaded."
        return [plan, *self.remarks]

    def _add(self, ingestion: Ingestion) -> Dataset:
        return request_slice(ingestion.name, self._parent, self._filters, ingestion.public, ingestion.guard)

    @property
    def _filters(self) -> SliceFilters:
        since, until = (self._values.get(name) or None for name in ("since", "until"))
        return SliceFilters.of(
            self.criteria, since, until, bool(self._values.get("latest")), self._values.get("type", "")
        )

    @property
    def _parent(self) -> Dataset:
        parent: Dataset | None = self._values.get("parent")
        if parent is None:
            raise InputError("Choose the dataset to take a slice of.")
        return parent
