from studies.builds.reader import OpenBuild
from studies.declaration import Study
from studies.history.lines import HISTORY_CHART
from studies.history.tables import DETECTION, HAS_STATISTICS, LANGUAGE_HISTORY, MOVES_WITH_THE_CRAWLER
from studies.tables.formatting import counted, sentences


def _contents(build: OpenBuild) -> str:
    if not build.has(HAS_STATISTICS):
        return ""
    return f"{counted(build.facts['stated_languages'], 'language')} in {counted(build.facts['stated_crawls'], 'crawl')}"


def _methods(build: OpenBuild) -> str:
    if not build.has(HAS_STATISTICS):
        return ""
    return sentences(
        f"The data are {build.manifest.provenance.source}, with the pages of {_contents(build)}.",
        DETECTION,
        "A share is of all the pages of a crawl, those of unknown language among them.",
        MOVES_WITH_THE_CRAWLER,
        "Hosts, domains and links were not measured.",
    )


STUDY = Study("Languages since 2018", [LANGUAGE_HISTORY], [HISTORY_CHART], contents=_contents, methods=_methods)
