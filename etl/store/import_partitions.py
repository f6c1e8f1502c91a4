"""An import's rows, cut up by partition. Each piece is a folder in the cache."""

from collections.abc import Sequence
from pathlib import Path

from etl.store.order_keys import Keys
from etl.store.records import Import
from warehouse import sql
from workspace import durable


def folder(keys: Keys, record: Import, table: str, partition: int) -> Path:
    name = keys.placements[record.import_id].name
    return keys.log.workspace.folder("merged") / f"partition-{table}-{name}-{partition}"


def rows(
    connection: sql.Connection, keys: Keys, record: Import, table: str, partitions: Sequence[int]
) -> str:
    """SQL for the import's rows in these partitions, all of which it touches."""
    if set(partitions) == set(keys.placements[record.import_id].partitions):
        return keys.log.rows(record, table)
    folders = [folder(keys, record, table, partition) for partition in partitions]
    if not all(map(_is_whole, folders)):
        _cut(connection, keys, record, table)
    return sql.read_parquet(*(file for each in folders for file in sorted(each.iterdir())))


def _is_whole(folder: Path) -> bool:
    files = list(folder.glob("*"))
    return bool(files) and all(map(sql.is_whole_parquet, files))


def _cut(connection: sql.Connection, keys: Keys, record: Import, table: str) -> None:
    """Splits an import's rows into all their partitions in one pass.

    Reading the import for each partition would take partitions times rows.
    """
    partitions, stored = keys.placements[record.import_id].partitions, keys.log.rows(record, table)
    with keys.log.workspace.scratch() as scratch:
        connection.execute(f"""
            copy (
                select stored.*, partition_no from ({stored}) as stored
                inner join ({keys.rows(partitions)}) using (company_id, order_id)
            ) to {sql.literal(scratch / "cut")} ({sql.PARQUET_OPTIONS}, partition_by
                (partition_no))""")
        for partition in partitions:
            draft, target = (
                scratch / "cut" / f"partition_no={partition}",
                folder(keys, record, table, partition),
            )
            if not draft.exists():
                draft.mkdir(parents=True)
                sql.write_parquet(connection, f"from ({stored}) limit 0", draft / "empty.parquet")
            if not _is_whole(target):
                durable.delete(target, scratch)
                durable.publish(draft, target)
