"""Which library a script's URL loads."""

import zlib
from base64 import b64encode
from urllib.parse import urlsplit

import pytest

from studies.scripts.recognition.recogniser import Match, Recogniser
from tests.support.rules import load_rules

RULES = load_rules()
RECOGNISER = Recogniser(RULES)
EXAMPLES = [
    urlsplit(example.partition(" => ")[0]) for rule in RULES.libraries for example in rule.matches + rule.misses
]


def recognise(url):
    parts = urlsplit(url)
    return RECOGNISER.script(parts.netloc, parts.path, parts.query)


def libraries(url):
    return [match.library for match in recognise(url)]


@pytest.mark.parametrize(
    "name",
    [
        "jQuery.MIN.js",
        "jquery_1.4.2.pack.js",
        "jquery142.js",
        "jquery.min-0a1b2c3d4e.js",
        "jquery.js.gz",
        "jquery.js;jsessionid=1",
        "jquery.min.js.pagespeed.jm.Xy.js",
        "jquery.min.js.gzip",
        "jquery.min.jgz",
        "jquery-0a1b2c3d.br.js",
        "jquery.min.js(1).Download",
        "jquery.min.js%3Fver=2",
        "jquery.min.e6hdzoadvq.js",
        "jquery-min.1.7.2-cachekey4295.js",
        "10-jquery.min.js",
        "1,jquery.min.js",
        "lib.jquery.js",
    ],
)
def test_spellings_of_a_file_name_are_one_library(name):
    assert libraries(f"/js/{name}") == ["jQuery"]


@pytest.mark.parametrize(
    "path", ["/", "/.js", "/jquery/", "/jquery.json", "/jquery.css", "/jquery/site.js", "/é.js", "/1.2.js"]
)
def test_other_paths_match_nothing(path):
    assert recognise(path) == ()


@pytest.mark.parametrize(
    ("url", "version"),
    [
        ("/jquery1.4.2.js", "1.4.2"),
        ("/jquery-1.7.2.1367992203.js", "1.7.2"),
        ("/jquery-2012.01.05.js", None),
        ("/jquery-1.7.2.js?ver=3.3.1", "1.7.2"),
        ("/jquery/1.7.2/jquery.js?ver=3.3.1", "1.7.2"),
        ("/jquery-1.7.2/dist/jquery.js", "1.7.2"),
        ("/jquery-ui-1.8.16/js/jquery.js", None),
        ("/theme/2.1.0/jquery.js", None),
        ("/wp-includes/js/jquery/jquery.js?ver=3.7.1", "3.7.1"),
        ("/wp-includes/js/jquery/jquery.js?ver=4.9.8", None),
        ("/wp-includes/js/jquery/jquery.js?ver=3.9.1", None),
        ("/wp-content/themes/a/jquery.js?ver=1.2.0", None),
        ("/wp-content/plugins/a/jquery.js?ver=3.6.0", None),
        ("/js/jquery.js?ver=1.11.3", "1.11.3"),
        ("/js/jquery.js?ver=3.6.0", "3.6.0"),
        ("/js/jquery.js?ver=3.5.1", None),
        ("/js/jquery.js?ver=1.0.0", None),
        ("/js/jquery.js?v=1.2.3", None),
        ("/js/jquery.js?server=1.11.3", None),
        ("/misc/jquery.js?v=1.4.4", "1.4.4"),
        ("/jquery-3.0.0-RC.1.min.js", "3.0.0-rc.1"),
        ("/jquery-1.9.0b1.js", "1.9.0b1"),
        ("/jquery-1.0.0.beta.6.js", "1.0.0.beta.6"),
        ("/jquery-1.6rc1.min.js", "1.6rc1"),
        ("/jquery-1.12.4-aem.js", "1.12.4-aem"),
        ("/jquery-3.0.0-b12f4e9a.js", "3.0.0"),
        ("/jquery-3.0.0-rc1.1367992203.js", "3.0.0-rc1"),
        ("/jquery/3.0.0-beta1/jquery.js", "3.0.0-beta1"),
        ("/wp-includes/js/jquery/jquery.js?ver=4.0.0-beta.2", "4.0.0-beta.2"),
        ("/wp-content/themes/a/jquery.js?ver=3.0-beta1", None),
        ("https://cdnjs.cloudflare.com/ajax/libs/jquery/1.9.0b1/jquery.js", "1.9.0b1"),
    ],
)
def test_version_is_read_only_where_it_is_the_librarys_own(url, version):
    assert recognise(url) == (Match("jQuery", "Utility", version),)


