"""Each archive counts once, whatever names and packings it has, and a whole one replaces a damaged copy of its start.

Whole files are compared first, and then the sections of those that remain. Which copy counts follows from the rows
alone, and never from the order in which they came.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from django.db import transaction
from django.db.models import F, Q

from ingest.datasets.counted_sections import count_only
from ingest.formats.archives.sections import Section
from ingest.jobs.model import FINISHED, State
from ingest.models import Dataset, Shard
from ingest.models.shards import DUPLICATE, READ

_MOST_NAMES_LOOKED_UP = 300


@contextmanager
def counting_each_once(dataset_id: int, changing: list[Shard] | None = None) -> Iterator[None]:
    """A transaction in which to change what was read. Naming the readings that change spares it the others.

    Afterwards one copy of each archive counts, and the dataset is revised if an index of it would now be different.
    """
    with transaction.atomic():
        dataset = Dataset.objects.select_for_update().get(pk=dataset_id)  # so changes take turns
        shards = Shard.objects.filter(_bearing_on(changing) if changing else Q(), dataset=dataset)
        counting = shards.filter(state__in=FINISHED).defer("marks", "sections", "members")
        before = {shard.page_table: shard for shard in counting}
        yield
        _count_once(list(shards.filter(state__in=READ)), before.keys())
        after = {shard.page_table: shard for shard in counting.all()}
        if before.keys() != after.keys() or _renaming_shows(dataset, before, after):
            dataset.revise()
            if not dataset.shards.filter(state__in=FINISHED).exists():
                dataset.update(emptied_at_revision=F("revision"))


def known_by(names: Collection[str]) -> Q:
    """As a subquery, or SQLite would rather search all the shards of a dataset than use these three indexes."""
    found = Shard.objects.filter(Q(sha256__in=names) | Q(contents__in=names) | Q(opening__in=names))
    return Q(pk__in=found.values("pk"))


def _bearing_on(readings: list[Shard]) -> Q:
    """The shards whose state can depend on these readings. Through packages, a change can reach any."""
    if len(names := _names_of(readings)) > _MOST_NAMES_LOOKED_UP:
        return Q()
    alike = known_by(names)
    others = Shard.objects.filter(dataset=readings[0].dataset_id, state__in=READ)
    others = others.exclude(pk__in=[one.pk for one in readings])
    relatives = list(others.filter(alike).defer("marks", "sections"))
    if relatives and any(one.members for one in [*readings, *relatives]):
        return Q()
    names = names | _names_of(relatives)
    packages = others.exclude(members="").values_list("members", flat=True)
    return alike if all(names.isdisjoint(members.split()) for members in packages) else Q()


def _names_of(shards: Iterable[Shard]) -> set[str]:
    return {name for one in shards for name in (one.sha256, one.contents, one.opening, *one.members.split()) if name}


class _Counted:
    """What counts so far, and the files that it is in."""

    def __init__(self) -> None:
        self._by_name: dict[str, Shard] = {}
        self._by_opening: defaultdict[str, list[tuple[Section, Shard]]] = defaultdict(list)

    def add(self, shard: Shard, archive: Section, other_names: Iterable[str]) -> None:
        for name in filter(None, [archive.digest, *other_names]):
            self._by_name.setdefault(name, shard)
        if archive.trace:
            self._by_opening[archive.opening].append((archive, shard))

    def same_as(self, shard: Shard, archive: Section) -> Shard | None:
        return self._by_name.get(shard.sha256) or self._by_name.get(archive.digest)

    def fuller_than(self, archive: Section) -> list[Shard]:
        return [shard for other, shard in self._by_opening[archive.opening] if archive.is_damaged_start_of(other)]


def _count_once(shards: list[Shard], tables_in_use: Collection[str]) -> None:
    """Give each shard the state and the page table that it should have."""
    files = list(_distinct_files(shards))
    for shard, elsewhere in _sections_held_elsewhere(files).items():
        archives, holders = shard.archives, set(elsewhere.values()) - {shard}
        is_kept = [number not in elsewhere for number in range(len(archives))]
        if holders and not any(kept and archive.trace for kept, archive in zip(is_kept, archives, strict=True)):
            _set(shard, DUPLICATE, _describe_copy(shard, holders))
        elif not count_only(shard, is_kept, tables_in_use):
            Shard.objects.filter(pk=shard.pk).restart()
        elif shard.damage:
            _set(shard, State.DAMAGED, f"is damaged: {shard.damage}")
        else:
            _set(shard, State.DONE, _describe_sharing(shard, list(elsewhere.values())))


def _distinct_files(shards: list[Shard]) -> Iterator[Shard]:
    """The others become duplicates."""
    counted = _Counted()
    for shard in sorted(shards, key=_precedence):
        whole = shard.whole
        # The trace of a whole package can end before its last archive, so two packages are compared by sections.
        fuller = (other for other in counted.fuller_than(whole) if not (shard.sections and other.sections))
        if other := counted.same_as(shard, whole) or next(fuller, None):
            _set(shard, DUPLICATE, _describe_copy(shard, {other}))
            if shard.damage and not shard.sections and shard.sha256 != other.sha256:  # then its table is spare
                Shard.objects.filter(pk=shard.pk).update(page_table="")
        else:
            counted.add(shard, whole, [shard.sha256])
            yield shard


def _sections_held_elsewhere(files: list[Shard]) -> dict[Shard, dict[int, Shard]]:
    """For each file, the numbers of its sections that do not count in it, and where each counts."""

    def is_indivisible(shard: Shard) -> bool:
        return bool(shard.members and not shard.sections)  # a package whose rows were stored with no sections

    def turn(entry: tuple[Shard, int, Section]) -> tuple[int, ...]:
        shard, _, archive = entry
        return (
            (0,) if is_indivisible(shard) else (2, -archive.pages, -len(archive.trace)) if archive.is_damaged else (1,)
        )

    counted, elsewhere = _Counted(), {shard: dict[int, Shard]() for shard in files}
    sections = [(shard, number, archive) for shard in files for number, archive in enumerate(shard.archives)]
    for shard, number, archive in sorted(sections, key=turn):
        if holder := counted.same_as(shard, archive) or next(iter(counted.fuller_than(archive)), None):
            elsewhere[shard][number] = holder
        else:
            counted.add(shard, archive, shard.members.split() if is_indivisible(shard) else [])
    return elsewhere


def _precedence(shard: Shard) -> tuple[object, ...]:
    """The fullest first. Of equals, Common Crawl's name for a file says the most about where it is from."""
    fullness = bool(shard.damage), -shard.whole.pages, -len(shard.marks), -shard.page_table_version
    return *fullness, not shard.is_from_a_crawl, not shard.sections, not shard.members, shard.source, shard.location


