import os
import struct
from pathlib import Path
from random import Random

import fasttext

from ingest.formats.language.fasttext_format import MAGIC, is_whole


def unquantised_model():
    """One word and two labels, in two dimensions."""
    settings = struct.pack("<13id", 12, 2, 5, 5, 1, 5, 1, 3, 3, 0, 0, 0, 100, 1e-4)
    entries = [(b"haus", 0), (b"__label__de", 1), (b"__label__en", 1)]
    words = b"".join(word + b"\0" + struct.pack("<qb", 1, kind) for word, kind in entries)
    matrices = struct.pack("<?qq2f", False, 1, 2, 9, 0) + struct.pack("<?qq4f", False, 2, 2, 1, 0, 0, 1)
    return MAGIC + settings + struct.pack("<3i2q", 3, 1, 2, 3, -1) + words + matrices


def test_a_quantised_model_is_whole_until_it_is_cut():
    model = Path(os.environ["ATLAS_LANGUAGE_MODEL"]).read_bytes()
    assert is_whole(model)
    for length in [len(model) - 1, *Random(1).sample(range(len(model)), 40)]:
        assert not is_whole(model[:length]), length


def test_an_unquantised_model_is_whole_until_it_is_cut(tmp_path):
    (path := tmp_path / "model.bin").write_bytes(model := unquantised_model())
    assert fasttext.load_model(str(path)).predict("haus")[0] == ("__label__de",)
    assert is_whole(model)
    assert not any(is_whole(model[:length]) for length in range(len(model)))
