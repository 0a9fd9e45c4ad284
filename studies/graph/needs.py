"""What the study's tables need from a build."""

from studies.builds.needs import HAS_PAGES, Need
from studies.builds.reader import OpenBuild
from studies.crawl.needs import HAS_OTHER_DOMAINS


def why_no_study(build: OpenBuild) -> str:
    reason = f"a scaling study needs random files of a crawl, and {build.name} holds chosen sites."
    return reason if build.manifest.provenance.sites else ""


HAS_RANDOM_FILES = Need("random files", lambda build: build.has(HAS_PAGES) and not why_no_study(build), why_no_study)
# Among picked domains, a place tells only what was picked.
HAS_RANKS = Need("ranks", lambda build: build.has(HAS_OTHER_DOMAINS) and not build.manifest.has_picked_domains)
