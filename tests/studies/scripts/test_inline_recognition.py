"""Which library an address in inline code loads."""

import pytest

from ingest.formats.html.script_tags import inline_addresses
from studies.scripts.recognition.recogniser import Recogniser
from tests.support.rules import load_rules

RECOGNISER = Recogniser(load_rules())


@pytest.mark.parametrize(
    ("text", "service"),
    [
        ("www.googletagmanager.com/gtm.js", "Google Tag Manager"),
        ("google-analytics.com/ga.js", "Google Analytics"),
        (".google-analytics.com/ga.js", "Google Analytics"),
        ("connect.facebook.net/en_US/fbevents.js", "Meta Pixel"),
        ("connect.facebook.net/de_DE/all.js", "Facebook SDK"),
        ("platform.twitter.com/widgets.js", "Twitter widgets"),
        ("static.hotjar.com/c/hotjar-", "Hotjar"),
        ("www.clarity.ms/tag/", "Microsoft Clarity"),
        ("disqus.com/embed.js", "Disqus"),
        ("stats.example.org/matomo.js", "Matomo"),
    ],
)
def test_inline_string_names_the_service_it_loads(text, service):
    assert [match.library for match in RECOGNISER.inline(text).matches] == [service]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "twitter.com/someone",
        "www.facebook.com/page",
        "disqus.com/by/someone",
        "www.outbrain.com/legal/privacy",
        "maps.google.com/maps",
        "www.google.com/recaptcha/about/logo.png",
        "static.criteo.net/images/pixel.gif",
    ],
)
def test_inline_string_that_loads_nothing_names_nothing(text):
    assert RECOGNISER.inline(text).matches == ()


@pytest.mark.parametrize(
    ("text", "library", "version"),
    [
        ("ajax.googleapis.com/ajax/libs/jquery/1.7.2/jquery.min.js", "jQuery", "1.7.2"),
        ("ajax.googleapis.com/ajax/libs/webfont/1/webfont.js", "Web Font Loader", "1"),
        ("code.jquery.com/jquery.js", "jQuery", None),
        ("maxcdn.bootstrapcdn.com/bootstrap/3.3.7/js/bootstrap.min.js", "Bootstrap", "3.3.7"),
        ("unpkg.com/left-pad@1.3.0/index.mjs", "left-pad", "1.3.0"),
        ("vjs.zencdn.net/7.20.3/video.min.js", "Video.js", "7.20.3"),
    ],
)
def test_inline_script_file_on_a_known_host_names_its_library(text, library, version):
    assert [(match.library, match.version) for match in RECOGNISER.inline(text).matches] == [(library, version)]


@pytest.mark.parametrize(
    "text",
    [
        "jquery.com/license",
        "example.org/js/jquery.min.js",
        "github.com/someone/matomo.js",
        "jquery.form/4/jquery.form.min.js",
        "ajax.googleapis.com/ajax/libs/yui/2.9.0/build",
        "cdnjs.cloudflare.com/ajax/libs/font-awesome/4.7.0/css/font-awesome.css",
        "www.blogger.com/static/v1/v-css/lightbox_bundle.css",
        "cdn.shopify.com/s/files/1/logo.png",
    ],
)
def test_mention_of_a_library_does_not_load_it(text):
    assert RECOGNISER.inline(text).matches == ()


