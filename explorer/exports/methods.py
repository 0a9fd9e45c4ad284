"""A build's methods as one paragraph for a paper. docs/methods.md has the definitions that it shortens."""

from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.registry import STUDIES
from studies.tables.description import quoted_title
from studies.tables.formatting import sentences
from studies.tables.intervals import has_intervals


def describe_methods(build: OpenBuild) -> str:
    return sentences(*methods_by_subject(build))


def methods_by_subject(build: OpenBuild) -> list[str]:
    version = f"version {build.version}" if build.version else "a provisional count"
    opening = (
        f"The figures are from {version} of the dataset {quoted_title(build)}, made with Crawl Atlas on "
        f"{build.manifest.made_on}{'' if build.version else ' while its files were still being read'}."
    )
    return list(filter(None, [opening, *(study.methods(build) for study in STUDIES), _describe_intervals(build)]))


def _describe_intervals(build: OpenBuild) -> str:
    if not has_intervals(build):
        return f"{'This version' if build.has(HAS_PAGES) else 'This kind of data'} has no confidence intervals."
    meaning = (
        "They cover sampling error alone, and not the crawl's own bias."
        if build.manifest.is_sample
        else "The data are no random sample, so the intervals describe other sites like these, and not the web."
    )
    method = "Intervals are 95% Wilson intervals, for an effective sample size that allows for clustering by domain."
    return sentences(method, meaning)
