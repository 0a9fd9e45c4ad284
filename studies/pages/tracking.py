"""The parameters that mail programs, advertisers and social networks add to a link."""

_PREFIXES = ("utm_", "mtm_", "pk_", "hsa_", "_hs", "__hs", "gad_", "vero_", "oly_")
_NAMES = {
    "_ga", "_gl", "dclid", "fbclid", "gbraid", "gclid", "gclsrc", "igsh", "igshid", "li_fat_id", "mc_cid", "mc_eid",
    "mkt_tok", "msclkid", "ref_src", "ref_url", "srsltid", "ttclid", "twclid", "wbraid", "yclid",
}  # fmt: skip


def is_tracking(name: str) -> bool:
    return name.lower() in _NAMES or name.lower().startswith(_PREFIXES)
