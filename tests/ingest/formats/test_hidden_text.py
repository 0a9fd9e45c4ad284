"""Hidden text has no say in a page's language."""

import pytest

from tests.support.archives import read_page
from tests.support.random_crawls import TEXTS

GERMAN, ENGLISH = TEXTS["de"], TEXTS["en"] * 6


@pytest.mark.parametrize("detector", ["fasttext", "cld2"])
@pytest.mark.parametrize(
    "start",
    [
        'div style="display:none"',
        'div style="color: red; DISPLAY : None !important"',
        'section style="visibility:hidden"',
        "div hidden",
        'span hidden="hidden"',
        "dialog",
        "video",
        "noscript",
    ],
)
def test_a_hidden_part_keeps_its_links_and_scripts_and_loses_its_text(start, detector):
    inside = f'<b hidden>{ENGLISH}</b>{ENGLISH}<a href="//b.com"></a><script src="/a.js"></script>'
    page = read_page(f"<p>{GERMAN}</p><{start}>{inside}</{start.split()[0]}>", detector)
    assert (page.language, len(page.links), len(page.scripts)) == ("de", 1, 1)


def test_a_hidden_link_still_leads_somewhere():
    page = read_page(f'{GERMAN}<a href="//b.com" hidden>{ENGLISH}</a>')
    assert (page.language, len(page.links)) == ("de", 1)


@pytest.mark.parametrize(
    "start",
    [
        'div style="overflow:hidden; float:none"',
        'div style="backface-visibility:hidden"',
        'div aria-hidden="true"',
        'div hidden="until-found"',
        'div hidden id="S:0"',
        "dialog open",
        'body style="display:none"',
    ],
)
def test_text_that_is_shown_or_about_to_be_counts(start):
    assert read_page(f"<{start}>{GERMAN}").language == "de"


@pytest.mark.parametrize("notice", [ENGLISH, f"<p>{ENGLISH}</p>", f"<link rel=a><img src=a> {ENGLISH}"])
@pytest.mark.parametrize(("body", "language"), [("<div id=app></div>", "und"), (GERMAN, "de")])
def test_a_noscript_before_the_body_has_no_say(notice, body, language):
    head = f"<title>Anmeldung</title><NOSCRIPT>{notice}<a href=//b.com></a></noscript><script src=/a.js></script>"
    page = read_page(f"<html lang=de><head>{head}</head><body>{body}</body>")
    assert (page.language, len(page.links), len(page.scripts)) == (language, 1, 1)
