"""Each sentence is read back into claims, and each claim is checked against the rows of its own table."""

import re
from collections import Counter
from functools import cache
from random import Random

import pytest

from ingest.formats.language.codes import language_name
from studies.builds.errors import NotInDataError
from studies.languages import findings
from studies.registry import CHARTS
from tests.support.in_process import build_of, ingest, keyed, rows, select, write_files
from tests.support.pages import link_named, table_lines, text_of
from tests.support.random_crawls import KnownPage, shard_files

NAMES = {
    "de": "German", "en": "English", "fr": "French", "nl": "Dutch", "pt": "Portuguese", "zh": "Chinese",
    "cy": "Welsh", "ja": "Japanese",
    "pt-BR": "Portuguese (Brazil)", "zh-CN": "Chinese (China)", "zh-TW": "Chinese (Taiwan)",
}  # fmt: skip
CODES = {name: code for code, name in NAMES.items()}
COUNTS = {"link": "pairs", "linking domain": "domains"}
LABELS = {
    "From": "source", "To": "target", "Minimum share, %": "min_share", "Minimum count": "min_count",
    "Minimum domains": "min_domains", "Leave out": "exclude", "Focus": "focus", "Same language": "same",
}  # fmt: skip


def random_filters(random, with_domains):
    def language():
        code = random.choice([code for code in NAMES if code not in ("cy", "ja")])
        return random.choice([code, NAMES[code], NAMES[code].upper()])

    choices = {
        "source": language(),
        "target": language(),
        "focus": language(),
        "exclude": f"{language()}, {language()}",
        "same": "0",
        "min_share": random.choice(["12.5", "50"]),
        "min_count": random.choice(["1", "4", "7"]),
    }
    if with_domains:
        choices |= {"min_domains": random.choice(["1", "3", "5"]), "measure": "domain_share"}
    return {name: choices[name] for name in random.sample(sorted(choices), random.randint(0, 3))}


@pytest.fixture(scope="module")
def cases(crawls, imports, parts, web_graph):
    random, times = Random(1), dict.fromkeys([*crawls, *imports], 25) | dict.fromkeys([*parts, web_graph], 6)
    return [(name, random_filters(random, name not in imports)) for name in times for _ in range(times[name])]


@pytest.fixture(scope="module")
def is_doubted(parts):
    """Thin, or from the few pages in a chosen language that are on the hosts of another."""
    chosen = {name: part.language for name, part in parts.items() if part.language}
    return lambda name, row: bool(row["thin"]) or row["source"] != chosen.get(name, row["source"])


def is_unmeasured(name, filters):
    return "are not in this data" in findings.why_empty(select(name, "language-pairs", **filters))


def number(text):
    return int(text.replace(",", ""))


def is_in(code, name):
    return CODES[name] in (code, code.partition("-")[0])


def ends(row):
    return row["source"], row["target"]


def is_interval_of(said, row):
    ends = [float(end) for end in re.findall(r"([\d.]+)%", said or "")][1:]
    return ends == pytest.approx(
        [row[end] for end in ("pair_share_low", "pair_share_high") if row[end] is not None], abs=0.1
    )


def passes(row, phrase):
    if found := re.fullmatch(r"to or from (.+)", phrase):
        return any(is_in(code, found[1]) for code in ends(row))
    if found := re.fullmatch(r"(from|to) (.+)", phrase):
        return is_in(row["source" if found[1] == "from" else "target"], found[2])
    if found := re.fullmatch(r"without (.+)", phrase):
        return not any(is_in(code, name) for code in ends(row) for name in re.split(", | and ", found[1]))
    if found := re.fullmatch(r"a share of at least ([\d.]+)% of (links|domains)", phrase):
        return row["pair_share" if found[2] == "links" else "domain_share"] >= float(found[1])
    if found := re.fullmatch(r"at least ([\d,]+) (link|linking domain)s?", phrase):
        return row[COUNTS[found[2]]] >= number(found[1])
    assert phrase == "between different languages"
    return row["source"] != row["target"]


@cache
def whole_table(name):
    return rows(name, "language-pairs")


def captioned_pairs(name, note):
    """The rows of the whole table that a caption says are shown."""
    phrases = re.split(r"\.(?: |$)", note.partition("Pairs shown: ")[2])[0].split("; ")
    return {ends(r): r for r in whole_table(name) if all(passes(r, p) for p in filter(None, phrases))}


