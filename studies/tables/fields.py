"""The kinds of parameter. Each function declares one field of a `Parameters` class."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import cache
from typing import Any

from django import forms

from ingest.errors import InputError
from ingest.formats.criteria import typed_suffix
from ingest.formats.hosts.urls import is_ip_address, parse_url, public_suffixes, site_of_host, site_of_typed
from ingest.formats.language.codes import language_name
from ingest.formats.language.names import code_of
from studies.tables.parameters import Check, parameter, split_list

MAX_INTEGER = 10**15


class Names(StrEnum):
    """What a field suggests while someone types."""

    LANGUAGES = "languages"
    SUFFIXES = "suffixes"
    DOMAINS = "domains"
    LIBRARIES = "libraries"
    FILES = "files"
    SCRIPT_HOSTS = "script-hosts"


def _input(names: Names | None, *, several: bool = False) -> forms.TextInput:
    return forms.TextInput({"data-suggests": names.value, "data-several": several} if names else {})


def text_field(
    label: str, help_text: str, max_length: int = 500, check: Check[str] | None = None, names: Names | None = None
) -> str:
    field = _TextField(label=label, help_text=help_text, max_length=max_length, widget=_input(names))
    return parameter(field, "", check)


def list_field(
    label: str,
    help_text: str,
    max_length: int = 2000,
    check: Check[tuple[str, ...]] | None = None,
    names: Names | None = None,
) -> tuple[str, ...]:
    field = _ListField(label=label, help_text=help_text, max_length=max_length, widget=_input(names, several=True))
    return parameter(field, (), check)


def integer_field(
    label: str, help_text: str, default: int, least: int = 0, most: int = MAX_INTEGER, check: Check[int] | None = None
) -> int:
    field = forms.IntegerField(label=label, help_text=help_text, initial=default, min_value=least, max_value=most)
    return parameter(field, default, check)


def optional_integer_field(label: str, help_text: str) -> int | None:
    return parameter(forms.IntegerField(label=label, help_text=help_text, min_value=1, max_value=MAX_INTEGER), None)


def percent_field(label: str, help_text: str) -> float:
    return parameter(forms.FloatField(label=label, help_text=help_text, initial=0, min_value=0, max_value=100), 0.0)


def choice_field(
    label: str, help_text: str, choices: Sequence[tuple[str, str]], check: Check[str] | None = None
) -> str:
    """The first choice is the default."""
    default, allowed = choices[0][0], ", ".join(value for value, _ in choices if value)
    field = forms.ChoiceField(
        label=label,
        help_text=help_text,
        choices=choices,
        initial=default,
        error_messages={"invalid_choice": f"It must be one of {allowed}."},
    )
    return parameter(field, default, check)


def flag_field(label: str, help_text: str) -> str:
    """It is 1, or empty. A URL may also say 0."""
    field = _FlagField(label=label, help_text=help_text, choices=[("", "Any"), ("1", "Only these")])
    return parameter(field, "")


def host_suffix_field(label: str, help_text: str) -> str:
    return parameter(_HostSuffixField(label=label, help_text=help_text, max_length=300), "")


def host_field(label: str, help_text: str) -> str:
    return parameter(_HostField(label=label, help_text=help_text), "")


def domain_field(label: str, help_text: str) -> str:
    return parameter(_DomainField(label=label, help_text=help_text), "")


def language_field(label: str, help_text: str) -> str:
    return parameter(_LanguageField(label=label, help_text=help_text), "")


def language_list_field(label: str, help_text: str) -> tuple[str, ...]:
    return parameter(_LanguageListField(label=label, help_text=help_text, max_length=500), ())


def suffix_field(label: str, help_text: str) -> str:
    return parameter(_SuffixField(label=label, help_text=help_text, max_length=100), "")


def suffix_list_field(label: str, help_text: str) -> tuple[str, ...]:
    return parameter(_SuffixListField(label=label, help_text=help_text, max_length=500), ())


def _printable(text: str) -> None:
    """Titles repeat what was typed, and an SVG cannot hold control characters."""
    if not text.isprintable():
        raise forms.ValidationError("It cannot hold control characters.")


class _TextField(forms.CharField):
    default_validators = [_printable]


class _ListField(_TextField):
    def clean(self, value: Any) -> tuple[str, ...]:
        return tuple(split_list(super().clean(value)))


class _FlagField(forms.ChoiceField):
    default_error_messages = {"invalid_choice": "It must be 1 or 0."}

    def to_python(self, value: Any) -> str:
        return "" if value in (None, "0") else str(value)


class _HostSuffixField(forms.CharField):
    widget = _input(Names.SUFFIXES)

    def clean(self, value: Any) -> str:
        try:
            return typed_suffix(text) if (text := super().clean(value)) else ""
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


class _HostField(forms.CharField):
    """Takes a host as people type it, an IP address, or a whole URL. It keeps a www., as script hosts do."""

    widget = _input(Names.SCRIPT_HOSTS)

    def to_python(self, value: Any) -> str:
        if not (text := super().to_python(value)):
            return ""
        url = parse_url(text if "://" in text else f"http://{text.removeprefix('//')}/")
        host = url.hostname.removesuffix(".") if url else ""
        if not (site_of_host(host) or (is_ip_address(host) and host in text)):
            raise forms.ValidationError("It must be a name such as example.com.")
        return host


class _DomainField(forms.CharField):
    widget = _input(Names.DOMAINS)

    def to_python(self, value: Any) -> str:
        if not (text := super().to_python(value)):
            return ""
        if (site := site_of_typed(text)) is None:
            raise forms.ValidationError("It must be a name such as example.com.")
        return site.domain


class _LanguageField(forms.CharField):
    widget = _input(Names.LANGUAGES)

    def to_python(self, value: Any) -> str:
        text = super().to_python(value)
        return _language_code(text) if text else ""

    def prepare_value(self, value: Any) -> Any:
        return typeable_name(code) if value and (code := code_of(value)) else value


class _LanguageListField(forms.CharField):
    """Commas part the languages. So do spaces, unless they belong to a name."""

    widget = _input(Names.LANGUAGES, several=True)

    def clean(self, value: Any) -> tuple[str, ...]:
        codes: list[str] = []
        for item in re.split(r",(?![^(]*\))", super().clean(value).replace("\\,", ",")):
            words = item.split()
            codes += map(_language_code, words if not code_of(item) and all(map(code_of, words)) else [item])
        return tuple(dict.fromkeys(codes))

    def prepare_value(self, value: Any) -> Any:
        try:
            return ", ".join(map(typeable_name, self.clean(value)))
        except forms.ValidationError:
            return value


def typeable_name(code: str) -> str:
    """A language's name, unless a field would take that for another language."""
    name = language_name(code)
    return name if code_of(name) == code else code


