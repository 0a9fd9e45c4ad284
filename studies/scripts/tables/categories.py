"""Choosing libraries by their category."""

from typing import Any

from django import forms

from studies.scripts.recognition.recogniser import OTHER_PACKAGE
from studies.scripts.recognition.rules import CATEGORIES, CODE_CATEGORIES, SERVICE_CATEGORIES
from studies.tables.filters import Condition
from studies.tables.formatting import listed
from studies.tables.parameters import OpenSelect, parameter, split_list

TRACKING = ("Analytics", "Tag manager", "Advertising")

_GROUPS = {
    "code": ("Code libraries", (*(one for one in CODE_CATEGORIES if one != "Site platform"), OTHER_PACKAGE)),
    "services": ("Services", SERVICE_CATEGORIES),
    "tracking": ("Tracking", TRACKING),
}
_CHOICES = _GROUPS | {one.lower(): (one, (one,)) for one in (*CATEGORIES, OTHER_PACKAGE)}


class _CategoryField(forms.CharField):
    choices = [(key, label) for key, (label, _) in _CHOICES.items()]

    def clean(self, value: Any) -> tuple[str, ...]:
        names = split_list(super().clean(value).lower())
        if not _CHOICES.keys() >= set(names):
            raise forms.ValidationError(f"Each must be one of {', '.join(_CHOICES)}.")
        return tuple(dict.fromkeys(category for name in names for category in _CHOICES[name][1]))


def describe_categories(categories: tuple[str, ...], joined_by: str = "and") -> str:
    group = next((label for label, members in _GROUPS.values() if set(members) == set(categories)), None)
    return (group or listed(categories, joined_by)).lower()


def of_categories(categories: tuple[str, ...]) -> Condition:
    """Any, if none is named. Each is a value of its own, by which DuckDB can skip rows."""
    names = {f"category_{place}": name for place, name in enumerate(categories)}
    return Condition(f"category IN (${', $'.join(names)})", names) if names else Condition()


def category_field(purpose: str = "Only these kinds", blank: str = "All") -> tuple[str, ...]:
    help_text = (
        f"{purpose}, with commas. Code libraries are all but site platforms and services. Tracking is analytics, tag "
        "managers and advertising."
    )
    widget = OpenSelect(choices=[("", blank), *_CategoryField.choices])
    return parameter(_CategoryField(label="Category", help_text=help_text, max_length=500, widget=widget), ())
