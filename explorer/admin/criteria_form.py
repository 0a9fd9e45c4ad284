"""The fields that choose pages, for chosen sites and for slices."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.functional import cached_property

from explorer.admin.start_form import StartForm
from explorer.server.form_limits import MOST_BYTES, TOO_LARGE
from ingest.errors import InputError
from ingest.formats.criteria import Criteria
from ingest.imports.domain_lists import read_domains


class CriteriaForm(StartForm):
    language = forms.CharField(
        required=False, max_length=80, help_text="Its name in English or its code, such as Welsh or cy."
    )
    suffix = forms.CharField(
        required=False, max_length=253, help_text="The ending of the sites' names, such as gov.uk or fr."
    )
    domains = forms.CharField(
        required=False,
        strip=False,  # so that lines keep their numbers
        widget=forms.Textarea({"rows": 4}),
        help_text="The sites' names or addresses, one on each line. A column pasted from a spreadsheet will do.",
    )
    list_file = forms.FileField(
        required=False,
        allow_empty_file=True,
        label="Or a file of domains",
        help_text=f"Text or CSV, of up to {MOST_BYTES // 2**20} MB.",
        widget=forms.FileInput({"data-most-bytes": MOST_BYTES, "data-too-large": TOO_LARGE}),
    )

    def __init__(self, data: Mapping[str, Any] | None, initial: dict[str, Any], files: Any = None) -> None:
        super().__init__(data, initial, files)
        self.remarks: list[str] = []

    @cached_property
    def criteria(self) -> Criteria:
        values = self._values
        upload = values.get("list_file")
        pasted, domains = values.get("domains", ""), None
        if upload is not None and pasted.strip():
            raise InputError("Give the domains as text or as a file, not both.")
        if upload is not None:
            domains = read_domains(str(upload), upload.read(), self.remarks.append)
            # A browser forgets the file when the form comes back, and the list must not go with it.
            self.data = {**self.data.dict(), "domains": "\n".join(domains)}  # type: ignore[attr-defined]
        elif pasted.strip():
            domains = read_domains("The list", pasted.encode(), self.remarks.append)
        return Criteria.typed(values.get("language") or None, values.get("suffix") or None, domains)
