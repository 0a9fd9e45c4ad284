"""Whether a fastText model file is whole. fastText loads a cut one until memory runs out, or gives wrong answers."""

import struct
from mmap import mmap

MAGIC = (793712314).to_bytes(4, "little")

_SETTINGS_BYTES = 64
_FLOAT_BYTES = 4
_CENTROIDS = 256


def is_whole(model: bytes | mmap) -> bool:
    parts = _Parts(model)
    try:
        parts.skip_dictionary()
        (quantised,) = parts.read("?")
        parts.skip_matrix(quantised)
        (quantised_output,) = parts.read("?")
        parts.skip_matrix(quantised and quantised_output)
    except (struct.error, OverflowError):
        return False
    return parts.position <= len(model)


class _Parts:
    def __init__(self, model: bytes | mmap) -> None:
        self._model = model
        self.position = _SETTINGS_BYTES

    def read(self, layout: str) -> tuple[int, ...]:
        values = struct.unpack_from(f"<{layout}", self._model, self.position)
        self.position += struct.calcsize(f"<{layout}")
        return values

    def skip_dictionary(self) -> None:
        words, _, _, _, kept_ngrams = self.read("IIIqq")
        for _ in range(words):
            self.position = self._model.find(b"\0", self.position) + 1 or len(self._model)
            self.read("qb")
        self.position += 8 * max(kept_ngrams, 0)  # -1 if the model was not pruned

    def skip_matrix(self, quantised: int) -> None:
        if not quantised:
            rows, columns = self.read("QQ")
            self.position += rows * columns * _FLOAT_BYTES
            return
        has_norms, rows, _, codes = self.read("?QQI")
        for code_bytes in (codes, rows) if has_norms else (codes,):
            self.position += code_bytes
            dimensions, *_ = self.read("4I")
            self.position += dimensions * _CENTROIDS * _FLOAT_BYTES