def draw(name, chart, filters):
    return CHARTS[chart].draw(CHARTS[chart].select(build_of(name), filters))


def quoted_by_links(quote, flows):
    share, whole, source, target = re.fullmatch(
        r"(?:In \w+ \d{4}, )?(\S+)% of the ([\d,]+) links? from (.+) (?:sites|pages) to sites of known language "
        r"went to (.+) (?:ones|sites)",
        quote,
    ).groups()
    row = flows[CODES[source], CODES[target]]
    assert number(whole) == row["source_pairs"]
    assert float(share.lstrip("<>")) == pytest.approx(row["pair_share"], abs=0.1)
    return row


def quoted_by_domains(quote, flows):
    share, whole, source, target = re.fullmatch(
        r"(?:In .+ \d{4}, a|A)t least (\S+)% of the (\d+) domains? with (.+) (?:sites|pages) linked to (.+) "
        r"(?:ones|sites)",
        quote,
    ).groups()
    row = flows[CODES[source], CODES[target]]
    assert number(whole) == row["source_domains"]
    assert float(share) == pytest.approx(row["domain_share"], abs=0.1)
    return row


@pytest.mark.slow
def test_the_headline_is_true_of_its_table(cases, is_doubted):
    seen = Counter()
    for name, filters in cases:
        headline = findings.headline(select(name, "language-pairs", **filters))
        flows = {ends(row): row for row in rows(name, "language-pairs", **filters) if row["source"] != row["target"]}
        if headline == "No pair of different languages here has enough evidence to quote.":
            assert all(is_doubted(name, row) for row in flows.values())
            seen["nothing"] += 1
            continue
        quote, standing, unit = re.fullmatch(
            r"(.+?)\. ((?:No other|Only|That tied) .+ (link|linking domain)s.*)\.", headline
        ).groups()
        row, count = (quoted_by_domains if "measure" in filters else quoted_by_links)(quote, flows), COUNTS[unit]
        assert not is_doubted(name, flows.pop(ends(row)))
        assert (count == "domains") == ("measure" in filters)
        verb = "tied" if any(other[count] == row[count] for other in flows.values()) else "as many"
        larger = [other for other in flows.values() if other[count] > row[count]]
        assert all(is_doubted(name, other) for other in larger)
        evidence = "thin" if all(other["thin"] for other in larger) else "doubtful"
        shown = " shown here" if filters.keys() - {"same", "measure"} else ""
        after = f"Only {len(larger)} pair{'s' * (len(larger) > 1)}{shown} had more {unit}s, on {evidence} evidence"
        first = {
            "tied": f"That tied for the most {unit}s of any pair of languages{shown}",
            "as many": f"No other pair of languages{shown} had as many {unit}s",
        }
        assert standing == (after if larger else first[verb])
        seen.update([unit, "after thin" if larger else verb])
    assert seen.keys() == {"nothing", "as many", "tied", "link", "linking domain", "after thin"}


def test_a_pairs_page_gives_the_evidence_of_its_row(visitor, crawls):
    for name in crawls:
        row = rows(name, "language-pairs", same=0)[0]
        quote, pairs, domains, interval, top = re.fullmatch(
            r"(.+?)\. That is (\d+) links? from (\d+) domains?(; 95% interval .+?)?\. "
            r"The most linked host has (\S+)% of them\.",
            text_of(visitor.get(f"/d/{name}/languages/{row['source']}/{row['target']}/"), ".finding"),
        ).groups()
        assert quoted_by_links(quote, {ends(row): row})
        assert (int(pairs), int(domains)) == (row["pairs"], row["domains"])
        assert is_interval_of(interval, row)
        assert float(top) == pytest.approx(row["top_target_share"], abs=0.1)


def test_a_small_sound_flow_is_not_called_larger_than_a_thin_one(name, tmp_path):
    def page(host, language, *linked):
        return KnownPage(0, f"https://{host}/", host, language, linked, (), ())

    english = [f"en{n}.org" for n in range(40)]
    crawl = [page(host, "en") for host in english] + [page("one.de", "de", *english)]
    crawl += [page(f"site{n}.fr", "fr", english[n]) for n in range(5)]
    ingest(name, write_files(tmp_path, shard_files(crawl, "wat")))
    assert findings.headline(select(name, "language-pairs")) == (
        "100.0% of the 5 links from French sites to sites of known language went to English ones. "
        "Only 1 pair had more links, on thin evidence."
    )