@pytest.mark.parametrize(
    ("code", "service"),
    [
        ("ga.src = (secure ? 'https://ssl' : 'http://www') + '.google-analytics.com/ga.js';", "Google Analytics"),
        ("""unescape("%3Cscript src='" + gaJsHost + "google-analytics.com/ga.js'%3E")""", "Google Analytics"),
        ("(window,document,'script','//www.google-analytics.com/analytics.js','ga');", "Google Analytics"),
        ("ga.src = (secure ? 'https://' : 'http://') + 'stats.g.doubleclick.net/dc.js';", "Google Analytics"),
        ("s.src = 'https://www.googletagmanager.com/gtag/js?id=' + id;", "Google Analytics"),
        ("j.src='https://www.googletagmanager.com/gtm.js?id='+i+dl;", "Google Tag Manager"),
        ("(window,document,'script','https://connect.facebook.net/en_US/fbevents.js');", "Meta Pixel"),
        (r'{"src":"https:\/\/connect.facebook.net\/en_US\/fbevents.js"}', "Meta Pixel"),
        ("(window,document,'https://static.hotjar.com/c/hotjar-','.js?sv=');", "Hotjar"),
        ('t.src="https://www.clarity.ms/tag/"+i;', "Microsoft Clarity"),
        ("""unescape("%3Cscript src='" + scheme + "hm.baidu.com/h.js%3F0a1b'%3E")""", "Baidu Tongji"),
        ('(window,document,"script","https://mc.yandex.ru/metrika/tag.js","ym");', "Yandex Metrica"),
        ('b.src = "https://snap.licdn.com/li.lms-analytics/insight.min.js";', "LinkedIn Insight Tag"),
        ('var i="https://analytics.tiktok.com/i18n/pixel/events.js";', "TikTok Pixel"),
        ("s.src = 'https://' + shortname + '.disqus.com/embed.js';", "Disqus"),
    ],
)
def test_usual_snippet_loads_its_service(code, service):
    (address,) = inline_addresses(code, "example.org")
    assert [match.library for match in RECOGNISER.inline(address).matches] == [service]
    assert RECOGNISER.inline(address).is_script


@pytest.mark.parametrize(
    ("text", "is_script"),
    [
        ("cdn.example.org/unknown.js", True),
        ("cdn.example.org/unknown.MJS", True),
        ("www.youtube.com/iframe_api", True),
        ("", False),
        ("cdn.example.org/data.json", False),
        ("www.youtube.com/embed/", False),
        ("www.outbrain.com/legal/privacy", False),
        ("www.blogger.com/static/v1/v-css/lightbox_bundle.css", False),
        ("github.com/ded/script.js", False),
        ("jquery.form/4/jquery.form.min.js", False),
    ],
)
def test_inline_string_is_a_script_if_it_is_a_file_or_a_listed_loader(text, is_script):
    assert RECOGNISER.inline(text).is_script is is_script


def test_beacon_names_its_service_but_is_no_script():
    assert [match.library for match in RECOGNISER.inline("counter.yadro.ru/hit").matches] == ["LiveInternet"]
    assert not RECOGNISER.inline("counter.yadro.ru/hit").is_script


@pytest.mark.parametrize(
    ("address", "found"),
    [
        ("esm.sh/react@18.2.0", [("React", "18.2.0")]),
        ("esm.sh/react-dom@18.2.0/client?dev", [("React", "18.2.0")]),
        ("esm.sh/react@^18", [("React", None)]),
        ("esm.run/chart.js@4.4.0", [("Chart.js", "4.4.0")]),
        ("cdn.skypack.dev/@acme/ui", [("@acme/ui", None)]),
        ("jspm.dev/jquery@3.4.1", [("jQuery", "3.4.1")]),
        ("unpkg.com/vue@3", [("Vue", "3")]),
        ("cdn.jsdelivr.net/npm/d3@7/+esm", [("D3", "7")]),
        ("esm.sh/", []),
        ("esm.sh/leaflet@1.9.4/dist/leaflet.css", []),
        ("esm.sh/acme@1.0.0/acme.wasm", []),
        ("unpkg.com/normalize.css", []),
        ("unpkg.com/leaflet@${version}/dist/leaflet.css", []),
        ("cdn.jsdelivr.net/npm/emoji-datasource@15.0.1/img", []),
        ("www.jsdelivr.com/package/npm/react", []),
        ("notesm.sh/react@18.2.0", []),
    ],
)
def test_an_imported_package_needs_no_extension(address, found):
    kept = inline_addresses(f'import r from "https://{address}"', "example.com")
    assert [(match.library, match.version) for text in kept for match in RECOGNISER.inline(text).matches] == found
    assert any(RECOGNISER.inline(text).is_script for text in kept) == bool(found)
