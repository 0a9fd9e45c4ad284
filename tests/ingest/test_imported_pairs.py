import random

import pytest

from ingest.errors import InputError
from ingest.kinds.pairs.counts import MAX_FILE_BYTES, parse_pairs
from ingest.models import Dataset
from ingest.sources.source import Source
from tests.support.in_process import build_of, import_pairs, keyed, work_on, write_files

COUNTS = {("de", "en"): 12345, ("zh-CN", "zh-TW"): 7, ("tl", "no"): 1000}
SAVED_FORMS = {
    "tabs": "de\ten\t12345\nzh-cn\tzh-tw\t7\ntl\tno\t1000\n",
    "a header": "source,target,count\r\nde,en,12345\r\nzh-CN,zh-TW,7\r\ntl,no,1000",
    "an unknown header": "Von;Nach;Anzahl\nde;en;12.345\nzh_CN;zh_TW;7\ntl;no;1.000\n",
    "a header of codes": "src,to,n\nde,en,12345\nzh-cn,zh-tw,7\ntl,no,1000\n",
    "quotes and groups": '"DE","EN","12,345"\n"ZH-CN","ZH-TW","7"\n"TL","NO","1,000"\n',
    "a title and gaps": "A, B;;\n;;\nSource;Target;Pairs\n\n de ; en ; 12 345 \n;;\nzh-cn;zh-tw;7,0\ntl;no;1000;\n\n",
    "a title alone": "Language links\nde,en,12345.0\nzh-cn,zh-tw,7\ntl,no,1000\n",
    "exponents": "de,en,1.2345E+04\nzh-cn,zh-tw,7e0\ntl,no,1.000E+03\n",
    "other order": "note,Count,Target language,Source language\nx,12345,en,de\n,7,zh-tw,zh-cn\n,1000,no,tl\n",
    "a margin": ",de,en,12345\r,zh-cn,zh-tw,7\r,tl,no,1000\r",
    "empty columns": "de,,en,,12345\nzh-cn,,zh-tw,,7\ntl,,no,,1000\n",
    "an empty column under an unknown header": "Von;;Nach;Anzahl\nde;;en;12345\nzh-cn;;zh-tw;7\ntl;;no;1000\n",
    "a header as a comment": "#target,source,count\nen,de,12345\n# a remark\nzh-tw,zh-cn,7\nno,tl,1000\n",
    "a header in a comment": "# from a to b\n# Columns: to, from, n\nen\tde\t12345\nzh-tw\tzh-cn\t7\nno\ttl\t1000\n",
    "a header and an arrow": "# to <- from, count\nen,de,12345\nzh-tw,zh-cn,7\nno,tl,1000\n",
    "a spaced header and a note": "# target source n note\nen de 12345 x\nzh-tw zh-cn 7\nno tl 1000\n",
    "a remark with headings in it": "# links from 2012\nde,en,12345\nzh-cn,zh-tw,7\ntl,no,1000\n",
    "a comment and a header": "# source target count\ntarget,source,n\nen,de,12345\nzh-tw,zh-cn,7\nno,tl,1000\n",
    "a column headed #": "#,target,source,count\n1,en,de,12345\n2,zh-tw,zh-cn,7\n3,no,tl,1000\n",
    "write.csv": '"","V1","V2","V3"\n"1","de","en",12345\n"2","zh-cn","zh-tw",7\n"3","tl","no",1000\n',
    "write.table": '"to" "from" "n"\n"1" "en" "de" 12345\n"2" "zh-tw" "zh-cn" 7\n"5" "no" "tl" 1000\n',
    "pandas": ",source,target,count\n0,de,en,12345.0\n1,zh-cn,zh-tw,7.0\n2,tl,no,1000.0\n3,de,fr,\n",
    "pandas without names": ",0,1,2\n0,de,en,12345\n1,zh-cn,zh-tw,7\n2,tl,no,1000\n",
    "an index and no header": "0,de,en,12345\n1,zh-cn,zh-tw,7\n2,tl,no,1000\n",
    "a separator hint": "sep=;\nde;en;12345\nzh-cn;zh-tw;7\ntl;no;1000\n",
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", SAVED_FORMS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(form, encoding):
    assert parse_pairs("f.csv", SAVED_FORMS[form].encode(encoding)) == COUNTS


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("de,en,1\n\nde,fr,many\n", "line 3: the count 'many'"),
        ("de,en,many\nde,fr,1\n", "line 1: the count 'many'"),
        ("de,en\nde,fr,1\n", "line 1: expected source, target, pairs"),
        ("German,English,5\nde,fr,1\n", "line 1: 'German' is not a language code"),
        ("de,en,1\nde,fr,-1\n", "line 2: the count '-1'"),
        ("de,en,1\nde,fr,1.5\n", "line 2: the count '1.5'"),
        ("de,en,1\nde,fr,1.8E+05\n", "line 2: .* may have been rounded"),
        ("de;en;1\nde,fr,2\nde,nl,3\n", "line 1: expected"),
        ("de,en,1\nde,fr,1,234\n", "line 2: expected"),
        ("de,en,1\nDE,en,2\n", "line 2: de to en is already on line 1"),
        ("de;en;12.000\nde;fr;3.000\n", "line 1: '12.000' could be thousands or decimals"),
        ("de,en,99999999999999999\n", "over the limit"),
        ("target,origin,total\nde,en,1\n", "line 1: the columns are not clear"),
        ("#target,origin,total\nde,en,1\n", "line 1: the columns are not clear"),
        ("# target source weight\nde\ten\t1\n", "line 1: the columns are not clear"),
        ("#target source value\nde en 1\n", "line 1: the columns are not clear"),
        ("#target,source\nde,en,1\n", "line 1: the columns are not clear"),
        ("target,source\nde,en,1\n", "line 1: the columns are not clear"),
        ("de,en,1\n#target,source,count\nde,fr,2\n", "line 2: 'target' is not a language code"),
        ("de;en;1\nde,fr,2;;\n", "line 2: 'de,fr,2' is not a language code"),
        ("de,en,1\n#REF!,fr,2\n", "line 2: '#REF!' is not a language code"),
        ("NA,en,1\n", "Every row of f.csv has a missing value"),
        ("source,count\nde,1\n", "under a header that names each"),
        ("source,target,count\n", "has no rows"),
        ("", "has no rows"),
        ("PK\x03\x04\0\0", "not a text table"),
    ],
)
def test_a_bad_row_is_reported_with_its_line(text, problem):
    with pytest.raises(InputError, match=problem):
        parse_pairs("f.csv", text.encode())


