"""Warns where a file of amounts, such as a carrier's invoice, replaces other stored ones."""

from etl.problems import WarningKind
from etl.reconcile.batch import Batch
from etl.store import amount_entries
from etl.store.merge_rules.fields import kept_by
from warehouse import sql
from warehouse.catalogue import kept
from warehouse.catalogue.datasets import says_nothing_of_orders
from workspace.plurals import counted


def warn(batch: Batch) -> None:
    """A second invoice for an order may be meant to add to the first, so the user must hear it."""
    record = batch.record
    if not (record.reading.amounts and says_nothing_of_orders(record.reading.mapping)):
        return
    stored = kept_by(batch.others, "orders") if "orders" in record.tables else set()
    for column, name in record.reading.amount_names.items():
        if (cell := kept.amount_stored_as(name)) not in stored:
            continue
        old, new = (
            amount_entries.values_in(f"nullif({side}.{cell}, 'unknown')") for side in ("old", "new")
        )
        orders, example = sql.row(
            batch.connection,
            f"""select count(*), min([order_id, {old}, {new}])
            from ({batch.related("orders")}) as old
            inner join ({batch.new("orders")}) as new using (company_id, order_id)
            where {old} <> {new}""",
        )
        if orders:
            number, before, now = example
            record.warn(
                WarningKind.CHANGES_STORED,
                f"{column} replaces the stored amount of {counted(orders, 'order')}, and is not "
                f"added to it. For example, order {number} had {before} and now has {now}.",
            )
