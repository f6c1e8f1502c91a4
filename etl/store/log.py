"""The import log, from which everything but settings and accounts can be rebuilt.

An import is a numbered folder with a record and Parquet files. It appears by one rename, and its
rows change only to lose a kept column. One that repeats most of an earlier import builds on that;
see reconcile/overlaps.py.
"""

import os
import time
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from threading import Lock

from pydantic import ValidationError

from etl.store import layouts
from etl.store.records import DROPPED, FORMER_ROWS, Checksum, Import
from warehouse import sql
from workspace import durable
from workspace.fingerprints import fingerprint_of
from workspace.home import Workspace

# For each dataset that a file fills, its fields and SQL for its rows.
Tables = dict[str, tuple[list[str], str]]
RECORD, REMOVED = "record.json", "removed"
# The tables that an import may have beside those of its datasets.
SKIPPED, KEY_HASHES, MISSING = "skipped", "units", "missing"
# Holds the number of the latest import, so that the loss of its whole folder shows.
LATEST = "latest"


@dataclass(frozen=True)
class _Listing:
    """A log as it was last read. Every caller gets these same records, and must not change them."""

    # Differs after any change to the log.
    stamp: object
    history: list[Import]
    imports: list[Import]

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of([record.identity for record in self.imports])

    @cached_property
    def layout_history(self) -> list[Import]:
        return layouts.without_repeated_pulls(self.history)

    @cached_property
    def layout_numbers(self) -> dict[int, int]:
        return layouts.numbers(self.history)


_LISTINGS: dict[Path, _Listing] = {}
_LISTING = Lock()


