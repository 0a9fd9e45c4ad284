"""The language study's chapters of the report."""

from studies.builds.needs import HAS_LINKS
from studies.builds.reader import OpenBuild
from studies.languages import findings, paper
from studies.languages.charts import BALANCE, CHORD
from studies.languages.limits import THIN_DOMAINS
from studies.languages.linking import Way
from studies.languages.suffixes import SUFFIX_CHORD, SUFFIX_PAIRS
from studies.pages.chapters import Chapter, Exhibit
from studies.tables.formatting import sentences

LANGUAGES_TITLE = "Which languages link to which"
SUFFIXES_TITLE = "Which top-level domains link to which"

_PAIR_COLUMNS = ["source", "target", "pairs", "pair_share"]
_COUNTING = (
    "So a link in the footer of a thousand pages counts once. A share is of the links that start in one language and "
    "end in a known one, its own among them."
)
_IMPORTED = "The counts were imported. A share is of the links that start in one language and end in a known one."
_THIN = f"A pair is thin if fewer than {THIN_DOMAINS} domains stand behind it, or if half or more goes to one host."
_BALANCE = "A language can also be weighed as a whole: by the links that it gets from others, and those that it gives."


def showing_filters(build: OpenBuild) -> dict[str, str]:
    """The paper's table has thousands of tiny pairs, and opens best as the paper showed it."""
    return paper.MATRIX_FILTERS | paper.CHORD_OPTIONS if paper.is_the_papers(build) else findings.opening_filters(build)


def languages(build: OpenBuild) -> Chapter:
    filters = showing_filters(build)
    which = _which_pairs(build, filters, "languages")
    way = Way.usual_for([build])
    counting = sentences(way.in_words, way.unit, _COUNTING)
    return Chapter(
        LANGUAGES_TITLE,
        findings.headline(CHORD.select(build, filters)),
        [counting, sentences(which, _THIN)] if build.has(HAS_LINKS) else [sentences(_IMPORTED, which)],
        [
            Exhibit(findings.opening_chart(build), _pair_columns(build), filters),
            Exhibit(BALANCE, ["language", "incoming", "outgoing", "pages", "hosts"], {"sort": "-incoming"}, _BALANCE),
        ],
    )


def suffixes(build: OpenBuild) -> Chapter:
    filters = findings.opening_filters(build, SUFFIX_PAIRS)
    counting = "A top-level domain is the end of a name, such as .de or .com. Unlike a language, every host has one."
    return Chapter(
        SUFFIXES_TITLE,
        findings.headline(SUFFIX_CHORD.select(build, filters)),
        [sentences(counting, _which_pairs(build, filters, "top-level domains"))],
        [Exhibit(SUFFIX_CHORD, _pair_columns(build), filters)],
    )


def _pair_columns(build: OpenBuild) -> list[str]:
    return [*_PAIR_COLUMNS, "domains"] if build.has(HAS_LINKS) else _PAIR_COLUMNS


def _which_pairs(build: OpenBuild, filters: dict[str, str], nouns: str) -> str:
    if filters == findings.ALL_PAIRS:
        return f"Too few pairs of different {nouns} have enough behind them, so all pairs are shown."
    if paper.is_the_papers(build):
        return (
            f"The pairs shown are those of the matrix in {paper.TITLE}: different languages, without English, with a "
            f"share of at least {filters['min_share']}%."
        )
    evidence = f", with links from at least {THIN_DOMAINS} domains" if "min_domains" in filters else ""
    return f"The pairs shown are those of two different {nouns}{evidence}."
