"""Who will see what an ingestion reads, as the form says it before anything starts."""

from enum import StrEnum

from ingest.models import Dataset


class Standing(StrEnum):
    NEW = "new"
    PRIVATE = "private"
    PUBLIC = "public"

    @classmethod
    def of(cls, dataset: Dataset | None) -> "Standing":
        return cls.NEW if dataset is None else cls.PUBLIC if dataset.public else cls.PRIVATE


def describe_audience(name: str, standing: Standing, publishing: bool) -> str:
    if standing == Standing.PUBLIC:
        return f"This adds to {name}, which is public. Everyone will see what is added."
    if standing == Standing.PRIVATE and publishing:
        return (
            f"This adds to {name}, which is private, and makes all of it public, with those of its earlier versions "
            "that hold nothing else."
        )
    if standing == Standing.PRIVATE:
        return f"This adds to {name}, which stays private: only staff will see it."
    return f"This makes a new dataset, which {'everyone' if publishing else 'only staff'} will see."
