"""retire.js's two files in small, with made-up advisories."""

import json

import pytest

from ingest.imports.advisories import HOSTS_FILE, VERSIONS_FILE, import_advisories
from ingest.models import AdvisoryList
from ingest.sources.source import Source
from tests.support.in_process import write_files

_LINKS = ["javascript:alert(1)", "https://example.org/post", "https://example.org/CVE-1"]
_FLAW = {"severity": "medium", "cwe": ["CWE-79"], "identifiers": {"summary": "XSS", "CVE": ["CVE-1"]}, "info": _LINKS}
_VERSIONS = {
    "retire-example": {"vulnerabilities": [_FLAW | {"below": "9", "identifiers": {"CVE": ["CVE-XXXX"]}}]},
    "jquery": {
        "npmname": "jquery",
        "vulnerabilities": [
            _FLAW | {"below": "3.5.0"},
            _FLAW | {"atOrAbove": "1.12.3", "below": "3.0.0-beta1", "identifiers": {"githubID": "GHSA-2"}},
            _FLAW | {"below": "3.999.999", "cwe": ["CWE-1104"], "identifiers": {"retid": "73"}},
        ],
    },
}
_PATTERNS = [r"^https://polyfill\.io/", r"^https://[a-z0-9\-]+\.polyfill\.io/", "^https://bootcdn.net/"]
_HOSTS = {
    "polyfill.io": [
        {"summary": "Sold", "severity": "high", "extractors": _PATTERNS, "info": ["https://example.org/sold"]}
    ]
}

FILES = {VERSIONS_FILE: json.dumps(_VERSIONS).encode(), HOSTS_FILE: json.dumps(_HOSTS).encode()}


def import_small_advisories(folder):
    write_files(folder, FILES)
    import_advisories(Source.named(str(folder)), patience=1)


@pytest.fixture
def own_advisories():
    """Every later build would use what a test has imported."""
    yield
    AdvisoryList.objects.all().delete()
