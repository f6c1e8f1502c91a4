"""The import log, from which everything but settings and accounts can be rebuilt.

An import is a numbered folder with a record and Parquet files. It appears by one rename and never
changes. Removal deletes its rows and keeps the record, so that its number is not used again, its
mapping is remembered and the inbox does not take the same file again.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ValidationError

from workspace import durable
from workspace.errors import Refused
from workspace.home import FORMAT_VERSION, Home

RECORD, REMOVED, SKIPPED = "record.json", "removed", "skipped"


class Reading(BaseModel):
    """How a file is read. As a request, what is empty is still to be worked out."""

    dataset: str | None = None
    mapping: dict[str, list[str]] = {}
    constants: dict[str, str] = {}
    sheet: str | None = None
    encoding: str | None = None
    date_order: str | None = None
    decimal: str | None = None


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

    def added_in(self, zone: str) -> datetime:
        return self.added_at.astimezone(ZoneInfo(zone)).replace(tzinfo=None, microsecond=0)


@dataclass(frozen=True)
class Log:
    home: Home
    folder: Path

    @classmethod
    def own(cls, home: Home) -> "Log":
        return cls(home, home.folder("imports"))

    @classmethod
    def sample(cls, home: Home) -> "Log":
        return cls(home, home.root / "sample")

    @classmethod
    def shown(cls, home: Home) -> "Log":
        """The sample shows only while the user has imported nothing."""
        own, sample = cls.own(home), cls.sample(home)
        return sample if not own.imports() and sample.imports() else own

    def history(self) -> list[Import]:
        """Every import there has been, oldest first, removed ones too."""
        records = []
        for path in self.folder.glob(f"[0-9]*/{RECORD}"):
            try:
                records.append(Import.model_validate_json(path.read_bytes()))
            except ValidationError as error:
                raise Refused(f"{path} is damaged. Restore it from a backup.") from error
        return sorted(records, key=lambda record: record.import_id)

    def imports(self) -> list[Import]:
        return [
            record
            for record in self.history()
            if not (self._place(record.import_id) / REMOVED).exists()
        ]

    def table(self, record: Import, name: str) -> Path:
        return self._place(record.import_id) / f"{name}.parquet"

    def next_id(self) -> int:
        return max((record.import_id for record in self.history()), default=0) + 1

    def append(self, record: Import, draft: Path) -> None:
        (draft / RECORD).write_text(record.model_dump_json(indent=2), encoding="utf-8")
        self.folder.mkdir(mode=0o700, exist_ok=True)
        durable.publish(draft, self._place(record.import_id))

    def remove(self, import_id: int) -> Import:
        with self.home.data_lock:
            record = next((each for each in self.imports() if each.import_id == import_id), None)
            if record is None:
                raise Refused(f"There is no import {import_id}. `orderlens imports` lists them.")
            durable.write_text(self._place(import_id) / REMOVED, datetime.now(UTC).isoformat())
            self.delete_removed_rows()
        return record

    def delete_removed_rows(self) -> None:
        for marker in self.folder.glob(f"*/{REMOVED}"):
            for rows in marker.parent.glob("*.parquet"):
                rows.unlink()

    def _place(self, import_id: int) -> Path:
        return self.folder / f"{import_id:06}"
