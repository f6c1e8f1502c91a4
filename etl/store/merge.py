"""Each dataset's merged table, made by one step: merged and an import give merged.

A result is cached under the list of imports that made it. So a new import costs one step, however
many came before. A removal, a correction or an older export replays the log.
"""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from etl.store import merge_columns, merge_rules, units
from etl.store.log import Log
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue.datasets import Dataset, LaterFile

# A step either rewrites the table, or leaves a marker that its import only adds rows.
REWRITTEN, APPENDED = ".parquet", ".appended"
MOST_PARTS = 16


@dataclass(frozen=True)
class Merged:
    log: Log
    dataset: Dataset
    records: list[Import]
    zone: str

    @classmethod
    def of(cls, log: Log, imports: list[Import], dataset: Dataset, zone: str) -> "Merged":
        records = [record for record in imports if dataset.name in record.tables]
        records.sort(key=lambda record: record.position)
        return cls(
            log, dataset, records[-1:] if dataset.later is LaterFile.IS_THE_LIST else records, zone
        )

    @property
    def fingerprint(self) -> str:
        return self._path(len(self.records)).stem

    def files_in_use(self) -> set[Path]:
        start = self._last_rewrite()
        later = range(start + 1, len(self.records) + 1)
        return {self._path(start), *(self._path(step, APPENDED) for step in later)}

    def query(self, connection: sql.Connection) -> str:
        """SQL for the merged table, after taking the steps that are not cached."""
        if not self.records:
            return merge_columns.no_rows(self.dataset)
        rule, start = merge_rules.for_dataset(self.dataset), self._last_rewrite()
        merged = sql.read_parquet(self._path(start)) if start > 1 else self._stored(self.records[0])
        for step, record in enumerate(self.records[start:], start=start + 1):
            new, marker = self._stored(record), self._path(step, APPENDED)
            earlier = self.records[: step - 1]
            gone = units.vanished(rule, merged, new, record, earlier)
            touched = filter(None, [rule.related(merged, new), gone])
            if marker.exists() or (
                step - start < MOST_PARTS
                and not any(sql.value(connection, f"select exists ({rows})") for rows in touched)
            ):
                marker.touch()
                merged = f"{merged} union all by name {new}"
                continue
            if gone:
                merged = f"from ({merged}) anti join ({gone}) using (arrival)"
            result = rule.step(merged, new, record, earlier)
            sql.publish_parquet(connection, result, self._path(step), self.log.home)
            with suppress(OSError):
                self._path(start).unlink()
            start, merged = step, sql.read_parquet(self._path(step))
        return merged

    def _path(self, steps: int, suffix: str = REWRITTEN) -> Path:
        made_from = [(record.identity, record.position) for record in self.records[:steps]]
        columns = merge_columns.fields(self.dataset)
        text = repr((merge_rules.VERSION, columns, self.zone, made_from))
        name = hashlib.sha256(text.encode()).hexdigest()[:24]
        return self.log.home.folder("merged") / f"{self.dataset.name}-{name}{suffix}"

    def _last_rewrite(self) -> int:
        steps = range(len(self.records), 1, -1)
        return next((step for step in steps if sql.is_whole_parquet(self._path(step))), 1)

    def _stored(self, record: Import) -> str:
        return merge_columns.widened(self.dataset, self.log.rows(record, self.dataset.name), record)
