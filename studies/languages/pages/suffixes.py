from django.http import HttpResponse
from django.shortcuts import redirect

from studies.languages import findings, suffixes
from studies.languages.suffixes import SUFFIX_PAIRS, SuffixChordOptions, SuffixFilters
from studies.pages.addresses import address, own_values
from studies.pages.listing import Link
from studies.pages.page import PAGING, PageBuilder
from studies.pages.visits import Visit

_FILTERS = ["min_share", "min_count", "min_domains", "measure", "same", "exclude", "focus"]


def study(visit: Visit) -> HttpResponse:
    visit, build = visit.taking(SuffixChordOptions, *PAGING), visit.build
    opening = findings.opening_filters(build, SUFFIX_PAIRS)
    if not own_values(visit.values, SuffixFilters):
        others = {name: value for name, value in {**visit.values, **visit.ignored}.items() if value}
        return redirect(address(build, "suffixes", values=opening | others))
    page = PageBuilder(visit, "suffixes")
    pairs = page.select(SUFFIX_PAIRS)
    presets = {
        "Without .com, .org and .net": opening | {"exclude": "com,org,net"},
        "All pairs": findings.ALL_PAIRS,
        "Reset": opening,
    }
    return page.render(
        "languages/suffixes.html",
        "Links between top-level domains",
        chord=page.figure(suffixes.CHORD),
        finding=findings.headline(pairs) if pairs.count() else findings.why_empty(pairs),
        filters=page.filters(
            SuffixChordOptions, only=[*_FILTERS, *pairs.parameters.ends(), "size", "direction", "ribbons"]
        ),
        presets=[Link(name, address(build, "suffixes", values=values)) for name, values in presets.items()],
        pairs=page.listing(
            SUFFIX_PAIRS, 20, paged=True, only=["source", "target", "pairs", pairs.parameters.measure, "domains"]
        ),
        matrix=page.figure(suffixes.MATRIX),
    )
