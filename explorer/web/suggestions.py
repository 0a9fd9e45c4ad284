"""The names in a dataset that a field suggests while someone types."""

from dataclasses import dataclass

from django.http import JsonResponse
from django.urls import path

from explorer.exports.arguments import refuse_unknown
from explorer.web.routes import file_view
from explorer.web.visits import Visit
from ingest.formats.language.codes import MIXED, UNKNOWN
from studies.builds.reader import OpenBuild
from studies.graph.tables import DOMAINS
from studies.languages.suffixes import SUFFIX_PAIRS
from studies.languages.tables import LANGUAGES
from studies.scripts.tables.columns import OWN_DOMAIN
from studies.scripts.tables.counts import LIBRARIES, SCRIPT_FILES
from studies.scripts.tables.hosts import SCRIPT_HOSTS
from studies.tables.declaration import AnyTable
from studies.tables.fields import Names, choice_field, typeable_name
from studies.tables.filters import Search
from studies.tables.selection import Selection

_MOST = 12
_TABLES: dict[str, AnyTable] = {
    Names.LANGUAGES: LANGUAGES,
    Names.SUFFIXES: SUFFIX_PAIRS,
    Names.DOMAINS: DOMAINS,
    Names.LIBRARIES: LIBRARIES.table,
    Names.FILES: SCRIPT_FILES.table,
    Names.SCRIPT_HOSTS: SCRIPT_HOSTS.table,
}


@dataclass(frozen=True)
class _Typing(Search):
    of: str = choice_field("Names", "What the field takes.", [(names, names) for names in _TABLES])


def suggestions(visit: Visit) -> JsonResponse:
    refuse_unknown(visit.values, _Typing)
    typing = _Typing.read(visit.values, visit.build)
    names = _names(visit.build, typing) if _TABLES[typing.of].is_in(visit.build) else []
    return JsonResponse({"names": [name for name in names if typing.q.lower() in name.lower()][:_MOST]})


def _names(build: OpenBuild, typing: _Typing) -> list[str]:
    """The largest first. Languages and suffixes are few, and the other tables search for themselves."""
    selection = Selection(_TABLES[typing.of], build, {"q": typing.q})
    match typing.of:
        case Names.LANGUAGES:
            codes = (row["language"] for row in selection.rows())
            return [typeable_name(code) for code in codes if code not in (UNKNOWN, MIXED)]
        case Names.SUFFIXES:
            sources = selection.summarise("list(source ORDER BY source_pairs DESC, source) AS all")["all"]
            return [f".{source}" for source in dict.fromkeys(sources or ())]
    names = (row[selection.table.columns[0].name] for row in selection.rows(2 * _MOST))
    return [name for name in names if name != OWN_DOMAIN and not name.startswith("*.")]  # no field takes those


urlpatterns = [path("suggestions", file_view(suggestions), name="suggestions")]
