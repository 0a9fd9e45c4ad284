from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from http import HTTPStatus
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path, reverse
from django.views.decorators.http import require_POST

from explorer.admin.controls import CONTROLS
from explorer.admin.criteria_form import CriteriaForm
from explorer.admin.graph_form import GraphForm
from explorer.admin.ingest_form import IngestForm
from explorer.admin.outcome import describe_outcome
from explorer.admin.sites_form import SitesForm
from explorer.admin.slice_form import SliceForm
from explorer.admin.start_form import CATALOGUE
from explorer.fleet.status import why_waiting
from explorer.models import Worker
from explorer.rights import NotAllowedError
from explorer.web.visits import as_page
from ingest.commoncrawl.columnar_index import USUAL_PARTS, attach_crawl_directory, describe_cost
from ingest.commoncrawl.web_graphs import describe_second_download
from ingest.datasets.progress import measure_progress
from ingest.errors import InputError
from ingest.jobs.model import ACTIVE, State
from ingest.models import Dataset, DirectoryPart
from ingest.models.shards import DUPLICATE
from studies.index.schedule import is_awaiting_index
from studies.index.slices import cut_again, is_behind
from studies.tables.formatting import listed

_WAYS = [
    (IngestForm, "ingest_dataset_add", "read whole files"),
    (SitesForm, "ingest_dataset_add_sites", "choose sites by language, suffix or list"),
    (GraphForm, "ingest_dataset_add_graph", "count a web graph"),
]


def _action(control: str) -> Callable[[DatasetAdmin, HttpRequest, QuerySet[Dataset]], None]:
    def apply(model_admin: DatasetAdmin, request: HttpRequest, datasets: QuerySet[Dataset]) -> None:
        for dataset in datasets:
            if control == "reindex" and dataset.has_shed_its_links:
                messages.warning(request, describe_second_download(dataset))
            CONTROLS[control].apply(dataset)
            model_admin.log_change(request, dataset, control)
        messages.success(request, f"{CONTROLS[control].report} {listed([dataset.name for dataset in datasets])}.")

    apply.__name__ = control
    return admin.action(description=control.replace("_", " ").capitalize(), permissions=["change"])(apply)


