from django.http import HttpResponse
from django.shortcuts import redirect

from explorer.web.addresses import address, own_values
from explorer.web.door import Visit
from explorer.web.listing import Link
from explorer.web.page import Filters, Page
from ingest.reading.language_codes import language_name, standard_code
from studies.index import NotFoundError
from studies.languages import charts, findings
from studies.languages.filters import PairFilters, coverage_caveat
from studies.languages.limits import THIN_DOMAINS
from studies.languages.tables import LANGUAGE_PAIRS, LANGUAGES, PAIR_HOSTS
from studies.manifest import Need
from studies.tables.declaration import Row
from studies.tables.selection import Selection

_EVIDENCE_COLUMNS = ["host", "pairs", "share", "language_source", "example"]


def study(visit: Visit) -> HttpResponse:
    index = visit.index
    index.require(Need.LANGUAGES)
    if not own_values(visit.values, PairFilters):
        shown = own_values(visit.values, charts.ChordOptions) | findings.opening_filters(index)
        return redirect(address(index, "languages", values=shown))
    page = Page(visit, "languages")
    pairs = page.select(LANGUAGE_PAIRS)
    assert isinstance(pairs.parameters, PairFilters)
    measure, is_empty = pairs.parameters.get("measure"), not pairs.count()
    presets = {
        "The paper's matrix": findings.PAPER_MATRIX | {"size": "share"},
        "The paper's table": findings.PAPER_TABLE | {"size": "share"},
        "All pairs": findings.ALL_PAIRS,
        "Reset": findings.opening_filters(index),
    }
    return page.render(
        "languages/study.html",
        "Links between languages",
        chord=page.figure(charts.CHORD),
        finding=findings.why_empty(pairs.parameters) if is_empty else findings.headline(pairs),
        too_small=findings.is_too_small(index),
        filters=_filters(page, "focus", "size", "direction"),
        presets=[Link(name, address(index, "languages", values=values)) for name, values in presets.items()],
        pairs=page.listing(
            LANGUAGE_PAIRS,
            20,
            paged=True,
            only=["source", "target", "pairs", measure, *(["domains"] if index.has(Need.PAGES) else ["lift"])],
        ),
        matrix=page.figure(charts.MATRIX),
        balance=page.figure(charts.BALANCE),
        languages=page.listing(LANGUAGES, 15),
    )


def language(visit: Visit, code: str) -> HttpResponse:
    visit.index.require(Need.LANGUAGES)
    page, totals = Page(visit, "languages"), _language_row(visit, code)
    code = totals["language"]
    shown = ["pairs", "pair_share", "domains", "lift"]
    return page.render(
        "languages/language.html",
        language_name(code),
        totals=totals,
        code=code,
        filters=_filters(page),
        outgoing_chart=page.figure(charts.PARTNERS, source=code),
        outgoing=page.listing(LANGUAGE_PAIRS, 15, only=["target", *shown], title="Outgoing", source=code),
        incoming_chart=page.figure(charts.PARTNERS, target=code),
        incoming=page.listing(LANGUAGE_PAIRS, 15, only=["source", *shown], title="Incoming", target=code),
        focus_url=address(visit.index, "languages", values=own_values(visit.values, PairFilters) | {"focus": code}),
    )


def pair(visit: Visit, source: str, target: str) -> HttpResponse:
    index = visit.index
    index.require(Need.LANGUAGES)
    ends = {"source": _language_row(visit, source)["language"], "target": _language_row(visit, target)["language"]}
    page = Page(Visit(visit.request, index, ends), "languages")
    names = [language_name(code) for code in ends.values()]
    if not (rows := page.select(LANGUAGE_PAIRS).rows()):
        raise NotFoundError(f"No {names[0]} host links to a {names[1]} one in {index.dataset}.")
    filters = own_values(visit.values, PairFilters)
    return page.render(
        "languages/pair.html",
        " → ".join(names),
        row=rows[0],
        finding=findings.describe_pair(rows[0]),
        coverage=coverage_caveat(index),
        thin_domains=THIN_DOMAINS,
        ends=[
            Link(language_name(code), address(index, "language", code, values=filters))
            for code in dict.fromkeys(ends.values())
        ],
        measures=page.listing(
            LANGUAGE_PAIRS, only=[column.name for column in LANGUAGE_PAIRS.columns[2:]], title="Measures"
        ),
        linking=page.listing(PAIR_HOSTS, 20, only=_EVIDENCE_COLUMNS, title="Top linking hosts", side="linking"),
        linked=page.listing(PAIR_HOSTS, 20, only=_EVIDENCE_COLUMNS, title="Top linked hosts", side="linked"),
    )


def _filters(page: Page, *more: str) -> Filters:
    with_domains = page.visit.index.has(Need.PAGES)
    names = ["min_share", "min_count", *(["min_domains", "measure"] if with_domains else []), "same", "exclude", *more]
    return page.filters(charts.ChordOptions, *names)


def _language_row(visit: Visit, text: str) -> Row:
    code = standard_code(text)
    for row in Selection(LANGUAGES, visit.index, {}).rows():
        if row["language"] == code:
            return row
    raise NotFoundError(f"{visit.index.dataset} has no language with the code {text}.")
