"""The parameter `title`, by which a reader gives any chart a title of their own."""

import unicodedata
from dataclasses import dataclass
from itertools import groupby

from django import forms

from studies.builds.reader import OpenBuild
from studies.tables.fields import verbatim_field
from studies.tables.parameters import Parameters

MOST_CHARACTERS = 120

_MOST_MARKS = 5  # on one letter


def _on_its_line(_: OpenBuild, title: str) -> str:
    """A pile of accents would be drawn over the lines around it."""
    runs = groupby(title, lambda one: unicodedata.category(one) in ("Mn", "Me"))
    if any(are_marks and len(list(run)) > _MOST_MARKS for are_marks, run in runs):
        raise forms.ValidationError(f"A letter can have at most {_MOST_MARKS} accents.")
    return title


@dataclass(frozen=True)
class Titling(Parameters):
    title: str = verbatim_field(
        "Title",
        f"A title of your own, of up to {MOST_CHARACTERS} characters. The chart's stays under it.",
        MOST_CHARACTERS,
        _on_its_line,
    )