class _SuffixField(forms.CharField):
    widget = _input(Names.SUFFIXES)

    def clean(self, value: Any) -> str:
        text = super().clean(value)
        return _top_level_domain(text) if text else ""


class _SuffixListField(forms.CharField):
    widget = _input(Names.SUFFIXES, several=True)

    def clean(self, value: Any) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(_top_level_domain, super().clean(value).replace(",", " ").split())))


def _top_level_domain(text: str) -> str:
    """In any letter case, Unicode or punycode, with or without its dot."""
    label = text.removeprefix(".")
    if (
        not any(mark in label for mark in "./\\?#@:")
        and (url := parse_url(f"http://{label}/"))
        and url.hostname in _top_level_domains()
    ):
        return url.hostname
    raise forms.ValidationError(
        f"“{text[:40]}” is not a top-level domain. Give the last part of a name, such as de or uk."
    )


@cache
def _top_level_domains() -> set[str]:
    labels = {suffix.rpartition(".")[2] for suffix in public_suffixes()}
    return {url.hostname for label in labels if (url := parse_url(f"http://{label}/"))}


def _language_code(text: str) -> str:
    if code := code_of(text):
        return code
    raise forms.ValidationError(
        f"“{text.strip()[:40]}” is not a language. Give its English name or its code, such as German or de."
    )
