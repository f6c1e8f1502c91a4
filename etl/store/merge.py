"""Each dataset's merged table. merge_steps.py says how one comes about."""

from etl.store.log import Log
from etl.store.merge_steps import Steps
from etl.store.merged_in_parts import MergedInParts
from etl.store.merged_whole import MergedWhole
from etl.store.order_keys import OF_ORDERS, Keys
from etl.store.records import Import
from warehouse.catalogue.datasets import Dataset, LaterFile


def table(
    log: Log, imports: list[Import], dataset: Dataset, zone: str, keys: Keys | None = None
) -> MergedWhole | MergedInParts:
    """The caller holds the data lock, and may already have the keys of these imports."""
    records = [record for record in imports if dataset.name in record.tables]
    records.sort(key=lambda record: record.position)
    if dataset.name in OF_ORDERS:
        keys = keys or Keys.of(log, imports)
        placed = [keys.placings[record.import_id].name for record in records]
        return MergedInParts(Steps(log, dataset, records, zone, placed), keys)
    is_list = dataset.later is LaterFile.IS_THE_LIST
    return MergedWhole(Steps(log, dataset, records[-1:] if is_list else records, zone))
