"""What every way to start an ingestion in the admin shares: the dataset's name, and who will see it."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from django import forms

from explorer.admin.audience import Standing, describe_audience
from ingest.commoncrawl.catalogue import Catalogue
from ingest.datasets.ingestion import Ingestion
from ingest.errors import InputError
from ingest.models import Dataset
from ingest.models.datasets import validate_name
from ingest.models.opening import Guard

CATALOGUE = Catalogue(patience=5)


class StartForm(forms.Form):
    name = forms.CharField(
        validators=[validate_name],
        help_text="Part of its URL. An existing name extends that dataset.",
        widget=forms.TextInput({"data-eager": True}),
    )
    public = forms.BooleanField(required=False)

    @cached_property
    def existing(self) -> Dataset | None:
        return Dataset.objects.filter(name=self._values.get("name", "")).first()

    @property
    def standing(self) -> Standing:
        return Standing.of(self.existing)

    @property
    def audience(self) -> str:
        return describe_audience(self._values.get("name", ""), self.standing, self._values.get("public", False))

    @property
    def _values(self) -> Mapping[str, Any]:
        self.is_valid()
        return self.cleaned_data if self.is_bound else self.initial

    def estimate(self) -> dict[str, object]:
        """For the template: what the fields as they stand would read."""
        raise NotImplementedError

    def start(self, notify: Callable[[str], object], check_rights: Guard) -> Dataset:
        def guard(existing: Dataset | None) -> None:
            check_rights(existing)
            self.existing = existing
            # What the page said when Start was pressed. It may have been about another name, or long ago.
            if self.data.get("standing", self.standing) != self.standing:
                raise InputError("The form had not said this yet. If it is what you want, press Start again.")

        values = self.cleaned_data
        return self._add(Ingestion(values["name"], values.get("detector") or None, values["public"], notify, guard))

    def _add(self, ingestion: Ingestion) -> Dataset:
        raise NotImplementedError
