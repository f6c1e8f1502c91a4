"""A pull holds all rows of each merge key, such as an order. So a row that it lacks is gone."""

from collections.abc import Collection

from etl.store import keys, merge_columns
from etl.store.merge_rules.rule import Rule
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue.datasets import Dataset, LaterFile


def key(dataset: Dataset, table: str, fields: Collection[str]) -> str:
    """SQL for a number that stands for a row's merge key."""
    columns = [keys.compared(name, table) for name in dataset.merge_key if name in fields]
    return f"hash({sql.listed([sql.literal(dataset.name), *columns])})"


def outdating_files(imports: list[Import], source: str) -> list[Import]:
    """The files that may have replaced values of this source, which it must then give again."""
    pulls = [each for each in imports if each.source == source]
    # Before format 3 any file could, so the first pull after an upgrade makes up for them all.
    is_upgraded = bool(pulls) and pulls[-1].version < 3

    def is_unchecked(file: Import) -> bool:
        is_of_orders = not file.source and file.dataset in ("orders", "order_lines")
        is_later = file.version < 3 and file.import_id > pulls[0].import_id
        return is_of_orders and is_later and file.reading.answers.get("behind") != "undo"

    return [
        each for each in imports if source in each.outdates or (is_upgraded and is_unchecked(each))
    ]


def vanished(
    rule: Rule, old: str, new: str, record: Import, earlier: list[Import], keyed: str | None = None
) -> str | None:
    """SQL for the rows that the source gave before, in these merge keys, and gives no longer.

    The keys are those of the new rows, and of any other `keyed` rows of the pull.
    """
    dataset = rule.dataset
    has_earlier_pull = record.source and any(each.source == record.source for each in earlier)
    is_one_row = dataset.merge_key == dataset.key and dataset.later is LaterFile.UPDATES
    # On a list of open orders, a line that is missing has been sent.
    if not has_earlier_pull or is_one_row or record.lists_all_open:
        return None
    fields = merge_columns.fields(dataset)
    # An empty pull still speaks for a whole list.
    new_keys = " union all ".join(
        f"select {key(dataset, 'new', fields)} from ({rows}) as new"
        for rows in (new, keyed)
        if rows
    )
    has_new_key = f"{key(dataset, 'old', fields)} in ({new_keys})" if dataset.merge_key else "true"
    own = f"from ({old}) as old where {is_only_its_own(dataset, record, earlier)} and {has_new_key}"
    return rule.vanished(own, new, record)


def is_only_its_own(dataset: Dataset, record: Import, earlier: list[Import]) -> str:
    """SQL for whether a row holds nothing but what this source gives.

    A line stays if another system has said something about it that this source does not.
    """
    fields = set(record.tables[dataset.name])
    pulls = [each.position for each in earlier if each.source == record.source]
    outdone = [each.position for each in earlier if set(each.tables[dataset.name]) <= fields]
    first_and_last = ("import_of(arrival)", "last_import")
    was_pulled = sql.any_of(sql.is_among(name, pulls) for name in first_and_last)
    is_outdone = [sql.is_among(name, {*pulls, *outdone}) for name in first_and_last]
    return sql.all_of([was_pulled, *is_outdone])
