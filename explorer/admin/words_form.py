"""The admin's form for a dataset's own words."""

from typing import Any

from django import forms
from msgspec.structs import asdict

from explorer.admin.start_form import Row
from ingest.errors import InputError
from ingest.recipes.about import WORDINGS, About


class WordsForm(forms.Form):
    def __init__(self, data: Any, about: About) -> None:
        super().__init__(data, initial=asdict(about))
        for name, wording in WORDINGS.items():
            # It has no `maxlength`, at which a browser would cut what is pasted and say nothing.
            widget = forms.Textarea({"rows": 6, "cols": 70}) if wording.has_lines else forms.TextInput({"size": 70})
            self.fields[name] = forms.CharField(
                label=wording.heading, help_text=wording.help, required=False, widget=widget
            )

    @property
    def rows(self) -> list[Row]:
        return [Row(field, list(map(str, field.errors))) for field in self]

    def clean(self) -> dict[str, str]:
        """Each is checked by itself, so that all faults show at once, beside their fields."""
        typed = {name: text for name, text in self.cleaned_data.items() if name in self.data}
        for name, text in typed.items():
            try:
                About().with_typed({name: text})
            except InputError as error:
                self.add_error(name, str(error))
        return typed
