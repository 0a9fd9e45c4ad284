"""The parameters of tables and charts. One form serves the URL, the command line, the page and the docs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django import forms

from ingest.errors import InputError
from ingest.reading.page import Site
from ingest.reading.urls import site_of_typed
from studies.index.versions import Index
from studies.tables.language_names import code_of

MAX_INTEGER = 10**15


class ParameterError(InputError):
    """The message names the parameter and says what is allowed."""


class Parameters(forms.Form):
    """Every field is optional, and its `initial` is its default."""

    def __init__(self, values: Mapping[str, str], index: Index) -> None:
        defaults = {name: field.initial for name, field in self.base_fields.items() if field.initial is not None}
        self.given = {name: value for name, value in values.items() if name in self.base_fields and value != ""}
        super().__init__(defaults | self.given, label_suffix="")
        self.index = index

    def validate(self) -> None:
        if not self.is_valid():
            name, problems = next(iter(self.errors.items()))
            allowed = self.fields[name].help_text
            raise ParameterError(f"The parameter {name} is not valid. {problems[0]} {allowed}".strip())

    def get(self, name: str) -> Any:
        return self.cleaned_data[name]

    def pins(self) -> dict[str, str]:
        """The parameters that make a URL give today's figures for good."""
        return {"v": str(self.index.version)} if self.index.version else {}

    def can_be_pinned(self) -> bool:
        return self.index.version is not None

    def is_permanent(self) -> bool:
        return self.index.pinned

    def is_public(self) -> bool:
        return self.index.dataset.public

    def caveats(self) -> list[str]:
        """What a reader must know to quote these figures."""
        return []


def text_field(label: str, help_text: str, max_length: int = 500) -> forms.CharField:
    return forms.CharField(
        label=label, help_text=help_text, required=False, max_length=max_length, validators=[_printable]
    )


def _printable(text: str) -> None:
    """Titles repeat what was typed, and an SVG cannot hold control characters."""
    if not text.isprintable():
        raise forms.ValidationError("It cannot hold control characters.")


def integer_field(
    label: str, help_text: str, default: int | None = None, least: int = 0, most: int = MAX_INTEGER
) -> forms.IntegerField:
    return forms.IntegerField(
        label=label, help_text=help_text, required=False, initial=default, min_value=least, max_value=most
    )


def choice_field(label: str, help_text: str, choices: Sequence[tuple[str, str]]) -> forms.ChoiceField:
    """The first choice is the default."""
    allowed = ", ".join(value for value, _ in choices if value)
    return forms.ChoiceField(
        label=label,
        help_text=help_text,
        required=False,
        choices=choices,
        initial=choices[0][0],
        error_messages={"invalid_choice": f"It must be one of {allowed}."},
    )


def split_list(text: str) -> list[str]:
    """Names with commas between them. A comma within a name has a backslash before it."""
    items = (item.strip().replace("\\,", ",") for item in re.split(r"(?<!\\),", text))
    return list(dict.fromkeys(filter(None, items)))


def join_list(items: Iterable[str]) -> str:
    return ",".join(item.replace(",", "\\,") for item in items)


class HostField(forms.CharField):
    """Takes a host as people type it, or a whole URL. It keeps a www., as script hosts do."""

    def to_python(self, value: Any) -> str:
        if not (text := super().to_python(value)):
            return ""
        if (site := site_of_typed(text)) is None:
            raise forms.ValidationError("It must be a name such as example.com.")
        return self.chosen(text, site)

    def chosen(self, text: str, site: Site) -> str:
        typed_www = text.lower().rpartition("://")[2].startswith("www.")
        return f"www.{site.host}" if typed_www and not site.domain.startswith("www.") else site.host


class DomainField(HostField):
    def chosen(self, text: str, site: Site) -> str:
        return site.domain


class LanguageField(forms.CharField):
    def to_python(self, value: Any) -> str:
        text = super().to_python(value)
        return language_code(text) if text else ""


class LanguageListField(forms.CharField):
    """Commas part the languages. So do spaces, unless they belong to a name."""

    def clean(self, value: Any) -> list[str]:
        codes: list[str] = []
        for item in re.split(r",(?![^(]*\))", super().clean(value).replace("\\,", ",")):
            words = item.split()
            codes += map(language_code, words if not code_of(item) and all(map(code_of, words)) else [item])
        return list(dict.fromkeys(codes))


def language_code(text: str) -> str:
    if code := code_of(text):
        return code
    raise forms.ValidationError(
        f"{text.strip()[:40]!r} is not a language. Give a code or an English name, such as de, zh-TW or German."
    )


def domain_field(label: str, help_text: str) -> DomainField:
    return DomainField(label=label, help_text=help_text, required=False)


def language_field(label: str, help_text: str) -> LanguageField:
    return LanguageField(label=label, help_text=help_text, required=False)


def language_list_field(label: str, help_text: str) -> LanguageListField:
    return LanguageListField(label=label, help_text=help_text, required=False, max_length=500)
