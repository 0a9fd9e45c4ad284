"""How a dataset is asked for. One declaration gives the options, the form, the checks and the cost."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Self

from django import forms

from ingest.commoncrawl.catalogue import Catalogue
from ingest.declared import Declared
from ingest.errors import InputError
from ingest.kinds.builds import Builds
from ingest.kinds.offers import Offer
from ingest.kinds.probes import Probe
from ingest.models import Dataset
from ingest.recipes.inputs import ShardEntry


@dataclass(frozen=True)
class Asking:
    """What comes with every request."""

    builds: Builds
    name: str  # of the dataset
    public: bool = False
    patience: float = 5  # seconds to wait on a busy server
    notify: Callable[[str], object] = print
    faults: list[str] = field(default_factory=list)  # what was passed over, which a command ends by saying

    @property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.patience, self.notify)

    def find_dataset(self) -> Dataset:
        """If there is none of that name, one that has not been saved."""
        return Dataset.objects.filter(name=self.name).first() or Dataset(name=self.name)


class Option:
    """A field at the command line. `read` gives its value from argparse's, and the `settings` are argparse's own."""

    def __init__(
        self, flag: str, help: str, read: Callable[[Any, Asking], object] = lambda value, _: value, **settings: Any
    ) -> None:
        self.flag, self.read, self.settings = flag, read, {"help": help, **settings}
        self.key = flag.removeprefix("--").replace("-", "_")


class Effort(NamedTuple):
    """A plan's cost in a form that adds up."""

    what: str  # a sentence
    size: float = 0  # the bytes that are still to be downloaded
    seconds: float = 0
    remarks: Sequence[str] = ()  # which are said once, however many plans have them


class IncompleteError(InputError):
    """A form is not filled in yet. Until Start is pressed, it shows the `hint` in place of this."""

    def __init__(self, message: str, hint: str) -> None:
        super().__init__(message)
        self.hint = hint


class Plan:
    """A request that has passed its checks. To make one changes nothing."""

    parent: Dataset | None = None  # whose rules and lists a new dataset starts with
    chooses_lists = True  # today's, which may call for a new version

    def cost(self) -> list[str]:
        """What it would read, and what that takes, in sentences."""
        return []

    def effort(self) -> Effort:
        """For a request of several crawls, which has one cost."""
        raise NotImplementedError

    def announcement(self) -> list[str]:
        """What a command says as it starts."""
        return self.cost()

    def fetch(self) -> None:
        """The slow part of starting, which comes before the dataset is locked."""

    @contextmanager
    def fetched(self) -> Iterator[str]:
        """Round the transaction, for a plan that must clear up if that fails. It gives any name that it has found."""
        self.fetch()
        yield ""

    def needs_consent(self, dataset: Dataset) -> bool:
        """Whether it adds anything of the asker's own. What Common Crawl has published needs none."""
        return True

    def queue(self, dataset: Dataset) -> None:
        """The dataset is locked, and may have changed since the checks. Workers find new jobs through the sweep."""
        raise NotImplementedError


@dataclass(frozen=True)
class Request(Declared):
    """A subclass is a frozen dataclass. Each field is declared with its `form` field, its `option`, or both."""

    command: ClassVar[str] = "ingest"
    named_by: ClassVar[tuple[str, ...]] = ()  # any of these options chooses it among the requests of that command
    needs: ClassVar[tuple[str, ...]] = ()  # options
    usage: ClassVar[str] = "Those options do not go together."  # if one is missing, or another request's is given

    title: ClassVar[str] = ""  # of its form, if it has one
    introduction: ClassVar[str] = ""
    default_name: ClassVar[str] = "new"  # if empty, it makes only new datasets, which its plan may name
    adds_own_data: ClassVar[bool] = True  # so that its form asks for consent beforehand
    offer: ClassVar[Offer | None] = None
    probes: ClassVar[Sequence[Probe]] = ()  # of what it downloads, for `check_sources`
    invitation: ClassVar[str] = "You can also {link}."  # in the admin, if there is no offer

    def plan(self, asking: Asking) -> Plan:
        raise NotImplementedError

    @classmethod
    def of(cls, dataset: Dataset) -> Self:
        """The one that would make the dataset as it is."""
        return cls()

    def as_data(self) -> dict[str, object]:
        """For a manifest: of its options, the words and numbers, or what a field's `brief` makes of one."""
        values = {name: getattr(self, name) for name in self.declared("option")}
        values |= {name: brief(values[name]) for name, brief in self.declared("brief").items()}
        return {name: one for name, one in values.items() if type(one) is int or (isinstance(one, str | bool) and one)}

    @classmethod
    def commands(cls, name: str, values: Mapping[str, Any], files: Sequence[ShardEntry]) -> list[list[str]]:
        """The words of those that make a dataset again, from `as_data` and its files."""
        places, flags = [], []
        for field_name, option in cls.declared("option").items():
            value = values.get(field_name)
            if not option.flag.startswith("-"):
                places += value if isinstance(value, list) else [value or option.settings["metavar"]]
            elif value is not None:
                flags += [option.flag] if value is True else [option.flag, str(value)]
        return [[cls.command, name, *places, *flags]]

    @classmethod
    def is_meant(cls, given: Mapping[str, Any], asking: Asking) -> bool:
        return not cls.named_by or not given.keys().isdisjoint(cls.named_by)

    @classmethod
    def from_command(cls, given: Mapping[str, Any], asking: Asking) -> Self:
        options: dict[str, Option] = cls.declared("option")
        if not set(cls.needs) <= given.keys() <= {option.key for option in options.values()}:
            raise InputError(cls.usage)
        return cls.of_values(
            {name: one.read(given[one.key], asking) for name, one in options.items() if one.key in given}
        )

    @classmethod
    def initial_for(cls, dataset: Dataset) -> dict[str, Any]:
        """The fields of a form that was opened from this dataset's page."""
        return {"name": dataset.name}

    @classmethod
    def prepare_form(cls, form: "RequestForm", asking: Asking) -> None:
        """Give it the choices that depend on the day."""

    @classmethod
    def from_form(cls, form: "RequestForm", asking: Asking) -> Self:
        return cls.of_values({name: value for name, value in form.values.items() if value not in (None, "")})


class RequestForm(forms.Form):
    offline = ""  # why it has no list to choose from

    def __init__(self, declared: type[Request], data: Any, files: Any, initial: dict[str, Any]) -> None:
        own = deepcopy(declared.form_fields())
        defaults = {name: one.initial for name, one in own.items() if one.initial is not None}
        super().__init__(data, files, initial=defaults | initial)
        self.declared, self.fields = declared, own | self.fields

    @property
    def values(self) -> Mapping[str, Any]:
        """As it stands, without those that are not valid."""
        self.is_valid()
        return self.cleaned_data if self.is_bound else self.initial
