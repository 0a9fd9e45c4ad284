"""Taking a slice of a dataset from the admin."""

from typing import Any

from django import forms
from django.http import HttpRequest

from explorer.admin.criteria_form import CriteriaForm
from explorer.rights import check_may_publish
from ingest.datasets.ingestion import Ingestion
from ingest.errors import InputError
from ingest.models import Dataset
from studies.index.slices import check_slice, request_slice


class SliceForm(CriteriaForm):
    title = "Take a slice"
    introduction = "This makes a dataset of the pages of another that pass all the filters that you fill in."
    field_order = ["parent"]

    parent = forms.ModelChoiceField(
        Dataset.objects.filter(kind__in=[Dataset.Kind.FULL, Dataset.Kind.WAT]), to_field_name="name", label="Slice of"
    )

    @classmethod
    def initial_for(cls, dataset: Dataset) -> dict[str, Any]:
        return {"parent": dataset}

    def check_rights(self, request: HttpRequest, existing: Dataset | None) -> None:
        super().check_rights(request, existing)
        if self._values.get("public") and (parent := self._values.get("parent")):
            check_may_publish(request, parent)

    def estimate(self) -> dict[str, object]:
        if not (self.criteria or self.existing):
            return {"plan": ["Give a language, a suffix or a list. Nothing is downloaded."]}
        criteria = check_slice(self._values.get("name", ""), self._parent, self.criteria)
        plan = f"It will hold the {criteria} that {self._parent} has. Nothing is downloaded."
        return {"plan": [plan, *self.remarks]}

    def _add(self, ingestion: Ingestion) -> Dataset:
        return request_slice(ingestion.name, self._parent, self.criteria, ingestion.public, ingestion.guard)

    @property
    def _parent(self) -> Dataset:
        parent: Dataset | None = self._values.get("parent")
        if parent is None:
            raise InputError("Choose the dataset to take a slice of.")
        return parent