@admin.register(Dataset)
class DatasetAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ["name", "kind", "crawl", "files", "public", "paused"]
    search_fields = ["name"]
    actions = [_action(control) for control in CONTROLS]

    @admin.display(description="Files")
    def files(self, dataset: Dataset) -> str:
        counts = dataset.shards.values_list("state").annotate(Count("state")).order_by("state")
        return ", ".join(f"{count:,} {state}" for state, count in counts) or "–"

    def view_on_site(self, dataset: Dataset) -> str:
        return reverse("dataset", args=[dataset.name])

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("<int:pk>/control/", guarded(require_POST(self.control_view)), name="ingest_dataset_control"),
            path("add-sites/", guarded(partial(self._start, kind=SitesForm)), name="ingest_dataset_add_sites"),
            path("add-web-graph/", guarded(partial(self._start, kind=GraphForm)), name="ingest_dataset_add_graph"),
            path("add-slice/", guarded(partial(self._start, kind=SliceForm)), name="ingest_dataset_add_slice"),
            *super().get_urls(),
        ]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        return self._start(request, IngestForm)

    def _start(self, request: HttpRequest, kind: type[IngestForm | GraphForm | CriteriaForm]) -> HttpResponse:
        """As it is filled in, the form asks for its estimate, with `preview` or with GET."""
        if not (self.has_add_permission(request) or self.has_change_permission(request)):
            raise PermissionDenied
        is_starting = bool(request.POST) and "preview" not in request.POST
        data = request.POST or (request.GET if request.GET.keys() & kind.base_fields.keys() else None)
        extended = Dataset.objects.filter(name=request.GET.get("extend", "").replace("\0", "")).first()
        form = kind(data, kind.initial_for(extended) if extended else {}, request.FILES if request.POST else None)
        context: dict[str, Any] = {
            "form": form,
            "is_starting": is_starting,
            "other_ways": [(text, reverse(f"admin:{route}")) for other, route, text in _WAYS if other is not kind],
        }
        status = HTTPStatus.OK
        try:
            form.check_rights(request, form.existing)
            if form.is_valid() and is_starting:
                dataset = form.start(request, partial(messages.warning, request))
                log = self.log_change if form.existing else self.log_addition
                log(request, dataset, "Started an ingestion.")
                return redirect("admin:ingest_dataset_change", dataset.pk)
            context |= form.estimate()
        except NotAllowedError as error:
            context |= {"problem": str(error), "is_refused": True}
            status = HTTPStatus.FORBIDDEN if is_starting else status
        except InputError as error:
            context["problem"] = str(error)
        response = self._render(request, "admin/ingest.html", kind.title, context)
        response.status_code = status
        return response

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if not (dataset := Dataset.objects.filter(pk=object_id if object_id.isdecimal() else 0).first()):
            return as_page(request, "This dataset was deleted, or never was.", HTTPStatus.NOT_FOUND)
        builds = dataset.builds.filter(revision__gte=dataset.emptied_at_revision)
        progress, build = measure_progress(dataset), builds.order_by("pk").last()
        all_parts = DirectoryPart.objects.filter(directory__waiting_datasets=dataset)
        parts = dataset.next_directory and all_parts.aggregate(
            total=Count("pk"),
            failed=Count("pk", filter=Q(state=State.FAILED)),
            done=Count("pk", filter=Q(state=State.DONE)),
            active=Count("pk", filter=Q(state__in=ACTIVE)),
        )
        is_busy = progress.active or is_awaiting_index(dataset) or (parts and parts["active"])
        context = {
            "dataset": dataset,
            "progress": progress,
            "build": build,
            "is_indexed": builds.filter(state=State.DONE).exists(),
            "outcome": describe_outcome(dataset, progress, build, is_busy=bool(is_busy)),
            "parts": parts,
            "preparation": dataset.preparation.first(),
            "outcomes": dataset.sites.values_list("outcome").annotate(Count("pk")).order_by("-outcome"),
            "is_behind": dataset.is_slice and is_behind(dataset.slice),
            "is_busy": is_busy,
            "workers": Worker.alive().count(),
            "obstacle": why_waiting(dataset) if is_busy else "",
            "remarks": [
                *all_parts.filter(state=State.FAILED).order_by("pk")[:10],
                *dataset.shards.filter(state__in=[State.FAILED, State.DAMAGED]).order_by("source")[:10],
                *dataset.shards.filter(state=DUPLICATE).order_by("source")[:10],
            ],
            "directory_crawl": max(dataset.release["crawls"]) if dataset.release else dataset.crawl or "latest",
            "directory_cost": describe_cost(USUAL_PARTS),
            "second_download": describe_second_download(dataset) if dataset.has_shed_its_links else "",
            "can_change": self.has_change_permission(request),
        }
        return self._render(request, "admin/progress.html", dataset.name, context)

    def control_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        dataset, control = get_object_or_404(Dataset, pk=pk), request.POST.get("control", "")
        try:
            if control == "directory":
                attach_crawl_directory(
                    dataset, CATALOGUE, request.POST.get("crawl", ""), partial(messages.info, request)
                )
            elif control == "cut_again":
                cut_again(dataset)
            elif control in CONTROLS:
                CONTROLS[control].apply(dataset)
            else:
                raise InputError("That is not something a dataset can do.")
            self.log_change(request, dataset, control)
        except InputError as error:
            messages.error(request, str(error))
        return redirect("admin:ingest_dataset_change", pk)

    def get_deleted_objects(self, objs: Sequence[Dataset] | QuerySet[Dataset], request: HttpRequest) -> Any:
        """Django would list every shard by name."""
        summaries = [
            f"{dataset}, with its {dataset.shards.count():,} files' results, its versions and its studies"
            for dataset in objs
        ]
        return summaries, {"datasets": len(summaries)}, set(), []

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Dataset]) -> None:
        for dataset in queryset:
            dataset.delete()  # one by one, since that is what frees the files

    def _render(self, request: HttpRequest, template: str, title: str, context: dict[str, Any]) -> HttpResponse:
        return render(
            request, template, self.admin_site.each_context(request) | {"title": title, "opts": self.opts} | context
        )
