from urllib.parse import urlsplit

import pytest

from ingest.errors import InputError
from ingest.formats.html.markers import GENERATOR, MARKERS
from studies.scripts.lists import Examiner, split_example
from studies.scripts.recognition.recogniser import Match, Recogniser
from tests.support.rules import load_rules

RULES = load_rules()
RECOGNISER, EXAMINER = Recogniser(RULES), Examiner(RULES)
each_rule = pytest.mark.parametrize("rule", RULES.libraries, ids=lambda rule: rule.name)
ACME = '[Acme]\ncategory = "Utility"\n'


def recognise(url, recogniser=RECOGNISER):
    parts = urlsplit(url)
    return recogniser.script(parts.netloc, parts.path, parts.query)


@pytest.fixture
def load_with(tmp_path):
    def load(text):
        path = tmp_path / "site.toml"
        path.write_text(text)
        return load_rules(path)

    return load


@each_rule
def test_rule_recognises_its_matching_examples(rule):
    assert rule.matches
    for example, version in map(split_example, rule.matches):
        assert EXAMINER.libraries_in(example) == {rule.name: version}, example


@each_rule
def test_rule_leaves_its_misses_alone(rule):
    assert rule.misses
    assert list(EXAMINER.failures(rule)) == []


def test_every_marker_that_pages_keep_has_a_rule():
    assert {marker for rule in RULES.libraries for marker in rule.markers} == MARKERS - {GENERATOR}


def test_bundled_rules_cover_the_2012_report_and_at_least_200_libraries():
    names = {rule.name for rule in RULES.libraries}
    assert len(names) >= 200
    assert names >= {"jQuery", "Prototype", "MooTools", "Ext JS", "YUI"}
    assert names >= {"Modernizr", "Dojo", "Ember", "Underscore", "Backbone"}


def test_operator_rule_is_added(load_with):
    rules = load_with(ACME + 'files = ["acme"]')
    assert len(rules.libraries) == len(RULES.libraries) + 1
    assert recognise("/acme-1.2.min.js", Recogniser(rules)) == (Match("Acme", "Utility", "1.2"),)


def test_operator_rule_replaces_its_namesake_in_any_case(load_with):
    recogniser = Recogniser(load_with('[JQUERY]\ncategory = "Framework"\nfiles = ["jq"]'))
    assert recognise("/jq.js", recogniser) == (Match("JQUERY", "Framework", None),)
    assert recognise("/jquery.js", recogniser) == ()


def test_operator_rule_wins_a_file_that_a_bundled_rule_claims(load_with):
    recogniser = Recogniser(load_with(ACME + 'files = ["slick"]'))
    assert recognise("/slick.js", recogniser) == (Match("Acme", "Utility", None),)


@pytest.mark.parametrize(
    ("pattern", "path"),
    [("acme/run.php", "/a/acme/run.php"), ("*.acme.js", "/site.acme.js"), ("gtag.js", "/gtag.js")],
)
def test_operator_path_matches_the_end_of_a_path(load_with, pattern, path):
    recogniser = Recogniser(load_with(f'{ACME}paths = ["{pattern}"]'))
    assert recognise(path, recogniser) == (Match("Acme", "Utility", None),)
    assert recognise(f"{path}/more", recogniser) == ()


def test_operator_rule_may_read_markup_and_need_bundled_libraries(load_with):
    rules = load_with(f"""{ACME}markers = ["[x-data]"]
generators = ["acme (pro)"]
needs = ["next.js unless Vue or Svelte"]
matches = ['<p x-data="() => 1"></p>', '<meta name="Generator" content="ACME  (Pro) v2.1, blue"> => 2.1']
misses = ['<meta name="generator" content="Acme (Pro) Reader 2.1">']""")
    assert {one.need.name: set(one.stand_ins) for one in rules.implications if one.library == "Acme"} == {
        "Next.js": {"Vue", "Svelte"},
        "React": {"Vue", "Svelte", "Preact"},
    }


def test_version_follows_the_content(load_with):
    one, same, other = (load_with(f'{ACME}files = ["{stem}"]').version for stem in ("a", "a", "b"))
    assert one == same
    assert len({RULES.version, one, other}) == 3


