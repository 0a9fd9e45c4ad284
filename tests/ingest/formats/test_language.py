import codecs

import pytest

from ingest.formats.archives.records import read_records
from ingest.formats.hosts.urls import site_of_url
from ingest.formats.html.parsing import parse_page
from ingest.formats.language.codes import detected_code, standard_code
from ingest.formats.language.detectors import fasttext_code
from ingest.formats.readers.responses import read_capture
from tests.support.archives import URL, read_page, response
from tests.support.random_crawls import TEXTS

JAPANESE = "子どもたちは川沿いを歩きながら、港に入ってくる船を眺めていました。今日はとても良い天気です。"
CHINESE = "孩子们沿着河边散步，看着船只慢慢驶进港口。今天的天气非常好，我们都很高兴。"
KOREAN = "아이들은 강을 따라 걸으면서 항구로 들어오는 배들을 바라보았습니다. 오늘은 날씨가 아주 좋습니다."
# With the Arabic yeh, as Windows-1256 has no Persian one.
PERSIAN = "بچه ها در کنار رودخانه راه مي رفتند و به قايق هايي که وارد بندر مي شدند نگاه مي کردند. هوا خيلي خوب است."
ENCODED = [
    ("ru", TEXTS["ru"], "windows-1251"),
    ("ru", TEXTS["ru"], "koi8-r"),
    ("ru", TEXTS["ru"], "utf-8"),
    ("ja", JAPANESE, "shift_jis"),
    ("ja", JAPANESE, "euc-jp"),
    ("ja", JAPANESE, "utf-8"),
    ("zh", CHINESE, "gbk"),
    ("ko", KOREAN, "euc-kr"),
    ("fa", PERSIAN, "windows-1256"),
    ("fa", PERSIAN, "utf-8"),
]

both_detectors = pytest.mark.parametrize("detector", ["fasttext", "cld2"])


@both_detectors
@pytest.mark.parametrize("declared", ["header", "meta", "nowhere"])
@pytest.mark.parametrize(("language", "text", "charset"), ENCODED)
def test_a_page_gets_its_language_in_its_usual_encodings(language, text, charset, declared, detector):
    meta = f'<meta charset="{charset}">' if declared == "meta" else ""
    headers = {"Content-Type": f"text/html; charset={charset}"} if declared == "header" else {}
    assert read_page(f"{meta}<p>{text}</p>".encode(charset), detector, headers=headers).language == language


@both_detectors
@pytest.mark.parametrize(("mark", "codec"), [(codecs.BOM_UTF8, "utf-8"), (codecs.BOM_UTF16_LE, "utf-16-le")])
@pytest.mark.parametrize(("language", "text"), [("ru", TEXTS["ru"]), ("ja", JAPANESE), ("zh", CHINESE), ("ko", KOREAN)])
def test_a_byte_order_mark_outranks_the_header(language, text, mark, codec, detector):
    headers = {"Content-Type": "text/html; charset=iso-8859-1"}
    assert read_page(mark + f"<p>{text}</p>".encode(codec), detector, headers=headers).language == language


def test_windows_1251_is_not_garbled():
    data = response(bytes.fromhex("CFF0E8E2E5F2"), headers={"Content-Type": "text/html; charset=windows-1251"})
    (record,) = read_records([data])
    assert read_capture(record)[1] == "Привет"


def test_the_detector_sees_only_visible_text():
    html = "<style>p {color: red}</style><p>Guten Tag</p><script>var hello</script><template>hi</template><!-- hey -->"
    assert parse_page(URL, site_of_url(URL), html)[1] == "Guten Tag"


@both_detectors
def test_the_text_outranks_the_lang_attribute(detector):
    assert read_page(f'<html lang="en"><p>{TEXTS["de"]}</p>', detector).language == "de"


@both_detectors
def test_capitals_are_not_taken_for_chinese(detector):
    assert read_page("<p>MY FRIEND IS A BIRD</p>", detector).language in ("en", "und")
    assert read_page(f"<p>{TEXTS['en'].upper()}</p>", detector).language == "en"


@both_detectors
def test_control_characters_do_not_cost_a_page_its_language(detector):
    assert (
        read_page(f"<p>{TEXTS['fr']} \x01\x7f\x85\ufdd0\uffff &#xD800; \n {TEXTS['fr']}</p>", detector).language == "fr"
    )


@both_detectors
@pytest.mark.parametrize("body", ["", "<p>Hallo</p>", "<frameset></frameset>"])
def test_too_little_text_is_unknown(body, detector):
    assert read_page(body, detector).language == "und"


def test_fasttexts_als_is_swiss_german():
    assert fasttext_code("als") == "gsw"


@pytest.mark.parametrize(
    ("label", "code"),
    [
        ("iw", "he"),
        ("jw", "jv"),
        ("zh-Hant", "zh"),
        ("fra", "fr"),
        ("tgl", "tl"),
        ("ceb", "ceb"),
        ("un", "und"),
        ("xx-Runr", "und"),
    ],
)
def test_detectors_labels_become_standard_codes(label, code):
    assert detected_code(label) == code


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("zh-cn", "zh-CN"),
        ("ZH_tw", "zh-TW"),
        ("tl", "tl"),
        (" DE ", "de"),
        ("no", "no"),
        ("German", None),
        ("zz", None),
        ("", None),
        ("de-", None),
    ],
)
def test_imported_codes_keep_their_region(text, code):
    assert standard_code(text) == code


PERSIAN = "کودکان در کنار رودخانه قدم می‌زدند و قایق‌هایی را که وارد بندر می‌شدند تماشا می‌کردند."
VIETNAMESE = "Những đứa trẻ đi dọc theo bờ sông và ngắm những chiếc thuyền đang tiến vào bến cảng."


@both_detectors
@pytest.mark.parametrize(
    ("text", "written", "declared"),
    [
        (PERSIAN, "utf-8", "iso-8859-1"),
        (PERSIAN, "utf-8", "windows-1256"),
        (VIETNAMESE, "utf-8", "iso-8859-1"),
        (JAPANESE, "utf-8", "shift_jis"),
        (JAPANESE, "shift_jis", "utf-8"),
        (TEXTS["ru"], "utf-8", "windows-1251"),
        (TEXTS["ru"], "cp1251", "iso-8859-1"),
        (PERSIAN.encode().decode("latin-1"), "utf-8", "utf-8"),
    ],
)
def test_garbled_text_has_no_language(text, written, declared, detector):
    body = f'<p>{text * 3}</p><a href="//b.com">'.encode(written)
    page = read_page(body, detector, headers={"Content-Type": f"text/html; charset={declared}"})
    assert (page.language, len(page.links)) == ("und", 1)


@both_detectors
def test_a_few_garbled_letters_and_many_accents_leave_a_page_its_language(detector):
    latin_1 = {"Content-Type": "text/html; charset=iso-8859-1"}
    assert read_page(f"<p>{TEXTS['de']} Schöne Grüße!", detector, headers=latin_1).language == "de"
    icelandic = "Þú þarft að fara út í búð áður en það verður of seint, því að búðin lokar á þriðjudögum."
    assert read_page(f"<p>{icelandic}".encode("latin-1"), detector, headers=latin_1).language == "is"
