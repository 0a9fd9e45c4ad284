"""The language of a text, by fastText or CLD2."""

import re
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Any, NamedTuple

import fasttext
import pycld2

from ingest.formats.language.codes import UNKNOWN, detected_code
from ingest.formats.language.excerpts import excerpts
from ingest.formats.language.garbling import is_garbled

MIN_CONFIDENCE = 0.4
MIN_TEXT_BYTES = 30  # in UTF-8, so that dense scripts need fewer characters
_SURE = 0.7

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


_UNDETECTED = Detection(UNKNOWN, None)


class Guess(NamedTuple):
    language: str
    confidence: float  # with that of its close relatives
    is_sure: bool


class Detector(NamedTuple):
    excerpt_lengths: tuple[int, ...]
    guess: Callable[[str], Guess]

    def __call__(self, text: str) -> Detection:
        return self.judge(excerpts(text, self.excerpt_lengths))

    def judge(self, excerpts: Iterable[str]) -> Detection:
        """A longer excerpt is read only if the shorter one leaves doubt."""
        guess = Guess(UNKNOWN, 0.0, is_sure=False)
        for excerpt in excerpts:
            if is_garbled(text := " ".join(excerpt.split())):
                return _UNDETECTED
            if len(text[:MIN_TEXT_BYTES].encode()) >= MIN_TEXT_BYTES:
                guess = self.guess(text.lower())  # capitals mislead fastText
            if guess.is_sure:
                break
        return Detection(guess.language, guess.confidence) if guess.confidence >= MIN_CONFIDENCE else _UNDETECTED


def load_detector(name: str, model_path: str) -> Detector:
    if name == "fasttext":
        return Detector((512, 4096), partial(_guess_with_fasttext, fasttext.load_model(model_path)))
    return Detector((8192,), _guess_with_cld2)


def _guess_with_fasttext(model: Any, text: str) -> Guess:
    labels, probabilities = model.predict(text, k=4)
    codes = [fasttext_code(label.removeprefix("__label__")) for label in labels]
    family = next((family for family in _RELATIVES if codes[0] in family), {codes[0]})
    confidence = sum(p for code, p in zip(codes, probabilities, strict=True) if code in family)
    return Guess(codes[0], min(confidence, 1.0), is_sure=probabilities[0] >= _SURE)


@cache
def fasttext_code(label: str) -> str:
    return _FASTTEXT_LABELS.get(label) or detected_code(label)


def _guess_with_cld2(text: str) -> Guess:
    reliable, _, languages = pycld2.detect(_REFUSED_BY_CLD2.sub(" ", text), isPlainText=True)
    _, code, percent_of_text, _ = languages[0]
    return Guess(detected_code(code), percent_of_text / 100 if reliable else 0.0, is_sure=reliable)
