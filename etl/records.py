"""What is stored about an import beside its rows. A field that format 1 lacks has a default."""

import hashlib
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from pydantic import BaseModel

from workspace.home import FORMAT_VERSION


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Reading(BaseModel):
    """How a file is read. As a request, what is empty is still to be worked out."""

    dataset: str | None = None
    mapping: dict[str, list[str]] = {}
    constants: dict[str, str] = {}
    sheet: str | None = None
    encoding: str | None = None
    date_order: str | None = None
    decimal: str | None = None


class Seal(BaseModel):
    """A stored file as it was written."""

    size: int
    saved_ns: int
    sha256: str

    @classmethod
    def of(cls, path: Path) -> "Seal":
        status = path.stat()
        return cls(size=status.st_size, saved_ns=status.st_mtime_ns, sha256=digest(path))

    def fits(self, path: Path) -> bool:
        """Only a file that has been written to or copied since is read again."""
        status = path.stat()
        is_untouched = (status.st_size, status.st_mtime_ns) == (self.size, self.saved_ns)
        return is_untouched or digest(path) == self.sha256


class Import(BaseModel):
    version: int = FORMAT_VERSION
    import_id: int
    dataset: str
    file: str
    sha256: str
    header: list[str]
    reading: Reading
    source_system: str
    # The fields stored for each dataset. A file of orders with their lines fills two.
    tables: dict[str, list[str]]
    rows: int
    skipped_rows: int
    added_at: datetime
    added_by: str
    seals: dict[str, Seal] = {}

    def added_in(self, zone: str) -> datetime:
        return self.added_at.astimezone(ZoneInfo(zone)).replace(tzinfo=None, microsecond=0)
