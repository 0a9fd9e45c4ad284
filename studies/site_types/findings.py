"""Site types in a sentence."""

from ingest.formats.type_names import BY_MODEL, BY_SUFFIX, ESTIMATE, UNKNOWN
from studies.builds.errors import NotInDataError
from studies.builds.reader import OpenBuild
from studies.site_types.tables import DESCRIBES_PAGES, TYPES
from studies.tables.declaration import Row
from studies.tables.description import dated
from studies.tables.formatting import counted, listed, percent, sentences, with_remarks
from studies.tables.selection import Selection

_NOUNS = ("publication", "shop", "forum")  # the other types need "site" after them


def headline(build: OpenBuild) -> str:
    try:
        rows = Selection(TYPES, build, {}).rows()
    except NotInDataError as error:
        return str(error)
    if build.manifest.chosen_type:
        return "Its hosts were chosen by their type, so the shares of the types are not in this data."
    typed = [row for row in rows if row["hosts"] and row["type"] != UNKNOWN]
    if not typed:
        return "No crawled host has a known type."
    hosts, crawled = sum(row["hosts"] for row in typed), build.facts["crawled_hosts"]
    counts = listed([counted(row["hosts"], row["type"] + ("" if row["type"] in _NOUNS else " site")) for row in typed])
    share = percent(100 * hosts / crawled)
    top = max(typed, key=lambda row: row["hosts"])
    commonest = f"No type was more common than {top['type']}, at {percent(100 * top['hosts'] / hosts)} of those."
    found = dated(build, f"{hosts:,} of the {counted(crawled, 'host')} examined ({share}) had a clear type")
    return with_remarks(sentences(found, commonest * (len(typed) > 1)), f"They are {counts}.", ESTIMATE)


def describe_domain(build: OpenBuild, domain: Row) -> str:
    """From its row of `domains`. Empty if there is nothing to say, or the build has no types."""
    if not TYPES.is_in(build):
        return ""
    if domain["type"] in BY_SUFFIX:
        return f"Its type is {domain['type']}, by its suffix."
    if domain["type"] != UNKNOWN:
        return f"Its type is {domain['type']}, by a model's estimate. {DESCRIBES_PAGES}"
    return "Its sampled pages show no clear type." if domain["pages"] else ""


def slice_caveat(build: OpenBuild) -> str:
    """Empty unless it is a slice by a type that no suffix gives."""
    chosen = build.manifest.chosen_type
    return f"The type {chosen} is a model's estimate, and wrong for some sites." if chosen in BY_MODEL else ""
