"""The import log, from which everything but settings and accounts can be rebuilt.

An import is a numbered folder with a record and Parquet files. It appears by one rename, and its
rows change only to lose a kept column. Removal deletes its rows and keeps the record, so that its
number is not used again, its mapping is remembered and the inbox does not take the same file again.

An import that repeats most of an earlier one builds on that; see settling/overlaps.py. When the
earlier one is removed, it first takes over the rows that it needs.
"""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import duckdb
from pydantic import ValidationError

from etl.store import saved_sources
from etl.store.records import DROPPED, Import, Seal
from warehouse import sql
from workspace import durable
from workspace.errors import Refused
from workspace.home import Home
from workspace.plurals import some

# For each dataset that a file fills, its fields and SQL for its rows.
Tables = dict[str, tuple[list[str], str]]
RECORD, REMOVED = "record.json", "removed"
# The tables that an import may have beside those of its datasets.
SKIPPED, UNITS = "skipped", "units"
# Holds the number of the latest import, so that the loss of its whole folder shows.
LATEST = "latest"
MOST_NAMED = 5


@dataclass(frozen=True)
class Damage:
    import_id: int
    problem: str
    # The later imports that build on it.
    dependants: tuple[int, ...] = ()

    def __str__(self) -> str:
        said = f"Import {self.import_id} is damaged: {self.problem}."
        if self.dependants:
            said += f" Removing it also removes {_numbers(self.dependants)}, as they share rows."
        return said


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
        """Every import there has been, oldest first, removed ones too. See also `damage`."""
        numbers = range(1, self.next_id())
        records = [record for record in map(self._record, numbers) if record]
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
            if record.import_id not in replaced and not self._is_removed(record.import_id)
        ]

    def pulls(self, source: str) -> list[Import]:
        return [record for record in self.imports() if record.source == source]

    def table(self, record: Import, name: str) -> Path:
        return self._place(record.import_id) / record.file_of(name)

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
        while found[-1].builds_on and (earlier := self._record(found[-1].builds_on)):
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
        durable.publish(draft, self._place(record.import_id))
        # The import is stored, so nothing after this may report a failure.
        with suppress(OSError, duckdb.Error):
            self.note_latest()
            self.delete_removed_rows()

    def revise(self, record: Import, draft: Path) -> None:
        """Puts the tables in `draft` and their record in the place of an import's.

        They have new names, so the one rename of the record is what makes the change.
        """
        for name in _table_names(record):
            if (written := draft / record.file_of(name)).exists():
                record.seals[name] = Seal.of(written)
                durable.publish(written, self.table(record, name))
        durable.write_text(self._place(record.import_id) / RECORD, record.model_dump_json(indent=2))
        self._delete_outdated_tables(record)

    def _delete_outdated_tables(self, record: Import) -> None:
        current = {record.file_of(name) for name in _table_names(record)}
        for path in self._place(record.import_id).glob("*.parquet"):
            if path.name not in current:
                path.unlink()

    def note_latest(self) -> None:
        """The caller holds the data lock."""
        durable.write_text(self.folder / LATEST, str(self.next_id() - 1))

    def remove(self, import_id: int) -> str:
        """Returns what went, in words. A damaged import can be removed too."""
        with self.home.data_lock:
            if not 0 < import_id < self.next_id() or self._is_removed(import_id):
                raise Refused(f"There is no import {import_id}. `orderlens imports` lists them.")
            record = self._record(import_id)
            is_pull = record and record.source and record.source in saved_sources.load(self.home)
            if record and is_pull and not self._problem(import_id):
                raise Refused(
                    f"Import {import_id} is a pull of the source {record.source}, and is removed "
                    "only with it."
                )
            lost = self._lost_with(import_id)
            for each in reversed([import_id, *lost]):
                self._mark_removed(each)
            self.delete_removed_rows()
        said = f"import {import_id} ({record.file if record else 'its record was lost'})"
        return f"{said}, and with it {_numbers(lost)}" if lost else said

    def remove_pulls(self, source: str) -> None:
        """The caller holds the data lock."""
        for record in reversed(self.pulls(source)):
            self._mark_removed(record.import_id)
        self.delete_removed_rows()

    def delete_removed_rows(self) -> None:
        """It also finishes any correction, revision or handing over that was stopped halfway."""
        # Only the latest import can have been stopped before it removed those that it replaces.
        latest = self._record(self.next_id() - 1)
        for import_id in latest.replaces if latest else []:
            if not self._is_removed(import_id):
                self._mark_removed(import_id)
        # A revision that was stopped halfway leaves files that no record names.
        for import_id in {int(path.parent.name) for path in self.folder.glob("*/*-*.parquet")}:
            if record := self._record(import_id):
                self._delete_outdated_tables(record)
        for marker in sorted(self.folder.glob(f"*/{REMOVED}")):
            files = list(marker.parent.glob("*.parquet"))
            if files and self._hand_over(int(marker.parent.name)):
                for file in files:
                    file.unlink()

    def _hand_over(self, import_id: int) -> bool:
        """Gives a removed import's rows to those that build on it. True once none needs them."""
        removed = self._record(import_id)
        if removed and not self._problem(import_id, only_rows=True):
            for heir in [each for each in self.history() if each.builds_on == import_id]:
                # On a full disk the rows stay where they are, until a later clearing up.
                with suppress(OSError, duckdb.Error):
                    if not self._problem(heir.import_id, only_rows=True):
                        self._take_over(heir, removed)
        # An import whose record is lost may be one of them, and may yet be restored.
        later = range(import_id + 1, self.next_id())
        is_unsure = any(not (self._is_removed(each) or self._record(each)) for each in later)
        return not (is_unsure or self._dependants(import_id))

    def _take_over(self, heir: Import, removed: Import) -> None:
        """Rows keep their numbers, so what builds on the heir in turn need not change."""
        changes = {"builds_on": removed.builds_on, "takeovers": heir.takeovers + 1}
        revised = heir.model_copy(deep=True, update=changes)
        with sql.workbench() as (connection, _), self.home.scratch() as draft:
            for name in heir.tables:
                theirs = self.table(removed, name)
                both = sql.read_parquet(self.table(heir, name), theirs)
                dropped = sql.read_parquet(self.table(heir, DROPPED + name))
                rows = f"from ({both}) anti join ({dropped}) using (row_no)"
                sql.write_parquet(connection, rows, draft / revised.file_of(name))
                if removed.builds_on:
                    still_dropped = f"""{sql.read_parquet(self.table(removed, DROPPED + name))}
                        union all
                        from ({dropped}) anti join ({sql.read_parquet(theirs)}) using (row_no)"""
                    target = draft / revised.file_of(DROPPED + name)
                    sql.write_parquet(connection, still_dropped, target)
            self.revise(revised, draft)

    def damage(self) -> list[Damage]:
        """The imports that should be there and cannot be read whole."""
        return [
            Damage(import_id, problem, self._lost_with(import_id))
            for import_id in range(1, self.next_id())
            # The second look is for an import whose files were being replaced during the first.
            if not self._is_removed(import_id)
            and self._problem(import_id)
            and (problem := self._problem(import_id))
        ]

    def _lost_with(self, import_id: int) -> tuple[int, ...]:
        return self._dependants(import_id) if self._problem(import_id, only_rows=True) else ()

    def _dependants(self, import_id: int) -> tuple[int, ...]:
        found = [import_id]
        for record in self.history():
            if record.builds_on in found:
                found.append(record.import_id)
        return tuple(each for each in found[1:] if not self._is_removed(each))

    def refuse_damage(self) -> None:
        if found := self.damage():
            raise Refused(
                f"{' '.join(map(str, found))} Restore its folder from a backup, or remove the "
                f"import (on the Data page, or with `orderlens remove {found[0].import_id}`) and "
                "add its file again, and those of any that went with it."
            )

    def _problem(self, import_id: int, only_rows: bool = False) -> str | None:
        place = self._place(import_id).relative_to(self.home.root)
        record = self._record(import_id)
        if record is None:
            return f"{place / RECORD} is missing or cannot be read"
        for name in [name for name in _table_names(record) if not (only_rows and name == SKIPPED)]:
            path, seal = self.table(record, name), record.seals.get(name)
            if not sql.is_whole_parquet(path) or (seal and not seal.fits(path)):
                return f"{place / path.name}, from {record.file}, is missing, cut short or changed"
        # A removal may be stopped before the rows are handed over, and they may then be lost.
        earlier = record.builds_on
        if earlier and self._is_removed(earlier) and self._problem(earlier, only_rows=True):
            return (
                f"it needs rows of import {earlier}, which was removed. A backup helps only if "
                f"all of {self.folder.name}/ is restored"
            )
        return None

    def _record(self, import_id: int) -> Import | None:
        try:
            return Import.model_validate_json((self._place(import_id) / RECORD).read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def _mark_removed(self, import_id: int) -> None:
        self._place(import_id).mkdir(mode=0o700, exist_ok=True)
        durable.write_text(self._place(import_id) / REMOVED, datetime.now(UTC).isoformat())

    def _is_removed(self, import_id: int) -> bool:
        return (self._place(import_id) / REMOVED).exists()

    def _place(self, import_id: int) -> Path:
        return self.folder / f"{import_id:06}"


def _numbers(imports: tuple[int, ...]) -> str:
    return f"import{'s' if imports[1:] else ''} {some(list(map(str, imports)), MOST_NAMED)}"


def _table_names(record: Import) -> list[str]:
    others = {SKIPPED: record.skipped_rows, UNITS: record.source}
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