@pytest.mark.parametrize(
    ("url", "package", "version"),
    [
        ("https://unpkg.com/left-pad", "left-pad", None),
        ("https://unpkg.com/left-pad@latest/index.js", "left-pad", None),
        ("https://unpkg.com/left-pad@%5E1.2/index.js", "left-pad", None),
        ("https://unpkg.com/%40acme/ui@1.0.0-rc.1/jquery.js", "@acme/ui", "1.0.0-rc.1"),
        ("https://fastly.jsdelivr.net/npm/@acme/ui@2/a.js", "@acme/ui", "2"),
        ("https://esm.sh/v135/left-pad@1.3.0/es2022/left-pad.mjs", "left-pad", "1.3.0"),
        ("https://ga.jspm.io/npm:left-pad@1.3.0/index.js", "left-pad", "1.3.0"),
        ("https://cdnjs.cloudflare.com/ajax/libs/ScrollMagic/2.0.8/ScrollMagic.js", "scrollmagic", "2.0.8"),
    ],
)
def test_cdn_package_needs_no_rule(url, package, version):
    assert recognise(url) == (Match(package, "Other package", version),)


@pytest.mark.parametrize(
    "url",
    [
        "https://unpkg.com/",
        "https://unpkg.com/-a/b.js",
        "https://esm.sh/gh/someone/repository",
        "https://cdn.jsdelivr.net/gh/someone/repository@1/a.js",
        "https://example.com/npm/left-pad@1.3.0/index.js",
    ],
)
def test_path_without_a_cdn_package_names_none(url):
    assert recognise(url) == ()


def test_no_package_differs_from_a_rule_only_by_case():
    names = {rule.name for rule in RULES.libraries}
    folded = {name.casefold() for name in names}
    found = {library for name in names for library in libraries(f"https://unpkg.com/{name}@1.0.0/a.js")}
    assert {library for library in found if library.casefold() in folded} - names == set()
    assert libraries("https://unpkg.com/j%51uery") == ["jQuery"]


@pytest.mark.parametrize(
    "url",
    [
        "https://cdn.jsdelivr.net/combine/npm/jquery@3.7.1,npm/bootstrap@5/a.js,npm/bootstrap@5/b.js",
        "/_static/??/js/jquery.js,/js/site.js,/js/bootstrap.js?m=1",
        "/min/?b=js&f=jquery.js%2Cbootstrap.min.js",
        "/min/b=js&f=jquery.js,site.js,bootstrap.js",
        "/merge/?file=/a/jquery.js&file=/a/site.js&file=/a/bootstrap.js",
        "/combo?a/jquery.js&a/bootstrap.js",
        "/js/jquery.js+site.js+bootstrap.js.pagespeed.jc.Xy.js",
        f"/_static/??-{b64encode(zlib.compress(b'/js/jquery.js,/js/site.js,/js/bootstrap.js')).decode()}&m=1",
    ],
)
def test_combined_url_gives_each_library_once(url):
    assert libraries(url) == ["jQuery", "Bootstrap"]


@pytest.mark.parametrize("packed", ["", "e", "eJy", "AAAA", "é", b64encode(zlib.compress(b"\xff.js")).decode()])
def test_damaged_compressed_list_names_nothing(packed):
    assert recognise(f"/_static/??-{packed}") == ()


def test_compressed_list_is_read_only_up_to_a_limit():
    packed = b64encode(zlib.compress(b"jquery.js," + b"a" * 10**6 + b",bootstrap.js")).decode()
    assert libraries(f"/_static/??-{packed}") == ["jQuery"]


DIGEST = "ANUIYyFWrq6urhrThBmJVJnipn-8WWRh25qhC1We_vE"


@pytest.mark.parametrize(
    "url",
    [
        f"/sites/default/files/js/js_{DIGEST}.js",
        f"/sites/default/files/js/js_{DIGEST}.js.gz",
        f"/sites/example.org/files/js/js_{DIGEST}.js?scope=footer&delta=0",
        f"/sites/default/files/js/optimized/js_{DIGEST}.{DIGEST}.js",
        f"/sites/default/files/advagg_js/js__{DIGEST}__{DIGEST}__{DIGEST}.js",
        f"https://cdn.example.org/assets/js_{DIGEST}.js",
        "/files/js/js_a98569b1bb225dbcf2a65fd75bcb71fd.js",
    ],
)
def test_drupal_aggregate_is_drupal(url):
    assert recognise(url) == (Match("Drupal", "Site platform", None),)


@pytest.mark.parametrize("path", [f"/js/js_{DIGEST[1:]}.js", f"/js/my_js_{DIGEST}.js", "/files/js/site.js"])
def test_lookalike_of_a_drupal_aggregate_is_not(path):
    assert recognise(path) == ()


