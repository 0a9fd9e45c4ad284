"""The admin's frame: its front page, and the names of its lists."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin, UserAdmin
from django.contrib.auth.models import Group, User
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, include, path

from explorer.web.offers import offers
from studies.models import ScalingRun

_SECTIONS = {"ingest": "Data", "studies": "Results", "auth": "Accounts"}


class AtlasSite(admin.AdminSite):
    site_header = site_title = "Crawl Atlas admin"
    index_title = "Overview"

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        return super().index(request, {"offers": offers(request)})

    def get_urls(self) -> list[URLResolver | URLPattern]:
        """The list of scaling runs is named as readers name them. Of two routes with one name, the last is reversed."""
        *urls, catch_all = super().get_urls()
        return [*urls, path("studies/study/", include(self.get_model_admin(ScalingRun).urls)), catch_all]

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        apps = super().get_app_list(request, app_label)
        for app in apps:
            app["name"] = _SECTIONS[app["app_label"]]
            for entry in app["models"]:
                listed: Any = self.get_model_admin(entry["model"])
                entry |= {"name": listed.title, "description": listed.description}
            app["models"].sort(key=lambda entry: (entry["object_name"] != "Dataset", entry["name"]))
        return sorted(apps, key=lambda app: list(_SECTIONS).index(app["app_label"]))


site = AtlasSite()


class NamedList(admin.ModelAdmin):  # type: ignore[type-arg]
    """A list under the name that the manual gives it, which need not be its model's."""

    title: str
    description: str

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django would filter by any field, and the count of rows would then tell what a hidden one holds."""
        offered = (
            one[0] if isinstance(one, tuple) else getattr(one, "parameter_name", one) for one in self.list_filter
        )
        return any(lookup in (name, f"{name}__exact", f"{name}__id__exact", f"{name}__isnull") for name in offered)

    def delete_queryset(self, request: HttpRequest, queryset: Iterable[Model]) -> None:
        for row in queryset:
            row.delete()  # one by one, since that is what frees the files

    def render(self, request: HttpRequest, template: str, title: str, context: dict[str, Any]) -> HttpResponse:
        return render(request, template, site.each_context(request) | {"title": title, "opts": self.opts} | context)

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return super().changelist_view(request, {"title": self.title, "description": self.description})


@admin.register(User, site=site)
class Users(NamedList, UserAdmin):  # type: ignore[type-arg]
    title = "Users"
    description = "Those who may sign in. A colleague needs staff status, and a group."


@admin.register(Group, site=site)
class Groups(NamedList, GroupAdmin):
    title = "Groups"
    description = "Viewers can look at the admin. Operators can also start, change and delete datasets."
