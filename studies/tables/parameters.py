"""The parameters of tables and charts. One declaration serves the URL, the command line, the page and the docs."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any, Self, TypeVar

from django import forms
from django.utils.choices import CallableChoiceIterator

from ingest.declared import Declared, declare
from ingest.errors import InputError
from studies.builds.reader import OpenBuild

T = TypeVar("T")

# Holds a value against the data. It gives the value as the data spells it, or raises a ValidationError.
Check = Callable[[OpenBuild, T], T]
# The values that a page offers for a field, with their labels, where those depend on the data.
Offers = Callable[[OpenBuild], Sequence[tuple[str, str]]]


class ParameterError(InputError):
    """The message names the parameter and says what is allowed, for someone who writes URLs or commands."""


class FieldError(ParameterError):
    """About a value that a page has a field for. Its reader knows the field's label, and not the parameter."""

    def __init__(self, name: str, form_field: forms.Field, problem: str) -> None:
        super().__init__(f"The parameter {name} is not valid. {problem} {form_field.help_text}".strip())
        self.by_label = f"{form_field.label}: {problem}"


def for_readers(error: InputError) -> str:
    return error.by_label if isinstance(error, FieldError) else str(error)


@dataclass(frozen=True)
class Parameters(Declared):
    """What a reader chose. A subclass is a frozen dataclass whose fields come from `studies.tables.fields`."""

    @classmethod
    def read(cls, values: Mapping[str, str], build: OpenBuild) -> Self:
        """`values` may hold other parameters too."""
        form = ParameterForm(cls, values, build)
        for name, problems in form.errors.items():
            raise cls.refusal(name, str(problems[0]))
        return cls.of_values(form.cleaned_data)

    @classmethod
    def given_in(cls, values: Mapping[str, str]) -> dict[str, str]:
        names = cls.form_fields()
        return {name: value for name, value in values.items() if name in names and value != ""}

    @classmethod
    def refusal(cls, name: str, problem: str) -> FieldError:
        return FieldError(name, cls.form_fields()[name], problem)


def parameter(form_field: forms.Field, default: T, check: Check[T] | None = None, offers: Offers | None = None) -> T:
    """A field of `Parameters`. Each is optional, and `form_field` reads it from text and shows it on a page."""
    form_field.required = False
    return declare(default, form_field, check=check, offers=offers)


class OpenSelect(forms.Select):
    def optgroups(self, name: str, value: list[str], attrs: Any = None) -> Any:
        """A URL may have a value that is not offered, or one in other letters, and the form must not drop that."""
        offered = list(self.choices)
        spelling = {str(one).casefold(): str(one) for one, _ in offered}
        self.choices = [*offered, *((one, one) for one in value if one and one.casefold() not in spelling)]
        return super().optgroups(name, [spelling.get(one.casefold(), one) for one in value], attrs)


class ParameterForm(forms.Form):
    def __init__(self, parameters: type[Parameters], values: Mapping[str, str], build: OpenBuild) -> None:
        declared = deepcopy(parameters.form_fields())  # a page may change its widgets
        defaults = {name: one.initial for name, one in declared.items() if one.initial is not None}
        super().__init__(defaults | parameters.given_in(values), label_suffix="")
        self.fields = declared
        for name, offers in parameters.declared("offers").items():
            lazily = CallableChoiceIterator(partial(offers, build))  # asked only if it is shown
            declared[name].widget = OpenSelect(choices=lazily)
        self._checks = parameters.declared("check")
        self._build = build

    def clean(self) -> dict[str, Any]:
        for name, check in self._checks.items():
            if name in self.cleaned_data:
                try:
                    self.cleaned_data[name] = check(self._build, self.cleaned_data[name])
                except forms.ValidationError as problem:
                    self.add_error(name, problem)
        return self.cleaned_data


def split_list(text: str) -> list[str]:
    """Names with commas between them. A comma within a name has a backslash before it."""
    items = (item.strip().replace("\\,", ",") for item in re.split(r"(?<!\\),", text))
    return list(dict.fromkeys(filter(None, items)))


def join_list(items: Iterable[str]) -> str:
    """A space keeps a name's last backslash from escaping the comma after it."""
    return ",".join(item.replace(",", "\\,") + " " * item.endswith("\\") for item in items)
