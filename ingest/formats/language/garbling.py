"""Text that was decoded with the wrong charset. It has no language, though a detector would find one."""

import re

_MOST_GARBLED = 0.2  # of the characters; with fewer, the rest of the text still shows its language
_LOST = "\ufffd"
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
# Other scripts come out of Windows-1252 as runs of its upper half. Its own languages seldom have two in a row.
_UPPER_HALF = bytes(range(0x80, 0x100)).decode("cp1252", "ignore") + "\x80-\x9f"
_GARBLED = re.compile(f"[{_UPPER_HALF}{_LOST}](?:(?<={_LOST})|[{_UPPER_HALF}]++)")  # one set to start is quicker


def without_misread(text: str, body: bytes, encoding: str) -> str:
    """Bytes that are valid UTF-8 are so by design. If they were read as anything else, only their ASCII is right."""
    if encoding.startswith("utf") or body.isascii():
        return text
    as_utf_8 = body.decode(errors="replace")
    lost, found = as_utf_8.count(_LOST), len(_NOT_ASCII.findall(as_utf_8))
    return _NOT_ASCII.sub(_LOST, text) if lost * 20 < found else text  # a cut or a pasted line may be invalid


def is_garbled(text: str) -> bool:
    return not text.isascii() and sum(map(len, _GARBLED.findall(text))) > _MOST_GARBLED * len(text)
