from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from explorer.admin.jobs import ControlledList
from explorer.admin.site import site
from ingest.errors import InputError
from ingest.imports.advisories import describe_import, import_advisories
from ingest.models import AdvisoryList
from ingest.sources.source import Source

_PATIENCE_SECONDS = 10


@admin.register(AdvisoryList, site=site)
class AdvisoryListAdmin(ControlledList):
    title = "Advisory lists"
    description = "Known flaws of JavaScript libraries, as they were imported."
    list_display = ["kind", "entries", "imported_on", "source"]
    change_list_template = "admin/advisories.html"

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.import_view))
        return [path("import/", view, name="ingest_advisorylist_import"), *super().get_urls()]

    def import_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_control_permission(request):
            raise PermissionDenied
        try:
            lists = import_advisories(Source.named(settings.ATLAS_ADVISORIES_URL), _PATIENCE_SECONDS)
            messages.success(request, describe_import(lists))
        except InputError as error:
            messages.error(request, f"Nothing was imported. {error}")
        return redirect("admin:ingest_advisorylist_changelist")
