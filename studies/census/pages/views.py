"""The census as a whole or under a suffix, one pair of languages, and its part of a language's page."""

from dataclasses import replace
from typing import Any

from django.http import HttpResponse

from ingest.formats.hosts.urls import suffix_name
from ingest.formats.language.codes import language_name
from ingest.formats.language.names import code_of
from studies.builds.errors import NotFoundError
from studies.builds.reader import OpenBuild
from studies.census import charts, findings
from studies.census.filters import SharedChordOptions, Under
from studies.census.needs import HAS_CENSUS
from studies.census.tables import LANGUAGE_DOMAINS, LANGUAGE_SIZES, LANGUAGE_SUFFIXES, SHARED_SITES
from studies.pages.addresses import address, own_values
from studies.pages.page import PAGING, PageBuilder
from studies.pages.rows import Link
from studies.pages.visits import Visit
from studies.tables.formatting import sentences, with_remarks
from studies.tables.selection import Selection

SIZE_COLUMNS = ["language", "pages", "page_share", "domains", "multilingual_share"]
PAIR_COLUMNS = ["source", "target", "domains", "domain_share"]

_FIELDS = ["suffix", "focus", "exclude", "by", "min_share", "min_domains"]
_AS_FOR_LINKS = ("suffix", "focus", "exclude", "min_share", "min_domains")
_DOMAIN_COLUMNS = ["domain", "pages", "share"]


def census(visit: Visit) -> HttpResponse:
    page = PageBuilder(visit.taking(SharedChordOptions, charts.SizeOptions, *PAGING), "census")
    sizes, pairs = page.select(LANGUAGE_SIZES), page.select(SHARED_SITES)
    suffix, in_use = (
        sizes.parameters.suffix,
        [name for name in ("min_count", "source", "target") if name in pairs.given],
    )
    is_whole = visit.build.has(HAS_CENSUS)  # the sizes in a sample say little, so its shared sites come first
    chosen = visit.build.manifest.chosen_language
    title = f"The languages of {suffix_name(suffix)}" if suffix else "A census of languages"
    return page.render(
        "census/census.html",
        title if is_whole else f"Sites{sizes.parameters.where} that publish in two languages",
        finding=is_whole and findings.of_sizes(sizes),
        filters=page.filters(
            SharedChordOptions, charts.SizeOptions, fields=[*_FIELDS, *in_use, "size", "direction", "ribbons"]
        ),
        largest=not chosen and page.figure(charts.SIZES),
        sizes=not chosen and page.listing(LANGUAGE_SIZES, 15, columns=SIZE_COLUMNS),
        sharing=findings.of_pairs(pairs),
        chord=page.figure(charts.CHORD),
        pairs=page.listing(
            SHARED_SITES, 20, paged=True, columns=PAIR_COLUMNS, source=pairs.parameters.source or chosen
        ),
        matrix=page.figure(charts.MATRIX),
        caveats=pairs.caveats(),
    )


def pair(visit: Visit, source: str, target: str) -> HttpResponse:
    visit, build = visit.taking(Under, *PAGING), visit.build
    codes = [find_language(build, text) for text in (source, target)]
    if codes[0] == codes[1]:
        raise NotFoundError("A pair has two different languages.")
    page, names = PageBuilder(visit, "census"), [language_name(code) for code in codes]
    sides = [page.select(SHARED_SITES, source=one, target=other) for one, other in (codes, codes[::-1])]
    rows = [(side, row) for side in sides for row in side.rows()]
    with_shares = [(side, row) for side, row in rows if row["domain_share"] is not None]
    found = [findings.describe_pair(side, row) for side, row in with_shares or rows[:1]]
    evidence = [findings.describe_evidence(row) for _, row in with_shares[:1]]
    declared = (
        "" if build.has(HAS_CENSUS) else "A language with no pages is one that the domain declares with hreflang."
    )
    where, under = sides[0].parameters.where, own_values(visit.values, Under)
    return page.render(
        "census/pair.html",
        f"{names[0]} and {names[1]}{where}",
        finding=with_remarks("".join(found[:1]), *evidence, *found[1:])
        or f"No domain{where} is seen to publish in both.",
        filters=page.filters(Under),
        ends=[Link(language_name(code), address(build, "language", code, values=under)) for code in codes],
        domains=replace(page, fixed={"language": codes[0], "also": codes[1]}).listing(
            LANGUAGE_DOMAINS,
            25,
            paged=True,
            columns=[*_DOMAIN_COLUMNS, "other_pages"],
            title=f"The largest {names[0]} domains that also publish in {names[1]}",
            note=sentences(f"Pages are those in {names[0]}, and the other language is {names[1]}.", declared),
        ),
        caveats=sides[0].caveats(),
    )


def of_language(visit: Visit, code: str) -> dict[str, Any]:
    """The page may have links too, of whose filters it takes those that mean the same here."""
    values = {name: value for name, value in visit.values.items() if name in _AS_FOR_LINKS}
    page, name = PageBuilder(replace(visit, values=values), "census"), language_name(code)
    sizes, own = page.select(LANGUAGE_SIZES), replace(page, fixed={"language": code})
    beside, where = replace(page, fixed={"source": code}), sizes.parameters.where
    pairs, homes = beside.select(SHARED_SITES), own.select(LANGUAGE_SUFFIXES)
    return {
        "finding": with_remarks(findings.of_one_language(sizes, code), findings.of_homes(homes)),
        "beside": beside.figure(charts.PARTNERS),
        "pairs": beside.listing(SHARED_SITES, 15, columns=PAIR_COLUMNS[1:], title=f"Beside {name}{where}"),
        "homes": own.figure(charts.HOMES),
        "suffixes": own.listing(
            LANGUAGE_SUFFIXES, 15, columns=["suffix", "pages", "domains", "share", "suffix_share"], title="Suffixes"
        ),
        "domains": own.listing(LANGUAGE_DOMAINS, columns=_DOMAIN_COLUMNS, title=f"Its largest domains{where}"),
        "apart": own.listing(
            LANGUAGE_DOMAINS,
            columns=_DOMAIN_COLUMNS,
            title=f"Counted apart{where}",
            note="These have so many languages that they are mostly platforms or machine translation.",
            apart="1",
        ),
        "caveats": pairs.caveats(),
        "suffix": sizes.parameters.suffix,
    }


def has_language(build: OpenBuild, text: str) -> bool:
    sizes = Selection(LANGUAGE_SIZES, build, {}).rows() if LANGUAGE_SIZES.is_in(build) else []
    return _code_of(text) in {row["language"] for row in sizes}


def find_language(build: OpenBuild, text: str) -> str:
    """The code that a URL means."""
    build.require(LANGUAGE_SIZES.need)
    if has_language(build, text):
        return _code_of(text)
    raise NotFoundError(f"{build.name} has no language with the code or name {text}.")


def _code_of(text: str) -> str:
    """A census has no regions."""
    return (code_of(text) or "").partition("-")[0]
