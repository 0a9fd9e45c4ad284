"""The fields that choose pages: a language, a suffix and a list of domains."""

from django import forms
from django.conf import settings

from ingest.declared import declare
from ingest.errors import InputError
from ingest.formats.criteria import Criteria
from ingest.imports.domain_lists import MAX_LIST_BYTES, read_domains
from ingest.kinds.fields import text_field
from ingest.kinds.requests import Asking, Option, RequestForm
from ingest.sources.source import Source


def language_field() -> str | None:
    option = Option("--language", "Only pages in this language, by code or English name.", metavar="CODE")
    return text_field(80, "Its name in English or its code, such as Welsh or cy.", option)


def suffix_field() -> str | None:
    option = Option("--suffix", "Only hosts that are this or end in it, such as gov.uk.", metavar="SUFFIX")
    return text_field(253, "The ending of the sites' names, such as gov.uk or fr.", option)


def domains_field() -> list[str] | None:
    """In a form it goes with a `list_file_field`, and `domains_in` reads the two."""
    form = forms.CharField(
        required=False,
        strip=False,  # so that lines keep their numbers
        widget=forms.Textarea({"rows": 4}),
        help_text="The sites' names or addresses, one on each line. A column pasted from a spreadsheet will do.",
    )
    option = Option("--domains", "Only the domains in this list, a text or CSV file.", _read_list, metavar="FILE")
    return declare(None, form, option=option, brief=lambda domains: Criteria(domains=domains or []).list_digest)


def list_file_field() -> object:
    help_text = f"Text or CSV, of up to {settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20} MB."
    form = forms.FileField(required=False, allow_empty_file=True, label="Or a file of domains", help_text=help_text)
    return declare(None, form)


def _read_list(text: str, asking: Asking) -> list[str]:
    source = Source.named(text)
    return read_domains(source.name, source.read(MAX_LIST_BYTES, asking.patience), asking.notify)


def domains_in(form: RequestForm, asking: Asking) -> list[str] | None:
    upload, pasted = form.values.get("list_file"), form.values.get("domains", "")
    if upload is None:
        return read_domains("The list", pasted.encode(), asking.notify) if pasted.strip() else None
    if pasted.strip():
        raise InputError("Give the domains as text or as a file, not both.")
    domains = read_domains(str(upload), upload.read(), asking.notify)
    # A browser forgets the file when the form comes back, and the list must not go with it.
    form.data = {**form.data.dict(), "domains": "\n".join(domains)}  # type: ignore[attr-defined]
    return domains
