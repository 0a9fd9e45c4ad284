from tests.support.archives import response
from tests.support.in_process import write_files


def test_publishing_withholds_what_it_replaces_and_a_withdrawn_version_is_gone(atlas, tmp_path):
    (file,) = write_files(tmp_path / "files", {"a.warc": response("<p>", "https://hush.org/")})
    atlas.add_workers()
    atlas.ok("ingest", "mine", file)
    file.write_bytes(response("<p>", "https://scrubbed.org/"))
    assert b"version 2" in atlas.ok("ingest", "mine", file, "--public")
    assert atlas.sql("SELECT number FROM studies_build WHERE NOT withheld") == [(2,)]
    refusal = atlas.run("ingest", "mine", file)
    assert (refusal.returncode, b"add --public" in refusal.stderr) == (1, True)

    assert atlas.ok("withdraw", "mine", "1") == b"Withdrew version 1 of mine.\n"
    assert atlas.run("export", "mine", "pages", "v=1").stderr == b"Version 1 of mine was withdrawn.\n"
    assert len(list(atlas.home.glob("store/datasets/*/builds/*"))) == 1
