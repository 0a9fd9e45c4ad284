"""Which languages are related, so that a matrix can put them side by side."""

from collections import Counter
from collections.abc import Sequence

OTHERS = "Others"

# Indo-European is given by its branches. Within each, close relatives and neighbours stand together.
_MEMBERS = {
    "Germanic": "en sco fy af nl li nds lb de gsw bar yi da no nb nn sv fo is",
    "Romance": "fr wa oc ca an es ast gl pt it co sc scn nap lmo vec rm ro la",
    "Slavic": "ru be uk pl hsb dsb cs sk sl hr bs sh sr mk bg",
    "Baltic": "lt lv",
    "Celtic": "cy br kw ga gd gv",
    "Iranian": "fa tg ps ku ckb os",
    "Indo-Aryan": "hi ur pa pnb sd ks gu mr ne bh mai bn as or si dv sa",
    "Dravidian": "ta ml kn te",
    "Uralic": "fi et se hu",
    "Turkic": "tr az tk uz ug kk ky tt ba cv sah",
    "Semitic": "ar arz mt he syr am ti",
    "Cushitic": "so om aa",
    "Sino-Tibetan": "zh yue wuu bo dz my",
    "Tai": "th lo za",
    "Austroasiatic": "vi km kha",
    "Austronesian": "id ms min jv su tl ceb war ilo mg fj to sm mi haw",
    "Niger-Congo": "sw rw rn lg ln ny sn zu xh ss nr st nso tn ts ve yo ig ak wo",
}
_PLACES = {code: (family, place) for family, members in _MEMBERS.items() for place, code in enumerate(members.split())}


def by_family(codes: Sequence[str]) -> dict[str, list[str]]:
    """A family comes as early as its first code does. Those with no relative among them come last."""
    places = {code: _PLACES.get(code.partition("-")[0], (OTHERS, 0)) for code in codes}
    sizes = Counter(family for family, _ in places.values())
    families = {
        family: sorted((code for code in codes if places[code][0] == family), key=places.__getitem__)
        for family, size in sizes.items()
        if size > 1 and family != OTHERS
    }
    others = [code for code in codes if places[code][0] not in families]
    return families | ({OTHERS: others} if others else {})
