"""The only fonts that Chromium and vl-convert see in tests, so that text takes the same room on every machine."""

from importlib.util import find_spec
from pathlib import Path
from xml.sax.saxutils import escape

_FOLDER = Path(find_spec("matplotlib").origin).parent / "mpl-data" / "fonts" / "ttf"
# DejaVu is wider than most fonts, so what fits in it fits in a reader's.
_GENERIC = {"system-ui": "DejaVu Sans", "sans-serif": "DejaVu Sans", "sans": "DejaVu Sans", "serif": "DejaVu Serif"}


def write_font_configuration(folder):
    aliases = "".join(
        f"<alias><family>{generic}</family><prefer><family>{family}</family></prefer></alias>"
        for generic, family in (_GENERIC | {"monospace": "DejaVu Sans Mono"}).items()
    )
    hinting = '<match target="pattern"><edit name="hintstyle"><const>hintslight</const></edit></match>'
    places = f"<dir>{escape(str(_FOLDER))}</dir><cachedir>{escape(str(folder / 'font-cache'))}</cachedir>"
    (file := folder / "fonts.conf").write_text(f"<fontconfig>{places}{aliases}{hinting}</fontconfig>", encoding="utf-8")
    return file
