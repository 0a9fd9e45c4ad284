"""The form of any request: the kind's own fields, the dataset's name, and who will see it."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum
from itertools import chain, count, starmap
from typing import Any, NamedTuple

from django import forms
from django.http import HttpRequest
from django.utils.functional import cached_property

from explorer.server.form_limits import MOST_BYTES, TOO_LARGE
from ingest.errors import InputError, NoConsentError, refusal_at
from ingest.kinds.crawl_series import CrawlRequest, crawls_by_name, member_name, members, names_several, series_of
from ingest.kinds.requests import Asking, IncompleteError, Request, RequestForm
from ingest.models import Dataset
from ingest.models.datasets import validate_name
from studies.pages.rights import check_may_publish, check_may_write
from studies.tables.formatting import listed
from studies.versions.changes import asking_for, estimate, submit_all


class Standing(StrEnum):
    NEW = "new"
    PRIVATE = "private"
    PUBLIC = "public"


class Row(NamedTuple):
    field: forms.BoundField
    faults: list[str]


class StartForm(RequestForm):
    name = forms.CharField(
        validators=[validate_name],
        help_text="It becomes part of the dataset's address. The name of an existing dataset adds to that one.",
    )
    public = forms.BooleanField(required=False, help_text="You can change this later.")

    def __init__(self, declared: type[Request], data: Any, files: Any, extended: Dataset | None) -> None:
        name = declared.default_name and _unused_name(declared.default_name)
        initial = {"name": name} | (declared.initial_for(extended) if extended else {})
        if extended and issubclass(declared, CrawlRequest) and (series := series_of(extended)):
            initial |= {"name": series, "crawls": ", ".join(one.crawl for one in members(series))}
        super().__init__(declared, data, files, initial)
        self.is_starting = False
        self.refusal: InputError | None = None
        self.costs_shown: str = self.data.get("costs_shown", "")  # the page sends back these marks of its estimate
        self._remarks: list[str] = []
        if not name:
            self.fields["name"].required = False
            self.fields["name"].help_text = "It becomes part of the dataset's address. By default, it keeps its own."
        declared.prepare_form(self, asking_for("", notify=lambda _: None))
        for field in self.fields.values():
            if isinstance(field, forms.FileField):
                field.widget.attrs |= {"data-most-bytes": MOST_BYTES, "data-too-large": TOO_LARGE}

    @property
    def main_fields(self) -> list[Row]:
        """A list with nothing to choose is left out."""
        shown = (self[name] for name in (*self.declared.foremost, *self.base_fields))
        return [self._row(field) for field in shown if getattr(field.field, "choices", True) != [] or field.errors]

    @property
    def more_fields(self) -> list[Row]:
        return [self._row(self[name]) for name in self.declared.form_fields() if name not in self.declared.foremost]

    def _row(self, field: forms.BoundField) -> Row:
        """Until Start is pressed, it is no fault to have left a field empty."""
        errors = [one for one in field.errors.as_data() if self.is_starting or one.code != "required"]
        faults = [message for error in errors for message in error.messages]
        if self.refusal and not faults and field.name == self._field_at_fault(self.refusal.field):
            faults.append(str(self.refusal))
        return Row(field, faults)

    def _field_at_fault(self, name: str) -> str:
        """Two of a request's values can each be given in another field."""
        other = {"crawl": "crawls", "sites": "top"}.get(name, "")
        return other if self.values.get(other) else name

    @property
    def shows_more(self) -> bool:
        """No fault, and no field that must be filled in, is folded away."""
        return bool(self.offline or self.values.get("crawls")) or any(row.faults for row in self.more_fields)

    def check_rights(self, request: HttpRequest, existing: Dataset | None) -> None:
        check_may_write(request, existing)
        for value in self.values.values():
            if isinstance(value, Dataset) and self.values.get("public"):
                check_may_publish(request, value)

    @cached_property
    def existing(self) -> dict[str, Dataset | None]:
        """By the name of each dataset that it would make or add to."""
        names, crawls = [self.values.get("name", "")], self.values.get("crawls") or self.values.get("crawl", "")
        if issubclass(self.declared, CrawlRequest) and (self.values.get("crawls") or names_several(crawls)):
            with suppress(InputError):  # which the estimate states
                names = sorted(crawls_by_name(crawls, asking_for(names[0])))
        return dict.fromkeys(names) | Dataset.objects.in_bulk(names, field_name="name")

    def _standing_of(self, existing: Dataset | None) -> Standing:
        if not (existing and self.declared.default_name):
            return Standing.NEW
        return Standing.PUBLIC if existing.public else Standing.PRIVATE

    @property
    def standing(self) -> str:
        return " ".join(map(self._standing_of, self.existing.values()))

    @property
    def audience(self) -> str:
        """Who will see what it reads."""
        names = defaultdict(list)
        for name, existing in self.existing.items():
            names[self._standing_of(existing)].append(name)
        return " ".join(starmap(self._audience_of, names.items()))

    def _audience_of(self, standing: Standing, names: list[str]) -> str:
        publishing = self.values.get("public", False)
        are, stay, them, their = ("are", "stay", "them", "their") if names[1:] else ("is", "stays", "it", "its")
        if standing == Standing.PUBLIC:
            consent = " To agree to that, tick Public." if self.declared.adds_own_data and not publishing else ""
            return f"This adds to {listed(names)}, which {are} public. Everyone will see what is added.{consent}"
        if standing == Standing.NEW:
            datasets = f"{len(names)} new datasets" if names[1:] else "a new dataset"
            return f"This makes {datasets}, which {'everyone' if publishing else 'only staff'} will see."
        if publishing:
            return (
                f"This adds to {listed(names)}, which {are} private, and makes all of {them} public, with those of "
                f"{their} earlier versions that hold nothing else."
            )
        return f"This adds to {listed(names)}, which {stay} private: only staff will see {them}."

    def estimate(self) -> list[str]:
        """What the fields as they stand would read, and what that costs."""
        try:
            self.costs_shown = f"{_mark(self._cost)} {self._mark_of_request()}"
        except IncompleteError as error:
            return [error.hint]
        return [*self._cost, *self._remarks]

    def has_shown_cost(self) -> bool:
        """When Start was pressed. An estimate moves as downloads go on, so one of the same request will do."""
        if "costs_shown" not in self.data:  # it came from no page
            return True
        shown = self.data["costs_shown"].split()
        return self._mark_of_request() in shown or _mark(self._cost) in shown

    @cached_property
    def _asking(self) -> Asking:
        return asking_for(self.values.get("name", ""), notify=self._remarks.append)

    @cached_property
    def _request(self) -> Request:
        return self.declared.from_form(self, self._asking)

    @cached_property
    def _cost(self) -> list[str]:
        return estimate(self._request, self._asking)

    def _mark_of_request(self) -> str:
        return _mark([vars(self._request), [name for name, one in self.existing.items() if one]])

    def start(self, request: HttpRequest, notify: Callable[[str], object]) -> list[Dataset]:
        def guard(existing: Dataset | None) -> None:
            self.check_rights(request, existing)
            if existing:
                self.existing[existing.name if name else name] = existing
            # What the page said when Start was pressed. It may have been about another name, or long ago.
            if self.data.get("standing", self.standing) != self.standing:
                raise InputError("The form had not said this yet. If it is what you want, press Start again.")

        name, public = self.values["name"], self.values["public"]
        try:
            return submit_all(self._request, asking_for(name, public, notify=notify), guard)
        except NoConsentError as error:
            raise refusal_at("public", f"{error.dataset} is public, and Public is not ticked.") from None


def _mark(value: object) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:16]


def _unused_name(wanted: str) -> str:
    """So that a form that is started as it opens adds to no dataset."""
    alike = Dataset.objects.filter(name__startswith=wanted).values_list("name", "crawl")
    taken = {one for name, crawl in alike for one in (name, name.removesuffix(member_name("", crawl)))}
    return next(name for name in chain([wanted], (f"{wanted}-{number}" for number in count(2))) if name not in taken)
