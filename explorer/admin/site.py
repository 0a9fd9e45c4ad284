"""The admin's frame: its front page, and the names of its lists."""

from collections.abc import Iterable
from typing import Any

from django.contrib import admin
from django.contrib.auth.admin import GroupAdmin, UserAdmin
from django.contrib.auth.forms import UserChangeForm
from django.contrib.auth.models import Group, User
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.response import TemplateResponse
from django.urls import URLPattern, URLResolver, include, path

from explorer.server.turns import stand_aside
from explorer.web.offers import ways_to_data
from ingest.errors import InputError
from ingest.kinds.source_check import SourceCheck
from studies.models import ScalingRun
from studies.pages.visits import answering_errors

_SECTIONS = {"ingest": "Data", "studies": "Results", "auth": "Accounts"}
_KEYS_TO_USERS = ("is_active", "is_staff", "is_superuser")
_LOCKED_OUT = "Nobody would be left to manage the users. First make another active staff account a superuser."


class AtlasSite(admin.AdminSite):
    site_header = site_title = "Crawl Atlas admin"
    index_title = "Overview"

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        return super().index(request, {"ways": ways_to_data(request)})

    def get_urls(self) -> list[URLResolver | URLPattern]:
        """The list of scaling runs is named as readers name them. Of two routes with one name, the last is reversed."""
        *urls, catch_all = super().get_urls()
        studies = path("studies/study/", include(self.get_model_admin(ScalingRun).urls))
        return [*urls, studies, path("sources/", self.admin_view(self.sources_view), name="sources"), catch_all]

    def sources_view(self, request: HttpRequest) -> HttpResponse:
        if not request.user.has_perm("ingest.add_dataset"):
            raise PermissionDenied
        context = self.each_context(request) | {"title": "Check the sources"}
        if request.method == "POST":
            stand_aside()
            sources = list((check := SourceCheck()).run())
            context |= {"heading": check.heading, "tables": {"Ways to data": check.ways(), "What they read": sources}}
        return render(request, "admin/sources.html", context)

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


def _are_the_last_superusers(users: Iterable[User]) -> bool:
    able = set(User.objects.filter(**dict.fromkeys(_KEYS_TO_USERS, True)))
    return bool(able) and able <= set(users)


class _UserForm(UserChangeForm):  # type: ignore[type-arg]
    def clean(self) -> dict[str, Any] | None:
        if _are_the_last_superusers([self.instance]):
            for key in _KEYS_TO_USERS:
                if not self.cleaned_data.get(key):
                    self.add_error(key, _LOCKED_OUT)
        return super().clean()


@admin.register(User, site=site)
class Users(NamedList, UserAdmin):  # type: ignore[type-arg]
    title = "Users"
    description = "Those who may sign in. A colleague needs staff status, and a group."
    form = _UserForm

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django asks this before it deletes one user or several."""
        if _are_the_last_superusers(objs):
            raise InputError(_LOCKED_OUT)
        return super().get_deleted_objects(objs, request)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> Any:
        return answering_errors(super().delete_view)(request, object_id=object_id)

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return answering_errors(super().changelist_view)(request)


@admin.register(Group, site=site)
class Groups(NamedList, GroupAdmin):
    title = "Groups"
    description = "Viewers can look at the admin. Operators can also start, change and delete datasets."