@dataclass(frozen=True)
class Log:
    workspace: Workspace
    folder: Path

    @classmethod
    def own(cls, workspace: Workspace) -> "Log":
        return cls(workspace, workspace.folder("imports"))

    @classmethod
    def sample(cls, workspace: Workspace) -> "Log":
        return cls(workspace, workspace.root / "sample")

    @classmethod
    def shown(cls, workspace: Workspace) -> "Log":
        """Returns the user's own log, or the sample's while the user has imported nothing."""
        own, sample = cls.own(workspace), cls.sample(workspace)
        return sample if not own.imports() and sample.imports() else own

    @property
    def is_sample(self) -> bool:
        return self.folder.name == "sample"

    def history(self) -> list[Import]:
        """Every import there has been, oldest first, removed ones too. See also damage.py."""
        return list(self._listing().history)

    def imports(self) -> list[Import]:
        """The imports that are stored, oldest first."""
        return list(self._listing().imports)

    def fingerprint(self) -> str:
        """Stands for the imports that are stored."""
        return self._listing().fingerprint

    def layout_history(self) -> list[Import]:
        """The history, with one pull for each run of pulls that were read alike."""
        return list(self._listing().layout_history)

    def layout_numbers(self) -> Mapping[int, int]:
        """For each import of the history, its layout."""
        return self._listing().layout_numbers

    def layout_numbers_with(self, record: Import) -> Mapping[int, int]:
        """The layouts of the history and of this record, which may be just being added."""
        known = self.layout_numbers()
        return known if record.import_id in known else layouts.numbers([*self.history(), record])

    def read_again(self) -> None:
        """Forgets the cached records, as one may have been restored by hand."""
        with _LISTING:
            _LISTINGS.pop(self.folder, None)

    def pulls(self, source: str) -> list[Import]:
        return [record for record in self.imports() if record.source == source]

    def earlier_pulls(self, than_latest: int) -> set[int]:
        """The numbers of each source's pulls, apart from so many of its latest."""
        by_source = defaultdict(list)
        for record in self.imports():
            if record.source:
                by_source[record.source].append(record.import_id)
        return {each for pulls in by_source.values() for each in pulls[:-than_latest]}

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
        numbers = []
        with suppress(OSError, ValueError):
            names = os.listdir(self.folder)  # noqa: PTH208
            numbers += [int(name) for name in names if len(name) == 6 and name.isdecimal()]
            numbers.append(int((self.folder / LATEST).read_bytes()))
        return max(numbers, default=0) + 1

    def append(self, record: Import, draft: Path) -> None:
        record.seals = {path.stem: Checksum.of(path) for path in draft.glob("*.parquet")}
        (draft / RECORD).write_text(record.model_dump_json(indent=2), encoding="utf-8")
        self.folder.mkdir(mode=0o700, exist_ok=True)
        durable.publish(draft, self.place(record.import_id))
        self._signal_change()
        # The import is stored, so nothing after this may report a failure.
        with suppress(OSError):
            self.record_latest()

    def revise(self, record: Import, draft: Path) -> None:
        """Puts the tables in `draft` and their record in the place of an import's.

        They have new names, so the one rename of the record is what makes the change.
        """
        for name in table_names(record):
            if (written := draft / record.file_of(name)).exists():
                record.seals[name] = Checksum.of(written)
                durable.publish(written, self.table(record, name))
        durable.write_text(self.place(record.import_id) / RECORD, record.model_dump_json(indent=2))
        self._signal_change()
        self.delete_outdated_tables(record)

    def delete_column(self, record: Import, column: str, has_rows: bool = True) -> None:
        """Writes an import again without a column. The record must no longer name it."""
        revised = record.revised(revision=record.revision + 1)
        tables = [*record.tables, *([FORMER_ROWS] if record.former_rows else [])]
        others = f"columns(lambda name: name <> {sql.literal(column)})"
        with sql.workbench() as (connection, _), self.workspace.scratch() as draft:
            for table in tables if has_rows else []:
                rows = f"select {others} {sql.read_parquet(self.table(record, table))}"
                sql.write_parquet(connection, rows, draft / revised.file_of(table))
            self.revise(revised, draft)

    def delete_outdated_tables(self, record: Import) -> None:
        current = {record.file_of(name) for name in table_names(record)}
        for path in self.place(record.import_id).glob("*.parquet"):
            if path.name not in current:
                path.unlink()

    def record_latest(self) -> None:
        """Writes down the number of the latest import. The caller holds the data lock."""
        durable.write_text(self.folder / LATEST, str(self.next_id() - 1))

    def record(self, import_id: int) -> Import | None:
        path = self.file_in(import_id, RECORD)
        try:
            status = os.stat(path)  # noqa: PTH116
            return _parsed(path, (status.st_ino, status.st_size, status.st_mtime_ns))
        except (FileNotFoundError, ValidationError):
            return None

    def mark_removed(self, import_id: int) -> None:
        self.place(import_id).mkdir(mode=0o700, exist_ok=True)
        durable.mark(self.place(import_id) / REMOVED)
        self._signal_change()

    def is_removed(self, import_id: int) -> bool:
        return os.access(self.file_in(import_id, REMOVED), os.F_OK)

    def place(self, import_id: int) -> Path:
        return self.folder / f"{import_id:06}"

    def file_in(self, import_id: int, name: str) -> str:
        """A path as text, for loops over all imports. Making a Path takes longer than using it."""
        return f"{self.folder}/{import_id:06}/{name}"

    def file_names(self, import_id: int) -> list[str]:
        try:
            return os.listdir(self.file_in(import_id, ""))  # noqa: PTH208
        except OSError:
            return []

    def _listing(self) -> _Listing:
        """Reads the records only if the log has changed since this process last did."""
        with _LISTING:
            stamp = self._stamp()
            if self.folder not in _LISTINGS or _LISTINGS[self.folder].stamp != stamp:
                history = self._read_history()
                replaced = {import_id for record in history for import_id in record.replaces}
                imports = [
                    record
                    for record in history
                    if record.import_id not in replaced and not self.is_removed(record.import_id)
                ]
                _LISTINGS[self.folder] = _Listing(stamp, history, imports)
            return _LISTINGS[self.folder]

    def _read_history(self) -> list[Import]:
        numbers = range(1, self.next_id())
        records = [record for record in map(self.record, numbers) if record]
        positions = _positions(numbers, records)
        return [
            record
            if record.position == positions[record.import_id]
            else record.model_copy(update={"position": positions[record.import_id]})
            for record in records
        ]

    def _stamp(self) -> object:
        try:
            status = self.folder.stat()
            # Some file systems keep times too coarsely to tell two quick imports apart.
            latest = self.folder / LATEST
            return (status.st_ino, status.st_mtime_ns, latest.exists() and latest.read_bytes())
        except FileNotFoundError:
            return None

    def _signal_change(self) -> None:
        """Tells other processes by the folder's time, which needs no room on the disk."""
        self.read_again()
        with suppress(OSError):
            os.utime(self.folder, ns=(time.time_ns(), time.time_ns()))


@lru_cache(maxsize=200_000)
def _parsed(path: str, _version: object) -> Import:
    with open(path, "rb") as file:  # noqa: PTH123
        record = Import.model_validate_json(file.read())
    record.position = record.import_id
    return record


def table_names(record: Import) -> list[str]:
    has_missing = record.missing_orders is not None
    others = {SKIPPED: record.skipped_rows, KEY_HASHES: record.source, MISSING: has_missing}
    others[FORMER_ROWS] = record.former_rows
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
