"""A page that is served as XHTML, written so that an HTML parser finds what a browser's XML parser would.

An XML parser would refuse every page that the crawler cut short.
"""

import re
from html import escape

XHTML_TYPE = "application/xhtml+xml"

# In HTML, a slash does not close these, and they would swallow the rest of the page.
_SWALLOWING = "script|style|title|textarea|iframe|noscript|noembed|noframes|xmp|template|select"
_XML_ONLY = re.compile(
    rf"""<!\[CDATA\[(?P<text>.*?)(?:]]>|\Z)|(?P<tag><(?P<name>{_SWALLOWING})(?:\s(?:[^<>"'/]|"[^"]*+"|'[^']*+')*+)?)/>""",
    re.DOTALL,
)


def as_html(xhtml: str) -> str:
    return _XML_ONLY.sub(_in_html, xhtml)


def _in_html(found: re.Match[str]) -> str:
    return f"{found['tag']}></{found['name']}>" if found["tag"] else escape(found["text"], quote=False)
