"""What a census says in words."""

from ingest.formats.hosts.urls import suffix_name
from ingest.formats.language.codes import language_name
from studies.builds.needs import HAS_PAGES
from studies.builds.reader import OpenBuild
from studies.census.filters import OfLanguage, SharedFilters, Under
from studies.census.needs import why_no_share
from studies.census.tables import SHARED_SITES
from studies.languages.findings import why_none_passes
from studies.languages.limits import THIN_DOMAINS
from studies.tables.declaration import Row
from studies.tables.description import dated
from studies.tables.formatting import counted, listed, percent, sentences
from studies.tables.intervals import interval_clause
from studies.tables.selection import Selection

_NAMED = 3
_ENOUGH_PAIRS = 6  # rows, of which each pair has two


def sound_pairs(build: OpenBuild, suffix: str = "") -> dict[str, str]:
    """The filter that a page opens with, if enough pairs pass it."""
    sound = {"min_domains": str(THIN_DOMAINS)}
    return sound if Selection(SHARED_SITES, build, sound | {"suffix": suffix}).count() >= _ENOUGH_PAIRS else {}


def of_sizes(sizes: Selection[Under]) -> str:
    if not (rows := [row for row in sizes.rows(sort="") if row["pages"]]):
        return f"No page{sizes.parameters.where} has a known language."
    whole = counted(sum(row["pages"] for row in rows), "page")
    first, *others = [(percent(row["page_share"]), language_name(row["language"])) for row in rows[:_NAMED]]
    largest = f"{first[0]} of the {whole} of known language{sizes.parameters.where} were in {first[1]}"
    return dated(sizes.build, listed([largest, *(f"{share} in {name}" for share, name in others)]))


def of_one_language(sizes: Selection[Under], code: str) -> str:
    name, where, build = language_name(code), sizes.parameters.where, sizes.build
    if not (row := next((row for row in sizes.rows(sort="") if row["language"] == code), None)):
        return f"No page{where} is in {name}."
    if reason := why_no_share(build, code):
        return f"{name} is found on {counted(row['domains'], 'domain')}{where}. {reason}"
    if not row["pages"]:
        declaring = counted(row["domains"] + row["apart_domains"], "domain declares", "domains declare")
        return f"No page{where or ' here'} is in {name}, but {declaring} it with hreflang."
    if build.manifest.chosen_language:
        pages = dated(build, f"{counted(row['pages'], 'page')} in {name}{where} could be read")
    else:
        whole = f"pages of known language{where}{' in this dataset' * build.has(HAS_PAGES)}"
        pages = dated(
            build, f"{percent(row['page_share'])} of the {whole} were in {name}: {counted(row['pages'], 'page')}"
        )
    if not row["domains"]:
        return f"{pages} No domain{' that is not counted apart' * bool(row['apart_domains'])} published in it."
    publishing = f"{pages} It was published on {counted(row['domains'], 'domain')}"
    if not (several := row["multilingual_domains"]):
        return f"{publishing}, and none was seen to publish in another language."
    share = f"at least {several:,}" if row["domains"] < THIN_DOMAINS else sizes.readable(row, "multilingual_share")
    return f"{publishing}, {share} of which published in another language too."


def of_homes(suffixes: Selection[OfLanguage]) -> str:
    rows = [row for row in suffixes.rows(_NAMED, sort="") if row["pages"]]
    shares = listed([f"{percent(row['share'])} under {suffix_name(row['suffix'])}" for row in rows])
    return f"Of its pages{suffixes.parameters.where}, {shares.replace(' under ', ' are under ', 1)}." if rows else ""


def of_pairs(pairs: Selection[SharedFilters]) -> str:
    """Quotes the pair with the most domains, from the side of its smaller language."""
    filters = pairs.parameters
    if not (rows := pairs.rows(3, sort="")):
        return why_none_passes(pairs) or f"No domain{filters.where} is seen to publish in two languages."
    first, *others = rows
    if pairs.presentation.doubts(first):
        return f"No pair of languages here shares enough domains{filters.where} to quote."
    ends = {first["source"], first["target"]}
    is_tied = any(row["domains"] == first["domains"] and {row["source"], row["target"]} != ends for row in others)
    pair = f"pair of languages{' shown here' * filters.hides_flows(pairs.build)}"
    standing = (
        f"That tied for the most domains of any {pair}." if is_tied else f"No other {pair} shared as many domains."
    )
    return sentences(describe_pair(pairs, first), standing)


def describe_pair(pairs: Selection[SharedFilters], row: Row) -> str:
    (source, target), where = (language_name(row[end]) for end in ("source", "target")), pairs.parameters.where
    if row["domain_share"] is None:
        return dated(pairs.build, f"{counted(row['domains'], 'domain')}{where} had both {source} and {target}")
    share, whole = pairs.readable(row, "domain_share"), counted(row["source_domains"], "domain")
    return dated(pairs.build, f"{share} of the {whole}{where} that published in {source} also published in {target}")


def describe_evidence(row: Row) -> str:
    """To follow `describe_pair`."""
    return f"That is {counted(row['domains'], 'domain')}{interval_clause(row, 'domain_share')}."
