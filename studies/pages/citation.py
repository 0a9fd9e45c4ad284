"""Citations of a dataset or a chart, and its terms. They pin their builds, so the reader finds the figures quoted."""

import json
import re
from collections.abc import Sequence
from ipaddress import ip_address
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

from ingest.recipes.about import About
from studies.builds.needs import HAS_LINKS, HAS_PAIRS
from studies.builds.reader import OpenBuild
from studies.pages.file_names import digest_of
from studies.tables.basis import Basis
from studies.tables.description import (
    crawl_of_directory,
    describe_data,
    describe_source,
    describe_version,
    publication_of,
)
from studies.tables.formatting import sentences
from studies.tables.selection import Selection

SOFTWARE = "Crawl Atlas"  # which stands in for an author
COMMON_CRAWL_TERMS = "https://commoncrawl.org/terms-of-use"

# The SPDX ids that data is commonly published under. CITATION.cff takes no other text as a `license`.
_LICENCES = [
    *(f"CC-BY{kind}-{version}" for kind in ("", "-SA", "-NC", "-ND", "-NC-SA", "-NC-ND") for version in ("3.0", "4.0")),
    *("CC0-1.0", "ODbL-1.0", "ODC-By-1.0", "PDDL-1.0", "CDLA-Permissive-1.0", "CDLA-Sharing-1.0", "OGL-UK-3.0"),
    *("OGL-Canada-2.0", "etalab-2.0", "EUPL-1.2", "MIT", "Apache-2.0", "BSD-2-Clause", "BSD-3-Clause", "Unlicense"),
]
_SPDX_IDS = {name.lower(): name for name in _LICENCES} | {"cc0": "CC0-1.0"}

