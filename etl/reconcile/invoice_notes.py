"""Says what an invoice does: which stored amounts it replaces or adds to, and which must wait."""

from etl.problems import WarningKind
from etl.reconcile.batch import Batch
from etl.store import amount_entries
from etl.store.merge_rules.fields import kept_by
from warehouse import sql
from warehouse.catalogue import kept
from warehouse.catalogue.datasets import ORDER
from workspace.plurals import counted

KEY = sql.listed(ORDER)


def write(batch: Batch) -> None:
    record = batch.record
    if not record.reading.is_invoice:
        return
    record.warn(
        WarningKind.HOW_READ,
        "It is read as an invoice: it gives its amounts to orders, and later exports leave those "
        "alone. Another column is used only if you map it yourself.",
    )
    _on_unknown_numbers(batch)
    stored = kept_by(batch.others, "orders")
    for column, name in record.reading.amount_names.items():
        if (cell := kept.amount_stored_as(name)) in stored:
            _on_stored_amounts(batch, column, cell)


def _on_unknown_numbers(batch: Batch) -> None:
    known = [
        f"select {KEY} from ({batch.old(name)}) where last_import is not null"
        for name in ("orders", "order_events")
        if batch.holds(name)
    ]
    unknown = " except ".join([f"select distinct {KEY} from typed", *known])
    numbers, example = sql.row(batch.connection, f"select count(*), min(order_id) from ({unknown})")
    if numbers:
        # A check names them for as long as they wait.
        batch.record.warn(
            WarningKind.HOW_READ,
            f"No order is stored for {counted(numbers, 'number')}, such as {example}. Such an "
            "amount is in no total until its order comes.",
        )


def _on_stored_amounts(batch: Batch, column: str, cell: str) -> None:
    staying = amount_entries.of_other_invoices("stored_cell", "given_cell")
    before = amount_entries.values_in("stored_cell")
    now = amount_entries.values_in("concat(staying, given_cell)")
    found = batch.connection.execute(f"""
        with pairs as (
            select order_id, old.{cell} as stored_cell, new.{cell} as given_cell
            from ({batch.related("orders")}) as old
            inner join ({batch.new("orders")}) as new using ({KEY})
            where 'unknown' not in (old.{cell}, new.{cell}))
        select staying = stored_cell as adds, count(*), min([order_id, {before}, {now}])
        from (select *, {staying} as staying from pairs)
        where {before} <> {now} group by adds order by adds""").fetchall()
    for adds, orders, (number, had, has) in found:
        amounts = f"the stored amount of {counted(orders, 'order')}"
        does = f"adds to {amounts}" if adds else f"replaces {amounts}, and is not added to it"
        batch.record.warn(
            WarningKind.HOW_READ if adds else WarningKind.CHANGES_STORED,
            f"{column} {does}. For example, order {number} had {had} and now has {has}.",
        )
