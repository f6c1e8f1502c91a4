"""An import's rows, cut up by part. A slice is a folder in the cache."""

from collections.abc import Sequence
from pathlib import Path

from etl.store.order_keys import Keys
from etl.store.records import Import
from warehouse import sql
from workspace import durable


def folder(keys: Keys, record: Import, table: str, part: int) -> Path:
    name = keys.placings[record.import_id].name
    return keys.log.home.folder("merged") / f"slice-{table}-{name}-{part}"


def rows(
    connection: sql.Connection, keys: Keys, record: Import, table: str, parts: Sequence[int]
) -> str:
    """SQL for the import's rows in these parts, all of which it touches."""
    if set(parts) == set(keys.placings[record.import_id].parts):
        return keys.log.rows(record, table)
    folders = [folder(keys, record, table, part) for part in parts]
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
    parts, stored = keys.placings[record.import_id].parts, keys.log.rows(record, table)
    with keys.log.home.scratch() as scratch:
        connection.execute(f"""
            copy (
                select stored.*, part_no from ({stored}) as stored
                inner join ({keys.rows(parts)}) using (company_id, order_id)
            ) to {sql.literal(scratch / "cut")} ({sql.PARQUET_OPTIONS}, partition_by (part_no))""")
        for part in parts:
            draft, target = scratch / "cut" / f"part_no={part}", folder(keys, record, table, part)
            if not draft.exists():
                draft.mkdir(parents=True)
                sql.write_parquet(connection, f"from ({stored}) limit 0", draft / "empty.parquet")
            if not _is_whole(target):
                durable.delete(target, scratch)
                durable.publish(draft, target)
