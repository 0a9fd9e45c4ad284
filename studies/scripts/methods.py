"""How libraries were recognised, for a paper."""

from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.scripts.needs import (
    HAS_ADVISORIES,
    HAS_DEFERRED,
    HAS_GENERATORS,
    HAS_IMPLIED,
    HAS_LOADS,
    HAS_MARKERS,
    HAS_MARKUP,
)
from studies.scripts.recognition.advisories import ADVISORIES
from studies.scripts.recognition.rules import LIST_NAME
from studies.tables.description import list_version
from studies.tables.formatting import listed, sentences


def describe_scripts(build: OpenBuild) -> str:
    if not build.has(HAS_PAGES):
        return ""
    ways = {"script tags": True, "deferred scripts": build.has(HAS_DEFERRED), "inline code": build.has(HAS_LOADS)}
    unseen = [way for way, is_seen in ways.items() if not is_seen] + ["integrity checks"] * (not build.has(HAS_MARKUP))
    markup = "Frameworks' markers in the HTML and generator tags" if build.has(HAS_MARKERS) else "Generator tags"
    return sentences(
        f"JavaScript libraries were recognised by rules{list_version(build, LIST_NAME)} from the addresses in "
        f"{listed([way for way, is_seen in ways.items() if is_seen])}.",
        f"{markup} counted too." * build.has(HAS_GENERATORS),
        "A library also counted wherever one that cannot run without it did." * build.has(HAS_IMPLIED),
        f"{listed(unseen).capitalize()} were not measured." * bool(unseen),
        "Pages were never run, so bundled scripts and those that other scripts load are missed, and counts of use are "
        "lower bounds.",
        f"Versions were held against a list of advisories{list_version(build, ADVISORIES)}."
        if build.has(HAS_ADVISORIES)
        else "Known vulnerabilities were not measured.",
    )
