from django.urls import include, path, re_path

from explorer.admin import signing_in
from explorer.admin.site import site
from explorer.server import form_limits
from explorer.web import (
    babel_import,
    declared,
    downloads,
    embeds,
    home,
    import_buttons,
    methods,
    robots,
    search,
    suggestions,
)
from explorer.web.vega_bundle import vega_bundle
from ingest.formats.dataset_names import NAME_PATTERN
from studies.pages.declaration import all_pages
from studies.pages.visits import answering_errors, as_text

dataset_patterns = [
    *(route for pages in all_pages() for route in pages.routes),
    *(route for part in (declared, downloads, embeds, suggestions) for route in part.urlpatterns),
]

handler400 = form_limits.bad_request

urlpatterns = [
    path("", answering_errors(home.home), name="home"),
    path("datasets/", answering_errors(home.all_datasets), name="datasets"),
    path("search/", answering_errors(search.search), name="search"),
    path("search/suggestions", answering_errors(search.suggestions, as_text), name="search-suggestions"),
    path("robots.txt", robots.robots),
    path("import-babel", answering_errors(babel_import.import_babel), name="import-babel"),
    path("import-statistics", answering_errors(import_buttons.import_statistics), name="import-statistics"),
    path("methods/", methods.methods, name="methods"),
    path("vega.js", vega_bundle, name="vega"),
    path("sign-in/", answering_errors(signing_in.with_link), name="sign-in"),
    path("admin/login/", answering_errors(signing_in.with_password)),
    path("admin/first-password/", site.admin_view(signing_in.first_password), name="first-password"),
    path("admin/", site.urls),
    re_path(rf"^d/(?P<name>{NAME_PATTERN})/", include(dataset_patterns)),
]
