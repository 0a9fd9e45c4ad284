"""The datasets and versions that a reader may add to a comparison."""

from collections.abc import Collection
from itertools import groupby, islice
from typing import NamedTuple

import msgspec
from django.db.models import Exists, F, OuterRef

from ingest.formats.dataset_names import MAX_DATASETS, mention
from ingest.recipes.about import About
from ingest.recipes.origin import Provenance
from studies.builds.reader import readable_manifest
from studies.series.basis import mention_as_asked
from studies.versions.access import InstalledBuild, visible_builds, visible_datasets

OTHERS_OFFERED = 20

_VERSIONS_OFFERED = 10


class Box(NamedTuple):
    value: str  # for the parameter `with`
    text: str
    is_ticked: bool
    is_own: bool  # the page's dataset, which cannot be left out


class Choice(NamedTuple):
    latest: Box
    date: str | None
    is_synthetic: bool
    is_private: bool
    versions: list[Box]

    @property
    def has_ticked_version(self) -> bool:
        return any(box.is_ticked for box in self.versions)


class Choices(list[Choice]):
    unlisted = 0  # other datasets, which a reader adds by name


def dataset_choices(build: InstalledBuild, chosen: Collection[str]) -> Choices:
    """The chosen ones, which come first since a long list scrolls, and the newest others."""
    own = mention_as_asked(build)

    def box(value: str, text: str) -> Box:
        return Box(value, text, value == own or value in chosen, value == own)

    builds, named = visible_builds(build.sees_private), {one.partition("@")[0] for one in (own, *chosen)}
    built = visible_datasets(build.sees_private).filter(Exists(builds.filter(dataset=OuterRef("pk"))))
    others = built.exclude(name__in=named)
    newest = list(others.order_by("-pk").values_list("name", flat=True)[:OTHERS_OFFERED])
    rows = (
        builds.filter(dataset__name__in=[*named, *newest])
        .order_by("dataset__name", "-pk")
        .values_list("dataset__name", "dataset__synthetic", "dataset__public", "dataset__own_words", "number", "folder")
    )
    choices = Choices()
    for (name, is_synthetic, is_public, words), group in groupby(rows, lambda row: row[:4]):
        numbers, folders = zip(*(row[4:] for row in group), strict=True)
        versions = [box(mention(name, number), f"version {number}") for number in numbers if number]
        room = _VERSIONS_OFFERED if len(numbers) > 1 else 0
        offered = [version for place, version in enumerate(versions) if place < room or version.is_ticked]
        date = origin.date if (origin := _provenance(folders[0])) else None
        choices.append(
            Choice(box(name, msgspec.convert(words, About).title or name), date, is_synthetic, not is_public, offered)
        )
    choices.sort(key=lambda choice: not (choice.latest.is_ticked or choice.has_ticked_version))
    choices.unlisted = others.count() - len(newest)
    return choices


def opening_choice(build: InstalledBuild) -> list[str]:
    """Made-up data is there to show what the site does, so it opens on the other made-up datasets, slices apart."""
    if not build.dataset.synthetic:
        return []
    builds = visible_builds(build.sees_private).filter(dataset__synthetic=True).exclude(dataset=build.dataset)
    latest = builds.filter(revision__gte=F("dataset__emptied_at_revision")).order_by("dataset__name", "pk")
    folders, is_slice = dict(latest.values_list("dataset__name", "folder")), bool(build.manifest.provenance.slice)
    alike = (name for name in folders if (origin := _provenance(folders[name])) and bool(origin.slice) == is_slice)
    return list(islice(alike, MAX_DATASETS - 1))


def _provenance(folder: str) -> Provenance | None:
    return manifest.provenance if (manifest := readable_manifest(folder)) else None
