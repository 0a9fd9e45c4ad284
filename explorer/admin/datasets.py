from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from http import HTTPStatus
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, path, reverse
from django.views.decorators.http import require_POST

from explorer.admin.controls import CONTROLS
from explorer.admin.files_form import FilesForm
from explorer.admin.graph_form import GraphForm
from explorer.admin.progress import describe_progress
from explorer.admin.sample_form import SampleForm
from explorer.admin.site import NamedList, site
from explorer.admin.sites_form import SitesForm
from explorer.admin.slice_form import SliceForm
from explorer.admin.start_form import CATALOGUE, StartForm
from explorer.web.ways import offers
from ingest.commoncrawl.columnar_index import attach_crawl_directory
from ingest.commoncrawl.web_graphs import describe_second_download
from ingest.errors import InputError
from ingest.models import Dataset
from studies.pages.rights import NotAllowedError
from studies.pages.visits import as_page
from studies.tables.formatting import listed
from studies.versions.slices import cut_again

_FORMS: dict[str, tuple[str, type[StartForm]]] = {
    "sample": ("add-sample/", SampleForm),
    "files": ("add-files/", FilesForm),
    "sites": ("add-sites/", SitesForm),
    "graph": ("add-web-graph/", GraphForm),
    "slice": ("add-slice/", SliceForm),
}


def _action(control: str) -> Callable[[DatasetAdmin, HttpRequest, QuerySet[Dataset]], None]:
    def apply(model_admin: DatasetAdmin, request: HttpRequest, datasets: QuerySet[Dataset]) -> None:
        changed = []
        for dataset in datasets:
            if control == "reindex" and dataset.has_shed_its_links:
                messages.warning(request, describe_second_download(dataset))
            try:
                CONTROLS[control].apply(dataset)
            except InputError as error:
                messages.error(request, str(error))
                continue
            model_admin.log_change(request, dataset, control)
            changed.append(dataset.name)
        if changed:
            messages.success(request, f"{CONTROLS[control].report} {listed(changed)}.")

    apply.__name__ = control
    return admin.action(description=control.replace("_", " ").capitalize(), permissions=["change"])(apply)


@admin.register(Dataset, site=site)
class DatasetAdmin(NamedList):
    title = "Datasets"
    description = "Open one to see its progress, or to pause, extend, publish or delete it."
    list_display = ["name", "holds", "crawl", "files", "public", "paused"]
    search_fields = ["name"]
    list_per_page = 25  # each counts its files
    actions = [_action(control) for control in CONTROLS]

    @admin.display(ordering="kind")
    def holds(self, dataset: Dataset) -> str:
        is_of_files = dataset.made_of == Dataset.MadeOf.FILES
        return dataset.get_kind_display() if is_of_files else dataset.get_made_of_display()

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
            *(
                path(route, guarded(partial(self.start_view, kind=kind)), name=f"ingest_dataset_add_{way}")
                for way, (route, kind) in _FORMS.items()
            ),
            *super().get_urls(),
        ]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return self._render(request, "admin/ways.html", "Add a dataset", {"offers": offers(request)})

    def start_view(self, request: HttpRequest, kind: type[StartForm]) -> HttpResponse:
        """As it is filled in, the form asks for its estimate, with `preview` or with GET."""
        if not (self.has_add_permission(request) or self.has_change_permission(request)):
            raise PermissionDenied
        is_starting = bool(request.POST) and "preview" not in request.POST
        data = request.POST or (request.GET if request.GET.keys() & kind.base_fields.keys() else None)
        extended = Dataset.objects.filter(name=request.GET.get("extend", "").replace("\0", "")).first()
        initial = kind.initial_for(extended) if extended else {"name": kind.unused_name()}
        form = kind(data, initial, request.FILES if request.POST else None)
        context: dict[str, Any] = {"form": form, "is_starting": is_starting}
        status = HTTPStatus.OK
        try:
            form.check_rights(request, form.existing)
            if form.is_valid() and is_starting:
                warnings: list[str] = []
                dataset = form.start(request, warnings.append)
                for warning in warnings:
                    messages.warning(request, warning)
                log = self.log_change if form.existing else self.log_addition
                log(request, dataset, "Started an ingestion.")
                progress = reverse("admin:ingest_dataset_change", args=[dataset.pk])
                # A page that moves on by itself could take a warning away before it was read.
                return redirect(progress if warnings or form.existing else f"{progress}?onward=1")
            context["plan"] = form.estimate()
        except NotAllowedError as error:
            context |= {"problem": str(error), "is_refused": True}
            status = HTTPStatus.FORBIDDEN if is_starting else status
        except InputError as error:
            context["problem"] = str(error)
        response = self._render(request, "admin/start.html", kind.title, context)
        response.status_code = status
        return response

    def change_view(
        self, request: HttpRequest, object_id: str, form_url: str = "", extra_context: Any = None
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        if not (dataset := Dataset.objects.filter(pk=object_id if object_id.isdecimal() else 0).first()):
            return as_page(request, "This dataset was deleted, or never was.", HTTPStatus.NOT_FOUND)
        context = describe_progress(dataset) | {
            "can_change": self.has_change_permission(request),
            "goes_onward": "onward" in request.GET,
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
            elif control in ("cut_again", "cut_and_publish"):
                cut_again(dataset, control == "cut_and_publish" and dataset.public)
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
