"""From a library or a risk to the sites behind it."""

from django.http import HttpResponse

from studies.pages.addresses import address
from studies.pages.page import PAGING
from studies.pages.visits import Visit
from studies.scripts import findings
from studies.scripts.needs import HAS_ADVISORIES, HAS_COMPROMISES, HAS_MARKUP
from studies.scripts.pages.frame import open_page, render
from studies.scripts.tables import risk
from studies.scripts.tables.caveats import script_caveats
from studies.scripts.tables.site_scripts import SITE_SCRIPTS, SiteFilters, has_subsites, hints
from studies.tables.basis import Basis
from studies.tables.formatting import sentences
from studies.tables.parameters import Parameters

_FIELDS = ("library", "version", "host", "domain", "language", "suffix", "over_http")
_FIELDS_BY_NEED = {"without_integrity": HAS_MARKUP, "vulnerable": HAS_ADVISORIES}


def site_scripts(visit: Visit) -> HttpResponse:
    page, build = open_page(visit.taking(SiteFilters, *PAGING)), visit.build
    selection = page.select(SITE_SCRIPTS)
    chosen, said = selection.parameters, hints(build, selection.parameters)
    fields = [*_FIELDS, *(name for name, need in _FIELDS_BY_NEED.items() if build.has(need))]
    unit = "site" if has_subsites(build) else "domain"
    fields = [unit if name == "domain" else name for name in fields]
    columns = [unit, "library", "version", "advisories", "how", "script", "page", "captured"]
    return render(
        page,
        "sites",
        "sites",
        "Which sites load what",
        [caveat for caveat in selection.caveats() if caveat not in said],
        finding=sentences(*said) or findings.describe_sites(build, chosen),
        # Any other filter that a link has brought gets a field too, so that it can be taken out.
        filters=page.filters(SiteFilters, fields=list(dict.fromkeys([*fields, *selection.given]))),
        listing=page.listing(SITE_SCRIPTS, 25, paged=True, columns=columns),
    )


def risks(visit: Visit) -> HttpResponse:
    page, build = open_page(visit.taking(*PAGING)), visit.build
    flags = {
        "Sites with a version in an advisory's range": ("vulnerable", HAS_ADVISORIES),
        "Sites that load from a compromised host": ("compromised", HAS_COMPROMISES),
        "Sites that load over plain http": ("over_http", None),
        "Sites that load from a bare IP address": ("bare_ip", None),
    }
    return render(
        page,
        "risk",
        "risk",
        "Known risks",
        [*script_caveats(Basis(build), Parameters()), *risk.version_caveats(build), *risk.host_caveats(build)],
        finding=findings.describe_risk(build),
        lists={
            text: address(build, "sites", values={flag: "1"})
            for text, (flag, need) in flags.items()
            if build.has(need) and SITE_SCRIPTS.is_in(build)
        },
        advisories=page.listing(
            risk.ADVISORIES, 25, paged=True, columns=["library", "version", "domains", "advisory", "severity", "link"]
        ),
        compromised=page.listing(risk.COMPROMISED_HOSTS, columns=["host", "domains", "pages", "severity", "link"]),
    )
