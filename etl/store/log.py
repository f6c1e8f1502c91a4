"""The import log, from which everything but settings and accounts can be rebuilt.

An import is a numbered folder with a record and Parquet files. It appears by one rename, and its
rows change only to lose a kept column. One that repeats most of an earlier import builds on that;
see settling/overlaps.py.
"""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from etl.store.records import DROPPED, Import, Seal
from warehouse import sql
from workspace import durable
from workspace.home import Home

# For each dataset that a file fills, its fields and SQL for its rows.
Tables = dict[str, tuple[list[str], str]]
RECORD, REMOVED = "record.json", "removed"
# The tables that an import may have beside those of its datasets.
SKIPPED, UNITS, MISSING = "skipped", "units", "missing"
# Holds the number of the latest import, so that the loss of its whole folder shows.
LATEST = "latest"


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
        """Every import there has been, oldest first, removed ones too. See also damage.py."""
        numbers = range(1, self.next_id())
        records = [record for record in map(self.record, numbers) if record]
        positions = _positions(numbers, records)
        for record in records:
            record.position = positions[record.import_id]
        return records

    def imports(self) -> list[Import]:
        history = self.history()
        replaced = {import_id for record in history for import_id in record.replaces}
        return [
            record
            for record in history
            if record.import_id not in replaced and not self.is_removed(record.import_id)
        ]

    def pulls(self, source: str) -> list[Import]:
        return [record for record in self.imports() if record.source == source]

    def table(self, record: Import, name: str) -> Path:
        return self.place(record.import_id) / record.file_of(name)

    def rows(self, record: Import, name: str) -> str:
        """SQL for one of an import's tables."""
        if record.builds_on is None or name not in record.tables:
            return sql.read_parquet(self.table(record, name))
        chain = self.chain(record)
        stored = sql.read_parquet(*(self.table(each, name) for each in chain))
        dropped = sql.read_parquet(*(self.table(each, DROPPED + name) for each in chain[:-1]))
        return f"from (from ({stored}) anti join ({dropped}) using (row_no))"

    def chain(self, record: Import) -> list[Import]:
        """The import, the one that it builds on, and so on."""
        found = [record]
        while found[-1].builds_on and (earlier := self.record(found[-1].builds_on)):
            found.append(earlier)
        return found

    def tables(self, record: Import) -> Tables:
        return {name: (fields, self.rows(record, name)) for name, fields in record.tables.items()}

    def next_id(self) -> int:
        numbers = [int(path.name) for path in self.folder.glob("[0-9]" * 6)]
        with suppress(OSError, ValueError):
            numbers.append(int((self.folder / LATEST).read_bytes()))
        return max(numbers, default=0) + 1

    def append(self, record: Import, draft: Path) -> None:
        record.seals = {path.stem: Seal.of(path) for path in draft.glob("*.parquet")}
        (draft / RECORD).write_text(record.model_dump_json(indent=2), encoding="utf-8")
        self.folder.mkdir(mode=0o700, exist_ok=True)
        durable.publish(draft, self.place(record.import_id))
        # The import is stored, so nothing after this may report a failure.
        with suppress(OSError):
            self.note_latest()

    def revise(self, record: Import, draft: Path) -> None:
        """Puts the tables in `draft` and their record in the place of an import's.

        They have new names, so the one rename of the record is what makes the change.
        """
        for name in table_names(record):
            if (written := draft / record.file_of(name)).exists():
                record.seals[name] = Seal.of(written)
                durable.publish(written, self.table(record, name))
        durable.write_text(self.place(record.import_id) / RECORD, record.model_dump_json(indent=2))
        self.delete_outdated_tables(record)

    def delete_outdated_tables(self, record: Import) -> None:
        current = {record.file_of(name) for name in table_names(record)}
        for path in self.place(record.import_id).glob("*.parquet"):
            if path.name not in current:
                path.unlink()

    def note_latest(self) -> None:
        """The caller holds the data lock."""
        durable.write_text(self.folder / LATEST, str(self.next_id() - 1))

    def record(self, import_id: int) -> Import | None:
        try:
            return Import.model_validate_json((self.place(import_id) / RECORD).read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def mark_removed(self, import_id: int) -> None:
        self.place(import_id).mkdir(mode=0o700, exist_ok=True)
        durable.mark(self.place(import_id) / REMOVED)

    def is_removed(self, import_id: int) -> bool:
        return (self.place(import_id) / REMOVED).exists()

    def place(self, import_id: int) -> Path:
        return self.folder / f"{import_id:06}"


def table_names(record: Import) -> list[str]:
    has_missing = record.missing_orders is not None
    others = {SKIPPED: record.skipped_rows, UNITS: record.source, MISSING: has_missing}
    dropped = [DROPPED + name for name in record.tables if record.builds_on]
    return [*record.tables, *dropped, *(name for name, has_it in others.items() if has_it)]


def _positions(numbers: range, records: list[Import]) -> dict[int, int]:
    """The order of merging. Removed imports keep their place, so a removal moves no other."""
    inserted = {record.import_id: record for record in records if record.merged_before}
    order: list[int] = []
    for import_id in numbers:
        record = inserted.get(import_id)
        if record is None or record.merged_before not in order:
            order.append(import_id)
            continue
        order = [each for each in order if each not in record.takes_along]
        place = order.index(record.merged_before)
        order[place:place] = [*record.takes_along, import_id]
    return {import_id: position for position, import_id in enumerate(order, start=1)}
