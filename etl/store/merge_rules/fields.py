"""The rule for orders and lists: a row is updated field by field."""

from collections.abc import Collection

from etl.store import amount_entries, layouts, merge_columns
from etl.store.merge_rules.rule import Rule
from etl.store.records import Import
from warehouse import sql
from warehouse.catalogue import kept
from warehouse.catalogue.datasets import (
    DATASETS,
    PRODUCT_AMOUNTS,
    PROGRESS_TIMES,
    PROMISES,
    Dataset,
)
from warehouse.metrics.dimensions import UNKNOWN

ALL_DATED_STATUSES = """if(new.dated_statuses is null, old.dated_statuses, list_concat(
    new.dated_statuses,
    list_filter(old.dated_statuses, lambda dated: dated.status <> new.dated_statuses[1].status)))"""
# A new row has earlier statuses from the lines that it replaces, or its own if that is outdated.
EARLIER_STATUSES = """if(
    new.earlier_statuses is not null
        or (new.arrival is not null and old.order_status <> coalesce(new.order_status, '')),
    list_sort(list_distinct(
        list_concat(old.earlier_statuses, new.earlier_statuses, [old.order_status]))),
    old.earlier_statuses)"""


class UpdateFields(Rule):
    """The rule by which a new row replaces the fields that its file maps, and no others."""

    def step(self, old: str, new: str, record: Import, earlier: list[Import]) -> str:
        return self._joined(old, new, self._same_key(), record, earlier)

    def _joined(
        self,
        old: str,
        new: str,
        match: str,
        record: Import,
        earlier: list[Import],
        handed_on: Collection[str] = (),
    ) -> str:
        """SQL that updates the old rows with the new ones that match them.

        `handed_on` are kept columns that the new rows have from old rows that they replace.
        """
        fields = merge_columns.fields(self.dataset)
        as_first_given = ["arrival", "first_added_at", "source_system"]
        if merge_columns.is_of_orders(self.dataset):
            as_first_given.append("first_client_id")
        columns = [f"coalesce(old.{name}, new.{name}) as {name}" for name in as_first_given]
        columns += first_promises() if PROMISES[0] in fields else []
        for name in ["last_added_at", *merge_columns.sources(self.dataset, record)]:
            columns.append(f"coalesce(new.{name}, old.{name}) as {name}")
        is_from_stock = self.dataset.name == "products" and record.dataset != "products"
        updated = _updated_by_stock if is_from_stock else _updated
        for name in fields:
            is_mapped = name in record.tables[self.dataset.name]
            for column in filter(None, [name, merge_columns.COMPANIONS.get(name)]):
                columns.append(f"{updated(column) if is_mapped else _left(column)} as {column}")
        columns += _days_of_stock_lists(self.dataset, record)
        columns += _kept_columns(self.dataset.name, record, earlier, handed_on)
        if "status_date" in fields:
            columns.append(f"{ALL_DATED_STATUSES} as dated_statuses")
            columns.append(f"{EARLIER_STATUSES} as earlier_statuses")
            columns.append(f"{_cleared(record.tables[self.dataset.name])} as cleared")
        return (
            f"select {sql.listed(columns)} from ({old}) as old full join ({new}) as new on {match}"
        )


def first_promises() -> list[str]:
    """The columns for each promise as it was first given, which may be by an older import."""
    columns = []
    for name in [f"first_{promise}" for promise in PROMISES]:
        is_new = f"old.{name} is null or new.{name}_import < least(old.{name}_import, 0)"
        for column in (name, f"{name}_import"):
            columns.append(f"if({is_new}, new.{column}, old.{column}) as {column}")
    return columns


def _cleared(mapped: Collection[str]) -> str:
    """The dates that were ever emptied. That matters only for as long as they are empty."""
    emptied = {
        name: f"(new.arrival is not null and new.{name} is null and old.{name} is not null)"
        for name in (*PROGRESS_TIMES, *PROMISES)
        if name in mapped
    }
    names = sql.listed(f"if({is_emptied}, '{name}', null)" for name, is_emptied in emptied.items())
    more = f"list_sort(list_distinct(list_concat(old.cleared, [{names}])))"
    return f"if({sql.any_of(emptied.values())}, {more}, old.cleared)"


