"""A linear model of a page's type. Its weights are whole numbers, so that every machine finds the same sums."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from ingest.formats.type_names import BY_MODEL
from studies.site_types.features import features_of

OTHER = "other"  # a page of none of the types, which is `und` however sure the model is
CLASSES = (*BY_MODEL, OTHER)


@dataclass(frozen=True)
class Model:
    weights: dict[str, list[int]]  # by `kind:value`, one for each of the classes
    margins: dict[str, int]  # how far a type's score must lead all others; a type with none is never given
    foreign_margins: dict[str, int]  # the same, on a page that is not known to be in English

    @classmethod
    def read(cls, text: str) -> Self:
        stored = json.loads(text)
        return cls(stored["weights"], stored["margins"], stored["foreign_margins"])

    def types_of(self, pages: pa.RecordBatch) -> pa.Array:
        """Null where it is not sure."""
        types, leads = pa.nulls(len(pages), pa.string()), self.leads(pages)
        is_english = pc.equal(pages["language"], "en")
        for name, margin in self.margins.items():
            is_sure = pc.greater_equal(leads[name], pc.if_else(is_english, margin, self.foreign_margins[name]))
            types = pc.if_else(is_sure, name, types)
        return types

    def leads(self, pages: pa.RecordBatch) -> dict[str, pa.Array]:
        """For each type, its score on each page less the best of the other classes'."""
        scores = self._scores(pages)
        return {
            name: pc.subtract(scores[name], pc.max_element_wise(*(scores[one] for one in CLASSES if one != name)))
            for name in BY_MODEL
        }

    def _scores(self, pages: pa.RecordBatch) -> dict[str, pa.Array]:
        features, parts = features_of(pages), []
        for kind, (known, weights) in self._by_kind.items():
            rows, values = features[kind]
            found = pa.table({"row": rows, "feature": pc.index_in(values, known)}).drop_null()
            found = found.group_by(["row", "feature"], use_threads=False).aggregate([])
            parts.append(weights.take(found["feature"]).append_column("row", found["row"]))
        sums = pa.concat_tables(parts).group_by("row", use_threads=False).aggregate([(one, "sum") for one in CLASSES])
        in_order = sums.take(pc.index_in(pa.arange(0, len(pages)), sums["row"].combine_chunks()))
        return {name: in_order[f"{name}_sum"].combine_chunks().fill_null(0) for name in CLASSES}

    @cached_property
    def _by_kind(self) -> dict[str, tuple[pa.Array, pa.Table]]:
        """The values that have weights, and those weights with a column for each class."""
        kinds: dict[str, dict[str, list[int]]] = {}
        for feature, weights in self.weights.items():
            kind, _, value = feature.partition(":")
            kinds.setdefault(kind, {})[value] = weights
        return {
            kind: (pa.array(list(values)), pa.table([*map(list, zip(*values.values(), strict=True))], names=CLASSES))
            for kind, values in kinds.items()
        }
