"""Asking for a scaling study, and the reasons to refuse one."""

from dataclasses import asdict, dataclass
from typing import Any

from django import forms
from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.text import capfirst

from ingest.errors import InputError
from ingest.jobs.model import State
from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.graph.algorithms.measures import memory_needed
from studies.graph.limits import MAX_REPEATS
from studies.graph.needs import why_no_study
from studies.graph.scaling.nested_samples import MAX_SIZES, SAMPLED_PRODUCTS
from studies.models import BuildCounter, ScalingRun
from studies.tables.fields import choice_field, integer_field, text_field
from studies.tables.formatting import counted
from studies.tables.parameters import Parameters, split_list
from studies.versions.access import InstalledBuild


def _check_sizes(build: OpenBuild, typed: str) -> str:
    """The sizes as a study stores them."""
    available = build.facts["whole_shards"]
    words = split_list(typed.replace(" ", ","))
    if not all(word.isdecimal() and int(word) > 0 for word in words):
        raise forms.ValidationError("Each size must be a whole number of 1 or more.")
    sizes = sorted({int(word) for word in words}) or default_sizes(build) or [1]
    if sizes[-1] > available:
        raise forms.ValidationError(
            f"A sample of {counted(sizes[-1], 'file')} is more than the {available:,} that were read whole."
        )
    if len(sizes) > MAX_SIZES:
        raise forms.ValidationError(f"A study takes at most {MAX_SIZES} sizes.")
    return ",".join(map(str, sizes))


@dataclass(frozen=True)
class RunRequest(Parameters):
    sizes: str = text_field(
        "Sample sizes", "Numbers of files, with commas. By default they double.", 300, check=_check_sizes
    )
    repeats: int = integer_field("Repeats", "How many samples to draw at each size.", 1, least=1, most=MAX_REPEATS)
    seed: int = integer_field("Seed", "The same seed draws the same samples.", 0)
    level: str = choice_field(
        "Level",
        "What counts as one site: a whole domain, or each of its hosts.",
        [("domain", "Domains"), ("host", "Hosts")],
    )

    @property
    def largest(self) -> int:
        return max(map(int, self.sizes.split(",")))


def default_sizes(build: OpenBuild) -> list[int]:
    available = build.facts["whole_shards"]
    is_staff = isinstance(build, InstalledBuild) and build.sees_private
    return doubling_sizes(available if is_staff else min(available, settings.ATLAS_VISITOR_MAX_FILES))


def doubling_sizes(count: int) -> list[int]:
    """1, 2, 4 and so on, ending with `count` itself."""
    if count < 1:
        return []
    return [2**exponent for exponent in range((count - 1).bit_length())] + [count]


def request_run(build: InstalledBuild, values: dict[str, str]) -> ScalingRun:
    """The study with these parameters on this build: the one that exists, or a new one."""
    build.require(HAS_PAGES)
    build.require_products(SAMPLED_PRODUCTS)
    if reason := why_no_study(build):
        raise InputError(capfirst(reason))
    if build.version is None:
        raise InputError(f"{build.name} is still being read. Wait for it, or pause it, and ask again.")
    request = RunRequest.read(values, build)
    identity: dict[str, Any] = asdict(request) | {"build": build.row}
    with transaction.atomic():
        # Requests take turns, so that several at once cannot pass a limit together.
        BuildCounter.objects.select_for_update().order_by("pk").first()
        latest = ScalingRun.objects.filter(**identity).order_by("edition").last()
        if latest and latest.state == State.CANCELLED and not build.sees_private:
            raise InputError(f"Staff cancelled this study, number {latest.pk}, so only they can start it again.")
        run = latest if latest and latest.edition == ScalingRun.EDITION else None
        if run is None or run.state in (State.FAILED, State.CANCELLED):
            _check_memory(build, request)
            if not build.sees_private:
                _check_visitor_limits(request, run)
            run, created = ScalingRun.objects.get_or_create(**identity, edition=ScalingRun.EDITION)
            if not created:
                ScalingRun.objects.filter(pk=run.pk).restart()
                ScalingRun.objects.filter(pk=run.pk).update(endorsed_at=None)  # it is now this asker's
        if build.sees_private:
            ScalingRun.objects.filter(pk=run.pk).update(endorsed_at=timezone.now())
    return run


def _check_memory(build: OpenBuild, request: RunRequest) -> None:
    facts, largest = build.facts, request.largest
    by_host = request.level == ScalingRun.Level.HOST
    edges = min(facts["host_links" if by_host else "links"], largest * facts["most_links_in_a_shard"])
    vertices = min(facts["hosts" if by_host else "domains"], edges + largest * facts["most_pages_in_a_shard"])
    if (megabytes := memory_needed(vertices, edges) // 2**20) > settings.ATLAS_MEMORY_MB:
        raise InputError(
            f"A sample of {counted(largest, 'file')} could need {megabytes:,} MB of memory, and a study may use "
            f"{settings.ATLAS_MEMORY_MB:,} MB. Choose smaller sizes."
        )


def _check_visitor_limits(request: RunRequest, failed: ScalingRun | None) -> None:
    if request.largest > settings.ATLAS_VISITOR_MAX_FILES:
        raise InputError(f"Visitors may study samples of up to {counted(settings.ATLAS_VISITOR_MAX_FILES, 'file')}.")
    if request.repeats > settings.ATLAS_VISITOR_MAX_REPEATS:
        raise InputError(f"Visitors may ask for up to {counted(settings.ATLAS_VISITOR_MAX_REPEATS, 'repeat')}.")
    of_visitors = ScalingRun.objects.filter(endorsed_at=None)
    if of_visitors.exclude(pk__in=[failed.pk] if failed else []).count() >= settings.ATLAS_VISITOR_MAX_STUDIES:
        raise InputError(
            "This site stores as many visitors' studies as it allows. Ask its staff to run this one, or to make room."
        )
    if of_visitors.active().count() >= settings.ATLAS_VISITOR_MAX_WAITING:
        raise InputError("As many visitors' studies are waiting as this site allows. Try again when one has finished.")
