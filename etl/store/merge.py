"""Each dataset's merged table. merge_steps.py says how one comes about."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from etl.store import merge_columns, merge_rules
from etl.store.conflicts import candidates, comparison, retained
from etl.store.log import Log
from etl.store.merge_steps import Steps
from etl.store.merged_in_partitions import MergedInPartitions
from etl.store.merged_whole import MergedWhole
from etl.store.order_keys import OF_ORDERS, Keys
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue.datasets import DATASETS, Dataset, LaterFile
from workspace import settings
from workspace.directions import Direction
from workspace.fingerprints import fingerprint_of, running_fingerprints


def table(
    log: Log,
    imports: list[Import],
    dataset: Dataset,
    zone: str,
    direction: Direction = Direction.OUTBOUND,
    keys: Keys | None = None,
) -> MergedWhole | MergedInPartitions:
    """Returns a dataset's merged table. One that is about orders has those of one direction.

    The caller holds the data lock, and may already have the keys of these imports.
    """
    records = [record for record in imports if dataset.name in record.tables]
    records.sort(key=lambda record: record.position)
    if dataset.name in OF_ORDERS:
        imports = [record for record in imports if record.direction is direction]
        records = [record for record in records if record.direction is direction]
        keys = keys or Keys.of(log, imports, direction)
        placed = [keys.placements[record.import_id].name for record in records]
        retained_rows = _RetainedRows(log, imports, zone, keys)
        return MergedInPartitions(Steps(log, dataset, records, zone, placed, retained_rows), keys)
    is_list = dataset.later is LaterFile.IS_THE_LIST
    return MergedWhole(Steps(log, dataset, records[-1:] if is_list else records, zone))


def orders_with_lines(
    connection: sql.Connection, log: Log, imports: list[Import], zone: str, keys: Keys, some: str
) -> dict[str, str]:
    """By dataset, SQL for the merged orders and lines that have the numbers in `some` rows."""
    partitions, found = keys.partitions_with(connection, some), {}
    for name in candidates.TABLES:
        merged = table(log, imports, DATASETS[name], zone, keys.direction, keys)
        assert isinstance(merged, MergedInPartitions)
        found[name] = f"""from ({merged.query(connection, partitions)})
            semi join ({some}) using (company_id, order_id)"""
    return found


def cache_no_retained_rows(connection: sql.Connection, log: Log, record: Import, zone: str) -> None:
    """Spares merging the comparison of an import which is known to leave no stored value alone."""
    imports = [each for each in log.imports() if each.direction is record.direction]
    cache = _RetainedRows(log, imports, zone, Keys.of(log, imports, record.direction))
    for name, rows in _compared_rows(log, record).items():
        cache.save(
            connection, record, name, f"select *, false as is_left_out from ({rows}) limit 0"
        )


def _compared_rows(log: Log, record: Import) -> dict[str, str]:
    """By dataset, SQL for the import's rows that can conflict, with the merged table's columns."""
    return {
        name: merge_columns.widened(DATASETS[name], log.rows(record, name), record)
        for name in comparison.datasets_of(record)
    }


@dataclass(frozen=True)
class _RetainedRows:
    """The cache of the rows in which an import leaves stored values alone. See conflicts/."""

    log: Log
    imports: Sequence[Import]
    zone: str
    keys: Keys

    def path(self, record: Import, dataset: str) -> Path | None:
        if not record.precedence or dataset not in comparison.datasets_of(record):
            return None
        name = self._names[record.import_id]
        return self.log.workspace.folder("merged") / f"retained-{dataset}-{name}.parquet"

    def make(self, record: Import) -> None:
        assert record.precedence
        log, zone, tables = self.log, self.zone, self.log.tables(record)
        earlier = [each for each in self.imports if each.position < record.position]
        new = _compared_rows(log, record)
        with sql.workbench(zone) as (connection, _):
            found = candidates.of(connection, log, zone, record, tables, earlier, record.precedence)
            some = next(iter(new.values()))
            old = orders_with_lines(connection, log, earlier, zone, self.keys, some)
            config = settings.load(log.workspace).facing(record.direction)
            comparison.compare(connection, config, record, found, old, new)
            for name, rows in retained.rows(connection, record, found).items():
                self.save(connection, record, name, rows)

    def save(self, connection: sql.Connection, record: Import, dataset: str, rows: str) -> None:
        target = self.path(record, dataset)
        assert target
        sql.publish_parquet(connection, rows, target, self.log.workspace)

    @cached_property
    def _names(self) -> dict[int, str]:
        """The cache key of each import's retained rows.

        What stays depends on the imports up to the one at hand, and on what statuses mean.
        """
        stages = settings.load(self.log.workspace).stages.model_dump_json()
        start = fingerprint_of(merge_rules.VERSION, self.zone, stages)
        records = [each for each in self.imports if each.tables.keys() & candidates.TABLES]
        records.sort(key=lambda record: record.position)
        links = tuple((record.identity, record.position) for record in records)
        names = running_fingerprints(start, links)[1:]
        return {record.import_id: name for record, name in zip(records, names, strict=True)}