def _describe_copy(shard: Shard, holders: set[Shard]) -> str:
    other = min(holders, key=_precedence)
    if shard.sha256 == other.sha256:
        return f"is the same file as {other.source}, and counts once"
    has_lost_an_archive = shard.damage and shard.sections and not other.sections
    if shard.whole.is_damaged_start_of(other.whole) and not has_lost_an_archive:
        return f"is a damaged copy of the start of {other.source}, which counts instead"
    is_alike = shard.contents and shard.contents == other.contents and (shard.members or not other.members)
    if is_alike and not has_lost_an_archive:
        return f"is the same file as {other.source}, and counts once"
    place = _name_some(holders)
    if shard.damage:
        return f"is damaged: {shard.damage}. What could be read of it is also in {place}, and counts once"
    return f"is also in {place}, and counts once"


def _describe_sharing(shard: Shard, holders: list[Shard]) -> str:
    if not holders:
        return ""
    others = set(holders) - {shard}
    place = f"in common with {_name_some(others)}" if others else "twice"
    if len(holders) == 1:
        return f"has an archive {place}, and it counts once"
    return f"has {len(holders):,} archives {place}, and each counts once"


def _name_some(shards: set[Shard]) -> str:
    return min(shard.source for shard in shards) + " and other files" * (len(shards) > 1)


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