@pytest.mark.parametrize(
    "mark", ["NA", "N/A", "nan", "NaN", "<NA>", "NULL", "None", "#N/A", "-", "", "NA_NA", "NaT", "nil", "NUL", "unk"]
)
def test_a_missing_value_is_no_language_and_its_row_is_reported(mark):
    notes = []
    text = f"{mark},fr,3\nde,{mark},4\nde,fr,{mark}\nna,zh-nan,5\nnil-ID,en,6\n"
    assert parse_pairs("f.csv", text.encode(), notes.append) == {("na", "nan"): 5, ("nil-ID", "en"): 6}
    assert notes[0].startswith(f"f.csv: passed over 3 rows with a missing value ({mark or 'an empty cell'}).")
    assert ("Nauruan is written na" in notes[0], "zh-nan" in notes[0]) == (mark == "NA", mark.lower() == "nan")


@pytest.mark.parametrize("seed", range(40))
def test_any_layout_with_a_header_gives_the_same_pairs(seed):
    draw = random.Random(seed)
    table = [["source", "target", "count"], *([*pair, str(count)] for pair, count in COUNTS.items()), ["NA", "de", "1"]]
    columns = [*zip(*table, strict=True), *[[""] * len(table)] * draw.randrange(3)]
    draw.shuffle(columns)
    if draw.random() < 0.5:
        columns.insert(0, ["", *map(str, range(len(table) - 1))])
    text = "\n".join(map(draw.choice(",;\t").join, zip(*columns, strict=True)))
    assert parse_pairs("f.csv", (draw.choice(["", "#", "# ", "A title\n"]) + text).encode()) == COUNTS


def test_only_other_counts_make_a_new_version(name, tmp_path):
    for data, version in ((b"de,en,3\nde,fr,1\n", 1), (b"de;fr;1\nde;en;3\n", 1), (b"de,en,4\n", 2)):
        (file,) = write_files(tmp_path, {"pairs.csv": data})
        assert build_of(work_on(import_pairs(name, Source(str(file)), public=False, patience=1))).version == version


def test_a_bad_file_leaves_everything_as_it_was(name, tmp_path):
    good, bad = (Source(str(f)) for f in write_files(tmp_path, {"good": b"de,en,3\n", "bad": b"de,en,9\nde,fr,x\n"}))
    with pytest.raises(InputError):
        import_pairs(name, bad, public=False, patience=1)
    assert not Dataset.objects.filter(name=name).exists()
    dataset = import_pairs(name, good, public=False, patience=1)
    with pytest.raises(InputError):
        import_pairs(name, bad, public=False, patience=1)
    assert keyed(work_on(dataset), "language-pairs", "source target", "pairs") == {("de", "en"): 3}


def test_a_file_past_the_limit_is_refused(name, tmp_path):
    (file,) = write_files(tmp_path, {"big.csv": bytes(MAX_FILE_BYTES + 1)})
    with pytest.raises(InputError, match="over the limit of 10 MiB"):
        import_pairs(name, Source(str(file)), public=False, patience=1)
