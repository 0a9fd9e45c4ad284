"""The names in a dataset that a field suggests while someone types."""

from dataclasses import dataclass

from django.http import JsonResponse
from django.urls import path

from studies.pages.arguments import refuse_unknown
from studies.pages.declaration import all_pages
from studies.pages.page import file_view
from studies.pages.visits import Visit
from studies.tables.fields import choice_field
from studies.tables.filters import Search
from studies.tables.selection import Selection

_MOST = 12
_NAMES = dict.fromkeys(names for pages in all_pages() for names in pages.suggestions)


@dataclass(frozen=True)
class _Typing(Search):
    of: str = choice_field("Names", "What the field takes.", [(names, names) for names in _NAMES])


def suggestions(visit: Visit) -> JsonResponse:
    refuse_unknown(visit.values, _Typing)
    typing = _Typing.read(visit.values, visit.build)
    offered = [pages.suggestions[typing.of] for pages in all_pages() if typing.of in pages.suggestions]
    own = (one for one in offered if one.table.as_in(visit.build) is one.table)  # a stand-in brings its own
    found = next((one for one in own if one.table.is_in(visit.build)), None)
    names = found.names(Selection(found.table, visit.build, {"q": typing.q})) if found else []
    return JsonResponse({"names": [name for name in names if typing.q.lower() in name.lower()][:_MOST]})


urlpatterns = [path("suggestions", file_view(suggestions), name="suggestions")]
