"""What a kind of dataset declares."""

from collections.abc import Mapping, Sequence
from enum import StrEnum, auto
from typing import Any, ClassVar, NamedTuple

from ingest.errors import InputError
from ingest.jobs.attempt import Attempt
from ingest.jobs.model import ACTIVE, FINISHED, JobQuerySet, State
from ingest.kinds.builds import Builds
from ingest.kinds.holdings import Holdings
from ingest.kinds.provenance import usual_inputs
from ingest.kinds.requests import Request
from ingest.models import Dataset, Shard
from ingest.recipes.inputs import Inputs, ShardEntry
from ingest.recipes.relations import OF_PAGES, PAGE_TABLES, SHARDS


class Action(StrEnum):
    """What not every kind allows."""

    REINDEX = auto()
    SLICE = auto()
    RETRY = auto()
    REREAD = auto()
    REMOVE_FILES = auto()
    LIST_PAGE_TABLES = auto()
    ADD_DIRECTORY = auto()
    DROP_DIRECTORY = auto()


class Preparing(NamedTuple):
    """How to speak of the job that makes a dataset's shards."""

    noun: str = "Preparation"
    verb: str = "Preparing"
    under_way: str = "It is being prepared"
    failure: str = "It could not be prepared"


class Words(NamedTuple):
    """How pages and commands speak of a dataset. Every page of it asks for these, so they make no query."""

    holds: str = ""  # in the admin's list, if not its kind's label
    unit: str = "file"  # a shard
    units: str = "files"
    of: str = ""  # goes after those, where there is room
    notice: str = ""  # on each of its pages
    more: str = ""  # what it can be given more of
    extension: str = ""  # the link to the form that does so
    resumed_by: str = ""  # if it counts only when it is whole: the options of `ingest` that fetch the rest
    why_directory: str = (
        "A dataset knows the language of the hosts that it read, which are few of those that they link to."
    )
    directory_crawl: str = ""  # to suggest, if not its own
    preparing: Preparing = Preparing()


class Renewal(NamedTuple):
    """A button that makes a dataset's request again."""

    control: str
    label: str
    is_due: bool  # what it was made from has changed, so the button is shown
    publishes: bool = False


class Status(NamedTuple):
    """How a dataset stands, beyond what its shards show."""

    facts: Sequence[tuple[str, str]] = ()  # for staff
    why_empty: str = ""  # for anyone, while it has no version
    cost_of_a_version: str = ""  # if that is more than counting
    renewals: Sequence[Renewal] = ()
    faults: Sequence[str] = ()  # what was not read and why, with which `ingest` ends
    gaps: Sequence[str] = ()  # likewise, but too small to make `ingest` fail
    remark: str = ""  # how it falls short of its request, through no fault


class Kind:
    """An instance is about one dataset. A kind must give the first three, and the rest where these do not fit."""

    name: ClassVar[str]  # which is stored, and so never changes
    label: ClassVar[str]  # after "it holds". Kinds with one label may share a dataset.
    request: ClassVar[type[Request]]
    gives: frozenset[str] = OF_PAGES  # to a build. The products and the lists follow from these relations.
    holdings: ClassVar[type[Holdings]] = Holdings
    is_retried_by_request: ClassVar[bool] = False  # its plan mends more than its failed jobs, so a retry queues it

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset

    @property
    def preparation(self) -> JobQuerySet[Any]:
        """The job that makes its shards, unless its request does."""
        return Shard.objects.none()

    def read_shard(self, attempt: Attempt[Shard]) -> None:
        raise InputError(f"{attempt.job.source} cannot be read again.")

    def has_input(self) -> bool:
        """Whether a build could be made of it now."""
        return SHARDS not in self.gives or self.dataset.shards.filter(state__in=FINISHED).exists()

    def inputs(self, shards: list[ShardEntry]) -> Inputs:
        return usual_inputs(self.dataset, shards, "" if self.has_pages else self.name)

    @property
    def words(self) -> Words:
        return Words()

    def status(self, builds: Builds) -> Status:
        return Status()

    @property
    def refusals(self) -> Mapping[Action, str]:
        """The actions that it does not allow, and why."""
        return {Action.REMOVE_FILES: f"{self.dataset} holds {self.label}, not files."}

    # What follows from those.

    @property
    def has_pages(self) -> bool:
        return PAGE_TABLES in self.gives

    def is_settled(self) -> bool:
        """No shard is about to finish."""
        states = [State.RUNNING] if self.dataset.paused else ACTIVE
        return not any(jobs.filter(state__in=states).exists() for jobs in (self.preparation, self.dataset.shards))

    def check(self, action: Action) -> None:
        if refusal := self.refusals.get(action):
            raise InputError(refusal)
