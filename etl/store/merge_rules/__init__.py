"""What a later file does to the stored rows, as one rule for each kind of dataset."""

from etl.store.merge_rules.charges import ReplaceCharges
from etl.store.merge_rules.events import UpdateEvents
from etl.store.merge_rules.fields import UpdateFields
from etl.store.merge_rules.lines import UpdateLines
from etl.store.merge_rules.receipts import ReplaceReceipts
from etl.store.merge_rules.replacing import ReplaceList, ReplaceRows, ReplaceSales
from etl.store.merge_rules.returns import ReplaceReturns
from etl.store.merge_rules.rule import Rule
from warehouse.catalogue.datasets import Dataset, LaterFile

# Raise this with any change to what merging gives, so that no cached result is used again.
VERSION = 19


def for_dataset(dataset: Dataset) -> Rule:
    rules: dict[LaterFile, type[Rule]] = {
        LaterFile.UPDATES: UpdateFields,
        LaterFile.UPDATES_LINES: UpdateLines,
        LaterFile.UPDATES_EVENTS: UpdateEvents,
        LaterFile.REPLACES: ReplaceRows,
        LaterFile.REPLACES_SALES: ReplaceSales,
        LaterFile.REPLACES_RETURNS: ReplaceReturns,
        LaterFile.REPLACES_CHARGES: ReplaceCharges,
        LaterFile.REPLACES_RECEIPTS: ReplaceReceipts,
        LaterFile.REPLACES_LIST: ReplaceList,
        # Only its latest file is merged, so this only counts what is new in it.
        LaterFile.IS_THE_LIST: UpdateFields,
    }
    return rules[dataset.later](dataset)
