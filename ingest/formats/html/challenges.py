"""Pages that a guard against bots sends in place of the one that was asked for."""

import re

from ingest.formats.page import Marker

CHALLENGE = "challenge"

_LONGEST = 2**16  # characters
_TITLE = re.compile(
    r"<title>\s*(?:just a moment|one moment, please|attention required! \| cloudflare|checking your browser"
    r"|pardon our interruption|client challenge|human verification|robot challenge screen|ddos-guard"
    r"|making sure you.{1,6}re not a bot|vercel security checkpoint|access to this page has been denied)[\s.…!]*<",
    re.IGNORECASE,
)
# From the challenges of Cloudflare, Sucuri and AWS, and then of SiteGround and Imperva.
_IN_CODE = ("_cf_chl_opt", "sucuri_cloudproxy_js", "window.gokuProps")
_IN_ADDRESS = ("/.well-known/sgcaptcha/", "/_Incapsula_Resource?CWUDNSAI=")


def challenge_markers(html: str, code: str, *, has_links: bool) -> list[Marker]:
    """`code` is that of its inline scripts. A page about challenges may quote an address, but has links."""
    is_challenge = len(html) < _LONGEST and (
        _TITLE.match(html, max(0, html.find("<title>")))
        or any(telltale in code for telltale in _IN_CODE)
        or (not has_links and any(telltale in html for telltale in _IN_ADDRESS))
    )
    return [Marker(CHALLENGE, "")] if is_challenge else []
