from typing import Any, ClassVar
from uuid import uuid4

from django.db import models, transaction

from ingest import storage


class FolderOwner(models.Model):
    """A row with stored files of its own, which go when it does."""

    parent_folder: ClassVar[str]

    key = models.UUIDField(default=uuid4, editable=False)

    class Meta:
        abstract = True

    def delete(self, *args: Any, **kwargs: Any) -> tuple[int, dict[str, int]]:
        deleted = super().delete(*args, **kwargs)
        transaction.on_commit(lambda: storage.remove(self.folder))
        return deleted

    @property
    def folder(self) -> str:
        return f"{self.parent_folder}/{self.key}"
