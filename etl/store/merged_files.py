"""The cache in the workspace's folder `merged`."""

from contextlib import suppress

from etl.store import outlines
from etl.store.log import Log
from etl.store.merge import Merged
from warehouse.catalogue.datasets import DATASETS
from workspace import settings


def delete_unused(log: Log) -> None:
    """Deletes what the log's imports no longer lead to, such as the rows of a removed one."""
    zone = settings.load(log.home).zone
    with log.home.data_lock:
        imports = log.imports()
        tables = [Merged.of(log, imports, dataset, zone) for dataset in DATASETS.values()]
        in_use = {path for merged in tables for path in merged.files_in_use()}
        in_use |= {outlines.path(log, record, zone) for record in imports}
        for path in set(log.home.folder("merged").iterdir()) - in_use:
            # A virus scanner or a backup may have it open; the next refresh tries again.
            with suppress(OSError):
                path.unlink()