@pytest.mark.parametrize(
    ("url", "library", "version"),
    [
        ("/wp-includes/js/jquery/jquery-1.12.4-wp.js", "jQuery", "1.12.4-wp"),
        ("/wp-content/plugins/helper/js/jquery-1.12.4-wp.min.js?ver=1.3.0", "jQuery", "1.12.4-wp"),
        ("/wp-content/plugins/helper/js/jquery-migrate-1.4.1-wp.js", "jQuery Migrate", "1.4.1-wp"),
        ("/js/jquery-1.8.3.noconflict.js", "jQuery", "1.8.3"),
        ("/js/jquery-1.7.2.custom.min.js", "jQuery", "1.7.2"),
        ("/assets/bootstrap/js/bootstrap.custom.min.js", "Bootstrap", None),
        ("/js/bootstrap-3.3.7-custom.js", "Bootstrap", "3.3.7"),
        ("/js/swiper.custom.min.js", "Swiper", None),
        ("/js/swfobject-custom-min.js", "SWFObject", None),
        ("/js/jquery.colorbox_patched.js", "Colorbox", None),
        ("/js/superfish-modified.js", "Superfish", None),
        ("/js/modernizr-2.0.6-development-only.js", "Modernizr", "2.0.6"),
    ],
)
def test_altered_copy_is_its_library(url, library, version):
    assert [(match.library, match.version) for match in recognise(url)] == [(library, version)]


@pytest.mark.parametrize(
    "name",
    [
        "jquery.custom.min.js",
        "jquery.custom.1.0.js",
        "jquery.debug.js",
        "jquery-wp.js",
        "jquery-1.4.2.accordion.js",
        "jquery.min.accordion.js",
        "isotope-custom.js",
        "bootstrap-select.custom.min.js",
        "jquery-ui-1.2.5.overlay.min.js",
    ],
)
def test_plugin_or_a_sites_own_code_is_no_altered_copy(name):
    assert libraries(f"/js/{name}") == []


@pytest.mark.parametrize(
    ("url", "is_part"),
    [
        ("/wp-includes/js/jquery/ui/core.min.js?ver=1.11.4", True),
        ("/js/jquery.ui.tabs.js", True),
        ("/js/jquery-ui-1.8.16.custom.min.js", True),
        ("https://code.jquery.com/ui/1.9.2/i18n/datepicker-de.js", True),
        ("/js/bootstrap-modal.js", True),
        ("https://unpkg.com/bootstrap@3.3.7/js/affix.js", True),
        ("https://unpkg.com/lodash@4.17.4/debounce.js", True),
        ("/min/?f=ui.core.js,ui.tabs.js", True),
        ("/min/?f=jquery-ui.js,ui.tabs.js", False),
        ("https://code.jquery.com/ui/1.12.1/jquery-ui.min.js", False),
        ("/js/bootstrap.bundle.min.e6hdzoadvq.js", False),
        ("https://unpkg.com/bootstrap@3.3.7", False),
        ("https://cdnjs.cloudflare.com/ajax/libs/lodash.js/4.17.4/lodash.min.js", False),
        ("/js/jquery-1.7.2.custom.min.js", False),
    ],
)
def test_a_part_of_a_library_is_told_from_the_whole(url, is_part):
    assert [match.is_part for match in recognise(url)] == [is_part]


def test_library_on_a_platforms_host_is_that_library():
    assert libraries("https://cdn.shopify.com/s/files/1/t/2/assets/jquery.min.js") == ["jQuery"]
    assert libraries("https://cdn.shopify.com/s/files/1/t/2/assets/theme.js") == ["Shopify"]


def test_file_name_outranks_the_folder_and_the_innermost_folder_wins():
    assert libraries("/wp-content/plugins/woocommerce/js/select2.js") == ["Select2"]
    assert libraries("/wp-includes/js/jquery/ui/tabs.js") == ["jQuery UI"]


def test_hosts_match_on_label_boundaries():
    assert libraries("https://a.b.polyfill.io/a.js") == ["polyfill.io"]
    assert libraries("https://notpolyfill.io/a.js") == []
    assert libraries("https://polyfill.io.example.com/a.js") == []


def test_only_deciding_hosts_change_the_answer():
    hosts = {url.netloc for url in EXAMPLES} | {f"not{host}" for host in RECOGNISER.deciding_hosts}
    others = [
        host for host in hosts if not any(f".{host}".endswith(f".{suffix}") for suffix in RECOGNISER.deciding_hosts)
    ]
    assert len(others) > 100
    for url in EXAMPLES:
        answers = {RECOGNISER.script(host, url.path, url.query) for host in others}
        assert answers == {RECOGNISER.script("", url.path, url.query)}, url
