"""The fields that choose pages: a language, a suffix and a list of sites."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.conf import settings

from ingest.declared import declare
from ingest.errors import InputError, at_field
from ingest.formats.criteria import Criteria
from ingest.imports.domain_lists import MAX_LIST_BYTES, read_list
from ingest.kinds.fields import text_field
from ingest.kinds.requests import Asking, Option, RequestForm
from ingest.sources.source import Source

_DOMAINS = Option(
    "--domains",
    "Only the sites in this list, a text or CSV file, or a zip of one. Its other columns are kept, and a public "
    "dataset shows them.",
    metavar="FILE",
)
_SKIP = Option("--skip-bad-lines", "Pass over the list's bad lines, and name them.", action="store_true")


def language_field() -> str | None:
    option = Option("--language", "Only pages in this language, by code or English name.", metavar="CODE")
    return text_field(80, "Its name in English or its code, such as Welsh or cy.", option)


def suffix_field() -> str | None:
    option = Option("--suffix", "Only hosts that are this or end in it, such as gov.uk.", metavar="SUFFIX")
    return text_field(253, "The ending of the sites' names, such as gov.uk or fr.", option)


def domains_field() -> list[str] | None:
    """It goes with the next two fields and with `columns`. `listed_in_command` and `listed_in_form` read them all."""
    form = forms.CharField(
        required=False,
        strip=False,  # so that lines keep their numbers
        widget=forms.Textarea({"rows": 4}),
        help_text="The sites' names or addresses, one on each line, or a table pasted from a spreadsheet. Its other "
        "columns are kept, to group the sites by, and a public dataset shows them.",
    )
    return declare(None, form, option=_DOMAINS, brief=lambda domains: Criteria(domains=domains or []).list_digest)


def list_file_field() -> object:
    help_text = f"Text, CSV or a zip of one, of up to {settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20} MB."
    form = forms.FileField(required=False, allow_empty_file=True, label="Or a file of domains", help_text=help_text)
    return declare(None, form)


def skip_bad_lines_field() -> bool:
    return declare(False, forms.BooleanField(required=False, help_text=_SKIP.settings["help"]), option=_SKIP)


def listed_in_command(given: Mapping[str, Any], asking: Asking) -> dict[str, Any]:
    """The request's `domains` and `columns`, if a list is given."""
    if _DOMAINS.key not in given:
        if _SKIP.key in given:
            raise InputError(f"{_SKIP.flag} is for a list, so give {_DOMAINS.flag}.")
        return {}
    source = Source.named(given[_DOMAINS.key])
    return _listed(source.name, source.read(MAX_LIST_BYTES, asking.patience), given, asking)


@at_field("domains")
def listed_in_form(form: RequestForm, asking: Asking) -> dict[str, Any]:
    upload, pasted = form.values.get("list_file"), form.values.get("domains", "")
    if upload is None:
        return _listed("The list", pasted.encode(), form.values, asking) if pasted.strip() else {"domains": None}
    if pasted.strip():
        raise InputError("Give the domains as text or as a file, not both.")
    upload.seek(0)  # a Start that was refused has read it
    listed = _listed(str(upload), upload.read(), form.values, asking)
    # A browser forgets the file when the form comes back, and the list must not go with it.
    form.data = dict(form.data.items(), domains=listed["columns"].as_text(listed["domains"]))
    return listed


def _listed(name: str, body: bytes, values: Mapping[str, Any], asking: Asking) -> dict[str, Any]:
    sites, columns = read_list(name, body, asking.notify, skip_bad_lines=bool(values.get(_SKIP.key)))
    if columns:
        asking.notify(
            f"These columns of the list are kept: {', '.join(map(repr, columns.headings))}. A public dataset shows "
            "them to everyone, for every site on the list."
        )
    return {"domains": sites, "columns": columns}
