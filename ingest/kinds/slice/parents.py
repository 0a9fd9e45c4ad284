"""How a slice stands to its parent."""

from ingest.errors import refusal_at
from ingest.formats.page import facts_kept
from ingest.jobs.model import FINISHED
from ingest.kinds.builds import Builds
from ingest.kinds.interface import Action
from ingest.kinds.registry import kind_of
from ingest.kinds.slice.filters import SliceFilters
from ingest.models import Dataset, Slice


def check_has_facts(parent: Dataset, filters: SliceFilters) -> None:
    versions = set(parent.shards.filter(state__in=FINISHED).values_list("page_table_version", flat=True))
    wanted = {"captured": filters.needs_dates and "dates", "traits": filters.type and "the signs of a site's type"}
    for fact, words in wanted.items():
        if words and any(fact not in facts_kept(version, from_wat=True) for version in versions):
            remedy = f"Run `crawl-atlas reread {parent}`, and ask again."
            remedy = kind_of(parent).refusals.get(Action.REREAD, remedy)
            field = "type" if fact == "traits" else "since" if filters.since else "until" if filters.until else "latest"
            raise refusal_at(field, f"Files of {parent} were read before {words} were kept. {remedy}")


def is_of_latest_version(row: Slice, builds: Builds) -> bool:
    return row.parent is not None and row.parent_version is not None and builds.number(row.parent) == row.parent_version


def is_behind(row: Slice, builds: Builds) -> bool:
    """Its parent is at rest, and has changed since the last cut."""
    if not (row.parent and (parent := kind_of(row.parent)).is_settled()):
        return False
    return not is_of_latest_version(row, builds) if parent.has_input() else kind_of(row.dataset).has_input()