# "van Rossum, Guido", but neither "University of California, Berkeley" nor "Mozilla, Inc."
_PERSON = re.compile(r"((?:[a-z']+ )*[^\s,]+), ?+(?!(?:Inc|Ltd|LLC|GmbH)\b)([^,]+)")
_CFF_DOI = re.compile(r"10\.\d{4,9}(\.\d+)?/[\w:/;.()\[\]\\-]+", re.ASCII)  # the schema takes no other
_NOT_IN_YAML = re.compile(r"[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_OWN_NETWORKS = (".localhost", ".localdomain", ".local", ".internal", ".lan", ".home", ".home.arpa", ".corp")
_TEX_ESCAPES = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_TEX_BRACES = {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}


class Citation(NamedTuple):
    text: str
    bibtex: str


def cite_dataset(build: OpenBuild, url: str = "") -> Citation:
    note = sentences(f"{SOFTWARE} dataset ({describe_version(build)}), {describe_data(build)}", _credit(build))
    return _citation([build], "", build.title, note, url)


def cite(basis: Basis, chart_name: str, title: str, url: str) -> Citation:
    builds, address = basis.builds(), urlsplit(url)
    sources = (sentences(describe_source(one, builds), _credit(one)) for one in builds)
    other_dois = [
        f"See also {one.about.doi_url}." for one in builds if one.about.doi not in ("", basis.build.about.doi)
    ]
    # Without its host, the address still says which filters were used, to whoever opens the dataset elsewhere.
    chart = "" if _is_reachable(url) else f"Chart: {address.path}?{address.query}"
    chosen = {name: value for name, value in parse_qsl(address.query) if name != "v"}
    part = f"{chart_name}-{digest_of(chosen)}" if chosen else chart_name  # a paper may cite two views of one chart
    return _citation(builds, part, title, sentences(*dict.fromkeys([*sources, *other_dois]), chart), url)


def terms(build: OpenBuild) -> str:
    """A licence covers only the counts: what they were counted from is not the author's to give."""
    licence = build.about.licence
    return sentences(
        _ended(f"Licence of the counts: {licence}") if licence else "No licence is stated for the counts.",
        _credit(build),
        f"Data from Common Crawl is under its terms of use ({COMMON_CRAWL_TERMS})." * _holds_common_crawl(build),
        "Pages remain their owners' work." * (build.has(HAS_LINKS) and not build.manifest.provenance.synthetic),
    )


def abstract(build: OpenBuild) -> str:
    """It ends with the terms, since it is all that a repository is sure to show."""
    return "\n\n".join(filter(None, [build.about.description, describe_source(build), terms(build)]))


def spdx_id(about: About) -> str:
    """Empty unless its licence is a known one, however that was spaced."""
    return _SPDX_IDS.get(about.licence.lower().replace(" ", "-"), "")


def citation_file(build: OpenBuild) -> str:
    """CITATION.cff, in version 1.2.0 of that format."""
    about = build.about
    has_plain_doi = bool(_CFF_DOI.fullmatch(about.doi))
    fields = {
        "cff-version": "1.2.0",
        "message": "If you use this dataset, please cite it as this file says.",
        "type": "dataset",
        "title": build.title,
        "authors": list({str(one): one for one in map(_cff_author, about.authors or [SOFTWARE])}.values()),
        "version": str(build.version or ""),
        "date-released": build.manifest.made_on,
        "doi": about.doi * has_plain_doi,
        "url": "" if has_plain_doi else about.doi_url,
        "license": spdx_id(about),
        "abstract": abstract(build),
    }
    return "".join(_yaml(name, value) for name, value in fields.items() if value)


def footer(selection: Selection) -> list[str]:
    """What must go wherever a chart goes."""
    build = selection.build
    source = describe_source(build, selection.basis.builds())
    credit = sentences(source, _byline(build.about), build.about.doi_url, say_if_packed(selection.basis))
    return [*selection.caveats(), credit]


def say_if_packed(basis: Basis) -> str:
    """A chart travels without its dataset's page, and with this site's name."""
    is_packed = any(build.exists and build.manifest.provenance.pack for build in basis.builds())
    return "It rests on a pack, whose claims were not checked." if is_packed else ""


def _citation(builds: Sequence[OpenBuild], part: str, title: str, note: str, url: str) -> Citation:
    build, url = builds[0], url * _is_reachable(url)
    authors = list(dict.fromkeys(name for one in builds for name in one.about.authors)) or [SOFTWARE]
    year = max(one.manifest.made_on for one in builds)[:4]
    key = re.sub(r"\W+", "-", f"crawl-atlas-{build.name}-v{build.version or 0}-{part}").rstrip("-")
    fields = {
        "author": " and ".join(map(_bibtex_author, authors)),
        "title": f"{{{_tex(title)}}}",
        "year": _tex(year),
        "note": _tex(note),
        "doi": build.about.doi * (not re.search(r"[{}\\]", build.about.doi)),  # it is read verbatim
        "url": url or build.about.doi_url,
    }
    body = ",\n".join(f"  {name} = {{{value}}}" for name, value in fields.items() if value)
    text = sentences(f"{'; '.join(authors)} ({year}).", _ended(title), note, build.about.doi_url, url)
    return Citation(text, f"@misc{{{key},\n{body}\n}}")


def _credit(build: OpenBuild) -> str:
    return f"The counts are from {one.credit} ({one.url})." if (one := publication_of(build)) else ""


def _byline(about: About) -> str:
    return _ended(f"By {about.short_author}") if about.authors else ""


def _ended(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def _holds_common_crawl(build: OpenBuild) -> bool:
    """Real files count as a sample only if they are Common Crawl's, by whatever route they came."""
    manifest, origin = build.manifest, build.manifest.provenance
    is_named = origin.crawl or crawl_of_directory(build) or origin.source.startswith("Common Crawl")
    is_an_import = build.has(HAS_PAIRS) and not build.has(HAS_LINKS)  # whose source is any file's name
    return not is_an_import and bool(is_named or (manifest.is_sample and not origin.synthetic))


def _is_reachable(url: str) -> bool:
    """By a reader who is neither on this machine nor on its network."""
    host = (urlsplit(url).hostname or "").rstrip(".")
    try:
        return ip_address(host).is_global
    except ValueError:
        return "." in host and not host.endswith(_OWN_NETWORKS)


def _cff_author(name: str) -> dict[str, str]:
    """A name that is not plainly a person's stays whole."""
    person = _PERSON.fullmatch(name)
    return {"family-names": person[1], "given-names": person[2]} if person else {"name": name}


def _bibtex_author(name: str) -> str:
    return _tex(name) if _PERSON.fullmatch(name) and " and " not in name.lower() else f"{{{_tex(name)}}}"


def _tex(text: str) -> str:
    """BibTeX counts a brace even after a backslash, so one without its partner would end the field."""
    are_paired = not re.search("[{}]", re.sub(r"\{[^{}]*\}", "", text))
    escapes = _TEX_ESCAPES if are_paired else _TEX_ESCAPES | _TEX_BRACES
    return re.sub(r"[\\~^{}$&#_%]", lambda special: escapes.get(special[0], "\\" + special[0]), text)


def _yaml(name: str, value: object) -> str:
    """JSON is YAML, once the few characters are escaped that only JSON allows."""

    def flow(one: object) -> str:
        return _NOT_IN_YAML.sub(lambda found: rf"\u{ord(found[0]):04x}", json.dumps(one, ensure_ascii=False))

    if isinstance(value, list):
        return f"{name}:\n" + "".join(f"  - {flow(one)}\n" for one in value)
    return f"{name}: {flow(value)}\n"
