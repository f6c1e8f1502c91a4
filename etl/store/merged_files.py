"""The cache in the workspace's folder `merged`."""

from etl.store import merge, rollups
from etl.store.log import Log
from etl.store.order_keys import OF_ORDERS, Keys
from warehouse.catalogue.datasets import DATASETS
from workspace import durable, settings


def delete_unused(log: Log) -> None:
    """Deletes what the log's imports no longer lead to, such as the rows of a removed one."""
    zone = settings.load(log.workspace).zone
    with log.workspace.data_lock:
        imports = log.imports()
        keys = Keys.of(log, imports, only_cached=True)
        keyed = [
            record
            for record in imports
            if record.import_id in keys.placements or record.dataset not in OF_ORDERS
        ]
        tables = [merge.table(log, keyed, dataset, zone, keys) for dataset in DATASETS.values()]
        in_use = {path for merged in tables for path in merged.files_in_use()}
        in_use |= rollups.files_in_use(log) | keys.files_in_use()
        for path in set(log.workspace.folder("merged").iterdir()) - in_use:
            durable.delete(path, log.workspace.folder("tmp"))
