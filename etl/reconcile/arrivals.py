"""What an inbound file of arrivals speaks for."""

from etl.problems import WarningKind
from etl.reconcile.batch import Batch
from etl.store import merge
from warehouse import sql
from warehouse.catalogue.datasets import DATASETS, DAY_COUNTS, PROMISES
from workspace.directions import Direction


def record_span(batch: Batch) -> None:
    """Records the first and the last arrival of a file that leaves the promises to another."""
    has_promises = not set(batch.fields).isdisjoint([*PROMISES, *DAY_COUNTS])
    is_inbound = batch.record.direction is Direction.INBOUND
    if is_inbound and "delivered_date" in batch.fields and not has_promises:
        query = "select min(delivered_date.wall), max(delivered_date.wall) from typed"
        first, last = sql.row(batch.connection, query)
        batch.record.received_between = (first, last) if first else None
        # Otherwise the receipts of a file that reaches further stay.
        if batch.answers.given("behind") == "undo":
            batch.record.reading.answers["behind"] = "undo"


def warn_of_incoming_stock(batch: Batch) -> None:
    """Says so if the receipts are for purchase orders that were added only as incoming stock."""
    lists = [each for each in batch.imports if each.dataset == "incoming_stock"]
    if not (batch.record.received_between and lists) or batch.holds("order_lines"):
        return
    listed = merge.table(batch.log, lists, DATASETS["incoming_stock"], batch.config.zone)
    numbers = f"select po_id from ({listed.query(batch.connection)})"
    query = f"select min(order_id) from typed where order_id in ({numbers})"
    if number := sql.value(batch.connection, query):
        batch.record.warn(
            WarningKind.CHANGES_STORED,
            f"Order {number} is stored only as incoming stock, so its supplier is not judged. Add "
            f"{lists[-1].file} again, and choose the dataset inbound.",
        )