@pytest.mark.slow
@pytest.mark.parametrize(("chart", "marks"), [("chord", "ribbons"), ("language-matrix", "cells")])
def test_a_caption_describes_exactly_the_pairs_that_are_drawn(cases, is_doubted, chart, marks):
    for name, filters in cases:
        drawing = draw(name, chart, filters)
        said = captioned_pairs(name, drawing.note)
        assert {mark["subject"][1:] for mark in drawing.data[marks]} == said.keys(), drawing.note
        assert said.keys() == set(map(ends, rows(name, "language-pairs", **filters)))
        assert ("thin evidence" in drawing.warning) == any(row["thin"] for row in said.values())
        for mark in drawing.data[marks]:
            row = said[mark["subject"][1:]]
            source, target, count, unit, share, interval, thin = re.fullmatch(
                r"(.+) to (.+): ([\d,]+) (link|linking domain)s?, (?:at least )?[<>]?(\S+)%"
                r"(; 95% interval .+%)?(\. Thin evidence)?(?:\. Links from pages in .+)?",
                mark["tip"],
            ).groups()
            assert (CODES[source], CODES[target], number(count)) == (*ends(row), row[COUNTS[unit]])
            assert float(share) == pytest.approx(row[filters.get("measure", "pair_share")], abs=0.1)
            assert interval is None if "measure" in filters else is_interval_of(interval, row)
            assert (bool(thin), bool(mark["doubts"])) == (bool(row["thin"]), is_doubted(name, row))


@pytest.mark.slow
def test_a_title_and_a_label_together_name_the_pair_of_each_bar(cases):
    for name, filters in cases:
        if is_unmeasured(name, filters):
            with pytest.raises(NotInDataError):
                draw(name, "language-partners", filters)
            continue
        drawing, measure = draw(name, "language-partners", filters), filters.get("measure", "pair_share")
        said, bars = captioned_pairs(name, drawing.note), drawing.data["bars"]
        assert [bar["value"] for bar in bars] == sorted((row[measure] for row in said.values()), reverse=True)[:15]
        assert (f"the first 15 of {len(said)}." in drawing.note) == (len(said) > 15)
        assert len({bar["label"] for bar in bars}) == len(bars)
        for bar in bars:
            source, target = (NAMES[code] for code in bar["subject"][1:])
            titles = {source: f"(Who links|Links from .+) to {re.escape(target)}"}
            titles[target] = f"Whom {re.escape(source)} links to|Links from {re.escape(source)} to .+"
            if source == target == bar["label"]:
                assert source in drawing.title
            elif bar["label"] != f"{source} → {target}":
                assert re.fullmatch(titles[bar["label"]], re.split(", without |, only ", drawing.title)[0])


@pytest.mark.parametrize("chart", ["chord", "language-matrix", "language-partners", "language-balance"])
def test_a_title_names_the_languages_that_are_left_out(imports, chart):
    def left_out(codes):
        return draw(next(iter(imports)), chart, {"exclude": codes}).title.partition(", without ")[2]

    assert [left_out(codes) for codes in ("", "en", "en,de,fr", "en,de,fr,nl")] == [
        "",
        "English",
        "English, German and French",
        "English, German and 2 more",
    ]


@pytest.mark.slow
def test_the_balance_adds_up_the_pairs_that_its_caption_describes(cases, parts):
    for name, filters in cases:
        if name in parts and parts[name].language:
            with pytest.raises(NotInDataError, match="no pages of a second language"):
                draw(name, "language-balance", filters)
            continue
        drawing, expected = draw(name, "language-balance", filters), Counter()
        for (source, target), row in captioned_pairs(name, drawing.note).items():
            if source != target:
                expected.update({(NAMES[source], "Outgoing"): row["pairs"], (NAMES[target], "Incoming"): row["pairs"]})
        assert {(bar["label"], bar["series"]): bar["value"] for bar in drawing.data["bars"] if bar["value"]} == expected


@pytest.mark.slow
def test_the_filters_blamed_for_an_empty_table_do_empty_it(cases):
    empty = [(name, filters) for name, filters in cases if not rows(name, "language-pairs", **filters)]
    empty = [case for case in empty if whole_table(case[0]) and not is_unmeasured(*case)]
    assert len(empty) > 20
    for name, filters in empty:
        sentence = findings.why_empty(select(name, "language-pairs", **filters))
        blamed = [LABELS[label] for label in re.findall("“(.+?)”", sentence)]
        only = {key: value for key, value in filters.items() if key in (*blamed, "measure")}
        assert rows(name, "language-pairs", **only) == [], sentence


