"""The cache in the workspace's folder `merged`."""

from pathlib import Path

from etl.store import merge, rollups
from etl.store.log import Log
from etl.store.order_keys import OF_ORDERS, Keys
from warehouse.catalogue.datasets import MERGED
from workspace import durable, settings
from workspace.directions import Direction


def delete_unused(log: Log) -> None:
    """Deletes what the log's imports no longer lead to, such as the rows of a removed one."""
    zone = settings.load(log.workspace).zone
    with log.workspace.data_lock:
        in_use = rollups.files_in_use(log)
        for direction in Direction:
            in_use |= _tables_in_use(log, zone, direction)
        for path in set(log.workspace.folder("merged").iterdir()) - in_use:
            durable.delete(path, log.workspace.folder("tmp"))


def _tables_in_use(log: Log, zone: str, direction: Direction) -> set[Path]:
    imports = log.imports()
    keys = Keys.of(log, imports, direction, only_cached=True)
    keyed = [
        record
        for record in imports
        if record.import_id in keys.placements
        or (record.dataset not in OF_ORDERS and record.direction is direction)
    ]
    tables = [merge.table(log, keyed, each, zone, direction, keys) for each in MERGED.values()]
    return keys.files_in_use().union(*(merged.files_in_use() for merged in tables))