@pytest.mark.parametrize(
    ("text", "rule", "cause"),
    [
        ("Acme = 1", "Acme", "must be a table"),
        (ACME, "Acme", "needs files, folders, urls or packages"),
        ('[Acme]\nfiles = ["a"]', "Acme", "category must be one of"),
        ('[Acme]\ncategory = ["Utility"]', "Acme", "category must be one of"),
        (ACME + 'file = ["a"]', "Acme", "'file' is not one of"),
        (ACME + 'files = "a"', "Acme", "files must be a list"),
        (ACME + "files = [1]", "Acme", "1 in files"),
        (ACME + 'files = ["acme.js"]', "Acme", "'acme.js' in files"),
        (ACME + 'files = ["min"]', "Acme", "kind of build"),
        (ACME + 'urls = ["https://acme.com/"]', "Acme", "in urls"),
        (ACME + 'folders = ["/acme/"]', "Acme", "in folders"),
        (ACME + 'paths = ["acme/*"]', "Acme", "in paths"),
        (ACME + 'paths = ["acme*.js"]', "Acme", "in paths"),
        (ACME + 'beacons = ["acme.com"]', "Acme", "in beacons"),
        (ACME + 'markers = ["[acme-app]"]', "Acme", "'[acme-app]' in markers is not one that is kept of pages"),
        (ACME + 'markers = ["generator"]', "Acme", "which are #__NEXT_DATA__, "),
        (ACME + 'generators = ["Acme CMS"]', "Acme", "'Acme CMS' in generators must be written like"),
        (ACME + 'needs = ["React"]', "Acme", "markers or generators"),
        (ACME + 'files = ["a"]\nneeds = ["Raect"]', "Acme", "'Raect' in needs is the name of no rule"),
        (ACME + 'files = ["a"]\nneeds = ["React unless Inferno"]', "Acme", "'Inferno' in needs"),
        (ACME + 'files = ["a"]\nneeds = ["acme"]', "Acme", "run in a circle, as Acme needs Acme"),
        (
            '[Vue]\ncategory = "Framework"\nfiles = ["vue"]\nneeds = ["Nuxt"]',
            "Nuxt",
            "as Nuxt needs Vue needs Nuxt",
        ),
        ('["a,b"]', "a,b", "no comma"),
        ('["-a"]', "-a", "no leading '-'"),
        (ACME + 'files = ["a"]\n[ACME]\ncategory = "Utility"\nfiles = ["b"]', "ACME", "name 'acme' already"),
        (ACME + 'files = ["a-b"]\n[B]\ncategory = "Utility"\nfiles = ["a.b"]', "B", "to rule 'Acme'"),
    ],
)
def test_bad_rule_is_refused_with_file_rule_and_cause(load_with, text, rule, cause):
    with pytest.raises(InputError) as refusal:
        load_with(text)
    assert str(refusal.value).startswith(f"site.toml, rule '{rule}': ")
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "cannot be read"), (b"\xff", "is not UTF-8"), (b"[a", "is not valid TOML")]
)
def test_unreadable_file_is_refused_without_showing_its_folder(tmp_path, content, cause):
    path = tmp_path / "site.toml"
    if content:
        path.write_bytes(content)
    with pytest.raises(InputError, match=rf"^site\.toml {cause}") as refusal:
        load_rules(path)
    assert str(tmp_path) not in str(refusal.value)


@pytest.mark.parametrize(
    ("examples", "problem"),
    [
        ('matches = ["/js/other.js"]', "it must match /js/other.js, which no rule matches"),
        ('matches = ["/js/jquery.js"]', "it must match /js/jquery.js, which counts as jQuery"),
        ('matches = ["/acme-1.2.js => 1.3"]', "the version of /acme-1.2.js must be 1.3, and is 1.2"),
        ('matches = ["/acme-1.2.js"]', "the version of /acme-1.2.js must be none, and is 1.2"),
        ('misses = ["/acme.min.js"]', "it must miss /acme.min.js, and matches it"),
        ('matches = ["<p x-data></p>"]', "it must match <p x-data></p>, which counts as Alpine.js"),
        ('misses = ["https://[/acme.js"]', "one of its examples is no URL"),
    ],
)
def test_a_rule_that_fails_its_own_examples_is_refused(load_with, examples, problem):
    assert load_with(f'{ACME}files = ["acme"]\nmatches = ["/acme-1.2.js => 1.2"]\nmisses = ["/acme.plugin.js"]')
    with pytest.raises(InputError) as refusal:
        load_with(f'{ACME}files = ["acme"]\n{examples}')
    assert str(refusal.value) == f"site.toml, rule 'Acme': {problem}."
