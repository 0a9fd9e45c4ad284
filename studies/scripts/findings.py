"""What the JavaScript study says in words."""

from studies.index.versions import Index
from studies.scripts.tables import LIBRARIES
from studies.scripts.trust import SCRIPT_HOSTS
from studies.tables.formatting import percent, sentences
from studies.tables.intervals import interval_of
from studies.tables.selection import Selection


def headline(index: Index) -> str:
    if not (LIBRARIES.table.is_in(index) and SCRIPT_HOSTS.table.is_in(index)):
        return "Some of the counts of scripts are not in this version."
    found = sentences(_top_library(index), _top_host(index))
    return found or "No page in this sample loads a known library or an external script."


def _top_library(index: Index) -> str:
    if not (rows := Selection(LIBRARIES.table, index, {}).rows(2, sort="-pages")):
        return ""
    first, *others = rows
    verb = "ties for" if any(row["pages"] == first["pages"] for row in others) else "is"
    share, interval = percent(first["page_share"]), interval_of(first, "page_share")
    margin = f" (95% interval {interval})" if interval else ""
    return f"By pages, {first['library']} {verb} the most used library: at least {share} load it{margin}."


def _top_host(index: Index) -> str:
    if not (rows := Selection(SCRIPT_HOSTS.table, index, {}).rows(2, sort="-domains")):
        return ""
    first, *others = rows
    verb = "ties for" if any(row["domains"] == first["domains"] for row in others) else "is"
    share = percent(first["domain_share"])
    return f"By domains, {first['host']} {verb} the most trusted host: at least {share} run its code."
