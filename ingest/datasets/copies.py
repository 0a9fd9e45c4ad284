"""Each file counts once, whatever names it has, and a whole file counts in place of a damaged copy of its start.

A WACZ counts in place of a file that it holds. Which copy counts follows from the rows alone, and never from the
order in which they came.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F, Q

from ingest.jobs.model import FINISHED, State
from ingest.models import Dataset, Shard
from ingest.models.shards import DUPLICATE, READ


def _copies_of(readings: list[Shard]) -> Q:
    """The shards whose state can depend on these readings, which are of one dataset."""
    files = {(one.sha256, one.opening) for one in readings}
    if members := {digest for one in readings for digest in one.members.split()}:
        read = Shard.objects.filter(dataset=readings[0].dataset_id, state__in=READ)
        files |= {file for file in read.values_list("sha256", "opening") if file[0] in members}
    return Q(sha256__in=[digest for digest, _ in files]) | Q(opening__in=[opening for _, opening in files if opening])


@contextmanager
def recounting(dataset_id: int, changing: list[Shard] | None = None) -> Iterator[None]:
    """A transaction in which to change what was read. Naming the readings that change spares it the others.

    Afterwards one copy of each file counts, and the dataset is revised if an index of it would now be different.
    """
    with transaction.atomic():
        dataset = Dataset.objects.select_for_update().get(pk=dataset_id)  # so changes take turns
        shards = Shard.objects.filter(_copies_of(changing) if changing else Q(), dataset=dataset)
        before = {shard.page_table: shard for shard in shards.filter(state__in=FINISHED).defer("marks")}
        yield
        read = list(shards.filter(state__in=READ))
        counted = _count_once(read, _packages_holding(dataset, {shard.sha256 for shard in read}))
        after = {shard.page_table: shard for shard in counted}
        if before.keys() != after.keys() or _renaming_shows(dataset, before, after):
            dataset.revise()
            if not dataset.shards.filter(state__in=FINISHED).exists():
                dataset.update(emptied_at_revision=F("revision"))


def _packages_holding(dataset: Dataset, digests: set[str]) -> dict[str, Shard]:
    """For each of these files that some package holds, the first of those by name."""
    packages = dataset.shards.filter(state__in=READ).exclude(members="").exclude(page_table="")
    holding = [key for key, members in packages.values_list("pk", "members") if digests & set(members.split())]
    by_name = sorted(packages.in_bulk(holding).values(), key=lambda one: (one.source, one.location), reverse=True)
    return {digest: package for package in by_name for digest in package.members.split()}


def _count_once(shards: list[Shard], packages: dict[str, Shard]) -> list[Shard]:
    """Give each shard the state that it should have, and return those that count."""
    counted: dict[str, Shard] = {}
    by_opening: defaultdict[str, list[Shard]] = defaultdict(list)
    for shard in sorted(shards, key=_precedence):
        if (package := packages.get(shard.sha256)) and not package.is_damaged_start_of(shard):
            _set(shard, DUPLICATE, f"is also in {package.source}, and counts once")
            by_opening[shard.opening].append(shard)
        elif twin := counted.get(shard.sha256):
            _set(shard, DUPLICATE, f"is the same file as {twin.source}, and counts once")
        elif longer := next(filter(shard.is_damaged_start_of, by_opening[shard.opening]), None):
            _set(shard, DUPLICATE, f"is a damaged copy of the start of {longer.source}, which counts instead")
            Shard.objects.filter(pk=shard.pk).update(page_table="")
        elif not shard.page_table:  # what counted in its place is gone
            Shard.objects.filter(pk=shard.pk).restart()
        else:
            _set(shard, State.DAMAGED if shard.damage else State.DONE, shard.damage and f"is damaged: {shard.damage}")
            counted[shard.sha256] = shard
            if shard.marks:
                by_opening[shard.opening].append(shard)
    return list(counted.values())


def _precedence(shard: Shard) -> tuple[bool, int, int, bool, str, str]:
    """The fullest first. Of equals, Common Crawl's name for a file says the most about where it is from."""
    return bool(shard.damage), -shard.pages, -len(shard.marks), not shard.is_from_a_crawl, shard.source, shard.location


def _set(shard: Shard, state: str, predicate: str) -> None:
    reason = predicate and f"{shard.source} {predicate}."
    if (shard.state, shard.reason) != (state, reason):
        Shard.objects.filter(pk=shard.pk).update(state=state, reason=reason)


def _renaming_shows(dataset: Dataset, before: dict[str, Shard], after: dict[str, Shard]) -> bool:
    """An index takes its files in the order of their names, and names the crawls that they are from."""
    renamed = {table: old for table, old in before.items() if old.location != after[table].location}
    if not renamed:
        return False
    if any(old.is_from_a_crawl or after[table].is_from_a_crawl for table, old in renamed.items()):
        return True
    counted = dataset.shards.filter(state__in=FINISHED).values_list("page_table", "source", "location")
    names = {table: (source, location) for table, source, location in counted}
    old_names = names | {table: (old.source, old.location) for table, old in renamed.items()}
    return sorted(names, key=names.__getitem__) != sorted(names, key=old_names.__getitem__)