def kept_by(imports: list[Import], table: str) -> set[str]:
    return {name for each in imports if each.kept_columns for name in each.kept_in(table)}


def _kept_columns(
    table: str, record: Import, earlier: list[Import], handed_on: Collection[str]
) -> list[str]:
    """SQL for the kept columns after a step.

    They are updated as fields are, but each side has only those of its own imports.
    """
    old, new = kept_by(earlier, table), record.kept_in(table)
    columns = [f"coalesce(new.{kept.MARKER}, old.{kept.MARKER}) as {kept.MARKER}"]
    for name in sorted(old | set(new)):
        if name in handed_on:
            columns.append(f"coalesce(old.{name}, new.{name}) as {name}")
        elif name not in new:
            columns.append(f"old.{name} as {name}")
        elif name not in old:
            columns.append(f"new.{name} as {name}")
        elif kept.is_amount(name):
            columns.append(f"{_updated_amount(name, record, earlier)} as {name}")
        else:
            columns.append(f"{_updated(name)} as {name}")
    return columns


def _updated_amount(name: str, record: Import, earlier: list[Import]) -> str:
    """SQL for an amount. Only an invoice changes what an invoice gave.

    An empty cell takes back only what the same export gave.
    """
    old, new = f"old.{name}", f"new.{name}"
    is_empty = f"{new} = '{UNKNOWN}'"
    if record.reading.is_invoice:
        # Each pull of a source has all that its orders were charged.
        others = "''" if record.source else amount_entries.of_other_invoices(old, new)
        return f"if(new.arrival is null or {is_empty}, {old}, concat({others}, {new}))"
    header = layouts.signature(record.header)
    alike = [each.position for each in earlier if layouts.signature(each.header) == header]
    is_own = sql.is_among(amount_entries.position_in(old), alike)
    is_invoiced = amount_entries.is_invoiced(old)
    return (
        f"if(new.arrival is null or {is_invoiced} or ({is_empty} and not {is_own}), {old}, {new})"
    )


def _left(name: str) -> str:
    """SQL for a field that the new file has no column for."""
    if name == "miss_reason":
        # It was about the other client, and this one's users would see it.
        return "if(new.client_id <> old.client_id, null, old.miss_reason)"
    # A line that replaces one without a number may have been handed its values.
    return f"coalesce(old.{name}, new.{name})"


def _updated(name: str) -> str:
    if name == "client_id":
        # An order that lost its client could then pass to another without a question.
        return "coalesce(new.client_id, old.client_id)"
    if name == "event_id":
        return "coalesce(new.event_id, old.event_id)"
    if name == "currency":
        # Several currencies share a sign such as $, so a code that is known says more.
        is_sign = "length(new.currency) < 3 and length(old.currency) = 3"
        return f"if(new.arrival is null or ({is_sign}), old.currency, new.currency)"
    return f"if(new.arrival is null, old.{name}, new.{name})"


def _updated_by_stock(name: str) -> str:
    """SQL for a product's field that a stock list maps."""
    return f"if({_is_taken_from_stock(name)}, new.{name}, old.{name})"


def _is_taken_from_stock(name: str) -> str:
    """SQL for whether a stock list's value fills a gap, or replaces that of no newer stock list."""
    if name in (*DATASETS["products"].key, "currency"):
        return f"old.{name} is null"
    is_taken = f"""new.{name} is not null
        and (old.{name} is null or old.{name}_counted_on <= new.{name}_counted_on)"""
    if name not in PRODUCT_AMOUNTS:
        return is_taken
    # A product's amounts share one currency. A sign such as $ may stand for the stored code.
    is_other = "upper(old.currency) <> new.currency and length(old.currency) = length(new.currency)"
    return f"{is_taken} and ({is_other}) is not true"


def _days_of_stock_lists(dataset: Dataset, record: Import) -> list[str]:
    """The columns for the day of the stock list that gave each of a product's values."""
    columns = []
    for name in merge_columns.from_stock_lists(dataset):
        if name not in record.tables[dataset.name]:
            is_taken = "false"
        elif record.dataset == dataset.name:
            is_taken = "new.arrival is not null"
        else:
            is_taken = _is_taken_from_stock(name)
        column = f"{name}_counted_on"
        columns.append(f"if({is_taken}, new.{column}, old.{column}) as {column}")
    return columns
