from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from http import HTTPStatus
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from explorer.admin.controls import CONTROLS
from explorer.admin.progress import describe_progress, describe_series
from explorer.admin.site import NamedList, site
from explorer.admin.start_form import StartForm
from explorer.admin.words_form import WordsForm
from explorer.fleet.work import Work
from explorer.web.offers import ways_to_data
from ingest.errors import InputError
from ingest.kinds.crawl_series import members
from ingest.kinds.registry import FOLDERS, all_kinds, kind_in, kind_of
from ingest.kinds.requests import Request
from ingest.models import Dataset
from studies.pages.rights import NotAllowedError
from studies.pages.visits import as_page
from studies.tables.formatting import counted, listed
from studies.versions import current_builds
from studies.versions.changes import add_crawl_directory, add_ranks, asking_for, renew
from studies.versions.stopping import retry


def _unseen_cost(control: str, dataset: Dataset) -> str:
    """Of a large download that the control would start, which only the dataset's own page states."""
    if control not in ("reindex", "retry_failed"):
        return ""
    status = kind_of(dataset).status(current_builds)
    return status.cost_of_a_version if control == "reindex" or status.faults else ""


def _action(control: str) -> Callable[[DatasetAdmin, HttpRequest, Iterable[Dataset]], None]:
    def apply(model_admin: DatasetAdmin, request: HttpRequest, datasets: Iterable[Dataset]) -> None:
        changed = []
        for dataset in datasets:
            if cost := _unseen_cost(control, dataset):
                messages.warning(request, f"{cost} Nothing has started. To go ahead, use the button on its own page.")
                continue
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
    list_display = ["name", "own_title", "holds", "crawl", "files", "public", "paused"]
    search_fields = ["name", "own_words__title"]
    list_per_page = 25  # each counts its files
    actions = [_action(control) for control in CONTROLS]

    @admin.display(description="Title")
    def own_title(self, dataset: Dataset) -> str:
        return dataset.about.title or "–"

    @admin.display(ordering="made_of")
    def holds(self, dataset: Dataset) -> str:
        return (kind := kind_of(dataset)).words.holds or kind.label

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
            path("<int:pk>/describe/", guarded(self.describe_view), name="ingest_dataset_describe"),
            path("series/<name>/", guarded(self.series_view), name="ingest_dataset_series"),
            *(
                path(
                    f"add-{folder.replace('_', '-')}/",
                    guarded(partial(self.start_view, declared=kind.request)),
                    name=f"ingest_dataset_add_{kind.name}",
                )
                for folder in FOLDERS
                if (kind := kind_in(folder)).request.title
            ),
            *super().get_urls(),
        ]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        others = []
        for name, kind in all_kinds().items():
            if (asked := kind.request).title and not asked.offer:
                url = reverse(f"admin:ingest_dataset_add_{name}")
                others.append(
                    format_html(asked.invitation, link=format_html('<a href="{}">{}</a>', url, asked.title.lower()))
                )
        return self.render(
            request, "admin/add.html", "Add a dataset", {"ways": ways_to_data(request), "others": others}
        )

    def start_view(self, request: HttpRequest, declared: type[Request]) -> HttpResponse:
        """As it is filled in, the form asks for its estimate, with `preview` or with GET."""
        if not (self.has_add_permission(request) or self.has_change_permission(request)):
            raise PermissionDenied
        is_starting = bool(request.POST) and "preview" not in request.POST
        data = request.POST or (
            request.GET if request.GET.keys() & {*declared.form_fields(), *StartForm.base_fields} else None
        )
        extended = Dataset.objects.filter(name=request.GET.get("extend", "").replace("\0", "")).first()
        form = StartForm(declared, data, request.FILES if request.POST else None, extended)
        form.is_starting = is_starting
        context: dict[str, Any] = {"form": form}
        status = HTTPStatus.OK
        try:
            for existing in form.existing.values():
                form.check_rights(request, existing)
            if form.is_valid() and is_starting and form.has_shown_cost():
                warnings: list[str] = []
                datasets = form.start(request, warnings.append)
                for warning in warnings:
                    messages.warning(request, warning)
                for dataset in datasets:
                    log = self.log_change if form.existing.get(dataset.name) else self.log_addition
                    log(request, dataset, "Started an ingestion.")
                route, key = ("series", form.values["name"]) if datasets[1:] else ("change", datasets[0].pk)
                progress = reverse(f"admin:ingest_dataset_{route}", args=[key])
                # A page that moves on by itself could take a warning away before it was read.
                return redirect(progress if warnings or any(form.existing.values()) else f"{progress}?onward=1")
            context |= {"plan": form.estimate(), "asks_again": is_starting and form.is_valid()}
        except NotAllowedError as error:
            context |= {"problem": str(error), "is_refused": True}
            status = HTTPStatus.FORBIDDEN if is_starting else status
        except InputError as error:
            form.refusal, context["problem"] = error, str(error)
        response = self.render(request, "admin/start.html", declared.title, context)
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
        return self.render(request, "admin/progress.html", dataset.name, context)

    def series_view(self, request: HttpRequest, name: str) -> HttpResponse:
        """One page, and one set of buttons, for the datasets of several crawls."""
        can_change = self.has_change_permission(request)
        if not (can_change if request.method == "POST" else self.has_view_permission(request)):
            raise PermissionDenied
        if not (datasets := members(name.replace("\0", ""))):
            return as_page(request, "These datasets were deleted, or never were.", HTTPStatus.NOT_FOUND)
        if request.method == "POST":
            if (control := request.POST.get("control", "")) == "retry_failed":
                self._retry_together(request, datasets)
            elif control in CONTROLS:
                with transaction.atomic():  # or a choice of sites could start when the one that it follows is cancelled
                    _action(control)(self, request, datasets)
            return redirect(request.path)
        context = describe_series(datasets) | {"can_change": can_change, "goes_onward": "onward" in request.GET}
        return self.render(request, "admin/series.html", name, context)

    def _retry_together(self, request: HttpRequest, datasets: list[Dataset]) -> None:
        unfinished = [dataset for dataset in datasets if "retry_failed" in Work.of(dataset).controls]
        try:
            retry(*unfinished)
        except InputError as error:
            messages.error(request, str(error))
            return
        for dataset in unfinished:
            self.log_change(request, dataset, "retry_failed")

    def control_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        dataset, control = get_object_or_404(Dataset, pk=pk), request.POST.get("control", "")
        asking = asking_for(dataset.name, notify=partial(messages.info, request))
        try:
            if control == "directory":
                add_crawl_directory(dataset, request.POST.get("crawl", ""), asking)
            elif control == "ranks":
                messages.success(request, add_ranks(dataset, request.POST.get("release", "").strip(), asking))
            elif control in CONTROLS:
                CONTROLS[control].apply(dataset)
            elif found := [one for one in kind_of(dataset).status(current_builds).renewals if one.control == control]:
                renew(dataset, found[0].publishes)
            else:
                raise InputError("That is not something a dataset can do.")
            self.log_change(request, dataset, control)
        except InputError as error:
            messages.error(request, str(error))
        return redirect("admin:ingest_dataset_change", pk)

    def describe_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        dataset = get_object_or_404(Dataset, pk=pk)
        form = WordsForm(request.POST if request.method == "POST" else None, dataset.about)
        if not form.is_valid():
            return self.render(
                request, "admin/describe.html", f"Describe {dataset}", {"form": form, "dataset": dataset}
            )
        dataset.describe(form.cleaned_data)
        self.log_change(request, dataset, "Described it.")
        messages.success(request, f"The words of {dataset} were saved.")
        return redirect("admin:ingest_dataset_change", pk)

    def get_deleted_objects(self, objs: Sequence[Dataset] | QuerySet[Dataset], request: HttpRequest) -> Any:
        """Django would list every shard by name."""
        summaries = [
            f"{dataset}, with the results of its {counted(dataset.shards.count(), 'file')}, "
            "its versions and its studies"
            for dataset in objs
        ]
        return summaries, {"datasets": len(summaries)}, set(), []
