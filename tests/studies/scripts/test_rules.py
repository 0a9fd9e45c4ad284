from urllib.parse import urlsplit

import pytest

from ingest.errors import InputError
from studies.scripts.recognition.recogniser import Match, Recogniser
from tests.support.rules import load_rules

RULES = load_rules()
RECOGNISER = Recogniser(RULES)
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
    for example in rule.matches:
        url, _, version = example.partition(" => ")
        assert [match[:3] for match in recognise(url)] == [(rule.name, rule.category, version or None)], url


@each_rule
def test_rule_leaves_its_misses_alone(rule):
    assert rule.misses
    for url in rule.misses:
        assert rule.name not in [match.library for match in recognise(url)], url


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
        ('misses = ["https://[/acme.js"]', "one of its examples is no URL"),
    ],
)
def test_a_rule_that_fails_its_own_examples_is_refused(load_with, examples, problem):
    assert load_with(f'{ACME}files = ["acme"]\nmatches = ["/acme-1.2.js => 1.2"]\nmisses = ["/acme.plugin.js"]')
    with pytest.raises(InputError) as refusal:
        load_with(f'{ACME}files = ["acme"]\n{examples}')
    assert str(refusal.value) == f"site.toml, rule 'Acme': {problem}."
