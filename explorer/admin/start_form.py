"""The form of any request: the kind's own fields, the dataset's name, and who will see it."""

from collections.abc import Callable
from enum import StrEnum
from itertools import chain, count
from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.functional import cached_property

from explorer.server.form_limits import MOST_BYTES, TOO_LARGE
from ingest.errors import InputError, NoConsentError
from ingest.kinds.requests import IncompleteError, Request, RequestForm
from ingest.models import Dataset
from ingest.models.datasets import validate_name
from studies.pages.rights import check_may_publish, check_may_write
from studies.versions.changes import asking_for, make_plan, submit


class Standing(StrEnum):
    NEW = "new"
    PRIVATE = "private"
    PUBLIC = "public"


class StartForm(RequestForm):
    name = forms.CharField(
        validators=[validate_name],
        help_text="It becomes part of the dataset's address. The name of an existing dataset adds to that one.",
    )
    public = forms.BooleanField(required=False, help_text="You can change this later.")

    def __init__(self, declared: type[Request], data: Any, files: Any, extended: Dataset | None) -> None:
        name = declared.default_name and _unused_name(declared.default_name)
        super().__init__(declared, data, files, {"name": name} | (declared.initial_for(extended) if extended else {}))
        if not name:
            self.fields["name"].required = False
            self.fields["name"].help_text = "It becomes part of the dataset's address. By default, it keeps its own."
        declared.prepare_form(self, asking_for(""))
        for field in self.fields.values():
            if isinstance(field, forms.FileField):
                field.widget.attrs |= {"data-most-bytes": MOST_BYTES, "data-too-large": TOO_LARGE}

    @property
    def main_fields(self) -> list[forms.BoundField]:
        """A list with nothing to choose is left out."""
        shown = (self[name] for name in (*self.declared.foremost, *self.base_fields))
        return [field for field in shown if getattr(field.field, "choices", True) != [] or field.errors]

    @property
    def more_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.declared.form_fields() if name not in self.declared.foremost]

    @property
    def shows_more(self) -> bool:
        """No fault, and no field that must be filled in, is folded away."""
        return bool(self.offline) or any(field.errors for field in self.more_fields)

    def check_rights(self, request: HttpRequest, existing: Dataset | None) -> None:
        check_may_write(request, existing)
        for value in self.values.values():
            if isinstance(value, Dataset) and self.values.get("public"):
                check_may_publish(request, value)

    @cached_property
    def existing(self) -> Dataset | None:
        return Dataset.objects.filter(name=self.values.get("name", "")).first()

    @property
    def standing(self) -> Standing:
        if not (self.existing and self.declared.default_name):
            return Standing.NEW
        return Standing.PUBLIC if self.existing.public else Standing.PRIVATE

    @property
    def audience(self) -> str:
        """Who will see what it reads."""
        name, publishing = self.values.get("name", ""), self.values.get("public", False)
        if self.standing == Standing.PUBLIC:
            consent = " To agree to that, tick Public." if self.declared.adds_own_data and not publishing else ""
            return f"This adds to {name}, which is public. Everyone will see what is added.{consent}"
        if self.standing == Standing.NEW:
            return f"This makes a new dataset, which {'everyone' if publishing else 'only staff'} will see."
        if publishing:
            return (
                f"This adds to {name}, which is private, and makes all of it public, with those of its earlier "
                "versions that hold nothing else."
            )
        return f"This adds to {name}, which stays private: only staff will see it."

    def estimate(self) -> list[str]:
        """What the fields as they stand would read, and what that costs."""
        remarks: list[str] = []
        asking = asking_for(self.values.get("name", ""), notify=remarks.append)
        try:
            return [*make_plan(self.declared.from_form(self, asking), asking).cost(), *remarks]
        except IncompleteError as error:
            return [error.hint]

    def start(self, request: HttpRequest, notify: Callable[[str], object]) -> Dataset:
        def guard(existing: Dataset | None) -> None:
            self.check_rights(request, existing)
            self.existing = existing
            # What the page said when Start was pressed. It may have been about another name, or long ago.
            if self.data.get("standing", self.standing) != self.standing:
                raise InputError("The form had not said this yet. If it is what you want, press Start again.")

        name, public = self.values["name"], self.values["public"]
        asked = self.declared.from_form(self, asking_for(name, notify=lambda _: None))  # the estimate had its remarks
        try:
            return submit(asked, asking_for(name, public, notify=notify), guard)
        except NoConsentError:
            raise InputError(f"{name} is public, and Public is not ticked.") from None


def _unused_name(wanted: str) -> str:
    """So that a form that is started as it opens adds to no dataset."""
    taken = set(Dataset.objects.filter(name__startswith=wanted).values_list("name", flat=True))
    return next(name for name in chain([wanted], (f"{wanted}-{number}" for number in count(2))) if name not in taken)
