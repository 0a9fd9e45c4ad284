"""How the types of site were told, for a paper."""

from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.site_types.lists import TYPE_MODEL
from studies.site_types.tables import TYPES
from studies.tables.description import list_version
from studies.tables.formatting import sentences


def describe_types(build: OpenBuild) -> str:
    if not TYPES.is_in(build):
        return "The types of site were not measured." * build.has(HAS_PAGES)
    chosen = build.manifest.chosen_type
    return sentences(
        "Government and education sites were told by their suffixes. Other types of site are the estimates of a "
        f"model{list_version(build, TYPE_MODEL.name)}, and some are wrong.",
        f"The sizes and shares of types other than {chosen} were not measured." * bool(chosen),
    )
