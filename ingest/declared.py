"""Values that are declared once, for every place that reads or shows them: a table's parameters, and a request."""

from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from typing import Any, ClassVar, Self, TypeVar

from django import forms

T = TypeVar("T")


def declare(default: T, form: forms.Field | None = None, **aspects: object) -> T:
    """A field of a `Declared` class. `form` reads it from text, and shows it on a page."""
    return field(default=default, metadata={"form": form, **aspects})


@dataclass(frozen=True)
class Declared:
    foremost: ClassVar[tuple[str, ...]] = ()  # those that a form shows first. The rest are under "More".

    @classmethod
    def of_values(cls, values: Mapping[str, object]) -> Self:
        return cls(**{one.name: values[_name(one)] for one in fields(cls) if _name(one) in values})

    @classmethod
    def declared(cls, aspect: str) -> dict[str, Any]:
        """By name, for the fields that have it."""
        return {_name(one): one.metadata[aspect] for one in fields(cls) if one.metadata.get(aspect)}

    @classmethod
    def form_fields(cls) -> dict[str, forms.Field]:
        return cls.declared("form")


def _name(declared: Field[Any]) -> str:
    """One that is named like a keyword is declared with an underscore after it, as in `with_`."""
    return declared.name.removesuffix("_")
