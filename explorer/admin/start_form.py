"""What every way to start an ingestion in the admin shares: the dataset's name, and who will see it."""

from collections.abc import Callable, Mapping
from itertools import chain, count
from typing import Any, ClassVar

from django import forms
from django.http import HttpRequest
from django.utils.functional import cached_property

from explorer.admin.audience import Standing, describe_audience
from ingest.commoncrawl.catalogue import Catalogue
from ingest.datasets.ingestion import Ingestion
from ingest.errors import InputError
from ingest.models import Dataset
from ingest.models.datasets import validate_name
from ingest.models.opening import NoConsentError
from studies.pages.rights import check_may_write

CATALOGUE = Catalogue(patience=5)
CRAWL_HELP = "Common Crawl makes a new crawl of the web about once a month."
_CONSENT = "To agree to that, tick Public."


def detector_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        choices=[("", "Default"), *Dataset.Detector.choices],
        required=False,
        label="Language detector",
        help_text="The program that tells the language of a whole page. The default is fastText.",
    )


class StartForm(forms.Form):
    title: ClassVar[str]
    introduction: ClassVar[str]
    default_name: ClassVar[str]
    seldom_changed: ClassVar[tuple[str, ...]] = ()  # the fields under "More"
    defaults: ClassVar[dict[str, Any]] = {}
    adds_own_data: ClassVar[bool] = False  # which a public dataset takes in only if the box is ticked
    offline = ""  # why there is no list of crawls

    name = forms.CharField(
        validators=[validate_name],
        help_text="It becomes part of the dataset's address. The name of an existing dataset adds to that one.",
    )
    public = forms.BooleanField(required=False, help_text="You can change this later.")

    def __init__(self, data: Mapping[str, Any] | None, initial: dict[str, Any], files: Any = None) -> None:
        super().__init__(data, files, initial=self.defaults | initial)
        self.order_fields([name for name in self.fields if name not in StartForm.base_fields])

    @classmethod
    def unused_name(cls) -> str:
        """So that a form that is started as it opens adds to no dataset."""
        taken = set(Dataset.objects.filter(name__startswith=cls.default_name).values_list("name", flat=True))
        names = chain([cls.default_name], (f"{cls.default_name}-{number}" for number in count(2)))
        return next(name for name in names if name not in taken)

    @classmethod
    def initial_for(cls, dataset: Dataset) -> dict[str, Any]:
        """The fields of a form that was opened from this dataset's page."""
        return {"name": dataset.name}

    @property
    def main_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.seldom_changed]

    @property
    def more_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.seldom_changed]

    @property
    def shows_more(self) -> bool:
        """No fault, and no field that must be filled in, is folded away."""
        return bool(self.offline) or any(field.errors for field in self.more_fields)

    def offer_crawls(self) -> None:
        """Makes the field `crawl` a list to choose from, if there is one."""
        try:
            crawls = [
                (crawl.id, f"{crawl.id} ({crawl.name.removesuffix(' OpenBuild')})") for crawl in CATALOGUE.crawls()
            ]
        except InputError as error:
            self.offline, self.fields["crawl"].help_text = str(error), "Type a crawl's id."
            return
        self.initial.setdefault("crawl", crawls[0][0])
        chosen = self.data.get("crawl") or self.initial["crawl"]
        unlisted = [(chosen, chosen)] if chosen and chosen not in dict(crawls) else []
        self.fields["crawl"].widget = forms.Select(choices=[*crawls, *unlisted])

    def check_rights(self, request: HttpRequest, existing: Dataset | None) -> None:
        check_may_write(request, existing)

    @cached_property
    def existing(self) -> Dataset | None:
        return Dataset.objects.filter(name=self._values.get("name", "")).first()

    @property
    def standing(self) -> Standing:
        return Standing.of(self.existing)

    @property
    def audience(self) -> str:
        publishing = self._values.get("public", False)
        described = describe_audience(self._values.get("name", ""), self.standing, publishing)
        needs_tick = self.adds_own_data and self.standing == Standing.PUBLIC and not publishing
        return f"{described} {_CONSENT}" if needs_tick else described

    @property
    def _values(self) -> Mapping[str, Any]:
        self.is_valid()
        return self.cleaned_data if self.is_bound else self.initial

    def estimate(self) -> list[str]:
        """What the fields as they stand would read, and what that costs."""
        raise NotImplementedError

    def start(self, request: HttpRequest, notify: Callable[[str], object]) -> Dataset:
        def guard(existing: Dataset | None) -> None:
            self.check_rights(request, existing)
            self.existing = existing
            # What the page said when Start was pressed. It may have been about another name, or long ago.
            if self.data.get("standing", self.standing) != self.standing:
                raise InputError("The form had not said this yet. If it is what you want, press Start again.")

        values = self.cleaned_data
        try:
            return self._add(Ingestion(values["name"], values.get("detector") or None, values["public"], notify, guard))
        except NoConsentError:
            raise InputError(f"{values['name']} is public, and Public is not ticked.") from None

    def _add(self, ingestion: Ingestion) -> Dataset:
        raise NotImplementedError
