"""Which time an inbound file of arrivals speaks for."""

from etl.reconcile.batch import Batch
from warehouse import sql
from warehouse.catalogue.datasets import DAY_COUNTS, PROMISES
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
