"""A stored d3graph page as it is shown: in today's colours and theme, with arrows, whichever version stored it."""

from pathlib import Path

from studies.graph.networks.colouring import Colouring
from studies.graph.networks.d3graph_page import script_data

_STYLE, _SCRIPT = (Path(__file__).with_suffix(suffix).read_text(encoding="utf-8") for suffix in (".css", ".js"))


def framed(stored_page: bytes, colouring: Colouring) -> bytes:
    sites = colouring.coloured_sites()
    colours = script_data({site["site"]: site["colour"] for site in sites})
    leaders = script_data([site["site"] for site in sites if site["leads"]])
    script = f"{{ const colours = {colours};\nconst leaders = {leaders};\n{_SCRIPT} }}"
    return stored_page + f"<style>{_STYLE}</style><script>{script}</script>".encode()
