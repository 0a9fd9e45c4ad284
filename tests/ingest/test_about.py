"""The checks on a dataset's own words, as someone types them and as a pack holds them."""

from random import Random
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import msgspec
import pytest

from ingest.errors import InputError
from ingest.recipes.about import WORDINGS, About

DOI = "10.5281/zenodo.1234"


@pytest.mark.parametrize(
    "start",
    ["", " ", "doi:", "DOI: ", "doi ", "https://doi.org/", "http://dx.doi.org/", "doi.org/", "doi:https://doi.org/"],
)
def test_a_doi_is_taken_as_people_paste_it(start):
    assert About().with_typed({"doi": f"{start}{DOI}\n"}).doi == DOI


def test_a_doi_and_its_address_give_each_other():
    about = About(doi="10.1002/(SICI)1096-8644(199601)99:1<1::AID>3.0.CO;2-#")
    assert about.doi_url == "https://doi.org/10.1002/(SICI)1096-8644(199601)99:1%3C1::AID%3E3.0.CO;2-%23"
    assert About().with_typed({"doi": f"{about.doi_url}?utm_source=x"}) == about


@pytest.mark.parametrize(
    "typed",
    ["doi:", "zenodo.1234", "10.5281", "10.5281/", "10.52/a", "10.5281/a b", f"https://a.org/{DOI}", "doi.org/"],
)
def test_what_is_no_doi_is_refused(typed):
    with pytest.raises(InputError, match="is not a DOI"):
        About().with_typed({"doi": typed})


def test_only_a_description_keeps_its_lines():
    typed = " One\t two\r\n\r\nthree \n"
    assert About().with_typed({"title": typed, "description": typed}) == About("One two three", "", "One two\n\nthree")


@pytest.mark.parametrize("word", WORDINGS)
def test_each_has_a_limit(word):
    longest = DOI.ljust(WORDINGS[word].limit, "é")
    assert getattr(msgspec.convert({word: longest}, About), word) == longest
    with pytest.raises(msgspec.ValidationError, match=f"and may have {len(longest):,}"):
        msgspec.convert({word: f"{longest}x"}, About)


@pytest.mark.parametrize("title", ["a\0", "a\x1b[2J", "a\nb", "a\x85b", "a\u202eb", "a\uffff", "a\udc80", " ", 7, None])
def test_a_strangers_words_are_checked_as_they_are_decoded(title):
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert({"title": title}, About)


def test_whatever_is_taken_can_be_stored_and_put_in_an_svg():
    random, taken = Random(1), 0
    characters = [*map(chr, range(0xA1)), *"\u200c\u2028\u202e\ud800\ufffe\U0001f600"]
    for _ in range(2000):
        word, text = random.choice(list(WORDINGS)), "".join(random.choices(characters, k=3))
        try:
            about = About().with_typed({word: DOI + text})
        except InputError:
            continue
        taken += 1
        assert msgspec.json.decode(msgspec.json.encode(about), type=About) == about
        assert ElementTree.fromstring(f"<text>{escape(getattr(about, word))}</text>").text == getattr(about, word)
    assert 200 < taken < 1800
