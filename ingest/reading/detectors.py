"""The language of a text, by fastText or CLD2."""

import re
from collections.abc import Callable
from typing import NamedTuple

import fasttext
import pycld2

from ingest.reading.language_codes import UNKNOWN, detected_code

MIN_TEXT_BYTES = 30  # in UTF-8, so that dense scripts need fewer characters
MIN_CONFIDENCE = 0.4

_SHORT_SAMPLE = 512
_LONG_SAMPLE = 4096
_SURE = 0.8
_WINDOWS = 4

# Labels that are Wikipedia's names, which mean something else or nothing in BCP 47.
_FASTTEXT_LABELS = {"als": "gsw", "eml": "egl"}

# Close relatives split fastText's probability between them, so they vouch for each other.
_RELATIVES = [
    {"bs", "hr", "sh", "sr", "sl"},
    {"da", "nn", "no"},
    {"id", "ms"},
    {"cs", "sk"},
    {"wuu", "yue", "zh"},
]

# CLD2 raises on control characters and on Unicode's noncharacters.
_NONCHARACTERS = "".join(chr(plane + last) for plane in range(0, 0x110000, 0x10000) for last in (0xFFFE, 0xFFFF))
_REFUSED_BY_CLD2 = re.compile(f"[\x00-\x1f\x7f-\x9f\ufdd0-\ufdef{_NONCHARACTERS}]")


class Detection(NamedTuple):
    language: str
    confidence: float | None


Detector = Callable[[str], Detection]
_UNDETECTED = Detection(UNKNOWN, None)


def load_detector(name: str, model_path: str) -> Detector:
    guess = _FastText(model_path) if name == "fasttext" else _guess_with_cld2

    def detect(visible_text: str) -> Detection:
        text = " ".join(visible_text.split())
        if len(text[:MIN_TEXT_BYTES].encode()) < MIN_TEXT_BYTES:
            return _UNDETECTED
        language, confidence = guess(text)
        return Detection(language, confidence) if confidence >= MIN_CONFIDENCE else _UNDETECTED

    return detect


def _sample(text: str, length: int) -> str:
    """Windows spread over the text, since its two ends are mostly menus. Capitals mislead fastText."""
    if len(text) > length:
        width = length // _WINDOWS
        stride = len(text) // _WINDOWS
        starts = (window * stride + (stride - width) // 2 for window in range(_WINDOWS))
        text = " ".join(text[start : start + width] for start in starts)
    return text.lower()


class _FastText:
    def __init__(self, model_path: str) -> None:
        self._model = fasttext.load_model(model_path)

    def __call__(self, text: str) -> tuple[str, float]:
        language, confidence = self._predict(_sample(text, _SHORT_SAMPLE))
        if confidence < _SURE and len(text) > _SHORT_SAMPLE:
            return self._predict(_sample(text, _LONG_SAMPLE))
        return language, confidence

    def _predict(self, text: str) -> tuple[str, float]:
        labels, probabilities = self._model.predict(text, k=4)
        names = (label.removeprefix("__label__") for label in labels)
        codes = [fasttext_code(name) for name in names]
        family = next((family for family in _RELATIVES if codes[0] in family), {codes[0]})
        confidence = sum(p for code, p in zip(codes, probabilities, strict=True) if code in family)
        return codes[0], min(confidence, 1.0)


def fasttext_code(label: str) -> str:
    return _FASTTEXT_LABELS.get(label) or detected_code(label)


def _guess_with_cld2(text: str) -> tuple[str, float]:
    sample = _REFUSED_BY_CLD2.sub(" ", _sample(text, 2 * _LONG_SAMPLE))
    reliable, _, languages = pycld2.detect(sample, isPlainText=True)
    _, code, percent_of_text, _ = languages[0]
    return detected_code(code), percent_of_text / 100 if reliable else 0.0
