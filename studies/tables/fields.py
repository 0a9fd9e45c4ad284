"""The kinds of parameter. Each function declares one field of a `Parameters` class."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import cache
from typing import Any

from django import forms

from ingest.errors import InputError
from ingest.formats.criteria import typed_suffix
from ingest.formats.hosts.urls import is_ip_address, parse_url, public_suffixes, site_of_host, site_of_typed
from ingest.formats.language.codes import language_name
from ingest.formats.language.names import code_of
from ingest.formats.page import Site
from studies.builds.reader import OpenBuild
from studies.tables.declaration import Query
from studies.tables.parameters import Check, parameter, split_list
from studies.tables.reading import fetch_once

MAX_INTEGER = 10**15

_JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}\N{SOFT HYPHEN}"


class Names(StrEnum):
    """What a field suggests while someone types."""

    LANGUAGES = "languages"
    SUFFIXES = "suffixes"
    DOMAINS = "domains"
    LIBRARIES = "libraries"
    FILES = "files"
    SCRIPT_HOSTS = "script-hosts"
    THIRD_PARTIES = "third-parties"
    OWNERS = "owners"


def _input(names: Names | None, *, several: bool = False) -> forms.TextInput:
    return forms.TextInput({"data-suggests": names.value, "data-several": several} if names else {})


def text_field(
    label: str, help_text: str, max_length: int = 500, check: Check[str] | None = None, names: Names | None = None
) -> str:
    field = _TextField(label=label, help_text=help_text, max_length=max_length, widget=_input(names))
    return parameter(field, "", check)


def verbatim_field(
    label: str, help_text: str, max_length: int, check: Check[str] | None = None, placeholder: str = ""
) -> str:
    """Text in any script, with the spaces and joiners that its typography needs."""
    widget = forms.TextInput({"placeholder": placeholder} if placeholder else {})
    field = forms.CharField(
        label=label, help_text=help_text, max_length=max_length, widget=widget, validators=[_without_controls]
    )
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


def host_suffix_field(label: str, help_text: str, check: Check[str] | None = None) -> str:
    return parameter(_Parsed(typed_suffix, Names.SUFFIXES, label, help_text, 300), "", check)


def host_field(label: str, help_text: str, names: Names = Names.SCRIPT_HOSTS) -> str:
    return parameter(_Parsed(_host, names, label, help_text), "")


def domain_field(label: str, help_text: str) -> str:
    return parameter(_Parsed(lambda text: _site(text).domain, Names.DOMAINS, label, help_text), "")


def site_field(label: str, help_text: str) -> str:
    """A domain or a name below one, less any www."""
    return parameter(_Parsed(lambda text: _site(text).host, Names.DOMAINS, label, help_text), "")


def language_field(label: str, help_text: str) -> str:
    return parameter(_LanguageField(language_code, Names.LANGUAGES, label, help_text), "", language_in)


def language_list_field(label: str, help_text: str) -> tuple[str, ...]:
    field = _LanguageField(_language_codes, Names.LANGUAGES, label, help_text, 500, several=True)
    return parameter(field, (), lambda build, codes: tuple(dict.fromkeys(language_in(build, one) for one in codes)))


def suffix_field(label: str, help_text: str) -> str:
    return parameter(_Parsed(top_level_domain, Names.SUFFIXES, label, help_text, 100), "")


def suffix_list_field(label: str, help_text: str) -> tuple[str, ...]:
    return parameter(_Parsed(_suffixes, Names.SUFFIXES, label, help_text, 500, several=True), ())


def _printable(text: str) -> None:
    """Titles repeat what was typed, and an SVG cannot hold control characters."""
    if not text.isprintable():
        raise forms.ValidationError("It cannot hold control characters.")


def has_controls(text: str) -> bool:
    """Among them are those that break a line or turn its direction, and so could disguise the text around it."""
    return any(not (one.isprintable() or one in _JOINERS or unicodedata.category(one) == "Zs") for one in text)


def _without_controls(text: str) -> None:
    if has_controls(text):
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


class _Parsed(forms.CharField):
    """Takes names as people type them, and gives what `parse` makes of those."""

    def __init__(
        self,
        parse: Callable[[str], Any],
        names: Names,
        label: str,
        help_text: str,
        max_length: int | None = None,
        *,
        several: bool = False,
    ) -> None:
        super().__init__(label=label, help_text=help_text, max_length=max_length, widget=_input(names, several=several))
        self._parse, self._several = parse, several

    def clean(self, value: Any) -> Any:
        try:
            return self._parse(text) if (text := super().clean(value)) else () if self._several else ""
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


class _LanguageField(_Parsed):
    def prepare_value(self, value: Any) -> Any:
        try:
            codes = self.clean(value)
        except forms.ValidationError:
            return value
        return ", ".join(map(typeable_name, codes if self._several else filter(None, [codes])))


def typeable_name(code: str) -> str:
    """A language's name, unless a field would take that for another language."""
    name = language_name(code)
    return name if code_of(name) == code else code


def _host(text: str) -> str:
    """A name, an IP address or a whole URL. It keeps a www., as script hosts do, and covers all under it anyway."""
    text = text.removeprefix("*").removeprefix(".")
    url = parse_url(text if "://" in text else f"http://{text.removeprefix('//')}/")
    host = url.hostname.removesuffix(".") if url else ""
    if not (site_of_host(host) or (is_ip_address(host) and host in text)):
        raise forms.ValidationError("It must be a name such as example.com.")
    return host


def _site(text: str) -> Site:
    if (site := site_of_typed(text)) is None:
        raise forms.ValidationError("It must be a name such as example.com.")
    return site


def _language_codes(text: str) -> tuple[str, ...]:
    """Commas part the languages. So do spaces, unless they belong to a name."""
    codes: list[str] = []
    for item in re.split(r",(?![^(]*\))", text.replace("\\,", ",")):
        words = item.split()
        codes += map(language_code, words if not code_of(item) and all(map(code_of, words)) else [item])
    return tuple(dict.fromkeys(codes))


def _suffixes(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(top_level_domain, text.replace(",", " ").split())))


def ending_of(text: str) -> str:
    """The end of a host's name as a browser would spell it, less a dot before it. Empty if it is none."""
    url = not any(mark in text for mark in "/\\?#@:") and parse_url(f"http://{text.removeprefix('.')}/")
    return url.hostname if url else ""


def top_level_domain(text: str) -> str:
    """In any letter case, Unicode or punycode, with or without its dot."""
    if is_top_level(label := ending_of(text)):
        return label
    raise forms.ValidationError(
        f"“{text[:40]}” is not a top-level domain. Give the last part of a name, such as de or uk."
    )


def is_top_level(suffix: str) -> bool:
    return suffix in _top_level_domains()


@cache
def _top_level_domains() -> set[str]:
    labels = {suffix.rpartition(".")[2] for suffix in public_suffixes()}
    return {url.hostname for label in labels if (url := parse_url(f"http://{label}/"))}


def language_in(build: OpenBuild, code: str) -> str:
    """de-DE means German, unless the data tells that language's regions apart."""
    language, has_region, _ = code.partition("-")
    regional = Query("SELECT 1 FROM languages WHERE starts_with(language, $start) LIMIT 1", {"start": f"{language}-"})
    return code if has_region and build.holds(["languages"]) and fetch_once(build, regional) else language


def language_code(text: str) -> str:
    if code := code_of(text):
        return code
    raise forms.ValidationError(
        f"“{text.strip()[:40]}” is not a language. Give its English name or its code, such as German or de."
    )
