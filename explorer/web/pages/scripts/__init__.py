"""The pages of the JavaScript study."""

from explorer.web.pages.scripts import lists, search, sites
from explorer.web.routes import page_route

urlpatterns = [
    page_route("scripts/", lists.what_runs, "scripts"),
    page_route("scripts/library/", lists.library, "library"),
    page_route("scripts/libraries/", search.library_search, "library-search"),
    page_route("scripts/files/", search.file_search, "file-search"),
    page_route("scripts/trust/", sites.hosts, "trust"),
    page_route("scripts/sites/", sites.site_scripts, "sites"),
    page_route("scripts/risk/", sites.risks, "risk"),
]