@pytest.mark.slow
def test_a_language_page_opens_with_the_figures_of_the_row_that_led_to_it(visitor, cases, parts):
    random, visited = Random(2), 0
    for name, filters in [case for case in cases if case[0] not in parts][::8]:
        filters = {key: value for key, value in filters.items() if key not in ("source", "target", "measure")}
        table = keyed(name, "languages", "language", "incoming outgoing", **filters)
        code = random.choice(sorted(table.keys() & NAMES.keys()))
        page = visitor.get(link_named(visitor.get(f"/d/{name}/tables/languages/", filters), NAMES[code]))
        said = re.findall(
            r"(\w.*?) has (\S+) links? coming in from other languages and (\S+) going.*?\.",
            text_of(page, "#finding small"),
        )
        codes = {language_name(one): one for one in keyed(name, "languages", "language", "incoming")}
        assert code in [codes[region] for region, _, _ in said]
        for region, incoming, outgoing in said:
            assert (number(incoming), number(outgoing)) == table.get(codes[region], (0, 0))
        visited += table[code] != keyed(name, "languages", "language", "incoming outgoing")[code]
    assert visited > 5


def test_a_language_page_is_of_the_measure_that_is_chosen(visitor, parts):
    page = visitor.get("/d/strays/languages/de/?measure=domain_share")
    flows = {ends(row): row for row in rows("strays", "language-pairs", source="de", same=0)}
    row = quoted_by_domains(text_of(page, "#finding").partition(". ")[0], flows)
    line = next(line for line in table_lines(page, "Outgoing") if line[0] == NAMES[row["target"]])
    assert line[2] == f"at least {row['domain_share']:.1f}%"


@pytest.mark.slow
def test_the_coverage_is_that_of_the_linking_languages_that_are_shown(cases, imports, web_graph):
    seen = Counter()
    for name, filters in (case for case in cases if case[0] not in (*imports, web_graph)):
        shown = {key: filters[key] for key in filters if key == "source" or "source" not in filters}
        sources = {row["source"] for row in rows(name, "language-pairs", **shown)}
        is_narrowed = bool(filters.keys() & {"source", "target", "focus", "exclude"})
        links = [row for row in rows(name, "host-links") if row["source_language"] in sources or not is_narrowed]
        caveats = " ".join(select(name, "language-pairs", **filters).caveats())
        said = re.search(r"Coverage: (\S+)% of host pairs(?: from (.+?))? lead to a host of known", caveats)
        assert bool(said) == bool(links)
        if said:
            known = sum(row["target_language"] not in ("und", "mul") for row in links)
            assert float(said[1]) == pytest.approx(100 * known / len(links), abs=0.051)
            whose = NAMES[min(sources)] if len(sources) == 1 else f"these {len(sources)} linking languages"
            assert said[2] == (whose if is_narrowed else None)
            seen[is_narrowed, len(sources) == 1] += 1
    assert len(seen) == 4


def test_a_languages_page_has_its_own_coverage(visitor, web_sample):
    own = keyed(web_sample, "languages", "language", "coverage")["de"]
    chart = text_of(visitor.get(f"/d/{web_sample}/languages/de/"), "[data-part='chart language-partners']")
    assert f"Coverage: {own:.1f}% of host pairs from German lead" in chart


def test_a_bare_code_leads_to_the_pages_of_all_its_regions(visitor, imports):
    name, counts = next(iter(imports.items()))
    finding = text_of(visitor.get(f"/d/{name}/languages/chinese/"), "#finding")
    assert re.findall(r"\((\S+)\) has", finding) in (["China", "Taiwan"], ["Taiwan", "China"])
    source, target = next(pair for pair in counts if pair[0] == "zh-TW")
    finding = text_of(visitor.get(f"/d/{name}/languages/zh/{NAMES[target]}/"))
    assert re.search(rf"from Chinese \(Taiwan\) sites.*?That is {counts[source, target]:,} link", finding)
    assert not {"zh-CN", "zh-TW"} & keyed(name, "languages", "language", "incoming", exclude="zh").keys()


def test_a_pairs_page_offers_no_link_to_itself(visitor, demo):
    assert 'aria-label="evidence for' in visitor.get(f"/d/{demo}/languages/de/?v=1").text
    assert 'aria-label="evidence for' not in visitor.get(f"/d/{demo}/languages/de/en/?v=1").text
