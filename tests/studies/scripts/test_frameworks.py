"""Libraries that markup shows, that others imply, and that modules name."""

import pytest

from studies.scripts import charts
from studies.scripts.lists import split_example
from studies.scripts.recognition.markup import MarkupRecogniser
from tests.support.archives import response
from tests.support.in_process import build_of, ingest, keyed, rows, select, write_files
from tests.support.pages import table_lines, text_of
from tests.support.rules import load_rules

RULES = load_rules()
NEXT = '<script src="/_next/static/chunks/main.js"></script>'
PAGES = {
    "next.com": NEXT,
    "preact.com": f'{NEXT}<script src="/js/preact.min.js"></script>',
    "map.com": '<script type=importmap>{"imports": {"$": "https://ga.jspm.io/npm:jquery@3.4.1/dist/jquery.js"}}</script>',
    "import.com": '<script type=module>import r from "https://esm.sh/react@18.2.0"</script>',
    "preload.com": '<link rel=modulepreload href="/vue.js"><script src="/vue.js" integrity=sha256-x></script>',
    "blog.com": '<meta name=generator content="WordPress 6.4.2"><script src="/wp-includes/js/wp-embed.js"></script>',
    "alpine.com": '<script src="//unpkg.com/alpinejs@3.13.0"></script><p x-data></p>',
}


def page_of(example):
    return example if example.startswith("<") else f'<script src="{example}"></script>'


@pytest.fixture(scope="module")
def frameworks(tmp_path_factory):
    """Also a page for each rule that has needs, with its first example."""
    pages = PAGES | {
        f"rule{number}.org": page_of(split_example(rule.matches[0])[0])
        for number, rule in enumerate(RULES.libraries)
        if rule.needs
    }
    archive = b"".join(response(html, f"https://{domain}/") for domain, html in pages.items())
    return ingest("frameworks", write_files(tmp_path_factory.mktemp("frameworks"), {"a.warc": archive})).name


def test_the_example_of_each_rule_implies_all_that_it_needs(frameworks):
    by_name = {rule.name: rule for rule in RULES.libraries}

    def needs(rule):
        direct = [by_name[need.partition(" unless ")[0]] for need in rule.needs]
        return {name for need in direct for name in (need.name, *needs(need))}

    found = keyed(frameworks, "site-scripts", "domain library", "version host", how="implied", suffix="org")
    assert found == {
        (f"rule{number}.org", need): (None, None) for number, rule in enumerate(RULES.libraries) for need in needs(rule)
    }


@pytest.mark.parametrize(
    ("domain", "expected"),
    [
        ("next.com", [("Next.js", None, "tag"), ("React", None, "implied")]),
        ("preact.com", [("Next.js", None, "tag"), ("Preact", None, "tag")]),
        ("map.com", [("jQuery", "3.4.1", "inline")]),
        ("import.com", [("React", "18.2.0", "inline")]),
        ("preload.com", [("Vue", None, "tag")]),
        ("blog.com", [("WordPress", "6.4.2", "tag"), ("WordPress", "6.4.2", "markup")]),
        ("alpine.com", [("Alpine.js", "3.13.0", "tag"), ("Alpine.js", "3.13.0", "markup")]),
    ],
)
def test_each_load_is_listed_once(frameworks, domain, expected):
    found = rows(frameworks, "site-scripts", domain=domain)
    assert [(row["library"], row["version"], row["how"]) for row in found] == expected


def test_pages_say_how_a_library_is_known(frameworks, visitor):
    assert table_lines(visitor.get(f"/d/{frameworks}/domains/next.com/"), "What it loads")[1] == [
        *("React", "–", "another library", "needed by Next.js", "1")
    ]
    finding = text_of(visitor.get(f"/d/{frameworks}/scripts/library/?library=Alpine.js"), "#finding")
    assert finding.endswith(
        "by a script tag on 1 of those pages. Its markup is on 1 page. Some pages use more than one way."
    )


def test_a_dependency_is_marked_in_charts_and_the_search(frameworks, visitor):
    chart = charts.LIBRARY_COMPANIONS
    drawing = chart.draw(chart.select(build_of(frameworks), {"having": "Next.js"}))
    assert {bar["label"]: bar["text"].endswith("dependency") for bar in drawing.data["bars"]} == {
        "React": True,
        "Preact": False,
    }
    chart = charts.LIBRARY_MATRIX
    cells = chart.draw(chart.select(build_of(frameworks), {"among": "Next.js,React,Preact"})).data["cells"]
    assert {cell["row"] for cell in cells if cell["doubts"]} == {"Next.js", "React"}
    remark = "Next.js needs React unless Preact is seen, so this pair is no finding."
    page = visitor.get(f"/d/{frameworks}/scripts/libraries/?having=Next.js&lacking=React")
    assert text_of(page, "#finding").endswith(f"loaded Next.js but not React. {remark}")
    assert remark in select(frameworks, "library-search", having="React,Next.js").caveats()
    assert remark not in select(frameworks, "library-search", having="React", lacking="Vue").caveats()


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("wordpress\t6.4", ("WordPress", "6.4")),
        ("WordPress 6.5-RC2-57891", ("WordPress", "6.5-rc2-57891")),
        ("WordPress 1.2.3.4.5", ("WordPress", None)),
        ("WordPress 123456789", ("WordPress", None)),
        ("WordPress ٦.٤", ("WordPress", None)),
        ("WordPreſſ 6.4", None),
        ("Not WordPress 6.4", None),
        ("", None),
    ],
)
def test_an_odd_generator_gives_no_wrong_version(content, expected):
    mark = MarkupRecogniser(RULES).marker("generator", content)
    assert (mark and (mark.library, mark.version)) == expected
