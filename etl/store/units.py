"""A pull holds whole units, such as an order with all its rows. So a row that it lacks is gone."""

from collections.abc import Collection

from etl.store import keys, merge_columns
from etl.store.merge_rules.rule import Rule
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue.datasets import Dataset, LaterFile


def key(dataset: Dataset, table: str, fields: Collection[str]) -> str:
    """SQL for a number that stands for a row's unit."""
    parts = [keys.compared(name, table) for name in dataset.unit if name in fields]
    return f"hash({sql.listed([sql.literal(dataset.name), *parts])})"


def vanished(rule: Rule, old: str, new: str, record: Import, earlier: list[Import]) -> str | None:
    """SQL for the rows that the source gave before, in these units, and gives no longer."""
    dataset = rule.dataset
    pulls = [str(each.position) for each in earlier if each.source == record.source]
    is_one_row = dataset.unit == dataset.key and dataset.later is LaterFile.UPDATES
    # On a list of open orders, a line that is missing has been sent.
    if not (record.source and pulls) or is_one_row or record.lists_all_open:
        return None
    fields = merge_columns.fields(dataset)
    # An empty pull still speaks for a whole list.
    units = f"select {key(dataset, 'new', fields)} from ({new}) as new"
    in_units = f"{key(dataset, 'old', fields)} in ({units})" if dataset.unit else "true"
    own = f"from ({old}) as old where last_import in ({sql.listed(pulls)}) and {in_units}"
    return rule.vanished(own, new)
